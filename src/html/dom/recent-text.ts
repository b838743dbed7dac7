import { type Element, isBlank, type Node, textOf } from './tree.js';

/** The last two visible texts of a walk, and where they are, so that what follows them can be joined to them. */
export class RecentText {
  last = '';
  beforeLast = '';
  #lastParent: Element | undefined;
  #lastIndex = 0;
  #earlierParent: Element | undefined;
  #earlierIndex = 0;

  get isInParagraph(): boolean {
    return this.#lastParent?.tag === 'p' && this.#lastParent.className === '';
  }

  /** `text` is, or is about to be, child number `index` of `parent`. */
  add(text: string, parent: Element, index: number): void {
    this.beforeLast = this.last;
    this.#earlierParent = this.#lastParent;
    this.#earlierIndex = this.#lastIndex;
    this.last = text;
    this.#lastParent = parent;
    this.#lastIndex = index;
  }

  replaceLast(text: string): void {
    if (this.#lastParent?.children[this.#lastIndex] === this.last) this.#lastParent.children[this.#lastIndex] = text;
    this.last = text;
  }

  /** Steps back, so that the text before the last is the last. */
  pop(): void {
    this.last = this.beforeLast;
    this.#lastParent = this.#earlierParent;
    this.#lastIndex = this.#earlierIndex;
    this.beforeLast = '';
  }
}

/** The index of the first node from `from` on that is not blank text, looking only a few nodes ahead. */
export function skipBlank(nodes: Node[], from: number): number {
  let at = from;
  for (let node = nodes[at]; typeof node === 'string' && at < from + 3 && isBlank(node); node = nodes[at]) at++;
  return at;
}

/** The text of a node that is text or holds nothing but text. */
export function plainText(node: Node | undefined): string {
  if (typeof node !== 'object') return node ?? '';
  return node.children.length === 1 && typeof node.children[0] === 'string' ? textOf(node) : '';
}

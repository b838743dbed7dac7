import { type Element, isBlank, type Node } from './tree.js';

/** Child number `index` of `parent`. */
interface Place {
  parent: Element;
  index: number;
}

/** The last two visible texts that the pruner has passed, and their places in the tree, so that cents can be joined to an amount. */
export class RecentText {
  last = '';
  beforeLast = '';
  #lastPlace: Place | undefined;
  #earlierPlace: Place | undefined;

  get isInParagraph(): boolean {
    return this.#lastPlace?.parent.tag === 'p' && this.#lastPlace.parent.className === '';
  }

  /** `text` is, or is about to be, child number `index` of `parent`. */
  add(text: string, parent: Element, index: number): void {
    this.beforeLast = this.last;
    this.#earlierPlace = this.#lastPlace;
    this.last = text;
    this.#lastPlace = { parent, index };
  }

  replaceLast(text: string): void {
    const place = this.#lastPlace;
    if (place?.parent.children[place.index] === this.last) place.parent.children[place.index] = text;
    this.last = text;
  }

  /** Forgets the latest text, so that `last` and `replaceLast` refer to the text before it. */
  pop(): void {
    this.last = this.beforeLast;
    this.#lastPlace = this.#earlierPlace;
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
  return node.children.length === 1 && typeof node.children[0] === 'string' ? node.children[0] : '';
}

import { MAX_DEPTH } from '../../core/limits.js';
import {
  ANCHOR,
  BLOCK,
  FORMATTING,
  HEADING,
  KNOWN_TAGS,
  SCOPE,
  TABLE,
  TABLE_PART,
  type Tag,
  tagNamed,
} from './tags.js';
import type { Element } from './tree.js';

const TABLE_LEVELS: Record<string, number> = {
  table: 0,
  caption: 1,
  thead: 1,
  tbody: 1,
  tfoot: 1,
  tr: 2,
  td: 3,
  th: 3,
};

const PARAGRAPH = tagNamed('p');

/** The stack of open elements, with HTML's rules for end tags that are left out or misplaced. */
export class OpenElements {
  current: Element;
  readonly #stack: Element[] = [];
  /** The index of each open element's tag, and how many of each tag are open. */
  readonly #tagIndexes: number[] = [];
  readonly #counts: number[] = new Array(KNOWN_TAGS).fill(0);

  constructor(private readonly root: Element) {
    this.current = root;
  }

  push(element: Element, { index }: Tag): void {
    this.#stack.push(element);
    this.#tagIndexes.push(index);
    this.current = element;
    this.#tally(index, 1);
  }

  isOpen({ index }: Tag): boolean {
    return (this.#counts[index] ?? 0) > 0;
  }

  /** Closes the open elements that the start of `tag` implicitly ends. False if the tag is past `MAX_DEPTH` and can be ignored. */
  makeRoomFor(tag: Tag, isBare: boolean): boolean {
    const { name, flags } = tag;
    if (flags & TABLE_PART) this.#endTableParts(TABLE_LEVELS[name] ?? 0);
    else if (flags & BLOCK) {
      if (name === 'li') this.#endItem('li', 'li');
      else if (name === 'dt' || name === 'dd') this.#endItem('dt', 'dd');
      this.end(PARAGRAPH);
      if (flags & this.current.flags & HEADING) this.#truncate(this.#stack.length - 1);
    } else if (flags & ANCHOR) this.end(tag);
    else if (name === 'rt' || name === 'rp' || name === 'option' || name === 'optgroup') {
      const open = this.current.tag;
      if (open === 'rt' || open === 'rp' || open === 'option') this.#truncate(this.#stack.length - 1);
    }
    return this.#stack.length < MAX_DEPTH || this.#limitDepth(tag, isBare);
  }

  #limitDepth({ name, flags }: Tag, isBare: boolean): boolean {
    const { current } = this;
    const repeatsParent = name === current.tag && current.children.length === 0;
    const isRedundant = flags === FORMATTING || name === 'span' || repeatsParent;
    if (isBare && isRedundant) return false;
    // An element that may be hidden gets some more room, so that its children stay inside it.
    const mayHide = current.hidden || current.style !== '';
    if (this.#stack.length >= MAX_DEPTH + (mayHide ? 16 : 0)) this.#truncate(this.#stack.length - 1);
    return true;
  }

  /** Applies an end tag, and says whether it matched an open element. */
  end(tag: Tag): boolean {
    const { name, flags } = tag;
    if (!this.isOpen(tag) && !(flags & HEADING)) return false;
    const ofTable = flags & (TABLE | TABLE_PART);
    const barrier = name === 'template' ? 0 : ofTable ? TABLE : SCOPE;
    let crossedBlock = false;
    for (let at = this.#stack.length - 1; at >= 0; at--) {
      const element = this.#stack[at] ?? this.root;
      if (element.tag === name || element.flags & flags & HEADING) {
        if (crossedBlock && flags & FORMATTING) {
          this.#stack.splice(at, 1);
          this.#tally(this.#tagIndexes.splice(at, 1)[0] ?? 0, -1);
        } else if (!crossedBlock || name !== 'span') this.#truncate(at);
        return true;
      }
      if (element.flags & barrier) break;
      if (name === 'li' && (element.tag === 'ul' || element.tag === 'ol')) break;
      if (element.flags & BLOCK) crossedBlock = true;
    }
    return false;
  }

  #endItem(first: string, second: string): void {
    for (let at = this.#stack.length - 1; at >= 0; at--) {
      const { tag, flags } = this.#stack[at] ?? this.root;
      if (tag === first || tag === second) {
        this.#truncate(at);
        return;
      }
      if (flags & (BLOCK | SCOPE) && tag !== 'div' && tag !== 'p' && tag !== 'address') return;
    }
  }

  #endTableParts(level: number): void {
    for (let at = this.#stack.length - 1; at >= 0; at--) {
      const { tag, flags } = this.#stack[at] ?? this.root;
      if (tag === 'template') return;
      if (flags & (TABLE | TABLE_PART) && tag !== 'caption' && (TABLE_LEVELS[tag] ?? 0) < level) {
        // A row group or row may sit in a form or a streaming boundary, which stays open.
        let keep = at + 1;
        while (this.#stack[keep]?.tag === 'form' || this.#stack[keep]?.tag === '#suspense') keep++;
        this.#truncate(keep);
        return;
      }
    }
  }

  #truncate(length: number): void {
    while (this.#stack.length > length) {
      this.#stack.pop();
      this.#tally(this.#tagIndexes.pop() ?? 0, -1);
    }
    this.current = length > 0 ? (this.#stack[length - 1] ?? this.root) : this.root;
  }

  #tally(index: number, change: number): void {
    this.#counts[index] = (this.#counts[index] ?? 0) + change;
  }
}

import { BLOCK, CODE, CONTROL, PRE } from '../dom/tags.js';
import { type Element, isBlank } from '../dom/tree.js';
import { holdsBlock } from './page-text.js';

/** A line as a browser draws it. Unlike a block, it knows which element holds each of its words. */
export interface Line {
  /** Cut a little after `MAX_LINE`. */
  text: string;
  /** How many blocks after the headline it is; negative before it. */
  distance: number;
  /** Where each text node starts in `text`, and the element around it. */
  parts: { start: number; element: Element }[];
  /** The line before, which may be this one's label. */
  previous: Line | undefined;
}

export interface NearbyLines {
  lines: Line[];
  /** The form controls among them. */
  controls: Element[];
}

interface LineOptions {
  /** The index of the headline's block. */
  headline: number;
  /** How many blocks to read on each side of it. */
  before: number;
  after: number;
  /** Whether to leave out an element that does not hold the headline. */
  skips(element: Element): boolean;
}

/** A longer line is prose, not a byline or a price. */
export const MAX_LINE = 250;
const MAX_LINES = 600;

class LineReader implements NearbyLines {
  readonly lines: Line[] = [];
  readonly controls: Element[] = [];
  readonly #options: LineOptions;
  #line: Line | undefined;
  /** The index of the block being read. */
  #block: number;
  #hasSpace = false;

  constructor(root: Element, options: LineOptions) {
    this.#block = root.firstBlock;
    this.#options = options;
  }

  read(parent: Element): void {
    const { headline, before, after, skips } = this.#options;
    for (const node of parent.children) {
      if (this.#block > headline + after || this.lines.length >= MAX_LINES) return;
      if (typeof node === 'string') {
        if (this.#block >= headline - before) this.#addText(node, parent);
        continue;
      }
      const breaks = node.flags & BLOCK || node.tag === 'br';
      if (breaks) this.#line = undefined;
      this.#block = Math.max(this.#block, node.firstBlock);
      // The cells of a data table have no blocks of their own.
      if (Math.max(this.#block, node.endBlock) >= headline - before && !(node.flags & (PRE | CODE))) {
        if (node.flags & CONTROL) this.controls.push(node);
        const hasContent = node.size > 0 || node.descendantFlags & CONTROL;
        if (hasContent && (holdsBlock(node, headline) || !skips(node))) this.read(node);
        else this.#hasSpace = true;
      }
      this.#block = Math.max(this.#block, node.endBlock);
      if (breaks) this.#line = undefined;
    }
  }

  #addText(raw: string, element: Element): void {
    if (this.#line && this.#line.text.length > MAX_LINE) return;
    if (isBlank(raw)) {
      this.#hasSpace = true;
      return;
    }
    if (!this.#line) {
      this.#line = { text: '', distance: this.#block - this.#options.headline, parts: [], previous: this.lines.at(-1) };
      this.lines.push(this.#line);
    }
    const line = this.#line;
    const trimmed = raw.trim();
    const text = trimmed.length > 2 * MAX_LINE ? trimmed.slice(0, MAX_LINE + 1) : trimmed.replace(/\s\s+|[^\S ]/g, ' ');
    // Neighbouring elements must not fuse two numbers or two words into one.
    const isApart =
      line.text !== '' &&
      (this.#hasSpace || raw[0] !== trimmed[0] || /^(?:\d\d|[a-z\d][A-Z]|[a-z]\d)/.test(line.text.slice(-1) + text[0]));
    if (isApart) line.text += ' ';
    line.parts.push({ start: line.text.length, element });
    line.text += text;
    this.#hasSpace = raw.at(-1) !== trimmed.at(-1);
  }
}

/** The visible lines around the headline. Only that part of the tree is walked. */
export function readExcerpt(root: Element, options: LineOptions): NearbyLines {
  const reader = new LineReader(root, options);
  reader.read(root);
  return reader;
}

/** The innermost element around the character at `offset`. */
export function elementAt({ parts }: Line, offset: number): Element {
  return (parts.findLast(({ start }) => start <= offset) ?? (parts[0] as Line['parts'][number])).element;
}

/** The line before, if it is short and has no number of its own, as a label is. */
export function labelAbove({ previous }: Line): string {
  return previous && previous.text.length < 35 && !/\d/.test(previous.text) ? previous.text : '';
}

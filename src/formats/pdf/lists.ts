import { isRightToLeft } from './lines.js';
import type { PdfLine } from './types.js';

const BULLET = /^(?:[•◦▪▫■●○‣⁃∙➢➤►▶❖◆\ue000-\uf8ff]|·(?= ))/;
const MARKDOWN_MARKER = /^(?:-|\d{1,3}[.)]) /;
const MAX_NESTING = 6;
// In font sizes.
const MIN_STEP = 0.8;
/** A longer step to the side leads to another column. */
const MAX_STEP = 5;

/** The bullet that opens `line`, if one does. Word's second level has the letter o, in a font of its own. */
export function bulletOf({ text, cells, font }: PdfLine): string | undefined {
  const first = cells[0]?.runs[0];
  return text.startsWith('o ') && first?.text === 'o' && first.isMonospace && first.font !== font
    ? 'o'
    : BULLET.exec(text)?.[0];
}

/** Nests the items of a page's lists by how far each is indented. */
export class ListNesting {
  /** The items that a next item may belong under: where each starts, and the Markdown indentation of its content. */
  #open: { start: number; content: number }[] = [];

  /** `markdown`, which was written from `line` on, with the indentation of its level. */
  indent(line: PdfLine, markdown: string): string {
    const start = isRightToLeft(line.text) ? -line.right : line.x;
    const marker = MARKDOWN_MARKER.exec(markdown)?.[0];
    const open = marker
      ? this.#open.filter((item) => start - item.start > MIN_STEP * line.size).slice(0, MAX_NESTING)
      : [];
    const parent = open.at(-1);
    const isNested = parent !== undefined && start - parent.start < MAX_STEP * line.size;
    const spaces = isNested ? parent.content : 0;
    this.#open = marker ? [...(isNested ? open : []), { start, content: spaces + marker.length }] : [];
    return ' '.repeat(spaces) + markdown;
  }

  /** Ends the open lists, as a heading, a table or code does. */
  close(): void {
    this.#open = [];
  }
}

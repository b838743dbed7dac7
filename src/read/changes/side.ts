import { lineEnd, type PageText, type Span } from '../../core/page-text.js';
import type { MarkdownBlock } from '../../markdown/blocks.js';
import type { Structure } from '../../markdown/structure.js';
import { jsonPointer, valueAt } from '../json-pointer.js';

export interface PageLine {
  /** With its line break, if it has one. */
  text: string;
  /** Its offset in the page. */
  start: number;
}

/** A longer run of lines is a list of some kind, and not a paragraph. */
const LONGEST_JOINED = 5000;

/** One of the two texts that are compared, as lines that know their place in the page. */
export class Side {
  readonly lines: PageLine[] = [];

  constructor(
    private readonly structure: Structure,
    { start, end }: Span,
    /** Otherwise blank lines are left out, and a wrapped paragraph is one line, so that wrapping it anew is no change. */
    isExact: boolean,
  ) {
    const { text } = structure.page;
    for (let at = start, next = 0; at < end; at = next) {
      next = Math.min(end, lineEnd(text, at) + 1);
      const block = isExact ? undefined : structure.blockAt(at);
      const isWrapped = block?.kind === 'prose' && block.end > next && block.end - block.start <= LONGEST_JOINED;
      if (isWrapped) next = Math.min(end, lineEnd(text, block.end) + 1);
      const line = isWrapped ? text.slice(at, next).replace(/\r?\n[ \t>]*/g, ' ') : text.slice(at, next);
      if (isExact || line.trim()) this.lines.push({ text: line, start: at });
    }
  }

  get page(): PageText {
    return this.structure.page;
  }

  blockOf({ start }: PageLine): MarkdownBlock | undefined {
    return this.structure.blockAt(start);
  }

  /** The headings above a line, its JSON Pointer, or its page in a PDF that has no headings. */
  placeOf({ start }: PageLine): string {
    const { json } = this.structure;
    if (json) return jsonPointer(json, valueAt(json, start));
    const path = this.structure.pathTo(this.structure.sectionAt(start));
    const page = path ? undefined : this.structure.pdfPageAt(start);
    return page ? `page ${page}` : path;
  }
}

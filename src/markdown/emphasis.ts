import type { Span } from '../core/page-text.js';

const WORD = /[\p{L}\p{N}]/u;
// Scripts written without spaces put emphasis straight after a letter, so they count as a boundary.
const BOUNDARY = /[\p{P}\p{S}\u2e80-\ud7af]/u;

/** Pairs the runs of `*`, `_` and `~~` in a text, much as CommonMark does. Runs left unpaired are plain text. */
export class Emphasis {
  #open: Record<string, Span[]> = {};

  constructor(
    private readonly source: string,
    private readonly hide: (start: number, end: number) => void,
  ) {}

  take(start: number, end: number): void {
    const mark = this.source.charAt(start);
    const before = this.source[start - 1] ?? ' ';
    const after = this.source[end] ?? ' ';
    if (mark === '~' && end - start !== 2) return;
    const opens = !(mark === '_' && WORD.test(before)) && flanks(after, before);
    const closes = !(mark === '_' && WORD.test(after)) && flanks(before, after);
    const openers = this.#open[mark] ?? [];
    this.#open[mark] = openers;
    let at = start;
    for (let opener = openers.at(-1); closes && opener && at < end; opener = openers.at(-1)) {
      // CommonMark's rule of three: in `**a*b*c**` the single star opens rather than closes.
      if (opens && opener.end - opener.start + end - at === 3) break;
      const length = Math.min(opener.end - opener.start, end - at);
      this.hide(opener.end - length, opener.end);
      this.hide(at, at + length);
      opener.end -= length;
      at += length;
      if (opener.end === opener.start) openers.pop();
    }
    if (opens && at < end) openers.push({ start: at, end });
  }

  /** Emphasis does not run from one table cell into the next. */
  forget(): void {
    this.#open = {};
  }
}

function flanks(inner: string, outer: string): boolean {
  return /\S/.test(inner) && (!BOUNDARY.test(inner) || WORD.test(inner) || /\s/.test(outer) || BOUNDARY.test(outer));
}

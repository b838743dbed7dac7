import { type StyledSpan, spaceBetween } from '../../markdown/spans.js';

const UNSPACED = /[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]/;
/** Shorter words, such as "in" and "for", are first syllables too. */
const MIN_WHOLE_WORD = 4;
const WORD = /\p{L}+(?:-\p{L}+)*/gu;

/** Joins wrapped lines. The document's own spelling elsewhere decides whether a hyphen at a line's end is the word's. */
export class Unwrapper {
  readonly #words = new Set<string>();
  /** The document breaks words at line ends: some word that it broke stands whole elsewhere. */
  readonly #breaksWords: boolean;

  constructor(texts: string[]) {
    const rejoined: string[] = [];
    let isBroken = false;
    let lastWord = '';
    for (const text of texts) {
      const words = text.toLowerCase().match(WORD) ?? [];
      const whole = words.slice(isBroken ? 1 : 0, text.endsWith('-') ? -1 : undefined);
      for (const word of whole) this.#words.add(word);
      if (isBroken) rejoined.push(lastWord + (words[0] ?? '-'));
      isBroken = text.endsWith('-');
      lastWord = words.at(-1) ?? '-';
    }
    this.#breaksWords = rejoined.some((word) => this.#words.has(word));
  }

  join(lines: { text: string; spans: StyledSpan[] }[]): StyledSpan[] {
    return lines.flatMap(({ text, spans }, index) => {
      const next = lines[index + 1];
      const last = spans.at(-1);
      const change = this.#ending(text, next?.text).length - text.length;
      if (change === 0 || !last) return spans;
      return change > 0
        ? [...spans, spaceBetween(last, next?.spans[0])]
        : spans.with(-1, { ...last, text: last.text.slice(0, -1) });
    });
  }

  /** The line as it stands before the next: with a space added, with its hyphen dropped, or as it is. */
  #ending(text: string, next: string | undefined): string {
    if (next === undefined) return text;
    if (text.endsWith('\u00ad')) return text.slice(0, -1);
    const tail = text.slice(-60);
    const before = /(\p{L}+)[-‐]$/u.exec(tail)?.[1]?.toLowerCase();
    const after = /^\p{L}+/u.exec(next)?.[0];
    if (before && after) return this.#isOneWord(before, after) ? text.slice(0, -1) : text;
    const isUnbroken = /\S[-–—]$|:\/\/(?:\S*[/_=?&])?$|\bhttps?:$/.test(tail) && !/^(?:and|or|for|to|in) /.test(next);
    return isUnbroken || (UNSPACED.test(text.slice(-1)) && UNSPACED.test(next.charAt(0))) ? text : `${text} `;
  }

  #isOneWord(before: string, printedAfter: string): boolean {
    const after = printedAfter.toLowerCase();
    if (this.#words.has(`${before}-${after}`)) return false;
    if (this.#words.has(before + after)) return true;
    // Word processors break no words unless told to, so there a hyphen after a whole word is a compound's.
    if (!this.#breaksWords && before.length >= MIN_WHOLE_WORD && this.#words.has(before)) return false;
    return after === printedAfter && !(this.#words.has(before) && this.#words.has(after));
  }
}

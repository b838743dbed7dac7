import type { SpanStyle, StyledSpan } from '../../markdown/spans.js';
import type { PdfArea, PdfRun } from './types.js';

const PIECES = {
  /** A word, or any other single character. */
  words: /[^\s\u3000-\u9fff\uac00-\ud7af()[\].,;:]+|./gsu,
  letters: /.\p{M}*/gsu,
};

/** Gives a style to the words or letters of a run whose middle lies between the sides of an area. */
export function styleLetters(run: PdfRun, area: PdfArea, style: SpanStyle, unit: keyof typeof PIECES): void {
  const middleOf = (at: number): number =>
    run.middles?.[at] ?? run.x + ((run.right - run.x) * (at + 0.5)) / run.text.length;
  const spans: StyledSpan[] = [];
  let at = 0;
  for (const span of run.spans ?? [{ text: run.text }]) {
    let wasInside: boolean | undefined;
    for (const text of span.text.match(PIECES[unit]) ?? []) {
      const middle = (middleOf(at) + middleOf(at + text.length - 1)) / 2;
      const isInside = middle > area.left && middle < area.right;
      const last = spans.at(-1);
      if (last && isInside === wasInside) last.text += text;
      else spans.push({ ...span, ...(isInside && style), text });
      wasInside = isInside;
      at += text.length;
    }
  }
  run.spans = spans;
}

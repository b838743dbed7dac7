import type { StyledSpan } from '../../markdown/spans.js';
import type { PdfRun } from './types.js';

/** In font sizes. The place of a space is estimated from the count of characters, which differ in width. */
const MAX_MISS = 1.2;

function sliceSpans(spans: StyledSpan[], start: number, end: number): StyledSpan[] {
  let offset = 0;
  return spans.flatMap((span) => {
    const text = span.text.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    offset += span.text.length;
    return text ? [{ ...span, text }] : [];
  });
}

export function sliceRun(run: PdfRun, start: number, end: number, x: number, right: number): PdfRun {
  return { ...run, text: run.text.slice(start, end), spans: run.spans && sliceSpans(run.spans, start, end), x, right };
}

/**
 * Cuts `run` at each of the ascending `positions` that has a space near it.
 * PDF.js joins the text of two cells into one run where the cells sit close.
 */
export function splitRun(run: PdfRun, positions: number[]): PdfRun[] {
  const parts: PdfRun[] = [];
  let rest = run;
  for (const position of positions) {
    const { text, x, right, size } = rest;
    const advance = (right - x) / text.length;
    const estimate = (position - x) / advance - 0.5;
    const spaces = [text.lastIndexOf(' ', estimate), text.indexOf(' ', estimate)].filter((at) => at > 0);
    const [space] = spaces.sort((a, b) => Math.abs(a - estimate) - Math.abs(b - estimate));
    if (space === undefined || space === text.length - 1 || Math.abs(space - estimate) * advance > MAX_MISS * size)
      continue;
    parts.push(sliceRun(rest, 0, space, x, position - advance / 2));
    rest = sliceRun(rest, space + 1, text.length, position + advance / 2, right);
  }
  return [...parts, rest];
}

import { OUT_OF_FLOW_ROTATION, type PageLines, type PdfLine } from './types.js';

const MARGIN = 0.15;
const MIN_REPEATS = 3;
const MAX_LENGTH = 200;
/** In font sizes. A table's repeated header sits closer than this to its rows. */
const MIN_DISTANCE = 1.9;

/** The topmost and bottommost lines, where they stand apart in the margin. */
function marginLines({ lines, height }: PageLines): PdfLine[] {
  const upright = lines.filter((line) => line.rotation === 0).sort((a, b) => a.y - b.y);
  return [upright, upright.toReversed()].flatMap((inward) => {
    const [edge] = inward;
    if (!edge || (edge.y > height * MARGIN && edge.y < height * (1 - MARGIN))) return [];
    const near = inward.filter((line) => Math.abs(line.y - edge.y) < edge.size * MIN_DISTANCE);
    const isApart = near.every((line) => Math.abs(line.y - edge.y) < edge.size / 2);
    return isApart ? near.filter((line) => line.text.length <= MAX_LENGTH) : [];
  });
}

/** What a line has in common with its repeats: its place, and its text but for a number that counts the pages. */
function signatures({ text, y, size }: PdfLine, page: number): { key: string; offset: number }[] {
  const place = `${Math.round(y / 3)} ${size}`;
  const counted = [...text.matchAll(/\d+/g)].map(({ 0: digits, index }) => {
    const offset = Number(digits) - page;
    return { key: `${place} ${text.slice(0, index)}<${offset}>${text.slice(index + digits.length)}`, offset };
  });
  return [{ key: `${place} ${text}`, offset: 0 }, ...counted];
}

/**
 * Drops running headers and footers that say nothing new. Those whose page number differs from the page marker's stay,
 * as the contents and the index refer to it.
 */
export function dropHeadersAndFooters(pages: PageLines[], bodySize: number): void {
  const repeats = new Map<string, { offset: number; lines: PdfLine[] }>();
  for (const [index, page] of pages.entries()) {
    // A slide's title may repeat too, but it is large.
    for (const line of marginLines(page).filter(({ size }) => size <= bodySize * 1.25)) {
      for (const { key, offset } of signatures(line, index + 1)) {
        const found = repeats.get(key) ?? { offset, lines: [] };
        found.lines.push(line);
        repeats.set(key, found);
      }
    }
  }
  const dropped = new Set<PdfLine>();
  for (const { offset, lines } of repeats.values()) {
    if (lines.length < MIN_REPEATS) continue;
    for (const [index, line] of lines.entries()) {
      line.rotation = OUT_OF_FLOW_ROTATION;
      if (offset === 0 && (index > 0 || !/\p{L}/u.test(line.text))) dropped.add(line);
    }
  }
  for (const page of pages) page.lines = page.lines.filter((line) => !dropped.has(line));
}

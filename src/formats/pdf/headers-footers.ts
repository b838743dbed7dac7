import { OUT_OF_FLOW_ROTATION, type PageLines, type PdfLine } from './types.js';

const MARGIN = 0.15;
/** As a share of the page's height: where a line is outside the usual margins of an inch. */
const EDGE = 0.09;
/** A header has a left, a middle and a right part at most. */
const MAX_PARTS = 3;
/** In sizes of the body's font. */
const CLEAR_DISTANCE = 2.2;
const MIN_REPEATS = 3;
const MAX_LENGTH = 200;
/** In font sizes. A table's repeated header sits closer than this to its rows. */
const MIN_DISTANCE = 1.9;
/** In sizes of the body's font. */
const LARGE_SIZE = 1.25;
/** In sizes of a title's font. */
const MAX_TITLE_DISTANCE = 3;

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

/**
 * The lines that are a running header or footer by their look alone, as a short file has too few pages to repeat them:
 * a row at the page's very edge, well away from the text, that is small or has the page's number.
 */
function evidentLines({ lines, height }: PageLines, inMargin: PdfLine[], bodySize: number): PdfLine[] {
  const atHead = inMargin.filter(({ y }) => y < height * EDGE);
  const atFoot = inMargin.filter(({ y }) => y > height * (1 - EDGE));
  return [atHead, atFoot].flatMap((row) => {
    const [first] = row;
    if (!first || row.flatMap((line) => line.cells).length > MAX_PARTS) return [];
    const isClose = (line: PdfLine): boolean =>
      line.rotation === 0 && Math.abs(line.y - first.y) < CLEAR_DISTANCE * bodySize;
    if (lines.filter(isClose).length > row.length) return [];
    const hasNumber = row.some((line) => line.cells.some((cell) => /^(?:\d{1,4}|[ivxl]+)$/.test(cell.text)));
    const isSmall = row.every(({ size }) => size < bodySize);
    return isSmall || (hasNumber && (row === atFoot || row.every(({ size }) => size <= bodySize * 1.1))) ? row : [];
  });
}

/** Whether large type follows close under `line`, as a chapter's number or title does under the word "Chapter". */
function headsLargeType(line: PdfLine, { lines }: PageLines, bodySize: number): boolean {
  return lines.some(
    ({ y, size, rotation }) =>
      rotation === 0 && size > bodySize * LARGE_SIZE && y > line.y && y - line.y < size * MAX_TITLE_DISTANCE,
  );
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
  const overTitles = new Set<PdfLine>();
  for (const [index, page] of pages.entries()) {
    const inMargin = marginLines(page);
    for (const line of evidentLines(page, inMargin, bodySize)) line.rotation = OUT_OF_FLOW_ROTATION;
    // A slide's title may repeat too, but it is large.
    for (const line of inMargin.filter(({ size }) => size <= bodySize * LARGE_SIZE)) {
      if (headsLargeType(line, page, bodySize)) overTitles.add(line);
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
    // Words that stand only on some pages, and always over a title, open chapters.
    if (lines.length <= pages.length / 2 && lines.every((line) => overTitles.has(line))) continue;
    for (const [index, line] of lines.entries()) {
      line.rotation = OUT_OF_FLOW_ROTATION;
      if (offset === 0 && (index > 0 || !/\p{L}/u.test(line.text))) dropped.add(line);
    }
  }
  for (const page of pages) page.lines = page.lines.filter((line) => !dropped.has(line));
}

// What the layout takes from a tagged PDF's own structure. Each part checks the tags against the page, as many programs
// write tags carelessly, and leaves to geometry what fails the check.

import { headingLine, MAX_HEADING_LINES } from './heading-line.js';
import { readsAsProse } from './heading-words.js';
import { groupIntoLines, isRightToLeft } from './lines.js';
import { tableLine } from './table-line.js';
import { LIST_MARKER } from './tables.js';
import { OUT_OF_FLOW_ROTATION, type PageLines, type PdfLine, type PdfRun } from './types.js';

/** A longer cell holds an article or a sidebar, which a table only puts in place. */
const MAX_CELL_LENGTH = 1000;
const MAX_HEADING_LENGTH = 300;
/** How many earlier blocks a block is checked against. */
const LOOK_BACK = 50;
/** Whatever opens a numbered or lettered item, such as "iv." or "2.1". */
const ITEM_LABEL = /^(?:[^\p{L}\p{N}"“‘'([$€£]|[([]?(?:\d+(?:\.\d+)+|(?:\d+|\p{L}|[ivxIVX]+)[.)\]])|o )/u;

function groupBy<Item>(items: Item[], keyOf: (item: Item) => number | undefined): Item[][] {
  const groups = new Map<number, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function toTable(runs: PdfRun[]): PdfLine | undefined {
  const grid: PdfRun[][][] = [];
  for (const run of runs) {
    const { row = 0, column = 0 } = run.tag?.cell ?? {};
    grid[row] ??= [];
    grid[row][column] ??= [];
    grid[row][column].push(run);
  }
  const width = grid.reduce((most, row) => Math.max(most, row.length), 0);
  const rows = grid
    .filter(Boolean)
    .map((row) =>
      Array.from({ length: width }, (_, column) => groupIntoLines(row[column] ?? []).flatMap((line) => line.cells)),
    );
  const isLong = rows.flat().some((cell) => cell.reduce((sum, part) => sum + part.text.length, 0) > MAX_CELL_LENGTH);
  if (rows.length < 2 || width < 2 || isLong) return undefined;
  const area = {
    left: runs.reduce((least, run) => Math.min(least, run.x), Number.POSITIVE_INFINITY),
    right: runs.reduce((most, run) => Math.max(most, run.right), Number.NEGATIVE_INFINITY),
    top: runs.reduce((least, run) => Math.min(least, run.y - run.size), Number.POSITIVE_INFINITY),
    bottom: runs.reduce((most, run) => Math.max(most, run.y), Number.NEGATIVE_INFINITY),
  };
  return tableLine({ rows, area, rotation: runs[0]?.rotation ?? 0 });
}

/** A line for each tagged table, and the runs that are in none. */
export function takeTaggedTables(runs: PdfRun[]): { tables: PdfLine[]; rest: PdfRun[] } {
  const tables: PdfLine[] = [];
  const taken = new Set<PdfRun>();
  for (const members of groupBy(runs, ({ tag }) => (tag?.cell ? tag.block : undefined))) {
    const table = toTable(members);
    if (!table) continue;
    tables.push(table);
    for (const run of members) taken.add(run);
  }
  return { tables, rest: runs.filter((run) => !taken.has(run)) };
}

/** Puts a bullet before each list item that has none in its text, as a browser draws bullets as shapes. */
export function withTaggedBullets(runs: PdfRun[]): PdfRun[] {
  const items = groupBy(runs, ({ tag }) => (tag?.level ? undefined : tag?.item));
  const isBare = ([first]: PdfRun[]): boolean =>
    !ITEM_LABEL.test(`${first?.text} `) && !LIST_MARKER.test(first?.text ?? '');
  // The first item may have begun on the page before.
  const opening = runs.find((run) => run.tag);
  const isCarriedOver = ([first]: PdfRun[]): boolean => first === opening && /^\p{Ll}/u.test(first?.text ?? '');
  const bare = new Set(items.filter((item) => isBare(item) && !isCarriedOver(item)).map(([first]) => first));
  return runs.flatMap((run) => {
    if (!bare.has(run) || isRightToLeft(run.text)) return [run];
    const bullet = {
      text: '•',
      spans: undefined,
      x: run.x - run.size,
      right: run.x - run.size / 2,
      isMonospace: false,
    };
    return [{ ...run, ...bullet }, run];
  });
}

/**
 * `lines`, which are in the order of geometry, in the order of their tags. A line with no tag stays after the line before.
 * Tags that climb a column or start low on the page give the order of drawing, not of reading, and are not followed.
 */
export function inTaggedOrder(lines: PdfLine[]): PdfLine[] {
  if (!lines.some((line) => line.tag)) return lines;
  let block = -1;
  const ranked = lines.map((line) => {
    block = line.tag?.block ?? block;
    return { line, block };
  });
  const ordered = ranked.sort((a, b) => a.block - b.block).map(({ line }) => line);
  const blocks = groupBy(ordered, (line) => line.tag?.block).map((members) => members[0] as PdfLine);
  const isOver = (upper: PdfLine, lower: PdfLine): boolean =>
    upper.y < lower.y - lower.size && upper.x < lower.right && lower.x < upper.right;
  const climbs = blocks.some((line, index) =>
    blocks.slice(Math.max(0, index - LOOK_BACK), index).some((earlier) => isOver(line, earlier)),
  );
  return climbs ? lines : ordered;
}

/** Makes a heading of each tagged heading that bookmarks have not named. A paragraph in a heading's style stays a paragraph. */
export function markTaggedHeadings(pages: PageLines[]): void {
  for (const page of pages) {
    const headings = new Map<PdfLine, PdfLine[]>();
    for (const lines of groupBy(page.lines, ({ tag, size }) => (tag?.level && size > 0 ? tag.block : undefined))) {
      const text = lines.map((line) => line.text).join(' ');
      const isWhole = (line: PdfLine): boolean =>
        !line.level &&
        line.rotation !== OUT_OF_FLOW_ROTATION &&
        line.cells.every((cell) => cell.runs.every((run) => run.tag?.level));
      const isParagraph =
        lines.length > MAX_HEADING_LINES ||
        text.length > MAX_HEADING_LENGTH ||
        (lines.length > 1 && readsAsProse(text));
      if (isParagraph || !lines.every(isWhole) || !/[\p{L}\p{N}]/u.test(text)) continue;
      for (const [index, line] of lines.entries())
        headings.set(line, index > 0 ? [] : [headingLine(lines, line.tag?.level ?? 1)]);
    }
    page.lines = page.lines.flatMap((line) => headings.get(line) ?? [line]);
  }
}

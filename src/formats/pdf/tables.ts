// Finds tables that have no grid of rules, by the alignment of their text.
import { isFalseTable, mayBeLabels } from './false-tables.js';
import { SECTION_NUMBER } from './heading-line.js';
import { commonest, isRightToLeft, joinCells } from './lines.js';
import { type Band, type CellLine, type Extent, extentOf, toBands, toEntries } from './table-bands.js';
import { type Alignment, alignAround, MAX_COLUMNS } from './table-columns.js';
import { tableLine } from './table-line.js';
import { toAlignedRows } from './table-rows.js';
import { turnClockwise } from './text-boxes.js';
import type { PageShapes, PdfArea, PdfCell, PdfLine } from './types.js';

/** The dots that lead to a page number in a table of contents. */
export const LEADER = /(?: ?[.·]){5,} ?/;
export const LIST_MARKER = /^(?:[•◦▪▫■□●○‣⁃∙·*–\ue000-\uf8ff-]|\(?(?:\d{1,3}|[a-z])[.)]|\[\d{1,3}\])(?= |$)/;

type LevelRule = Extent & { y: number };

interface Candidate {
  rows: CellLine[][][];
  area: PdfArea;
}

/** How often a band may be tried as part of a table, which keeps the time in step with the page. */
const MAX_TRIES = 3;
/** How often a page is parted into sides that stand next to each other. */
const MAX_DEPTH = 3;

/** Whether the text that `entry` was cut from lies on both sides of `x`. Such text goes into one table or none. */
function crosses(entry: CellLine, x: number): boolean {
  const whole = extentOf(entry.sources);
  return whole.x < x && whole.right > x;
}

/**
 * The place of a gutter that parts two things side by side, such as a table and the page's other column.
 * The pen crosses a table's own gutter once a row, or else the two sides share their baselines.
 */
function findDivide({ bands, columns }: Alignment): number | undefined {
  const drawn = bands.flatMap((band) => band.entries).sort((a, b) => a.order - b.order);
  const gutters = columns.slice(1).map((column, index) => {
    const x = column.x - 0.5;
    const crossings = drawn.filter((entry, at) => entry.x < x !== (drawn[at - 1] ?? entry).x < x).length;
    const [left, right] = [
      bands.filter((band) => band.entries.some((entry) => entry.x < x)),
      bands.filter((band) => band.entries.some((entry) => entry.x >= x)),
    ];
    const shared = left.length + right.length - bands.length;
    const isStub = index === 0 && shared >= 0.8 * right.length;
    return { x, crossings, isStub, isSpanned: drawn.some((entry) => crosses(entry, x)) };
  });
  const most = Math.max(...gutters.map((gutter) => gutter.crossings));
  return gutters.find(({ crossings, isStub, isSpanned }) => crossings === 1 && most > 3 && !isStub && !isSpanned)?.x;
}

/** The bands that may start a table, the fullest first. A row like its neighbour is a better start than a heading. */
function seedsOf(bands: Band[]): number[] {
  const counts = bands.map(({ entries }) => entries.filter((entry) => !entry.isProse).length);
  const weight = (index: number): number => {
    const [above = 0, count = 0, below = 0] = [counts[index - 1], counts[index], counts[index + 1]];
    return Math.min(count, Math.max(above, below)) + (Number(count === above) + Number(count === below)) / 4;
  };
  return [...counts.keys()]
    .filter((index) => (counts[index] ?? 0) > 1 && (counts[index] ?? 0) <= MAX_COLUMNS)
    .sort((a, b) => weight(b) - weight(a) || b - a);
}

function findCandidates(entries: CellLine[], rules: LevelRule[], depth = 0): Candidate[] {
  const bands = toBands(entries, rules);
  const tries = bands.map(() => 0);
  const isFree = (index: number): boolean => (tries[index] ?? MAX_TRIES) < MAX_TRIES;
  const found: Candidate[] = [];
  for (const seed of seedsOf(bands)) {
    if (tries[seed]) continue;
    const alignment = alignAround(bands, seed, isFree);
    const [first, last] = [alignment.bands[0] as Band, alignment.bands.at(-1) as Band];
    let [start, end] = [alignment.start, seed + 1];
    while (end < bands.length && (bands[end] as Band).y <= last.y) end++;
    const divide = depth < MAX_DEPTH ? findDivide(alignment) : undefined;
    if (divide !== undefined) {
      const isParted = (index: number): boolean =>
        isFree(index) && !bands[index]?.entries.some((entry) => crosses(entry, divide));
      while (isParted(start - 1)) start--;
      while (isParted(end)) end++;
      const both = bands.slice(start, end).flatMap((band) => band.entries);
      for (const side of [both.filter((entry) => entry.x < divide), both.filter((entry) => entry.x >= divide)]) {
        const { x, right } = extentOf(side);
        const near = rules.filter((rule) => rule.x < right && rule.right > x);
        for (const table of findCandidates(side, near, depth + 1)) found.push(table);
      }
      tries.fill(MAX_TRIES, start, end);
      continue;
    }
    const { rows, isRuled } = toAlignedRows(alignment);
    const isTable = !isFalseTable(rows, alignment.columns, isRuled);
    for (let index = start; index < end; index++) tries[index] = isTable ? MAX_TRIES : (tries[index] ?? 0) + 1;
    const { x, right } = extentOf(rows.flat(2));
    if (isTable) found.push({ rows, area: { left: x, right, top: first.y - first.size, bottom: last.y } });
  }
  return found;
}

/** Whether the middle of `area` lies in `figure`. */
function isInside(area: PdfArea, figure: PdfArea): boolean {
  const [x, y] = [(area.left + area.right) / 2, (area.top + area.bottom) / 2];
  return x > figure.left && x < figure.right && y > figure.top && y < figure.bottom;
}

/** Whether the last row is the next section's heading, whose number and title line up with the rows above by chance. */
function endsInHeading(rows: CellLine[][][]): boolean {
  const [above = [], last = []] = rows.slice(-2).map((row) => row.flat());
  const isBold = (row: CellLine[]): boolean => row.every((entry) => entry.runs.every((run) => run.isBold));
  const text = last.map((entry) => entry.text).join(' ');
  return last.length === 2 && SECTION_NUMBER.test(text) && isBold(last) && !isBold(above);
}

/** `lines`, with one line for each aligned table in the place of the table's text. */
export function takeAlignedTables(lines: PdfLine[], page?: { height: number } & Partial<PageShapes>): PdfLine[] {
  // A picture as high as the page is a background or a scan, and says nothing of the text on it.
  const charts = page?.figures?.filter(({ top, bottom }) => bottom - top < 0.8 * page.height) ?? [];
  const tableOf = new Map<PdfCell, PdfLine>();
  for (const rotation of [0, 1, 2, 3]) {
    const { entries, leaders } = toEntries(lines.filter((line) => line.rotation === rotation));
    if (entries.length === 0) continue;
    const turn = (area: PdfArea): PdfArea => turnClockwise(area, (4 - rotation) % 4);
    const rules = (page?.rules ?? [])
      .map(turn)
      .filter((rule) => rule.right - rule.left > rule.bottom - rule.top)
      .map(({ left, right, top }) => ({ x: left, right, y: top }))
      .sort((a, b) => a.y - b.y);
    for (const { rows: aligned, area } of findCandidates(entries, rules)) {
      const rows = endsInHeading(aligned) ? aligned.slice(0, -1) : aligned;
      if (rows.length < 2) continue;
      if (mayBeLabels(rows) && charts.some((chart) => isInside(area, turn(chart)))) continue;
      const isMirrored = commonest(
        rows.flat(2),
        ({ text }) => isRightToLeft(text),
        ({ text }) => text.match(/\p{L}/gu)?.length ?? 0,
      );
      const line = tableLine({ rows: isMirrored ? rows.map((row) => row.toReversed()) : rows, area, rotation });
      const isLeaderInside = (leader: CellLine): boolean =>
        isInside({ left: leader.x, right: leader.right, top: leader.y - leader.size, bottom: leader.y }, area);
      for (const entry of rows.flat(2).concat(leaders.filter(isLeaderInside)))
        for (const cell of entry.sources) tableOf.set(cell, line);
    }
  }
  const placed = new Set<PdfLine>();
  return lines.flatMap((line) => {
    const rest = line.cells.filter((cell) => !tableOf.has(cell));
    if (rest.length === line.cells.length) return [line];
    const tables = [...new Set(line.cells.flatMap((cell) => tableOf.get(cell) ?? []))].filter(
      (each) => !placed.has(each),
    );
    for (const table of tables) placed.add(table);
    return rest.length > 0 ? [...tables, joinCells(rest)] : tables;
  });
}

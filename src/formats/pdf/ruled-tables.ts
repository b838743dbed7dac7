// Reads the tables whose cells are drawn, as rules or as shaded boxes.
import { sumBy } from '../../core/collections.js';
import { spanReference } from '../../markdown/table.js';
import { divideFrame, type GridCell, holdsRun, type PlacedRun, type RuledGrid } from './grid.js';
import { findFrames, type GridFrame } from './grid-frames.js';
import { extendFloors, extendWalls, findUndrawnFloors, findUndrawnWalls } from './grid-gaps.js';
import { commonest, groupIntoLines, isRightToLeft } from './lines.js';
import { withOpenHeader } from './open-header.js';
import { splitRun } from './split-run.js';
import { tableLine } from './table-line.js';
import { turnClockwise } from './text-boxes.js';
import {
  type FoundTable,
  OUT_OF_FLOW_ROTATION,
  type PdfArea,
  type PdfCell,
  type PdfLine,
  type PdfRun,
} from './types.js';

/** Each frame costs a pass over the page's text, so only this many are tried, the largest ones. */
const MAX_FRAMES = 100;
/** The share of a table's area that is in cells with text. A chart's grid and a blank form have less. */
const MIN_FILLED = 0.4;
/** The share of the positions in a table's rows and columns at which a cell starts. A form's boxes do not line up. */
const MIN_REGULAR = 0.4;
/** A cell with more lines is a column of the page. */
const MAX_CELL_LINES = 40;
/** In font sizes: the widest gap between two runs of one word. */
const MAX_JOINT = 0.05;

interface SourcedRun extends PlacedRun {
  /** The run of the page that `run` is, or is a part of. */
  source: PdfRun;
}

function place(run: PdfRun, rotation: number, source = run): SourcedRun {
  const [x, y] = [(run.x + run.right) / 2, run.y - run.size / 3];
  const turns = (Math.max(0, run.rotation) - rotation + 4) % 4;
  const { left, top } = turnClockwise({ left: x, right: x, top: y, bottom: y }, turns);
  return { run, source, x: left, y: top };
}

function cutAtWalls(placed: SourcedRun, { uprights, area }: GridFrame, rotation: number): SourcedRun[] {
  const { run, y } = placed;
  if (run.rotation !== rotation || !run.text.includes(' ') || isRightToLeft(run.text)) return [placed];
  const walls = uprights.filter(
    (wall) => wall.at > run.x + run.size / 2 && wall.at < run.right - run.size / 2 && wall.from < y && y < wall.to,
  );
  const positions = walls.map(({ at }) => at).sort((a, b) => a - b);
  const parts = splitRun(run, positions).map((part) => place(part, rotation, run));
  return parts.every((part) => holdsRun(area, part)) ? parts : [placed];
}

/** A word that changes font as it overflows its cell is two runs. This gives the second run the cell of the first. */
function keepWordsTogether(parts: SourcedRun[], { uprights }: GridFrame): SourcedRun[] {
  let last: SourcedRun | undefined;
  return parts.map((part) => {
    const [before, { run, x, y }] = [last, part];
    last = part;
    if (!before || run.followsSpace || run.rotation !== before.run.rotation || run.y !== before.run.y) return part;
    if (Math.abs(run.x - before.run.right) > MAX_JOINT * run.size || run.text.includes(' ')) return part;
    const walls = uprights.filter(({ at, from, to }) => at > before.x && at < x && from < y && y < to);
    // A run that starts just behind a wall opens its own cell, however full the cell before is.
    const opensCell = walls.some(({ at }) => at < run.x + MAX_JOINT * run.size && at > run.x - run.size);
    if (walls.length > 0 && !opensCell) last = { ...part, x: before.x };
    return last;
  });
}

function hasText(cell: GridCell): boolean {
  return cell.lines.some((line) => line.rotation !== OUT_OF_FLOW_ROTATION);
}

/** The rows and columns in which a cell with text starts. */
function usedRows({ rows, cells }: RuledGrid): GridCell[][] {
  const filled = cells.filter(({ lines }) => lines.length > 0);
  const [tops, lefts] = [new Set(filled.map(({ row }) => row)), new Set(filled.map(({ column }) => column))];
  return rows.filter((_, row) => tops.has(row)).map((row) => row.filter((_, column) => lefts.has(column)));
}

function isDivided(row: GridCell[]): boolean {
  return row[0] !== row.at(-1);
}

function isTable(rows: GridCell[][], grid: RuledGrid): boolean {
  const cells = [...new Set(rows.flat())];
  const relating = rows.filter((row) => new Set(row.filter(hasText)).size > 1);
  // A table with a heading for each column and a label for each row may be nearly empty.
  const labels = [...(rows[0]?.slice(1) ?? []), ...rows.slice(1).flatMap((row) => row.slice(0, 1))];
  const isWorksheet = rows.length > 2 && labels.every(hasText);
  if (relating.length < (isWorksheet ? 1 : 2) || cells.some(({ lines }) => lines.length > MAX_CELL_LINES)) return false;
  if (cells.length < MIN_REGULAR * rows.flat().length) return false;
  const sizeOf = ({ left, right, top, bottom }: GridCell): number => (right - left) * (bottom - top);
  const [top = 0, bottom = 0] = [rows[0]?.[0]?.top, rows.at(-1)?.[0]?.bottom];
  const all = grid.cells.filter((cell) => cell.top >= top && cell.bottom <= bottom);
  return isWorksheet || sumBy(cells.filter(hasText), sizeOf) > MIN_FILLED * sumBy(all, sizeOf);
}

/** A merged cell's text is repeated in each place that the cell covers, as in an HTML table. */
function spread(rows: GridCell[][]): PdfCell[][][] {
  return rows.map((row, top) =>
    row.map((cell, left) => {
      const isBelow = rows[top - 1]?.[left] === cell;
      if (!isBelow && row[left - 1] !== cell) return cell.lines.map(toCell);
      // A cell across the whole table is a title or a note, not a value for each column.
      if (!isDivided(row)) return [];
      const text = spanReference(
        sumBy(cell.lines, (line) => line.text.length),
        isBelow,
      );
      if (!text) return cell.lines.map(toCell);
      return [{ text, spans: [{ text }], x: cell.left, right: cell.right, runs: [] }];
    }),
  );
}

function toCell({ text, spans, x, right, cells }: PdfLine): PdfCell {
  return { text, spans, x, right, runs: cells.flatMap(({ runs }) => runs) };
}

/** The grid of `frame` with the borders added that only the text shows. */
function completeGrid(frame: GridFrame, text: PlacedRun[]): RuledGrid | undefined {
  let grid = divideFrame(frame, text);
  // A frame with one column is a box around text, or a table with level rules only.
  if (!grid || usedRows(grid).length < 2 || !usedRows(grid).some(isDivided)) return undefined;
  const steps = [
    ['uprights', extendWalls],
    ['uprights', findUndrawnWalls],
    ['levels', extendFloors],
    ['levels', findUndrawnFloors],
  ] as const;
  let completed = frame;
  for (const [direction, find] of steps) {
    const edges = grid ? find(grid) : [];
    if (edges.length === 0) continue;
    completed = { ...completed, [direction]: completed[direction].concat(edges) };
    grid = divideFrame(completed, text);
  }
  return grid;
}

function readTable(
  frame: GridFrame,
  text: SourcedRun[],
  rotation: number,
): { table: FoundTable; runs: PdfRun[] } | undefined {
  const parts = keepWordsTogether(
    text.flatMap((placed) => cutAtWalls(placed, frame, rotation)),
    frame,
  );
  const grid = completeGrid(frame, parts);
  if (!grid) return undefined;
  const used = usedRows(grid);
  // A caption or notes inside the frame stay text, so that the table opens with its header.
  const rows = used.slice(used.findIndex(isDivided), used.findLastIndex(isDivided) + 1);
  if (!isTable(rows, grid)) return undefined;
  const cells = new Set(rows.flat());
  const taken = new Set([...cells].flatMap(({ placed }) => placed));
  const area = { ...frame.area, top: rows[0]?.[0]?.top ?? 0, bottom: rows.at(-1)?.[0]?.bottom ?? 0 };
  const isMirrored = commonest(
    text,
    ({ run }) => isRightToLeft(run.text),
    ({ run }) => run.text.length,
  );
  return {
    table: { rows: spread(isMirrored ? rows.map((row) => row.toReversed()) : rows), area, rotation },
    runs: parts.filter((part) => taken.has(part)).map(({ source }) => source),
  };
}

interface DrawnPage {
  runs: PdfRun[];
  rules?: PdfArea[];
  fills?: PdfArea[];
}

/** Finds the tables whose text mostly has `rotation`, and adds the table of each of their runs to `tables`. */
function findTables(
  { runs, rules = [], fills = [] }: DrawnPage,
  rotation: number,
  tables: Map<PdfRun, FoundTable>,
): void {
  const turn = (area: PdfArea): PdfArea => turnClockwise(area, (4 - rotation) % 4);
  const isFree = ({ run }: PlacedRun): boolean => !tables.has(run);
  let free = runs.map((run) => place(run, rotation)).filter(isFree);
  for (const drawn of findFrames(rules.map(turn), fills.map(turn)).slice(-MAX_FRAMES)) {
    const frame = withOpenHeader(
      drawn,
      free.filter(({ run }) => run.rotation === rotation),
    );
    const text = free.filter((placed) => holdsRun(frame.area, placed));
    // Runs are counted, not letters, as the turned headings of an upright table are few but long.
    if (
      commonest(
        text,
        ({ run }) => run.rotation,
        () => 1,
      ) !== rotation
    )
      continue;
    const found = readTable(frame, text, rotation);
    if (!found) continue;
    for (const run of found.runs) tables.set(run, found.table);
    free = free.filter(isFree);
  }
}

/** A page's lines in the order that they were drawn, with one line in place of the text of each ruled table. */
export function linesWithRuledTables(page: DrawnPage): PdfLine[] {
  const { runs } = page;
  const tables = new Map<PdfRun, FoundTable>();
  for (const rotation of new Set(runs.map((run) => run.rotation)))
    if (rotation !== OUT_OF_FLOW_ROTATION) findTables(page, rotation, tables);
  const parts: PdfLine[][] = [];
  const written = new Set<FoundTable>();
  let loose: PdfRun[] = [];
  for (const run of runs) {
    const table = tables.get(run);
    if (!table) loose.push(run);
    else if (!written.has(table)) {
      written.add(table);
      parts.push(groupIntoLines(loose), [tableLine(table)]);
      loose = [];
    }
  }
  return [...parts, groupIntoLines(loose)].flat();
}

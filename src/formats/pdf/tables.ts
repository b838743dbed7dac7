import { groupIntoCells } from './lines.js';
import { OUT_OF_FLOW_ROTATION, type PdfCell, type PdfLine } from './types.js';

interface Extent {
  x: number;
  right: number;
}

interface Column extends Extent {
  /** The rows that have text in this column. */
  rows: Set<number>;
}

export interface PdfTable {
  /** Each cell as its lines. */
  rows: PdfCell[][][];
  lineCount: number;
}

const MAX_COLUMNS = 40;
// In font sizes.
const MAX_ROW_GAP = 3.6;
const MAX_WRAP_GAP = 1.6;
const MAX_CELL_HEIGHT = 8;

/** The dots that lead to a page number in a table of contents. */
export const LEADER = /(?: ?[.·]){5,} ?/;
export const LIST_MARKER = /^(?:[•◦▪▫■□●○‣⁃∙·*–\ue000-\uf8ff-]|\(?(?:\d{1,3}|[a-z])[.)]|\[\d{1,3}\])(?= |$)/;

function overlaps(a: Extent, b: Extent): boolean {
  return a.x < b.right && b.x < a.right;
}

/** Whether the text steps sideways here, within the line or to the next, as it does from cell to cell. */
function opensTable(line: PdfLine, next: PdfLine | undefined): boolean {
  if (line.isMonospace && line.cells.length > 1) return false;
  if (line.cells.length > 1) return line.cells.length > 2 || !LIST_MARKER.test(line.text);
  if (!next || next.x < line.right + line.size / 2) return false;
  return next.y - line.y < line.size && line.y - next.y < MAX_CELL_HEIGHT * line.size;
}

/** A long entry may reach the next cell and leave no gap. That cell still starts on its column's edge. */
function splitAtColumns(cell: PdfCell, columns: Column[]): PdfCell[] {
  const at = cell.runs.findIndex((run, index) => index > 0 && columns.some(({ x }) => Math.abs(x - run.x) < 0.5));
  return at < 0 ? [cell] : [cell.runs.slice(0, at), cell.runs.slice(at)].flatMap(groupIntoCells);
}

/** A heading with nothing under it and entries with no heading are one column: a centred heading may miss short entries. */
function areOne(columns: Column[]): boolean {
  if (columns.length !== 2) return columns.length < 2;
  return columns.some(({ rows }) => rows.size === 1 && rows.has(0)) && columns.some(({ rows }) => !rows.has(0));
}

function merge(parts: Column[], columns: Column[]): void {
  const [whole, ...others] = parts.toSorted((a, b) => b.rows.size - a.rows.size);
  if (!whole) return;
  for (const other of others) {
    whole.x = Math.min(whole.x, other.x);
    whole.right = Math.max(whole.right, other.right);
    for (const row of other.rows) whole.rows.add(row);
    columns.splice(columns.indexOf(other), 1);
  }
}

/** Widens or adds a column to hold `cell`. One that overflows into a second column changes neither. */
function addToColumns({ x, right }: PdfCell, row: number, columns: Column[]): void {
  const touched = columns.filter((known) => overlaps(known, { x, right }));
  if (!areOne(touched)) return;
  const column = { x, right, rows: new Set([row]) };
  columns.push(column);
  merge([...touched, column], columns);
}

/** The cells of the lines from `start` that keep to one set of columns. */
function gather(lines: PdfLine[], start: number, first: PdfLine): { members: PdfCell[][]; columns: Column[] } {
  const members: PdfCell[][] = [];
  const columns: Column[] = [];
  const bridges = (cell: PdfCell): boolean => !areOne(columns.filter((column) => overlaps(column, cell)));
  let bottom = first.y;
  let row = 0;
  for (let line = lines[start]; line && columns.length <= MAX_COLUMNS; line = lines[start + members.length]) {
    const next = lines[start + members.length + 1];
    const drop = (line.y - bottom) / line.size;
    const isBeside = next !== undefined && next.x > line.x + 2 * line.size && next.y - line.y < line.size;
    const isLone = line.cells.length === 1 && !isBeside;
    const startsRow = (line.cells[0]?.right ?? 0) < (members.at(-1)?.at(-1)?.x ?? 0);
    if (line.level || line.rotation !== first.rotation || LEADER.test(line.text) || drop < -MAX_CELL_HEIGHT) break;
    if (drop > (isLone && !startsRow ? MAX_WRAP_GAP : MAX_ROW_GAP)) break;
    const cells = line.cells.flatMap((cell) => (bridges(cell) ? splitAtColumns(cell, columns) : [cell]));
    const isOverflow = cells.length >= Math.min(3, columns.length) || (isBeside && line.cells.length === 1);
    if (cells.some(bridges) && !isOverflow) break;
    if (startsRow) row++;
    for (const cell of cells) addToColumns(cell, row, columns);
    members.push(cells);
    bottom = Math.max(bottom, line.y);
  }
  columns.sort((a, b) => a.x - b.x);
  for (let index = columns.length - 1; index > 0; index--) {
    const pair = columns.slice(index - 1, index + 1);
    if (areOne(pair)) merge(pair, columns);
  }
  return { members, columns };
}

/** The table that starts at `lines[start]`, if one does. Text is drawn row by row, so a step to the left opens a row. */
export function tableAt(lines: PdfLine[], start: number): PdfTable | undefined {
  const first = lines[start];
  if (
    !first ||
    first.rotation === OUT_OF_FLOW_ROTATION ||
    first.cells.length > MAX_COLUMNS ||
    !opensTable(first, lines[start + 1])
  )
    return undefined;
  const { members, columns } = gather(lines, start, first);
  const rows: { cells: PdfCell[][]; firstLine: number }[] = [];
  let previous = columns.length;
  for (const [lineIndex, cells] of members.entries()) {
    for (const [cellIndex, cell] of cells.entries()) {
      const column = Math.max(
        0,
        columns.findIndex((known) => overlaps(known, cell)),
      );
      if (column < previous && cellIndex === 0) rows.push({ cells: columns.map(() => []), firstLine: lineIndex });
      rows.at(-1)?.cells[column]?.push(cell);
      previous = column;
    }
  }
  const isRow = ({ cells }: (typeof rows)[number]): boolean => cells.filter((parts) => parts.length > 0).length > 1;
  if (rows.filter(isRow).length < 2) return undefined;
  // A short line of prose after the table fits its first column by chance.
  const end = rows.findLastIndex(isRow) + 1;
  return { rows: rows.slice(0, end).map((row) => row.cells), lineCount: rows[end]?.firstLine ?? members.length };
}

// Columns of prose that were drawn across the page, line by line, are taken apart here.
import { isRightToLeft, joinCells } from './lines.js';
import { OUT_OF_FLOW_ROTATION, type PdfLine } from './types.js';

const MIN_COLUMN_LINES = 4;
/** In font sizes. Anything narrower is a table's column. */
const MIN_COLUMN_WIDTH = 11;
const FULL_LINE = 0.75;
const FULL_LINES_IN_PROSE = 0.6;
const MAX_WIDTH_RATIO = 1.3;
/** In points. The lines of a scan start a little unevenly. */
const EDGE_STEP = 3;
/** A page with more is a wide table. */
const MAX_COLUMNS = 8;
/** In font sizes. A wider strip of white across the page ends its columns. */
const MAX_GAP = 4;

/** The left edges at which many long stretches of text start. */
function columnStarts(lines: PdfLine[]): number[] {
  const edges = new Map<number, { lines: number; size: number }>();
  for (const { cells, size, isMonospace } of lines) {
    for (const { x, right } of cells) {
      if (isMonospace || right - x < MIN_COLUMN_WIDTH * size * FULL_LINE) continue;
      const edge = Math.floor(x / EDGE_STEP) * EDGE_STEP;
      edges.set(edge, { lines: (edges.get(edge)?.lines ?? 0) + 1, size });
    }
  }
  const starts: number[] = [];
  for (const [x, edge] of [...edges].sort(([a], [b]) => a - b)) {
    const isClear = x - (starts.at(-1) ?? Number.NEGATIVE_INFINITY) >= MIN_COLUMN_WIDTH * edge.size;
    if (edge.lines >= MIN_COLUMN_LINES && isClear) starts.push(x - EDGE_STEP);
  }
  return starts;
}

function columnAt(x: number, starts: number[]): number {
  return Math.max(
    0,
    starts.findLastIndex((start) => start <= x),
  );
}

/** Whether the line at `index` is a title, a caption or a table's row that runs across the columns. */
function spans(lines: PdfLine[], index: number, starts: number[]): boolean {
  const { cells, x, right } = lines[index] as PdfLine;
  if (columnAt(x, starts) === columnAt(right, starts)) return false;
  // A loosely justified line falls into many cells too, but a table has several such rows together.
  const hasManyCells = (at: number): boolean => (lines[at]?.cells.length ?? 0) > starts.length + 1;
  if (hasManyCells(index) && (hasManyCells(index - 1) || hasManyCells(index + 1))) return true;
  return cells.some((cell) => columnAt(cell.x, starts) !== columnAt(cell.right, starts));
}

/** The width of a column of running text, or 0 if its lines are too few or too ragged to be one. */
function proseWidth(column: PdfLine[]): number {
  const width = column.reduce((widest, line) => Math.max(widest, line.right - line.x), 0);
  const full = column.filter((line) => line.cells.length === 1 && line.right - line.x >= width * FULL_LINE);
  // A table's cells each start afresh, while a sentence runs on from line to line.
  const runOn = full.filter((line) => !/^[\p{Lu}\p{N}]/u.test(line.text));
  const isProse =
    full.length >= Math.max(MIN_COLUMN_LINES, column.length * FULL_LINES_IN_PROSE) && runOn.length >= full.length / 3;
  return isProse ? width : 0;
}

function byColumn(band: PdfLine[], starts: number[]): PdfLine[] {
  const columns = starts.map((): PdfLine[] => []);
  for (const line of band) {
    for (const index of new Set(line.cells.map((cell) => columnAt(cell.x, starts)))) {
      columns[index]?.push(joinCells(line.cells.filter((cell) => columnAt(cell.x, starts) === index)));
    }
  }
  const widths = columns.filter((column) => column.length > 0).map(proseWidth);
  const narrowest = Math.min(...widths);
  if (widths.length < 2 || narrowest === 0 || Math.max(...widths) > narrowest * MAX_WIDTH_RATIO) return band;
  const backwards = band.filter((line) => isRightToLeft(line.text)).length > band.length / 2;
  return (backwards ? columns.reverse() : columns).flat();
}

export function untangleColumns(lines: PdfLine[]): PdfLine[] {
  const starts = columnStarts(lines);
  if (starts.length < 2 || starts.length > MAX_COLUMNS) return lines;
  const parts: PdfLine[][] = [];
  let band: PdfLine[] = [];
  for (const [index, line] of lines.entries()) {
    const isRunningHead = index === 0 && (lines[1]?.y ?? 0) - line.y > 2 * line.size && line.cells.length > 1;
    if (isRunningHead || line.rotation === OUT_OF_FLOW_ROTATION || spans(lines, index, starts)) {
      parts.push(byColumn(band, starts), [line]);
      band = [];
    } else if (line.y - (band.at(-1) ?? line).y > MAX_GAP * line.size && line.cells.length !== starts.length) {
      parts.push(byColumn(band, starts));
      band = [line];
    } else band.push(line);
  }
  return [...parts, byColumn(band, starts)].flat();
}

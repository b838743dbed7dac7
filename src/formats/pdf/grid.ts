// Divides a frame into its cells, and gives each cell its text.
import { groupBy } from '../../core/collections.js';
import { EDGE_TOLERANCE, type GridEdge, type GridFrame } from './grid-frames.js';
import { groupIntoLines } from './lines.js';
import type { PdfArea, PdfLine, PdfRun } from './types.js';

/** A run with the point, in the direction of the table's text, that decides the run's cell. */
export interface PlacedRun {
  run: PdfRun;
  x: number;
  y: number;
}

export interface GridCell extends PdfArea {
  /** The first row and column that the cell covers. */
  row: number;
  column: number;
  placed: PlacedRun[];
  lines: PdfLine[];
}

export interface RuledGrid {
  /** The borders of the columns and of the rows. */
  xs: number[];
  ys: number[];
  /** A merged cell stands at every position that it covers. */
  rows: GridCell[][];
  cells: GridCell[];
}

const MAX_POSITIONS = 20_000;
/** In font sizes. */
const SAME_BASELINE = 0.5;

export function holdsRun({ left, right, top, bottom }: PdfArea, { x, y }: PlacedRun): boolean {
  return x > left && x < right && y > top && y < bottom;
}

/** The index of the last of the ascending `borders` that is not past `position`, or -1. */
export function indexAt(borders: number[], position: number): number {
  let [low, high] = [0, borders.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((borders[middle] as number) <= position) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Groups items into the lines of print that they stand on, from the top. */
export function byBaseline<Item extends { y: number; size: number }>(items: Item[]): Item[][] {
  const groups: Item[][] = [];
  for (const item of items.toSorted((a, b) => a.y - b.y)) {
    const first = groups.at(-1)?.[0];
    if (first && item.y - first.y < SAME_BASELINE * Math.max(item.size, first.size)) groups.at(-1)?.push(item);
    else groups.push([item]);
  }
  return groups;
}

function bordersOf(edges: GridEdge[], start: number, end: number): number[] {
  const inner = edges.map(({ at }) => at).filter((at) => at > start + EDGE_TOLERANCE && at < end - EDGE_TOLERANCE);
  return [start, ...[...new Set(inner)].sort((a, b) => a - b), end];
}

/** Tells whether an edge at a border runs along the middle of a row or column, given by that row's or column's borders. */
function partedBy(edges: GridEdge[], borders: number[]): (at: number, index: number) => boolean {
  const byPosition = groupBy(edges, ({ at }) => at);
  return (at, index) => {
    const middle = ((borders[index] as number) + (borders[index + 1] as number)) / 2;
    return byPosition.get(at)?.some(({ from, to }) => from < middle && middle < to) ?? false;
  };
}

function linesOf(placed: PlacedRun[]): PdfLine[] {
  const lines = groupIntoLines(placed.map(({ run }) => run));
  return byBaseline(lines).flatMap((parts) => parts.sort((a, b) => a.x - b.x));
}

/** The grid of `frame`, unless the grid is too fine to be a table. Each cell grows right, then down, until it meets an edge. */
export function divideFrame({ levels, uprights, area }: GridFrame, text: PlacedRun[]): RuledGrid | undefined {
  const xs = bordersOf(uprights, area.left, area.right);
  const ys = bordersOf(levels, area.top, area.bottom);
  if (xs.length * ys.length > MAX_POSITIONS) return undefined;
  const [hasWall, hasFloor] = [partedBy(uprights, ys), partedBy(levels, xs)];
  const rows = ys.slice(1).map((): GridCell[] => []);
  const cells: GridCell[] = [];
  for (const [row, positions] of rows.entries()) {
    for (let column = 0; column < xs.length - 1; column++) {
      if (positions[column]) continue;
      const columns = [column];
      let end = column + 1;
      while (end < xs.length - 1 && !positions[end] && !hasWall(xs[end] as number, row)) columns.push(end++);
      const isOpen = (below: number): boolean =>
        columns.every(
          (at) => !hasFloor(ys[below] as number, at) && (at === column || !hasWall(xs[at] as number, below)),
        );
      let below = row + 1;
      while (below < rows.length && isOpen(below)) below++;
      const [left = 0, right = 0, top = 0, bottom = 0] = [xs[column], xs[end], ys[row], ys[below]];
      const cell: GridCell = { left, right, top, bottom, row, column, placed: [], lines: [] };
      cells.push(cell);
      for (const covered of rows.slice(row, below)) for (const at of columns) covered[at] = cell;
    }
  }
  for (const placed of text) rows[indexAt(ys, placed.y)]?.[indexAt(xs, placed.x)]?.placed.push(placed);
  for (const cell of cells) cell.lines = linesOf(cell.placed);
  return { xs, ys, rows, cells };
}

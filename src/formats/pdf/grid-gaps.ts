// Many tables rule only groups of rows or columns. The borders that were left undrawn are found here from the text.
import { groupBy, sumBy } from '../../core/collections.js';
import { byBaseline, type GridCell, indexAt, type RuledGrid } from './grid.js';
import { EDGE_TOLERANCE, type GridEdge } from './grid-frames.js';
import { LIST_MARKER } from './tables.js';
import type { PdfCell, PdfLine } from './types.js';

const MIN_ALIGNED_LINES = 3;
/** The share of lines, such as headings over several columns, that may cross the gap between two columns. */
const MAX_CROSSING = 0.2;
/** In font sizes. Two lines of print this far apart have a blank line between them. */
const MIN_BLANK_DROP = 2.1;
const FIGURE = /^[^\p{L}(]*\d[^\p{L}]*\p{L}?$/u;
/** A bullet or a currency sign stands apart from its text, but is no column. */
const SIGN = /^[^\p{L}\p{N}]$/u;

/** Each line of print in a cell, as its stretches of text from the left. */
function stretchesOf({ lines }: GridCell): PdfCell[][] {
  return byBaseline(lines).map((parts) =>
    parts
      .flatMap((line) => line.cells)
      .sort((a, b) => a.x - b.x)
      .filter(({ text }, index) => !(/^\p{Sc}$/u.test(text) || (index === 0 && isMarker(text)))),
  );
}

function isMarker(text: string): boolean {
  return !text.includes(' ') && (LIST_MARKER.test(text) || SIGN.test(text) || text === 'o');
}

/** The middles of the upright strips that `lines` leave blank, with text on both sides. */
function findGutters(lines: PdfCell[][]): number[] {
  const parted = lines.filter((stretches) => stretches.length > 1);
  if (parted.length < Math.max(Math.min(MIN_ALIGNED_LINES, lines.length), 2, lines.length / 4)) return [];
  const steps = parted.flat().flatMap(({ x, right }) => [
    { at: x, change: 1 },
    { at: right, change: -1 },
  ]);
  steps.sort((a, b) => a.at - b.at);
  const allowed = Math.floor(parted.length * MAX_CROSSING);
  const gutters: number[] = [];
  let depth = 0;
  let best: { depth: number; at: number } | undefined;
  let isPastText = false;
  for (const [index, { at, change }] of steps.entries()) {
    depth += change;
    const next = steps[index + 1]?.at ?? at;
    if (depth > allowed) {
      if (best && isPastText) gutters.push(best.at);
      [best, isPastText] = [undefined, true];
    } else if (next - at > EDGE_TOLERANCE && depth <= (best?.depth ?? depth))
      best = { depth, at: next - EDGE_TOLERANCE / 2 };
  }
  return gutters;
}

/** Walls at those of `positions` that part the text of `cell` without cutting through a stretch. */
function wallsIn(cell: GridCell, positions: number[], isSure: (at: number) => boolean): GridEdge[] {
  const inner = positions.filter((at) => at > cell.left && at < cell.right);
  if (inner.length === 0) return [];
  const lines = stretchesOf(cell);
  const stretches = lines.flat();
  const isParted = lines.some((line) => line.length > 1);
  const allowed = Math.floor(lines.length * MAX_CROSSING);
  return inner
    .filter((at) => isParted || isSure(at))
    .filter((at) => stretches.filter(({ x, right }) => x < at - 1 && right > at + 1).length <= allowed)
    .map((at) => ({ at, from: cell.top, to: cell.bottom }));
}

/** The borders of columns that are ruled in some rows only, such as the header. */
export function extendWalls({ xs, cells }: RuledGrid): GridEdge[] {
  return cells.flatMap((cell) => wallsIn(cell, xs, () => false));
}

/** The borders of columns that are ruled nowhere. */
export function findUndrawnWalls({ cells }: RuledGrid): GridEdge[] {
  const stacks = groupBy(cells, ({ left, right }) => `${left} ${right}`);
  const found: number[] = [];
  for (const stack of [...stacks.values()].sort((a, b) => b.length - a.length)) {
    const lines = stack.flatMap(stretchesOf);
    const isNew = (at: number): boolean =>
      !found.some((known) => known > (stack[0]?.left ?? at) && known < (stack[0]?.right ?? at));
    if (lines.length >= MIN_ALIGNED_LINES) found.push(...findGutters(lines).filter(isNew));
  }
  return cells.flatMap((cell) => {
    const isOneColumn = (stacks.get(`${cell.left} ${cell.right}`)?.length ?? 0) > 1;
    const isFlush = cell.lines.every((line) => line.x - cell.left < cell.right - line.right - line.size);
    return wallsIn(cell, found, () => isOneColumn && isFlush);
  });
}

type BandLine = PdfLine & { column: number };

function runsOn(line: PdfLine | undefined): boolean {
  return line !== undefined && /^[\p{Ll}(]/u.test(line.text);
}

/** For each line of print between two level rules, whether the line opens a row. `isBody`: the band is most of the table. */
function findRowStarts(printed: BandLine[][], isBody: boolean): boolean[] {
  const stub = printed.flat().reduce((least, { column }) => Math.min(least, column), Number.POSITIVE_INFINITY);
  const labels = printed.map((parts) => parts.find(({ column }) => column === stub));
  const hasValue = printed.map((parts) => parts.some(({ column }) => column > stub));
  const figureColumns = new Set(
    [...groupBy(printed.flat(), ({ column }) => column)]
      .filter(([column, lines]) => {
        const figures = lines.filter(({ text }) => FIGURE.test(text)).length;
        return column > stub && figures > 1 && figures > lines.filter(({ text }) => /\p{L}{2}/u.test(text)).length;
      })
      .map(([column]) => column),
  );
  const labelCount = labels.filter((label) => label && !runsOn(label)).length;
  if (figureColumns.size > 0 && (labelCount > 1 || figureColumns.size > 1)) {
    let isRowFilled = false;
    return printed.map((parts, index) => {
      const hasFigure = parts.some(({ column, text }) => figureColumns.has(column) && !runsOn({ text } as PdfLine));
      const label = labels[index];
      const opens = (hasFigure && isRowFilled) || (label !== undefined && !runsOn(label));
      isRowFilled = hasFigure || (isRowFilled && !opens);
      return opens;
    });
  }
  const starts = labels.map((label, index) => label !== undefined && !runsOn(label) && hasValue[index] === true);
  const followsBlank = printed.map(([line], index) => {
    const above = printed[index - 1]?.[0];
    return line !== undefined && above !== undefined && line.y - above.y > MIN_BLANK_DROP * line.size;
  });
  const spaced = starts.map((opens, index) => opens && followsBlank[index] === true);
  if (spaced.some(Boolean)) return spaced;
  return isBody && starts.filter(Boolean).length >= MIN_ALIGNED_LINES ? starts : [];
}

/** The borders of rows that are ruled in some columns only, where each row has its own text in the others. */
export function extendFloors({ ys, cells }: RuledGrid): GridEdge[] {
  return cells.flatMap((cell) => {
    const byRow = [...groupBy(cell.lines, ({ y, size }) => indexAt(ys, y - size / 3))];
    const rowCount = indexAt(ys, cell.bottom) - cell.row;
    const isListed =
      byRow.length > Math.max(2, rowCount * 0.7) || byRow.every(([, [line]]) => FIGURE.test(line?.text ?? ''));
    if (byRow.length < 2 || !isListed || byRow.filter(([, [line]]) => runsOn(line)).length > byRow.length / 4)
      return [];
    return ys.slice(cell.row + 1, cell.row + rowCount).map((at) => ({ at, from: cell.left, to: cell.right }));
  });
}

/** The borders of rows that are ruled nowhere. */
export function findUndrawnFloors({ ys, rows, cells }: RuledGrid): GridEdge[] {
  const lineCount = sumBy(cells, ({ lines }) => lines.length);
  return rows.flatMap((row, index) => {
    const own = [...new Set(row)].filter(({ top, bottom }) => top === ys[index] && bottom === ys[index + 1]);
    const lines = own.flatMap(({ lines, column }) => lines.map((line) => ({ ...line, column })));
    if (new Set(lines.map(({ rotation }) => rotation)).size > 1) return [];
    const printed = byBaseline(lines);
    const starts = findRowStarts(printed, lines.length > lineCount * 0.6);
    return printed.flatMap(([line], at) => {
      if (at === 0 || !starts[at] || !line) return [];
      return own.map(({ left, right }) => ({ at: line.y - line.size * 0.7, from: left, to: right }));
    });
  });
}

import { byBaseline, holdsRun, indexAt, type PlacedRun } from './grid.js';
import { EDGE_TOLERANCE, type GridFrame } from './grid-frames.js';
import { groupIntoCells } from './lines.js';
import type { PdfCell } from './types.js';

/** In font sizes. How far above a frame the middle of an unruled header may stand. */
const MAX_HEADER_RISE = 2;

/** `frame` with a row added for the headings that stand over its columns, outside the rules, if there are such. */
export function withOpenHeader(frame: GridFrame, text: PlacedRun[]): GridFrame {
  const { area, levels, uprights } = frame;
  const above = text.filter((placed) =>
    holdsRun({ ...area, top: area.top - MAX_HEADER_RISE * placed.run.size, bottom: area.top }, placed),
  );
  const lines = byBaseline(above.map(({ run }) => run));
  const nearest = lines.at(-1) ?? [];
  const headings = groupIntoCells(nearest.sort((a, b) => a.x - b.x));
  const walls = uprights.filter(
    ({ at, from }) =>
      at > area.left + EDGE_TOLERANCE && at < area.right - EDGE_TOLERANCE && from < area.top + EDGE_TOLERANCE,
  );
  const xs = walls.map(({ at }) => at).sort((a, b) => a - b);
  const columns = new Set(headings.map(({ x }) => indexAt(xs, x + 1)));
  const fits = ({ x, right }: PdfCell): boolean => indexAt(xs, x + 1) === indexAt(xs, right - 1);
  if (columns.size < Math.max(2, xs.length * 0.75) || columns.size < headings.length || !headings.every(fits))
    return frame;
  const top = nearest.reduce((least, { y, size }) => Math.min(least, y - size), area.top);
  const floor = levels.find(({ at }) => Math.abs(at - area.top) <= EDGE_TOLERANCE)?.at ?? area.top;
  return {
    area: { ...area, top },
    levels: [...levels, { at: floor, from: area.left, to: area.right }],
    uprights: [...uprights, ...xs.map((at) => ({ at, from: top, to: floor }))],
  };
}

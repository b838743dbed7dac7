// Finds the sets of crossing rules and shaded boxes that may be tables.
import { groupBy } from '../../core/collections.js';
import type { PdfArea } from './types.js';

/** A level edge lies at the height `at`, and an upright edge at the distance `at` from the left. */
export interface GridEdge {
  at: number;
  from: number;
  to: number;
}

/** Edges that touch each other. */
export interface GridFrame {
  levels: GridEdge[];
  uprights: GridEdge[];
  area: PdfArea;
}

/** In points. Edges this close are one edge, as the two strokes of a double rule are. */
export const EDGE_TOLERANCE = 3.5;
/** In points. An upright rule may break off for this long around each level rule. */
const MAX_BREAK = 6;
/** In points. A word processor shades a cell, and then each line of the cell again within this padding. */
const MAX_CELL_PADDING = 15;
/** Only the longest edges of each direction and the largest fills count, as each is compared with all others. */
const MAX_EDGES = 1500;
const MAX_FILLS = 1500;

/** Gives edges that nearly share a position the same one, and joins those that then meet. */
function joinEdges(edges: GridEdge[]): GridEdge[] {
  let position = Number.NEGATIVE_INFINITY;
  const byPosition = groupBy(
    edges.toSorted((a, b) => a.at - b.at),
    ({ at }) => {
      if (at - position > EDGE_TOLERANCE) position = at;
      return position;
    },
  );
  const joined: GridEdge[] = [];
  for (const [at, parts] of byPosition) {
    for (const { from, to } of parts.sort((a, b) => a.from - b.from)) {
      const last = joined.at(-1);
      if (last?.at === at && from < last.to + MAX_BREAK) last.to = Math.max(last.to, to);
      else joined.push({ at, from, to });
    }
  }
  return joined.sort((a, b) => b.to - b.from - (a.to - a.from)).slice(0, MAX_EDGES);
}

function isLevel({ left, right, top, bottom }: PdfArea): boolean {
  return right - left > bottom - top;
}

function sizeOf({ left, right, top, bottom }: PdfArea): number {
  return (right - left) * (bottom - top);
}

/** The fills that may be cells, without the shading of single lines inside a cell. */
function cellFills(fills: PdfArea[]): PdfArea[] {
  const largest = fills.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MAX_FILLS);
  const pads = (outer: PdfArea, inner: PdfArea): boolean =>
    inner.top > outer.top - 1 &&
    inner.bottom < outer.bottom + 1 &&
    inner.left > outer.left + 1 &&
    inner.left < outer.left + MAX_CELL_PADDING &&
    inner.right < outer.right + 1 &&
    inner.right > outer.right - MAX_CELL_PADDING;
  return largest.filter((fill) => !largest.some((outer) => pads(outer, fill)));
}

function covers({ from, to }: GridEdge, position: number): boolean {
  return position > from - EDGE_TOLERANCE && position < to + EDGE_TOLERANCE;
}

function toFrame(levels: GridEdge[], uprights: GridEdge[]): GridFrame {
  const area = {
    left: Math.min(...levels.map(({ from }) => from)),
    right: Math.max(...levels.map(({ to }) => to)),
    top: Math.min(...uprights.map(({ from }) => from)),
    bottom: Math.max(...uprights.map(({ to }) => to)),
  };
  return { levels, uprights, area };
}

function connect(allLevels: GridEdge[], allUprights: GridEdge[]): GridFrame[] {
  const [freeLevels, freeUprights] = [new Set(allLevels), new Set(allUprights)];
  const takeCrossing = (edge: GridEdge, free: Set<GridEdge>): GridEdge[] =>
    [...free].filter((other) => covers(edge, other.at) && covers(other, edge.at) && free.delete(other));
  const frames: GridFrame[] = [];
  for (const seed of freeLevels) {
    freeLevels.delete(seed);
    const [levels, uprights]: [GridEdge[], GridEdge[]] = [[seed], []];
    for (const level of levels) {
      for (const upright of takeCrossing(level, freeUprights)) {
        uprights.push(upright);
        levels.push(...takeCrossing(upright, freeLevels));
      }
    }
    if (uprights.length > 0 && levels.length + uprights.length > 2) frames.push(toFrame(levels, uprights));
  }
  return frames;
}

/** Where rules alone draw a frame's columns, shading is decoration, except for stripes across all columns. */
function preferRules(shaded: GridFrame, ruled: GridFrame[]): GridFrame {
  const sides = ['left', 'right', 'top', 'bottom'] as const;
  const same = ruled.find(({ area }) =>
    sides.every((side) => Math.abs(area[side] - shaded.area[side]) < 2 * EDGE_TOLERANCE),
  );
  if (!same || same.uprights.length < 3) return shaded;
  const isStripe = (edge: GridEdge): boolean => covers(edge, same.area.left) && covers(edge, same.area.right);
  return { ...same, levels: joinEdges(same.levels.concat(shaded.levels.filter(isStripe))) };
}

function bySize(a: GridFrame, b: GridFrame): number {
  return sizeOf(a.area) - sizeOf(b.area);
}

/** The frames that `rules` and the sides of `fills` make, the smallest first, so that a table precedes a border around it. */
export function findFrames(rules: PdfArea[], fills: PdfArea[]): GridFrame[] {
  const levels = rules
    .filter(isLevel)
    .map(({ left, right, top, bottom }) => ({ at: (top + bottom) / 2, from: left, to: right }));
  const uprights = rules
    .filter((rule) => !isLevel(rule))
    .map(({ left, right, top, bottom }) => ({ at: (left + right) / 2, from: top, to: bottom }));
  const ruled = connect(joinEdges(levels), joinEdges(uprights));
  if (fills.length === 0) return ruled.sort(bySize);
  for (const { left, right, top, bottom } of cellFills(fills)) {
    for (const at of [top, bottom]) levels.push({ at, from: left, to: right });
    for (const at of [left, right]) uprights.push({ at, from: top, to: bottom });
  }
  return connect(joinEdges(levels), joinEdges(uprights))
    .map((shaded) => preferRules(shaded, ruled))
    .sort(bySize);
}

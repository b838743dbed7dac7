// Sorts a page's painted paths into rules, filled boxes and drawings.

import { AreaGrid, areaAround, sharedArea, shortSide } from './areas.js';
import { isPaperWhite, type PaintedPath } from './ink.js';
import type { PdfArea } from './types.js';

// In points.
const MAX_RULE_THICKNESS = 3;
const MIN_RULE_LENGTH = 3;
const MAX_SLANT = 0.6;
/** Pieces of one rule lie this close to its line, and leave gaps no longer than a dash's. */
const MAX_RULE_OFFSET = 0.75;
const MAX_RULE_GAP = 2;
const MIN_DRAWING_SIDE = 48;

/** More curves and slanted lines than a few boxes with round corners have. */
const MIN_DRAWING_CURVES = 24;
const MAX_CORNER_CURVES = 8;
/** The codes of PDF.js's path steps, and how many coordinates follow each code. */
const [MOVE, LINE, CLOSE] = [0, 1, 4];
const COORDINATES = [2, 2, 6, 4, 0];

/** A connected part of a path. The area is the box around its points. */
interface Outline extends PdfArea {
  /** Its level and upright sides. */
  sides: PdfArea[];
  curves: number;
}

function readOutlines({ steps, matrix: [a, b, c, d, e, f] }: PaintedPath): Outline[] {
  const outlines: Outline[] = [];
  let [x, y, startX, startY] = [0, 0, 0, 0];
  for (let at = 0; at < steps.length; ) {
    const code = steps[at] ?? CLOSE;
    at += 1 + (COORDINATES[code] ?? 0);
    const [u, v] = [steps[at - 2] ?? 0, steps[at - 1] ?? 0];
    const [toX, toY] = code === CLOSE ? [startX, startY] : [a * u + c * v + e, b * u + d * v + f];
    const outline = outlines.at(-1);
    if (code === MOVE || !outline) {
      outlines.push({ left: toX, right: toX, top: toY, bottom: toY, sides: [], curves: 0 });
      [startX, startY] = [toX, toY];
    } else {
      const side = { left: Math.min(x, toX), right: Math.max(x, toX), top: Math.min(y, toY), bottom: Math.max(y, toY) };
      if ((code === LINE || code === CLOSE) && shortSide(side) <= MAX_SLANT) outline.sides.push(side);
      else outline.curves++;
      Object.assign(outline, areaAround(outline, side));
    }
    [x, y] = [toX, toY];
  }
  return outlines;
}

/** Joins the pieces of each level rule, and gives it no thickness. */
function mergeLevel(pieces: PdfArea[]): PdfArea[] {
  const middle = (piece: PdfArea): number => (piece.top + piece.bottom) / 2;
  const rows: { y: number; members: PdfArea[] }[] = [];
  for (const piece of pieces.sort((a, b) => middle(a) - middle(b))) {
    const row = rows.at(-1);
    if (row && middle(piece) - row.y <= MAX_RULE_OFFSET) row.members.push(piece);
    else rows.push({ y: middle(piece), members: [piece] });
  }
  return rows.flatMap(({ members }) => {
    const rules: PdfArea[] = [];
    for (const piece of members.sort((a, b) => a.left - b.left)) {
      const rule = rules.at(-1);
      if (rule && piece.left <= rule.right + MAX_RULE_GAP) rule.right = Math.max(rule.right, piece.right);
      else rules.push({ left: piece.left, right: piece.right, top: middle(piece), bottom: middle(piece) });
    }
    return rules.filter((rule) => rule.right - rule.left >= MIN_RULE_LENGTH);
  });
}

function transpose({ left, right, top, bottom }: PdfArea): PdfArea {
  return { left: top, right: bottom, top: left, bottom: right };
}

/** Groups curved outlines that touch the same squares of a grid, and gives the groups that are large and dense. */
function findDrawings(outlines: Outline[], page: PdfArea): PdfArea[] {
  interface Group {
    area: PdfArea;
    curves: number;
    mergedInto?: Group;
  }
  const grid = new AreaGrid(page);
  const owners = new Map<number, Group>();
  const groups = new Set<Group>();
  for (const outline of outlines) {
    let group: Group = { area: sharedArea(outline, page), curves: outline.curves };
    groups.add(group);
    for (const square of grid.squaresOf(outline)) {
      let other = owners.get(square);
      while (other?.mergedInto) other = other.mergedInto;
      if (other && other !== group) {
        const [small, large] = other.curves < group.curves ? [other, group] : [group, other];
        large.area = areaAround(large.area, small.area);
        large.curves += small.curves;
        small.mergedInto = large;
        groups.delete(small);
        group = large;
      }
      owners.set(square, group);
    }
  }
  return [...groups]
    .filter(({ area, curves }) => curves >= MIN_DRAWING_CURVES && shortSide(area) >= MIN_DRAWING_SIDE)
    .map(({ area }) => area);
}

export function sortShapes(
  paths: PaintedPath[],
  page: PdfArea,
): { rules: PdfArea[]; fills: PdfArea[]; drawings: PdfArea[] } {
  const [level, upright, fills]: [PdfArea[], PdfArea[], PdfArea[]] = [[], [], []];
  const curved: Outline[] = [];
  const addRule = (piece: PdfArea): void => {
    if (shortSide(piece) < 0) return;
    if (piece.right - piece.left >= piece.bottom - piece.top) level.push(piece);
    else upright.push(transpose(piece));
  };
  for (const path of paths) {
    const isFilled = path.fill !== undefined && !isPaperWhite(path.fill);
    const isStroked = path.stroke !== undefined && !isPaperWhite(path.stroke);
    if (!isFilled && !isStroked) continue;
    for (const outline of readOutlines(path)) {
      const area = sharedArea(outline, path);
      const { sides, curves } = outline;
      const isBox = curves === 0 || (curves <= MAX_CORNER_CURVES && sides.length >= 4);
      if (isFilled && shortSide(area) <= MAX_RULE_THICKNESS && sides.length > 0 && curves <= 4) addRule(area);
      else if (isStroked) for (const side of sides) addRule(sharedArea(side, path));
      if (isFilled && isBox && shortSide(area) > MAX_RULE_THICKNESS) fills.push(area);
      if (!isBox && shortSide(area) > MAX_RULE_THICKNESS / 2) curved.push(outline);
    }
  }
  return {
    rules: [...mergeLevel(level), ...mergeLevel(upright).map(transpose)],
    fills,
    drawings: findDrawings(curved, page),
  };
}

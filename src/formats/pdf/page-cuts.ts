// Orders a page's boxes by cutting the page along strips of white, again and again (an XY-cut). Geometry says which
// side of a cut is read first. The drawing order says where to cut: along the strip that the pen crosses least often.
// So columns are cut apart before their paragraphs are, and a table's rows before its columns.
import { sharesColumn, type TextBox } from './text-boxes.js';

/** Each level sorts its boxes, so the limit keeps the time in step with the page. */
const MAX_DEPTH = 32;
/** Boxes that no cut parts are compared in pairs, up to this many. */
const MAX_COMPARED = 100;
/** In font sizes. */
const MIN_PROSE_WIDTH = 11;

interface Cuts {
  /** How often the pen crosses each of the cuts. Infinite if there is no cut. */
  crossings: number;
  /** In reading order, each with its boxes as drawn. */
  parts: TextBox[][];
}

function isProse({ lines, left, right, size }: TextBox): boolean {
  return lines.length > 1 && right - left > MIN_PROSE_WIDTH * size;
}

/** Whether running text goes on from the foot of one column to the head of the next. */
function turnsColumn(from: TextBox, to: TextBox): boolean {
  return (
    isProse(from) && isProse(to) && from.size === to.size && to.left > (from.left + from.right) / 2 && to.top < from.top
  );
}

/** The least crossed cuts along one axis. */
function findCuts(drawn: TextBox[], start: 'top' | 'left', end: 'bottom' | 'right'): Cuts {
  const strips = new Map<TextBox, number>();
  let count = 0;
  let reach = Number.NEGATIVE_INFINITY;
  for (const box of drawn.toSorted((a, b) => a[start] - b[start])) {
    if (box[start] > reach) count++;
    reach = Math.max(reach, box[end]);
    strips.set(box, count - 1);
  }
  const stripOf = (box: TextBox): number => strips.get(box) ?? 0;
  // A move of the pen adds to the crossings from its first strip on, and stops adding at its last.
  const changes = new Array<number>(count).fill(0);
  for (const [index, to] of drawn.entries()) {
    const from = drawn[index - 1] ?? to;
    const weight = start === 'top' && turnsColumn(from, to) ? drawn.length : 1;
    const [first, last] = [Math.min(stripOf(from), stripOf(to)), Math.max(stripOf(from), stripOf(to))];
    changes[first] = (changes[first] ?? 0) + weight;
    changes[last] = (changes[last] ?? 0) - weight;
  }
  let sum = 0;
  const gaps = changes.slice(0, -1).map((change) => (sum += change));
  const crossings = gaps.reduce(
    (least, gap) => (gap < drawn.length ? Math.min(least, gap) : least),
    Number.POSITIVE_INFINITY,
  );
  const parts: TextBox[][] = [[]];
  const partOfStrip = [0, ...gaps.map((gap) => (gap === crossings ? parts.push([]) : parts.length) - 1)];
  for (const box of drawn) parts[partOfStrip[stripOf(box)] ?? 0]?.push(box);
  return { crossings, parts };
}

/** The drawing order, except that a box waits for those that stand above it. */
function upperFirst(drawn: TextBox[]): TextBox[] {
  if (drawn.length > MAX_COMPARED) return drawn;
  const ordered = new Set<TextBox>();
  const add = (box: TextBox): void => {
    if (ordered.has(box)) return;
    for (const other of drawn) if (other.bottom < box.top && sharesColumn(other, box)) add(other);
    ordered.add(box);
  };
  drawn.forEach(add);
  return [...ordered];
}

export function orderByCuts(drawn: TextBox[], depth = 0): TextBox[] {
  if (drawn.length < 2) return drawn;
  const [level, upright] = [findCuts(drawn, 'top', 'bottom'), findCuts(drawn, 'left', 'right')];
  const { parts } = upright.crossings < level.crossings ? upright : level;
  return parts.length < 2 || depth === MAX_DEPTH
    ? upperFirst(drawn)
    : parts.flatMap((part) => orderByCuts(part, depth + 1));
}

import type { PdfArea } from './types.js';

/** A PDF transform: x' = ax + cy + e, y' = bx + dy + f. */
export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];

/** The transform that applies `inner`, then `outer`. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  return [
    outer[0] * inner[0] + outer[2] * inner[1],
    outer[1] * inner[0] + outer[3] * inner[1],
    outer[0] * inner[2] + outer[2] * inner[3],
    outer[1] * inner[2] + outer[3] * inner[3],
    outer[0] * inner[4] + outer[2] * inner[5] + outer[4],
    outer[1] * inner[4] + outer[3] * inner[5] + outer[5],
  ];
}

/** The box around a rectangle of the PDF, given by two corners, once `matrix` has placed it. */
export function placeRectangle([a, b, c, d, e, f]: Matrix, corners: ArrayLike<number>): PdfArea {
  const [x0, y0, x1, y1] = [corners[0] ?? 0, corners[1] ?? 0, corners[2] ?? 0, corners[3] ?? 0];
  return {
    left: e + Math.min(a * x0, a * x1) + Math.min(c * y0, c * y1),
    right: e + Math.max(a * x0, a * x1) + Math.max(c * y0, c * y1),
    top: f + Math.min(b * x0, b * x1) + Math.min(d * y0, d * y1),
    bottom: f + Math.max(b * x0, b * x1) + Math.max(d * y0, d * y1),
  };
}

export function areasMeet(a: PdfArea, b: PdfArea, margin = 0): boolean {
  return (
    a.left <= b.right + margin && b.left <= a.right + margin && a.top <= b.bottom + margin && b.top <= a.bottom + margin
  );
}

/** The part that two areas share, which is inside out if they do not meet. */
export function sharedArea(a: PdfArea, b: PdfArea): PdfArea {
  return {
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

export function areaAround(a: PdfArea, b: PdfArea): PdfArea {
  return {
    left: Math.min(a.left, b.left),
    right: Math.max(a.right, b.right),
    top: Math.min(a.top, b.top),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

/** The lesser of the width and the height. It is negative for an area that is inside out. */
export function shortSide({ left, right, top, bottom }: PdfArea): number {
  return Math.min(right - left, bottom - top);
}

const GRID_SIDE = 40;
/** A square is about as large as two letters. Items past this many are not filed there, which bounds a look-up. */
const MAX_ITEMS_PER_SQUARE = 500;

/** Areas filed under the squares of a grid over the page, so that a look-up reads only those nearby. */
export class AreaGrid<Item extends PdfArea> {
  readonly #squares = new Map<number, Item[]>();
  readonly #page: PdfArea;

  constructor(page: PdfArea, items: Item[] = []) {
    this.#page = page;
    for (const item of items) this.add(item);
  }

  /** The numbers of the squares that an area touches. */
  squaresOf({ left, right, top, bottom }: PdfArea): number[] {
    const step = (at: number, side: number): number =>
      Math.max(0, Math.min(GRID_SIDE - 1, Math.floor((at / side) * GRID_SIDE)));
    const [first, last] = [step(left, this.#page.right), step(right, this.#page.right)];
    const squares: number[] = [];
    for (let row = step(top, this.#page.bottom); row <= step(bottom, this.#page.bottom); row++)
      for (let column = first; column <= last; column++) squares.push(row * GRID_SIDE + column);
    return squares;
  }

  add(item: Item): void {
    for (const square of this.squaresOf(item)) {
      const items = this.#squares.get(square);
      if (!items) this.#squares.set(square, [item]);
      else if (items.length < MAX_ITEMS_PER_SQUARE) items.push(item);
    }
  }

  /** An item that meets `area` and passes `test`. */
  find(area: PdfArea, test: (item: Item) => boolean = () => true): Item | undefined {
    for (const square of this.squaresOf(area)) {
      const found = this.#squares.get(square)?.findLast((item) => areasMeet(item, area) && test(item));
      if (found) return found;
    }
    return undefined;
  }

  meeting(area: PdfArea): Item[] {
    const near = this.squaresOf(area).flatMap((square) => this.#squares.get(square) ?? []);
    return [...new Set(near.filter((item) => areasMeet(item, area)))];
  }
}

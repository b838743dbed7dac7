// Places the glyphs of one text-showing operator on the page.

import { type Matrix, multiply, placeRectangle } from './areas.js';
import type { PdfFont } from './fonts.js';
import type { PdfArea } from './types.js';

/** The fields that we use of PDF.js's glyph. A number among glyphs moves the pen back, in thousandths of the size. */
export interface Glyph {
  unicode: string;
  width: number;
  isSpace: boolean;
  vmetric?: number[];
}

export interface TextState {
  matrix: Matrix;
  textMatrix: Matrix;
  font?: PdfFont;
  fontSize: number;
  characterSpacing: number;
  wordSpacing: number;
  stretch: number;
  rise: number;
}

/** The area is on the page. `edges` and `y` are in the text's own direction, as a run's positions are. */
export interface PlacedString extends PdfArea {
  /** What each glyph stands for: several letters, if it is a ligature. */
  letters: string[];
  /** Where each glyph starts and ends. */
  edges: number[];
  y: number;
  /** How much `y` grows with each point along a slanted line. */
  slope: number;
  rotation: number;
  size: number;
  /** The even gap between the letters of a spaced-out word. */
  tracking: number;
  font: PdfFont;
  isBold: boolean;
  isItalic: boolean;
  /** Absent if the text is not painted. */
  colour?: string;
  /** The text is off the page, clipped away or in a layer that is switched off. */
  isOutOfSight: boolean;
  markedId?: number;
}

/** A wider gap, or one in a shorter string, is a program's way to write the space between words. */
const MAX_TRACKING = 0.4;
const MIN_TRACKED_LETTERS = 4;
/** The tangent of the lean from which upright letters pass for italic. */
const MIN_LEAN = 0.15;
/** For each rotation, the cosine and sine of its angle. */
const TURNS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
] as const;

/** Places a string, and moves the text matrix of `state` past it. */
export function placeString(glyphs: (Glyph | number)[], state: TextState): PlacedString | undefined {
  const { font, fontSize, characterSpacing, wordSpacing, stretch, textMatrix, rise } = state;
  if (!font) return undefined;
  const matrix = multiply(state.matrix, textMatrix);
  const [a, b, c, d, e, f] = matrix;
  // The pen's step in text space for each unit that it advances, and the same step on the page.
  const [stepX, stepY] = font.isVertical ? [0, -1] : [stretch, 0];
  const [dx, dy] = [a * stepX + c * stepY, b * stepX + d * stepY];
  const sign = Math.sign(fontSize * font.widthScale) || 1;
  const rotation = (Math.round(Math.atan2(dy * sign, dx * sign) / (Math.PI / 2)) + 4) % 4;
  const [cos, sin] = TURNS[rotation] ?? TURNS[0];
  const [originX, originY] = [e + c * rise, f + d * rise];
  const [start, scale] = [originX * cos + originY * sin, dx * cos + dy * sin];
  const letters: string[] = [];
  const edges: number[] = [];
  let [pen, least, most] = [0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  let isEvenlySpaced = characterSpacing > 0;
  for (const glyph of glyphs) {
    if (typeof glyph === 'number') {
      const back = ((font.isVertical ? -glyph : glyph) * fontSize) / 1000;
      if (back > characterSpacing / 2) isEvenlySpaced = false;
      pen -= back;
      continue;
    }
    const width =
      (font.isVertical && glyph.vmetric ? -(glyph.vmetric[0] ?? 0) : glyph.width) * font.widthScale * fontSize;
    letters.push(glyph.unicode);
    edges.push(start + pen * scale, start + (pen + width) * scale);
    least = Math.min(least, pen, pen + width);
    most = Math.max(most, pen, pen + width);
    const spacing = characterSpacing + (glyph.isSpace ? wordSpacing : 0);
    pen += width + (font.isVertical ? -spacing : spacing);
  }
  const [ta, tb, tc, td, te, tf] = textMatrix;
  state.textMatrix = [ta, tb, tc, td, te + pen * (ta * stepX + tc * stepY), tf + pen * (tb * stepX + td * stepY)];
  const height = fontSize * font.sizeScale;
  const size = Math.max(0.1, Math.round(Math.abs((height * (a * d - b * c)) / Math.hypot(a, b)) * 10) / 10);
  const y = originY * cos - originX * sin;
  if (!Number.isFinite(least + most + start + scale + y + size)) return undefined;
  const { left, right, top, bottom } = placeRectangle(
    matrix,
    font.isVertical
      ? [-height / 2, -least, height / 2, -most]
      : [least * stretch, rise, most * stretch, rise + height * 0.7],
  );
  const gap = characterSpacing * scale;
  const isTracked =
    isEvenlySpaced &&
    gap < MAX_TRACKING * size &&
    letters.length >= MIN_TRACKED_LETTERS &&
    /\p{L}/u.test(letters.join(''));
  return {
    left,
    right,
    top,
    bottom,
    letters,
    edges,
    y,
    slope: (dy * cos - dx * sin) / scale || 0,
    rotation,
    size,
    tracking: isTracked ? gap : 0,
    font,
    isBold: font.isBold,
    isItalic: font.isItalic || Math.abs((a * c + b * d) / (a * d - b * c)) > MIN_LEAN,
    colour: undefined,
    isOutOfSight: false,
    markedId: undefined,
  };
}

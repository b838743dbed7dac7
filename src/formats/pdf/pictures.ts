// Images are never decoded, so PDF.js leaves them out of a page's operators. One is drawn in the unit square, and what
// remains of it is the transform that stretched that square.

import { OPS, Util } from 'unpdf/pdfjs';
import { marker } from '../../markdown/spans.js';
import { OUT_OF_FLOW_ROTATION, type PdfArea, type PdfRun } from './types.js';

export interface Operators {
  fnArray: number[];
  argsArray: unknown[];
}

const MIN_SCAN_COVER = 0.5;
const MIN_OUTLINED_SHAPES = 100;
/** In points. Anything smaller is an icon, a logo or a rule. */
const MIN_PICTURE_SIDE = 48;
const MAX_MARKERS = 20;
const NOT_DRAWING = new Set<number>([
  OPS.setGState,
  OPS.dependency,
  OPS.beginMarkedContent,
  OPS.beginMarkedContentProps,
  OPS.endMarkedContent,
]);

/** The area of the unit square after each transform, and whether nothing visible was drawn in it. */
function* unitSquares({ fnArray, argsArray }: Operators, toPage: number[]): Generator<PdfArea & { isEmpty: boolean }> {
  const saved: number[][] = [];
  let matrix = toPage;
  for (const [index, operator] of fnArray.entries()) {
    if (operator === OPS.save) saved.push(matrix);
    else if (operator === OPS.restore) matrix = saved.pop() ?? toPage;
    else if (operator === OPS.transform) {
      matrix = Util.transform(matrix, argsArray[index]);
      const [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0] = matrix;
      const [xs, ys] = [
        [e, e + a, e + c, e + a + c],
        [f, f + b, f + d, f + b + d],
      ];
      const drawn = fnArray.slice(index + 1, index + 6).find((next) => !NOT_DRAWING.has(next));
      yield {
        left: Math.min(...xs),
        right: Math.max(...xs),
        top: Math.min(...ys),
        bottom: Math.max(...ys),
        isEmpty: drawn === undefined || drawn === OPS.restore,
      };
    }
  }
}

function sizeOf({ left, right, top, bottom }: PdfArea): number {
  return (right - left) * (bottom - top);
}

/** Whether a page with next to no text is a picture, or has its letters drawn as shapes. */
export function looksScanned(operators: Operators, toPage: number[], pageSize: number, hasText: boolean): boolean {
  for (const square of unitSquares(operators, toPage)) {
    if (sizeOf(square) >= pageSize * (hasText ? MIN_SCAN_COVER : 0.01)) return true;
  }
  return (
    !hasText && operators.fnArray.filter((operator) => operator === OPS.constructPath).length >= MIN_OUTLINED_SHAPES
  );
}

/** Marks each picture before the text that follows it, except backgrounds, which have text on top. True if any was marked. */
export function markPictures(runs: PdfRun[], operators: Operators, toPage: number[]): boolean {
  const count = runs.length;
  const pictures = [...unitSquares(operators, toPage)].filter(
    ({ left, right, top, bottom, isEmpty }) => isEmpty && Math.min(right - left, bottom - top) >= MIN_PICTURE_SIDE,
  );
  for (const { left, right, top, bottom } of pictures.slice(0, MAX_MARKERS)) {
    const below = runs.filter((run) => run.x < right && run.right > left && run.y > top);
    const model = below[0] ?? runs.at(-1);
    if (!model || below.some((run) => run.y < bottom && run.rotation !== OUT_OF_FLOW_ROTATION)) continue;
    const next = runs.findIndex((run) => run.y > bottom && Math.abs(run.y - model.y) < run.size / 2);
    const mark = {
      ...model,
      text: marker('image'),
      spans: undefined,
      x: left,
      right,
      y: bottom,
      isMonospace: false,
      rotation: OUT_OF_FLOW_ROTATION,
    };
    runs.splice(next < 0 ? runs.length : next, 0, mark);
  }
  return runs.length > count;
}

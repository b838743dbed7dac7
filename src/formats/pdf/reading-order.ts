import { marker } from '../../markdown/spans.js';
import { untangleColumns } from './columns.js';
import { orderByCuts } from './page-cuts.js';
import { boxEachLine, joinBoxes, sharesColumn, type TextBox } from './text-boxes.js';
import { OUT_OF_FLOW_ROTATION, type PageLines, type PdfLine } from './types.js';

/** As a share of the body's font size. */
const MAX_FOOTNOTE_SIZE = 0.93;
const FOOTNOTE_MARK = /^\^?(?:\d{1,3}\.? ?[\p{L}“‘"]|[*†‡])/u;

/** The index in `boxes` for a picture: after the text above the picture, or else before the text under it. */
function placeOfPicture(picture: TextBox, boxes: TextBox[]): number {
  const under = boxes.findIndex((box) => box.top > picture.top && sharesColumn(box, picture));
  const afterUpper = boxes.findLastIndex((box) => box.top <= picture.top && sharesColumn(box, picture)) + 1;
  return afterUpper === 0 && under >= 0
    ? under
    : afterUpper || boxes.findLastIndex((box) => box.top <= picture.top) + 1;
}

/** Moves the footnotes of a column past the text of the next columns, so that a sentence that runs on stays whole. */
function footnotesLast(boxes: TextBox[], bodySize: number): TextBox[] {
  const ordered: TextBox[] = [];
  let held: TextBox[] = [];
  let notes: TextBox[] = [];
  for (const box of boxes) {
    const isSmall = box.size < MAX_FOOTNOTE_SIZE * bodySize;
    if (
      isSmall &&
      (notes.length > 0 ? box.top > (notes.at(-1)?.top ?? 0) : FOOTNOTE_MARK.test(box.lines[0]?.text ?? ''))
    ) {
      notes.push(box);
      continue;
    }
    for (const note of notes) held.push(note);
    notes = [];
    const last = held.at(-1);
    if (last && box.top > last.bottom) {
      for (const note of held) ordered.push(note);
      held = [];
    }
    ordered.push(box);
  }
  return ordered.concat(held, notes);
}

/** A page's lines as a person reads them. */
export function inReadingOrder({ lines, height }: PageLines, bodySize: number): PdfLine[] {
  const isLoose = (line: PdfLine): boolean => line.rotation === OUT_OF_FLOW_ROTATION;
  // Comments and form values were put below the page's edge, in their order.
  const isAppended = (line: PdfLine): boolean => isLoose(line) && line.y > height && !isPicture(line);
  const isPicture = (line: PdfLine): boolean => isLoose(line) && line.text === marker('image');
  const text = untangleColumns(lines.filter((line) => !isAppended(line) && !isPicture(line)));
  const lineBoxes = boxEachLine(text.concat(lines.filter(isPicture)));
  const drawn = joinBoxes(lineBoxes.slice(0, text.length));
  // A stamp along the page's side, such as a preprint's number, must not open the page.
  const textStart = drawn.reduce(
    (least, box) => (box.isTurned ? least : Math.min(least, box.left)),
    Number.POSITIVE_INFINITY,
  );
  const isStamp = (box: TextBox): boolean => box.isTurned && box.right < textStart - box.size;
  const boxes = footnotesLast(orderByCuts(drawn.filter((box) => !isStamp(box))), bodySize);
  for (const picture of lineBoxes.slice(text.length)) boxes.splice(placeOfPicture(picture, boxes), 0, picture);
  return boxes
    .concat(drawn.filter(isStamp))
    .flatMap((box) => box.lines)
    .concat(lines.filter(isAppended));
}

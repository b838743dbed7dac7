import { commonest, isRightToLeft } from './lines.js';
import { OUT_OF_FLOW_ROTATION, type PdfArea, type PdfLine } from './types.js';

/**
 * Lines that were drawn one after another and stand together: a paragraph, a formula or the rows of a table.
 * The area is measured as the page is read: `left` is where most lines start, on a turned or right-to-left page too.
 */
export interface TextBox extends PdfArea {
  lines: PdfLine[];
  /** The font size of the first line. */
  size: number;
  /** The text runs in another direction than most of the page. */
  isTurned: boolean;
}

// In font sizes.
const LETTER_HEIGHT = 0.7;
const MAX_LINE_GAP = 1.3;
/** How far the next cell of a table's row may start above the last line of the cell before. */
const MAX_CELL_HEIGHT = 8;
/** Past a wider gap, another column may stand between the two. */
const MAX_CELL_GAP = 11;

export function turnClockwise({ left, right, top, bottom }: PdfArea, quarters: number): PdfArea {
  if (quarters === 0) return { left, right, top, bottom };
  return turnClockwise({ left: -bottom, right: -top, top: left, bottom: right }, quarters - 1);
}

export function sharesColumn(a: PdfArea, b: PdfArea): boolean {
  return a.left < b.right && b.left < a.right;
}

/** Whether `next` is the line under `box`, or the cell beside `last`, which is the last line of `box`. */
function adjoins(box: TextBox, last: TextBox, next: TextBox): boolean {
  if (last.lines[0]?.table || next.lines[0]?.table) return false;
  if (last.lines[0]?.rotation !== next.lines[0]?.rotation) return false;
  const size = Math.min(last.size, next.size);
  if (next.top - box.bottom > MAX_LINE_GAP * size) return false;
  if (next.bottom > last.bottom + size / 2 && sharesColumn(box, next)) return true;
  const isBeside =
    next.left > last.right - size && next.left - box.right < MAX_CELL_GAP * size && next.bottom > box.top - size;
  return isBeside && last.bottom - next.bottom < MAX_CELL_HEIGHT * size && next.size < 2 * size && last.size < 2 * size;
}

/** A box for each of a page's lines. */
export function boxEachLine(lines: PdfLine[]): TextBox[] {
  const length = (line: PdfLine): number => line.text.length;
  const turnsOf = ({ rotation, table }: PdfLine): number =>
    table?.rotation ?? (rotation === OUT_OF_FLOW_ROTATION ? 0 : rotation);
  const pageTurns = commonest(lines, turnsOf, length) ?? 0;
  const isMirrored = commonest(lines, (line) => isRightToLeft(line.text), length);
  return lines.map((line) => {
    const { x, right, y, size } = line;
    const turns = (turnsOf(line) - pageTurns + 4) % 4;
    const area = turnClockwise(line.table?.area ?? { left: x, right, top: y - LETTER_HEIGHT * size, bottom: y }, turns);
    const mirrored = isMirrored && { left: -area.right, right: -area.left };
    return { ...area, ...mirrored, lines: [line], size, isTurned: turns > 0 };
  });
}

/** Joins each box to the one drawn before, where the two adjoin. */
export function joinBoxes(lineBoxes: TextBox[]): TextBox[] {
  const boxes: TextBox[] = [];
  for (const [index, next] of lineBoxes.entries()) {
    const [box, last] = [boxes.at(-1), lineBoxes[index - 1]];
    if (box && last && adjoins(box, last, next)) {
      box.lines.push(...next.lines);
      box.left = Math.min(box.left, next.left);
      box.right = Math.max(box.right, next.right);
      box.top = Math.min(box.top, next.top);
      box.bottom = Math.max(box.bottom, next.bottom);
    } else boxes.push({ ...next, lines: [...next.lines] });
  }
  return boxes;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Boxes that overlap by less than this share of their size count as apart. */
const OVERLAP_TOLERANCE = 0.15;
/** A box this many times as tall as the box above it is body text, and the upper box is its heading. */
const BODY_TO_HEADING = 1.5;

/** Splits boxes wherever a straight line across the axis passes between them. */
function split<Item extends Box>(boxes: Item[], start: 'x' | 'y'): Item[][] {
  const size = start === 'x' ? 'width' : 'height';
  const edge = (box: Box, share: number): number => box[start] + box[size] * share;
  const groups: Item[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const box of boxes.toSorted((a, b) => edge(a, OVERLAP_TOLERANCE) - edge(b, OVERLAP_TOLERANCE))) {
    if (edge(box, OVERLAP_TOLERANCE) > end) groups.push([]);
    groups.at(-1)?.push(box);
    end = Math.max(end, edge(box, 1 - OVERLAP_TOLERANCE));
  }
  return groups;
}

/** Whether one row of boxes holds the headings of the columns in the next. */
function headsColumns(upper: Box[], lower: Box[]): boolean {
  const tallest = (boxes: Box[]): number => boxes.reduce((most, box) => Math.max(most, box.height), 0);
  const columns = [upper, lower, [...upper, ...lower]].map((boxes) => split(boxes, 'x').length);
  return (
    columns.every((count) => count > 1 && count === columns[0]) && tallest(lower) >= tallest(upper) * BODY_TO_HEADING
  );
}

/** Rows from the top, and in each row columns from the left (the XY-cut). Side-by-side bodies stay with their headings. */
export function sortForReading<Item extends Box>(boxes: Item[]): Item[] {
  const rows = split(boxes, 'y');
  const bands: Item[][] = [];
  for (let index = 0; index < rows.length; index++) {
    const [row = [], next = []] = [rows[index], rows[index + 1]];
    bands.push(headsColumns(row, next) ? row.concat(rows[++index] ?? []) : row);
  }
  return bands
    .flatMap((band) => split(band, 'x'))
    .flatMap((column) => split(column, 'y'))
    .flatMap((row) => split(row, 'x'))
    .flatMap((overlapping) => overlapping.sort((a, b) => a.y - b.y || a.x - b.x));
}

// Decides which of a table's bands are the header, which open a row, and which carry on wrapped cells.
import { type Band, type CellLine, type Extent, extentOf, isFigure, overlaps } from './table-bands.js';
import { type Alignment, columnsUnder, MAX_WRAP_GAP } from './table-columns.js';

/** Each cell as its lines. */
export type AlignedRow = CellLine[][];

interface Strip extends Band {
  cells: AlignedRow;
  /** The first column's text reads as the rest of the text above. */
  runsOn: boolean;
  /** A rule runs over most of the table's width, just above. */
  isRuled: boolean;
  /** The distance from the strip above, in font sizes. */
  gap: number;
}

const MAX_HEADER_BANDS = 8;
/** In font sizes. Closer bands are one row whose cells are centred on different heights. */
const MIN_LINE_GAP = 0.85;
const MAX_GUTTER = 5;
/** How much further apart than a cell's lines two rows must be for the space alone to part them. */
const ROW_SPACING = 1.2;

/** Whether `next` goes on with the phrase of `above`, which had no room before `limit` for another word. */
function wrapsTo(above: CellLine | undefined, next: CellLine | undefined, limit: number): boolean {
  if (!above || !next) return false;
  if (/[,&/]$|\p{L}-$/u.test(above.text) || /^(?:&|\((?!\w{1,3}\)))/.test(next.text)) return true;
  const word = ((next.right - next.x) * (next.text.split(' ')[0]?.length ?? 0)) / next.text.length;
  return /^\p{Ll}/u.test(next.text) && above.right + word + MAX_GUTTER * next.size > limit;
}

function nearestColumn(entry: Extent, columns: Extent[]): number {
  const distances = columns.map(({ x, right }) => Math.max(x - entry.right, entry.x - right, 0));
  return distances.indexOf(Math.min(...distances));
}

function toStrips({ bands, columns }: Alignment): Strip[] {
  const table = extentOf(columns);
  let label: CellLine | undefined;
  return bands.map((band, index) => {
    const cells: AlignedRow = columns.map(() => []);
    for (const entry of band.entries) cells[nearestColumn(entry, columns)]?.push(entry);
    const ruled = band.rulesAbove.reduce(
      (sum, rule) => sum + Math.max(0, Math.min(rule.right, table.right) - Math.max(rule.x, columns[0]?.x ?? 0)),
      0,
    );
    const isRuled =
      ruled > 0.6 * (table.right - table.x) && band.rulesAbove.some((rule) => overlaps(rule, columns[0] ?? table));
    const runsOn = wrapsTo(label, cells[0]?.[0], columns[1]?.x ?? 0);
    label = cells[0]?.at(-1) ?? label;
    return { ...band, cells, runsOn, isRuled, gap: (band.y - (bands[index - 1] ?? band).y) / band.size };
  });
}

const hasLabel = (row: AlignedRow): boolean => (row[0]?.length ?? 0) > 0;
const hasValues = (row: AlignedRow): boolean => row.some((cell, column) => column > 0 && cell.length > 0);
const holdsFigure = (cell: CellLine[] | undefined): boolean => cell?.length === 1 && isFigure(cell[0]?.text ?? '');

/** How many strips the header takes: those above the first rule, or else above the first row of figures. */
function headerLength(strips: Strip[]): number {
  const top = strips.slice(0, MAX_HEADER_BANDS + 1);
  const isData = ({ cells, entries }: Strip): boolean => {
    const figures = cells
      .slice(1)
      .filter((cell) => holdsFigure(cell) && !/^(?:\(|(?:19|20)\d\d)/.test(cell[0]?.text ?? ''));
    return hasLabel(cells) && figures.length > 0 && figures.length >= (entries.length - 1) / 2;
  };
  const data = top.findIndex(isData);
  const ruled = top.findIndex((strip, index) => index > 0 && strip.isRuled);
  if (ruled > 0 && (data < 0 ? ruled <= strips.length / 2 : ruled <= data + Number(data > 1))) return ruled;
  if (data < 0) return 0;
  const length = top.slice(0, data).findLastIndex(({ cells }) => hasValues(cells)) + 1;
  const labels = top.slice(1, length).filter(({ cells, runsOn }) => hasLabel(cells) && !runsOn);
  // Strips that each have a label of their own are rows of words, not the lines of a header.
  const isRagged = top.slice(0, length).some(({ cells }) => !hasLabel(cells));
  return labels.length > (isRagged ? 2 : 0) ? 0 : length;
}

/** The columns that a heading stands over: those that the rule under the heading covers, or else those around it. */
function spanOf(entry: CellLine, strip: Strip, below: Strip[], columns: Extent[]): number[] {
  const rule = below[0]?.rulesAbove.find((each) => overlaps(each, entry));
  if (rule && !below[0]?.isRuled && strip.entries.filter((other) => overlaps(other, rule)).length === 1) {
    const ruled = columnsUnder(rule, columns);
    if (ruled.length > 1) return ruled;
  }
  const under = columnsUnder(entry, columns);
  if (under.length === 1 || below.length === 0) return [nearestColumn(entry, columns)];
  if (under.length > 1) return under;
  const next = columns.findIndex((column) => column.x > entry.x);
  return next > 1 ? [next - 1, next] : [nearestColumn(entry, columns)];
}

/** A heading over several columns is repeated over each, in a row above the columns' own headings. */
function headerRows(strips: Strip[], columns: Extent[]): AlignedRow[] {
  const own: AlignedRow = columns.map(() => []);
  const tiers: AlignedRow[] = [];
  const depths = columns.map(() => 0);
  for (const [index, strip] of strips.entries()) {
    for (const entry of strip.entries) {
      const span = spanOf(entry, strip, strips.slice(index + 1), columns);
      if (span.length === 1) {
        own[span[0] ?? 0]?.push(entry);
        continue;
      }
      const depth = Math.max(...span.map((column) => depths[column] ?? 0));
      const last = tiers[depth - 1];
      const upper = last?.[span[0] ?? 0];
      // A heading over the same columns as the heading above is its next line.
      if (last && upper && last.every((cell, column) => (cell.at(-1) === upper.at(-1)) === span.includes(column))) {
        for (const column of span) last[column] = [...(last[column] ?? []), ...(own[column]?.splice(0) ?? []), entry];
        continue;
      }
      const tier = tiers[depth] ?? columns.map(() => []);
      tiers[depth] = tier;
      for (const column of span) {
        // The lines so far in a column under this heading were the start of the heading.
        tier[column] = [...(own[column]?.splice(0) ?? []), entry];
        depths[column] = depth + 1;
      }
    }
  }
  return own.some((cell) => cell.length > 0) ? [...tiers, own] : tiers;
}

/** Whether the text of `strip` reads as the next lines of the cells of `row`. */
function carriesOn(row: AlignedRow, { cells, runsOn }: Strip): boolean {
  if (!hasLabel(cells)) return true;
  // A label in lower case may as well open a row, so the cells beside the label must be broken phrases too.
  const isBroken = (above: CellLine | undefined, next: CellLine): boolean =>
    !above || (!isFigure(next.text) && (/[^ ] .* |[\u3000-\u9fff]/.test(above.text) || next.text.startsWith('(')));
  const values = cells.flatMap(([next], column) => (column > 0 && next ? [isBroken(row[column]?.at(-1), next)] : []));
  const isNameAbove = /^\p{Ll}\S*$/u.test(row[0]?.[0]?.text ?? '');
  return runsOn && !isNameAbove && values.every(Boolean);
}

function bodyRows(strips: Strip[]): AlignedRow[] {
  const rest = strips.slice(1);
  const tightest = rest.reduce((least, { gap }) => (gap < MIN_LINE_GAP ? least : Math.min(least, gap)), MAX_WRAP_GAP);
  const isParted = (strip: Strip): boolean => strip.isRuled || strip.gap > ROW_SPACING * tightest;
  // Where rules or space part most full rows, the bands that are not parted are wrapped lines.
  const full = rest.filter((strip, index) => hasValues(strip.cells) && !carriesOn(strips[index]?.cells ?? [], strip));
  const isSpaced = rest.filter(isParted).length >= Math.max(1, 0.7 * full.length);
  const rows: AlignedRow[] = [];
  for (const strip of strips) {
    const row = rows.at(-1);
    const repeatsFigure = strip.cells.some(
      (cell, column) => holdsFigure(cell) && holdsFigure(row?.[column]) && cell[0]?.text[0] !== '(',
    );
    const joins =
      row &&
      !strip.isRuled &&
      !repeatsFigure &&
      (strip.gap < MIN_LINE_GAP ||
        (!isParted(strip) && (carriesOn(row, strip) || (isSpaced && (hasValues(row) || !hasLabel(strip.cells))))));
    if (joins) for (const [column, cell] of strip.cells.entries()) row[column]?.push(...cell);
    else rows.push(strip.cells.map((cell) => [...cell]));
  }
  return rows;
}

/** `isRuled` says that a rule parts the table's bands somewhere. */
export function toAlignedRows(alignment: Alignment): { rows: AlignedRow[]; isRuled: boolean } {
  const strips = toStrips(alignment);
  const length = headerLength(strips);
  return {
    rows: [...headerRows(strips.slice(0, length), alignment.columns), ...bodyRows(strips.slice(length))],
    isRuled: strips.slice(1).some((strip) => strip.isRuled),
  };
}

// Text that lines up in columns and is still no table.
import { type CellLine, type Extent, HAS_LEADER, isFigure } from './table-bands.js';
import type { AlignedRow } from './table-rows.js';

const MARKER = /^(?:[^\p{L}\p{N}]|[oO]|\(?(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivx]+)[.)]|\[\w{1,12}\]|\^.{1,5})$/u;
const PAGE_NUMBERS = /^(?:\d{1,4}(?:, \d{1,4})*|[ivxlc]+)$/;
const FORMULA_NUMBER = /^\([A-Z]?[\d.]+[a-z]?\)$/;
/** In font sizes. */
const MIN_PROSE_WIDTH = 11;
/** Figures in a typewriter font are a table from this many rows. Fewer are more often a program's output. */
const MIN_TYPED_ROWS = 8;

function share<Item>(items: Item[], test: (item: Item) => boolean): number {
  return items.filter(test).length / (items.length || 1);
}

function textsOf(rows: AlignedRow[], column: number): string[] {
  return rows.flatMap((row) => row.at(column)?.map((entry) => entry.text) ?? []);
}

function rises(texts: string[]): boolean {
  const numbers = texts.map(Number).filter(Number.isFinite);
  return numbers.filter((number, index) => number < (numbers[index - 1] ?? 0)).length <= numbers.length / 10;
}

const isLong = (entry: CellLine): boolean => entry.right - entry.x > MIN_PROSE_WIDTH * entry.size;

/** Bullets, numbered items, footnotes or references: a marker, then text. */
function isList(rows: AlignedRow[]): boolean {
  const width = rows[0]?.length ?? 0;
  const markers = rows.flatMap((row) => row.slice(0, -1).flat()).map((entry) => entry.text);
  if (width <= 3 && share(markers, (text) => MARKER.test(text)) > 0.7) return true;
  const isNumber = (text: string): boolean => /^\d{1,3}(?:\.\d+)*$/.test(text);
  const isNumbered =
    (markers[0] === undefined || isNumber(markers[0])) && share(markers, isNumber) > 0.6 && rises(markers);
  return width === 2 && isNumbered && share(textsOf(rows, 1), isFigure) < 0.5;
}

/** Titles, perhaps numbered, then rising page numbers with no heading over them but a word such as "Page". */
function isContents(rows: AlignedRow[]): boolean {
  const listed = rows.slice(rows[0]?.slice(0, -1).some((cell) => cell.length > 0) ? 0 : 1);
  const pages = textsOf(listed, -1);
  const titles = listed.map((row) => row.slice(0, -1).flat()).filter((title) => title.length > 0);
  const endsInWords = share(titles, (title) => /\p{L}/u.test(title.at(-1)?.text ?? '')) > 0.9;
  if (!endsInWords || !PAGE_NUMBERS.test(pages[0] ?? '') || share(pages, (text) => PAGE_NUMBERS.test(text)) < 0.9)
    return false;
  // An index has leaders too, and its numbers in no order.
  const isLed =
    share(titles, (title) => title.some(({ sources }) => sources.some(({ text }) => HAS_LEADER.test(text)))) > 0.5;
  return isLed || rises(pages);
}

/** Arabic, Hebrew and CJK have no lower case to show that a sentence runs on, but the lines of prose fill their column. */
function isCaselessProse(column: CellLine[]): boolean {
  const width = column.reduce((widest, entry) => Math.max(widest, entry.right - entry.x), 0);
  return share(column, (entry) => /^\p{Lo}/u.test(entry.text) && entry.right - entry.x > 0.9 * width) > 0.5;
}

/** Whether the pen changes column in every row. Blocks of text are drawn one after the other. */
function isDrawnAcross(rows: AlignedRow[]): boolean {
  const drawn = rows
    .flatMap((row) => row.flatMap((cell, column) => cell.map(({ order }) => ({ order, column }))))
    .sort((a, b) => a.order - b.order);
  const changes = drawn.filter(({ column }, index) => index > 0 && column !== drawn[index - 1]?.column).length;
  return changes >= Math.max(rows.length, 4);
}

/** Columns of prose side by side, or the stretched word spaces of justified lines. */
function isRunningText(rows: AlignedRow[], columns: Extent[]): boolean {
  const entries = rows.flat(2);
  const runOn = share(entries, (entry) => /^\p{Ll}/u.test(entry.text));
  const byColumn = columns.map((_, column) => rows.flatMap((row) => row[column] ?? []));
  if (byColumn.every((column) => share(column, isLong) > 0.5))
    return runOn > 0.25 || byColumn.every(isCaselessProse) || !isDrawnAcross(rows);
  const isFlush = (column: CellLine[]): boolean =>
    [
      (entry: CellLine) => entry.x,
      (entry: CellLine) => entry.right,
      (entry: CellLine) => (entry.x + entry.right) / 2,
    ].some((edge) => {
      const middle = column.map(edge).sort((a, b) => a - b)[column.length >> 1] ?? 0;
      return column.length > 1 && share(column, (entry) => Math.abs(edge(entry) - middle) < 0.2 * entry.size) > 0.6;
    });
  return (
    share(entries, (entry) => isFigure(entry.text)) < 0.3 &&
    share(byColumn.slice(1), isFlush) < (runOn > 0.5 ? 0.6 : 0.3)
  );
}

/** Code is aligned with spaces, and keeps them in a fenced block. */
function isCode(rows: AlignedRow[], isRuled: boolean): boolean {
  const isTyped = (entry: CellLine): boolean =>
    entry.runs.some((run) => run.isMonospace) && entry.runs.every((run) => run.isMonospace || !/\p{L}/u.test(run.text));
  const entries = rows.flat(2);
  const hasComments = share(textsOf(rows, -1), (text) => /^(?:#|\/\/|\/\*) /.test(text)) > 0.5;
  if (hasComments) return entries.some(isTyped);
  const isTypedTable = rows.length >= MIN_TYPED_ROWS && share(entries, (entry) => isFigure(entry.text)) > 0.7;
  const hasOwnHeader = isRuled && !rows[0]?.flat().some(isTyped);
  return share(entries, isTyped) > 0.75 && !isTypedTable && !hasOwnHeader;
}

/** Whether the first column counts down in even steps, as the scale of a chart does. */
function startsWithScale(rows: AlignedRow[]): boolean {
  const values = textsOf(rows, 0)
    .map((text) => Number(text.replace(/[,%\p{Sc}]/gu, '').replace('−', '-')))
    .filter(Number.isFinite);
  const steps = values.slice(1).map((value, index) => (values[index] ?? 0) - value);
  return steps.length > 1 && steps.every((step) => step > 0 && Math.abs(step - (steps[0] ?? 0)) < 1e-6);
}

/** Whether `rows` are too few or too empty to be a table, where they stand on a chart or a picture. */
export function mayBeLabels(rows: AlignedRow[]): boolean {
  return rows.length < 3 || share(rows.flat(), (cell) => cell.length > 0) < 0.85;
}

export function isFalseTable(rows: AlignedRow[], columns: Extent[], isRuled: boolean): boolean {
  const isFilled = (cell: CellLine[]): boolean => cell.length > 0;
  const full = rows.filter((row) => row.filter(isFilled).length > 1);
  if (full.length < (columns.length > 2 ? 2 : 3)) return true;
  if (isCode(rows, isRuled) || isContents(rows) || isList(rows)) return true;
  if (share(textsOf(rows, -1), (text) => FORMULA_NUMBER.test(text)) > 0.9) return true;
  // The labels of a chart or a diagram are scattered, and leave many cells empty.
  const hasWords = rows.flat(2).some((entry) => /\p{L}/u.test(entry.text));
  if (!hasWords || startsWithScale(rows)) return share(rows.flat(), isFilled) < 0.85;
  if (full.length <= 3 && share(rows.flat(), isFilled) < 0.8) return true;
  const filled = share(full.flat(), isFilled);
  return isRuled ? filled < 0.3 : filled < 0.55 || isRunningText(rows, columns);
}

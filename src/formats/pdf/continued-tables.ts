import { sumBy } from '../../core/collections.js';
import { type FoundTable, OUT_OF_FLOW_ROTATION, type PdfCell, type PdfLine } from './types.js';

type Rows = FoundTable['rows'];
type Row = PdfCell[][];

/** A footer or a "continued" note may stand under a table that goes on. More lines mean that the table has ended. */
const MAX_LINES_AFTER = 2;
const MAX_HEADER_ROWS = 3;
/** In points. The margins of facing pages may differ by this much. */
const MAX_SHIFT = 40;
const CONTINUED = /\bcont(?:inued|['’]?d|\.)/i;

function textOf(cell: PdfCell[] | undefined): string {
  return cell?.map(({ text }) => text).join(' ') ?? '';
}

/** In how many ways the cells of two rows differ in kind: in font, or in holding figures as opposed to words. */
function unlikeness(row: Row, other: Row): number {
  const isFigure = (cell: PdfCell[]): boolean => !/\p{L}{2}/u.test(textOf(cell));
  return sumBy(row.entries(), ([column, cell]) => {
    const peer = other[column] ?? [];
    if (cell.length === 0 || peer.length === 0) return 0;
    return Number(cell[0]?.runs[0]?.font !== peer[0]?.runs[0]?.font) + Number(isFigure(cell) !== isFigure(peer));
  });
}

function haveSameColumns(rows: Rows, others: Rows): boolean {
  const extentOf = (table: Rows, column: number): [number, number] => {
    const lines = table.flatMap((row) => row[column] ?? []);
    return [
      lines.reduce((least, { x }) => Math.min(least, x), Number.POSITIVE_INFINITY),
      lines.reduce((most, { right }) => Math.max(most, right), Number.NEGATIVE_INFINITY),
    ];
  };
  const linesUp = (_: unknown, column: number): boolean => {
    const [[left, right], [otherLeft, otherRight]] = [extentOf(rows, column), extentOf(others, column)];
    return left < otherRight + MAX_SHIFT && otherLeft < right + MAX_SHIFT;
  };
  return rows[0]?.length === others[0]?.length && (rows[0]?.every(linesUp) ?? false);
}

/** The first row, and each row that divides a heading which spans columns in the row above. */
function headerOf(rows: Rows): Rows {
  const spans = (row: Row): boolean => row.some((cell, at) => cell[0] && cell[0].runs[0] === row[at + 1]?.[0]?.runs[0]);
  const last = rows.slice(0, MAX_HEADER_ROWS).findIndex((row) => !spans(row));
  return rows.slice(0, Math.max(0, last) + 1);
}

/** Gives the header back to a table that runs on from the page before, so that each page can be read alone. */
export class ContinuedTables {
  #lines: PdfLine[] = [];
  #linesBefore: PdfLine[] = [];
  /** The table that ends this page, and the table that ended the page before. */
  #last: Rows | undefined;
  #open: Rows | undefined;

  startPage(lines: PdfLine[]): void {
    [this.#linesBefore, this.#lines] = [this.#lines, lines];
    [this.#open, this.#last] = [this.#last, undefined];
  }

  /** The rows to write for the table that takes up the page's lines from `start` to before `end`. */
  withHeader(rows: Rows, start: number, end: number): Rows {
    const open = this.#open;
    this.#open = undefined;
    const whole = open && this.#opensPage(start) && this.#lacksHeader(rows, open) ? [...headerOf(open), ...rows] : rows;
    this.#last = this.#endsPage(start, end) ? whole : undefined;
    return whole;
  }

  #opensPage(start: number): boolean {
    const isFurniture = ({ text, rotation }: PdfLine): boolean =>
      rotation === OUT_OF_FLOW_ROTATION ||
      CONTINUED.test(text) ||
      !/\p{L}/u.test(text) ||
      text === this.#linesBefore[0]?.text;
    return this.#lines.slice(0, start).every(isFurniture);
  }

  #endsPage(start: number, end: number): boolean {
    const tableSize = this.#lines[start]?.size ?? 0;
    let count = 0;
    for (let index = end; index < this.#lines.length; index++) {
      const { level, table, rotation, size } = this.#lines[index] as PdfLine;
      // Footnotes are smaller than the table's text, and may be many.
      if (rotation !== OUT_OF_FLOW_ROTATION && size >= tableSize) count++;
      if (level || table || count > MAX_LINES_AFTER) return false;
    }
    return true;
  }

  #lacksHeader(rows: Rows, open: Rows): boolean {
    const [first = [], header = [], lastRow = []] = [rows[0], open[0], open.at(-1)];
    if (!haveSameColumns(rows, open) || first.every((cell, at) => textOf(cell) === textOf(header[at]))) return false;
    return unlikeness(first, lastRow) < unlikeness(first, header);
  }
}

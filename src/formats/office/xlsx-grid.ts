import { escapeLineStart } from '../../markdown/escape.js';
import { writeTableRows } from '../../markdown/table.js';
import { checkLimit, MAX_CELLS } from './limits.js';

const MAX_COLUMNS = 16_384;
/** A longer text in a merge is a paragraph and not a value, so it is written once. */
const MAX_REPEATED_LENGTH = 200;
/** A row with more columns than this is not packed into a string: it is likely to be mostly holes, which packing would fill. */
const MAX_PACKED_COLUMNS = 256;

/** Counted from 0. */
export interface CellAddress {
  row: number;
  column: number;
}

type CellRange = [first: CellAddress, last: CellAddress];

/** Reads a reference such as `B7`. */
export function parseCellAddress(reference: string): CellAddress {
  let column = 0;
  let at = 0;
  for (; reference.charCodeAt(at) >= 65; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return { row: Number(reference.slice(at)) - 1, column: Math.min(MAX_COLUMNS, Math.max(1, column)) - 1 };
}

/** Reads `B7` or `B7:C9`. */
export function parseRange(reference = ''): CellRange {
  const [first = '', last = first] = reference.replaceAll('$', '').split(':');
  return [parseCellAddress(first), parseCellAddress(last)];
}

/** A sheet's cells as Markdown. Only rows and columns that hold something are written. */
export class Grid {
  readonly hiddenRows = new Set<number>();
  readonly hiddenColumns = new Uint8Array(MAX_COLUMNS);
  /** A row is its cells, or their lines packed into one string. */
  readonly #rows = new Map<number, string[] | string>();
  readonly #columns = new Set<number>();
  #visited = 0;

  get({ row, column }: CellAddress): string {
    return this.#rows.has(row) ? (this.#unpack(row)[column] ?? '') : '';
  }

  set({ row, column }: CellAddress, text: string): void {
    if (!text) return;
    this.#unpack(row)[column] = text;
    this.#columns.add(column);
    checkLimit(this.#rows.size * this.#columns.size, MAX_CELLS, 'cells in one table');
  }

  /** Joins a finished row into one string. With millions of small ones kept, garbage collection would take most of the time. */
  pack(row: number): void {
    const cells = this.#rows.get(row);
    if (Array.isArray(cells) && cells.length <= MAX_PACKED_COLUMNS) this.#rows.set(row, cells.join('\n'));
  }

  /** The places of a range that lie in a row and a column with content. */
  *within([first, last]: CellRange): Generator<CellAddress> {
    for (let row = first.row; row <= last.row; row++) {
      const lastColumn = this.#rows.has(row) ? last.column : first.column;
      for (let column = first.column; column <= lastColumn; column++) {
        checkLimit(++this.#visited, MAX_CELLS, 'merged or linked cells in one sheet');
        if (this.#rows.has(row) && this.#columns.has(column)) yield { row, column };
      }
    }
  }

  /** Title lines above the data as paragraphs, then one table. A merged value fills each place that it covers. */
  write(merges: CellRange[]): string[] {
    const columns = [...this.#columns].sort((a, b) => a - b);
    const rows = [...this.#rows.keys()].sort((a, b) => a - b);
    const isWide = (row: number): boolean => this.#cells(row).length - 1 > (columns[0] ?? 0);
    const firstWide = rows.findIndex((row) => isWide(row) || this.hiddenRows.has(row));
    // A value merged down into later rows is part of the table, not a title.
    const heads = new Set(merges.filter(([first, last]) => last.row > first.row).map(([first]) => first.row));
    const firstHead = rows.findIndex((row) => heads.has(row));
    const titles = rows.splice(0, Math.max(0, firstHead < 0 ? firstWide : Math.min(firstWide, firstHead)));
    const paragraphs = titles.map((row) => escapeLineStart(this.#cells(row).at(-1) ?? ''));
    for (const range of merges) {
      const text = this.get(range[0]);
      if (text.length <= MAX_REPEATED_LENGTH) for (const address of this.within(range)) this.set(address, text);
    }
    return [...paragraphs, writeTableRows(this.#labelRows(rows, columns), columns.length)];
  }

  *#labelRows(rows: number[], columns: number[]): Generator<string[]> {
    for (const row of rows) {
      const cells = this.#cells(row);
      const texts = columns.map((column) => {
        const text = cells[column] ?? '';
        return row === rows[0] && this.hiddenColumns[column] ? `${text} (hidden column)`.trim() : text;
      });
      if (this.hiddenRows.has(row)) texts[0] = `${texts[0]} (hidden row)`.trim();
      yield texts;
    }
  }

  #cells(row: number): string[] {
    const cells = this.#rows.get(row) ?? [];
    return typeof cells === 'string' ? cells.split('\n') : cells;
  }

  #unpack(row: number): string[] {
    const cells = this.#cells(row);
    this.#rows.set(row, cells);
    return cells;
  }
}

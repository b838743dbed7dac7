import { enforce, MAX_MARKDOWN } from '../core/limits.js';

/** Each cell is one line of Markdown. A row may have holes. */
type TableRow = (string | undefined)[];

interface TableStyle {
  /** Leaves out the spaces in empty cells and around the dashes under the header. */
  isCompact?: boolean;
  /** How many empty cells may be added to short rows in all. A short row is valid, and a table may be mostly holes. */
  maxFilling?: number;
}

const MAX_REPEATED_CELL = 80;

/** What a merged cell of `length` characters shows past its first position, if the cell is too long to repeat there. */
export function spanReference(length: number, isBelow: boolean): string | undefined {
  if (length <= MAX_REPEATED_CELL) return undefined;
  return isBelow ? '(as above)' : '(as left)';
}

/** A pipe table whose first row is the header. */
export function writeTable(rows: TableRow[], style?: TableStyle): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  return writeTableRows(rows, width, style);
}

/** The same for rows that are made one at a time, so that a large table's cells are never all in memory. */
export function writeTableRows(rows: Iterable<TableRow>, width: number, style: TableStyle = {}): string {
  if (width === 0) return '';
  const [emptyCell, dashes] = style.isCompact ? [' |', '---|'] : ['  |', ' --- |'];
  const lines: string[] = [];
  let length = 0;
  let filling = style.maxFilling ?? Number.POSITIVE_INFINITY;
  for (const row of rows) {
    const missing = filling > 0 ? Math.max(0, width - row.length) : 0;
    filling -= missing;
    const cells = ['|'];
    for (const cell of row) cells.push(cell ? ` ${cell.replaceAll('|', '\\|')} |` : emptyCell);
    const line = cells.join('') + emptyCell.repeat(missing);
    length += line.length;
    enforce(length, MAX_MARKDOWN, 'characters of Markdown');
    lines.push(line);
    if (lines.length === 1) lines.push(`|${dashes.repeat(width)}`);
  }
  return lines.join('\n');
}

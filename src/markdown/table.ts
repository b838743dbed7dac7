import { enforce, MAX_MARKDOWN } from '../core/limits.js';

/** Each cell is one line of Markdown. A row may have holes. */
type TableRow = (string | undefined)[];

/** A pipe table whose first row is the header. */
export function writeTable(rows: TableRow[]): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  return writeTableRows(rows, width);
}

/** The same for rows that are made one at a time, so that a large table's cells are never all in memory. */
export function writeTableRows(rows: Iterable<TableRow>, width: number): string {
  if (width === 0) return '';
  const lines: string[] = [];
  let length = 0;
  for (const row of rows) {
    const cells: string[] = [];
    for (let column = 0; column < width; column++) {
      const cell = row[column] ?? '';
      cells.push(cell.includes('|') ? cell.replaceAll('|', '\\|') : cell);
    }
    const line = `| ${cells.join(' | ')} |`;
    length += line.length;
    enforce(length, MAX_MARKDOWN, 'characters of Markdown');
    lines.push(line);
    if (lines.length === 1) lines.push(`|${' --- |'.repeat(width)}`);
  }
  return lines.join('\n');
}

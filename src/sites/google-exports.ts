import { escapeInline, marker } from '../markdown/spans.js';
import { writeTable } from '../markdown/table.js';

const IMAGE_DEFINITION = /^\[[^[\]\n]{1,100}\]: *<?data:.*\n*/gm;
const EMBEDDED_IMAGE = /!\[([^[\]\n]{0,1000})\](?:\[image\d+\]|\(<?data:[^()\s]*\))/g;

/** Google's Markdown without its base64 images, or its CSV as a table. */
export function exportToMarkdown(bytes: Uint8Array, format: 'md' | 'csv'): string {
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  if (format === 'csv') return csvToTable(text);
  return text
    .replace(IMAGE_DEFINITION, '')
    .replace(EMBEDDED_IMAGE, (_image, alt: string) => marker('image', alt))
    .trimEnd();
}

function csvToTable(csv: string): string {
  const toCell = (value: string): string => escapeInline(value.trim()).replaceAll('\n', '<br>');
  const rows = parseCsv(csv).map((row) => row.slice(0, row.findLastIndex((value) => value.trim()) + 1).map(toCell));
  return writeTable(rows.filter((row) => row.length > 0));
}

/** RFC 4180. A quote that is never closed runs to the end. */
export function parseCsv(csv: string): string[][] {
  const rows: string[][] = [];
  let row = [''];
  let isQuoted = false;
  let previous = '';
  for (const [token] of csv.matchAll(/[",\n]|[^",\n]+/g)) {
    const isQuoteMark: boolean = token === '"' && (isQuoted || previous === '"' || row.at(-1) === '');
    if (isQuoteMark) {
      // Of two quotes in a row, the first seemed to close the field.
      if (!isQuoted && previous === '"') row[row.length - 1] += '"';
      isQuoted = !isQuoted;
    } else if (isQuoted || (token !== ',' && token !== '\n')) row[row.length - 1] += token;
    else if (token === ',') row.push('');
    else {
      rows.push(row);
      row = [''];
    }
    previous = isQuoteMark ? token : '';
  }
  return csv === '' || (csv.endsWith('\n') && !isQuoted) ? rows : [...rows, row];
}

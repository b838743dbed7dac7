import { escapeInline, marker } from '../markdown/spans.js';
import { writeTable } from '../markdown/table.js';

const IMAGE_DEFINITION = /^\[[^[\]\n]{1,100}\]: *<?data:.*\n*/gm;
const EMBEDDED_IMAGE = /!\[([^[\]\n]{0,1000})\](?:\[image\d+\]|\(<?data:[^()\s]*\))/g;

/** Google's Markdown without its base64 images, or its CSV as a table. */
export async function exportToMarkdown(bytes: Uint8Array, format: 'md' | 'csv'): Promise<string> {
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  if (format === 'csv') return csvToTable(text);
  return text
    .replace(IMAGE_DEFINITION, '')
    .replace(EMBEDDED_IMAGE, (_image, alt: string) => marker('image', alt))
    .trimEnd();
}

async function csvToTable(csv: string): Promise<string> {
  const { parse } = await import('csv-parse/sync');
  const toCell = (value: string): string => escapeInline(value.trim()).replaceAll('\n', '<br>');
  const rows = parse(csv, { relaxColumnCount: true, relaxQuotes: true }).map((row) =>
    row.slice(0, row.findLastIndex((value) => value.trim()) + 1).map(toCell),
  );
  return writeTable(rows.filter((row) => row.length > 0));
}

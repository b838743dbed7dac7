// CSV and TSV as a Markdown table, so that each part, passage and match can carry the header.

import { enforce } from '../core/limits.js';
import { type Notice, notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { pluralize } from '../core/text.js';
import { escapeInline, escapeLine } from '../markdown/spans.js';
import { writeTableRows } from '../markdown/table.js';
import { filledLength, findLayout, readRecords } from './csv-records.js';
import { newPage } from './source.js';

const MAX_LINES = 1_000_000;
const MAX_VALUES = 10_000_000;
const MAX_COLUMNS = 20_000;
const MAX_FILLING = 1_000_000;

const BY_LINE = notice(
  'malformed_rows',
  'A quotation mark in the file is never closed, so each line was read as one row, and a value with a line break is split. `raw` gives the source.',
);

function countOf(text: string, character: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** A row's cells with a line break between them. Millions of small strings would take several times the memory. */
function pack(values: string[]): string {
  return values
    .slice(0, filledLength(values))
    .map((value) => escapeInline(value.trim()).replaceAll('\n', '<br>'))
    .join('\n');
}

function* unpack(rows: string[]): Generator<string[]> {
  for (const row of rows) yield row.split('\n');
}

function overlongNotice(rows: number): Notice {
  const text = `Found ${pluralize(rows, 'row')} with more values than the header has names, so a value may stand under the wrong name. \`raw\` gives the source.`;
  return notice('malformed_rows', text);
}

export function readCsv(text: string, url: string): Page {
  const lines = countOf(text, '\n');
  enforce(lines, MAX_LINES, 'lines');
  const layout = findLayout(text);
  enforce(lines + countOf(text, layout.separator), MAX_VALUES, 'values');
  const records = readRecords(layout, (values) => ({ cells: pack(values), length: values.length }));
  const rows = records.rows.filter(({ cells }) => cells !== '');
  const widths = rows.map(({ cells }) => countOf(cells, '\n') + 1);
  const width = widths.reduce((widest, each) => Math.max(widest, each), 0);
  enforce(width, MAX_COLUMNS, 'columns');
  const overlong = widths.filter((each) => each > (rows[0]?.length ?? 0)).length;
  const table = writeTableRows(unpack(rows.map(({ cells }) => cells)), width, {
    isCompact: true,
    maxFilling: MAX_FILLING,
  });
  const titles = layout.titles.map((title) => escapeLine(title.replace(/\s+/g, ' ').trim()));
  return newPage(url, 'csv', {
    text: [...titles, table].join('\n\n'),
    isMarkdown: true,
    notices: [...(records.isByLine ? [BY_LINE] : []), ...(overlong > 0 ? [overlongNotice(overlong)] : [])],
  });
}

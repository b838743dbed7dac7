// Finds the separator and the header of CSV or TSV text, and reads its records with csv-parse.

import { CsvError, type Options, parse } from 'csv-parse/sync';

export interface CsvLayout {
  separator: string;
  /** The lines above the header. */
  titles: string[];
  /** The text from the header on. */
  body: string;
}

/** Of two that fit equally, the earlier wins: a comma is the likeliest to be part of a value. */
const SEPARATORS = ['\t', ';', '|', ','];
const SAMPLE_CHARACTERS = 200_000;
const SAMPLE_RECORDS = 100;
const MAX_TITLES = 40;
const SEPARATOR_LINE = /^"?sep=([^\n"])"?[,;\t]*(?:\n|$)/i;
const NUMBER = /^[-+]?\d[\d.,]*$/;

interface Sample {
  separator: string;
  /** Those that are not blank, each with the number of its last line. */
  records: { values: string[]; line: number }[];
  /** The commonest number of values above one, and how many records have it. */
  width: number;
  votes: number;
}

function optionsFor(delimiter: string): Options {
  // csv-parse counts a tab as padding, so trimming would drop a TSV's empty values.
  return { delimiter, recordDelimiter: '\n', relaxColumnCount: true, skipEmptyLines: true, trim: /\S/.test(delimiter) };
}

/** How many values a record has, less the empty ones at its end. */
export function filledLength(values: string[]): number {
  return values.findLastIndex((value) => value.trim() !== '') + 1;
}

function takeSample(text: string, separator: string): Sample {
  const records: Sample['records'] = [];
  const counts = new Map<number, number>();
  parse(text.slice(0, SAMPLE_CHARACTERS), {
    ...optionsFor(separator),
    relaxQuotes: true,
    skipRecordsWithError: true,
    to: SAMPLE_RECORDS,
    onRecord: (values: string[], { lines }) => {
      if (filledLength(values) === 0) return values;
      records.push({ values, line: lines });
      if (values.length > 1) counts.set(values.length, (counts.get(values.length) ?? 0) + 1);
      return values;
    },
  });
  const [width = 1, votes = 0] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [];
  return { separator, records, width, votes };
}

/** How many records stand above the header: those much shorter than the table, or shorter than a row of names below. */
function countTitles({ records, width, votes }: Sample): number {
  const rows = records.map(({ values }) => values);
  const filled = Math.max(1, ...rows.filter(({ length }) => length === width).map(filledLength));
  const hasNumber = (values: string[] = []): boolean => values.some((value) => NUMBER.test(value));
  const header = rows.findIndex((values, at) => {
    const next = rows[at + 1] ?? [];
    const isAboveNames = filledLength(next) === filled && !hasNumber(next) && hasNumber(rows[at + 2]);
    return filledLength(values) * 2 > filled && !(filledLength(values) < filled && isAboveNames);
  });
  return header > MAX_TITLES || votes < 2 ? 0 : Math.max(0, header);
}

export function findLayout(source: string): CsvLayout {
  const declared = SEPARATOR_LINE.exec(source);
  const text = source.slice(declared?.[0].length ?? 0);
  const samples = (declared?.[1] ? [declared[1]] : SEPARATORS).map((separator) => takeSample(text, separator));
  const [best] = samples
    .filter(({ votes, records }) => votes > 0 && votes * 4 >= records.length)
    .sort((a, b) => b.votes - a.votes || b.width - a.width);
  if (!best) return { separator: declared?.[1] ?? ',', titles: [], body: text };
  const { separator } = best;
  const above = best.records.slice(0, countTitles(best));
  let start = 0;
  for (let line = above.at(-1)?.line ?? 0; line > 0; line--) start = text.indexOf('\n', start) + 1;
  const titles = above.map(({ values }) => values.slice(0, filledLength(values)).join(`${separator} `));
  return { separator, titles, body: text.slice(start) };
}

/** Undefined if the text breaks the rules that `options` set. */
function tryParse<Row>(text: string, options: Options, toRow: (values: string[]) => Row): Row[] | undefined {
  const rows: Row[] = [];
  try {
    parse(text, { ...options, onRecord: (values: string[]) => void rows.push(toRow(values)) });
    return rows;
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
}

/**
 * Every record, as `toRow` makes it. A quotation mark that is never closed would swallow the rows after it, so such a
 * text is read with one record on each line, and `isByLine` is set.
 */
export function readRecords<Row>(
  { body, separator }: CsvLayout,
  toRow: (values: string[]) => Row,
): { rows: Row[]; isByLine?: boolean } {
  const options = optionsFor(separator);
  const strict = tryParse(body, options, toRow);
  if (strict) return { rows: strict };
  const relaxed = { ...options, relaxQuotes: true };
  let swallows = false;
  const rows = tryParse(body, relaxed, (values) => {
    swallows ||= values.some((value) => value.startsWith('"') && value.includes('\n'));
    return toRow(values);
  });
  if (rows && !swallows) return { rows };
  const readLine = (line: string): Row[] =>
    (line.includes('"') && tryParse(line, relaxed, toRow)) || [toRow(line.split(separator))];
  return { rows: body.split('\n').flatMap(readLine), isByLine: true };
}

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { formatGrepResult } from '../../src/present/grep-result.js';
import { openWeb, reply, site } from '../support/web.js';

const read = (body, contentType = 'text/plain', view = 'main') =>
  convert({ url: 'https://example.com/a.CSV', contentType, bytes: Buffer.from(body) }, { view });
const TABLE = '| id | price | note |\n|---|---|---|\n| 007 | 1,50 | a<br>b |\n| 8 | | 5" \\| x |';
const file = (separator) => 'id~price~note\n007~"1,50"~"a\nb"\n8~~"5"" | x"\n'.replaceAll('~', separator);

test.each([
  ...[',', ';', '\t', '|', ', '].map(file),
  `\ufeffsep=;\n${file(';')}\n;;\n`.replaceAll('\n', '\r\n'),
  file(';').replace('"1,50"', '1,50'),
])('%j gives one table', async (body) => {
  expect(await read(body, 'application/octet-stream')).toMatchObject({ format: 'csv', text: TABLE, notices: [] });
});

test.each([
  ['Prices,,\n\n', 'Prices'],
  ['Prices, March\n', 'Prices, March'],
])('the title %j is no header', async (title, shown) => {
  expect((await read(title + file(','))).text).toBe(`${shown}\n\n${TABLE}`);
});

test.each([
  ['a,b\n1,"open\n2,x\n', '| 1 | "open |\n| 2 | x |'],
  ['a,b\n1,"open\n2,"x, y"\n', '| 1 | "open |\n| 2 | x, y |'],
  ['a,b\n1,2\n3,4,5\n', '| 3 | 4 | 5 |'],
])('the malformed %j keeps its rows, with a warning', async (body, rows) => {
  expect(await read(body)).toMatchObject({
    text: expect.stringContaining(rows),
    notices: [{ code: 'malformed_rows' }],
  });
});

test('no word is lost, however the file is broken', async () => {
  const pieces = fc.array(fc.constantFrom(',', ';', '\t', '"', '\n', ' ', 'w'), { maxLength: 40 });
  const keepsWords = fc.asyncProperty(pieces, async (parts) => {
    const body = parts.map((part, at) => (part === 'w' ? `w${at}` : part)).join('');
    expect((await read(body)).text.match(/w\d+/g)).toEqual(body.match(/w\d+/g));
  });
  await fc.assert(keepsWords, { seed: 1, numRuns: 300 });
});

test('a file past the limit is refused, and raw reads it', async () => {
  const body = 'a\n'.repeat(1_000_001);
  await expect(read(body)).rejects.toMatchObject({ code: 'too_large' });
  expect((await read(body, 'text/csv', 'raw')).text.length).toBe(body.length);
});

test('a part, a passage and a match come with the header, and a named row is found', async () => {
  const rows = Array.from(
    { length: 900 },
    (_, at) => `${at === 611 ? 'Marlbrook' : `Halt${at}`};${1850 + (at % 200)};${at * 7};${at * 9}`,
  );
  const body = ['station;opened;entries_2020;entries_2030', ...rows].join('\n');
  const server = await site({ '/s': reply(200, { 'content-type': 'text/csv' }, body) });
  const [web, url] = [openWeb(), `${server.origin}/s`];
  const header = '| station | opened | entries_2020 | entries_2030 |';
  expect((await web.fetch(url, { startIndex: 9000, maxLength: 1000 })).reopen).toContain(header);
  for (const query of ['Marlbrook', 'Marlbrook entries 2030', 'when was Marlbrook station opened']) {
    const result = JSON.stringify(await web.fetch(url, { query, maxLength: 1000 }));
    expect(result, query).toContain('| Marlbrook | 1861 | 4277 | 5499 |');
    expect(result, query).toContain(header);
    expect(result, query).not.toContain('"weakMatch":true');
  }
  const found = await web.grep(url, 'Marlbrook');
  expect(formatGrepResult(found, 'Marlbrook', {}, 5000)).toContain(`columns: ${header.slice(2, -2)}`);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeXlsx, sheetData, xlsxFrom } from '../support/documents.js';
import { escapeXml, fixture, noticeCodes, readBytes, textOf } from './read.js';

test('links, notes, hidden rows, formulas with no result and merged values are kept', async () => {
  const page = await readBytes(fixture('sample.xlsx'));
  expect(page.text.split('\n').slice(4)).toEqual([
    '| pct [note: NOTE provisional] | 7.5% | 1 |',
    '| cur | $1,234.50 | 2 |',
    '| date | 2026-03-15 | 3 |',
    '| zip | 00501 | 4 |',
    '| formula | [formula, no stored result: =B3*2] | 5 |',
    '| link | [Spec](https://example.test/spec) | 6 |',
    '| merged | both | both |',
    '| hiddenrow (hidden row) | 9 | 9 |',
  ]);
  expect(page).toMatchObject({ links: [{ url: 'https://example.test/spec' }] });
  expect(noticeCodes(page)).toEqual(['formulas_not_calculated']);
});

test.each(['xlsxwriter.xlsx', 'sheetjs.xlsb'])('%s keeps its title, formats and hidden parts', async (name) => {
  const text = await textOf(fixture(name));
  expect(text).toContain(`Quarterly title

| Item | Qty (hidden column) | Price | When |
| --- | --- | --- | --- |
| Tea [note: check] | 3 | 1,234.50 € | 2026-03-04 13:05 |
| Line<br>break \\| pipe | 1e+21 | (5.00) | 36:00 |`);
  expect(text).toContain('[site](https://a.org/p#f)');
  expect(text).toContain('## Other (hidden sheet)\n\n| only |');
});

test('a picture is marked, a chart gives its data, and a text box its text', async () => {
  expect(await textOf(fixture('xlsxwriter.xlsx'))).toMatch(
    /\[image: logo\]\n\n\[chart: Sales\]\n\n.*\| Tea \| 1234\.5 \|.*\n\nbox text/s,
  );
});

test.each([
  ['General', 0.1 + 0.2, '0.3'],
  ['0;[Red]0', -5, '-5'],
  [';;;', 7, '7'],
  ['0.0 "kg"', 2, '2.0 kg'],
  ['d/m/yy', 46085, '2026-03-04'],
  ['m/d/yyyy h:mm:ss AM/PM', 46085.75, '2026-03-04 18:00:00'],
  ['mmm-yy', 46085, '2026-03'],
  ['h:mm', 0.5, '12:00'],
])('the format %s shows %d as %s', async (code, number, expected) => {
  const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode='${code}'/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs></styleSheet>`;
  const file = xlsxFrom([{ xml: sheetData([[number]]) }], [['styles', 'styles.xml', styles]]);
  expect(await textOf(file)).toBe(`| ${expected} |\n| --- |`);
});

test('a missing sheet is marked, and the others are read', async () => {
  const page = await readBytes(xlsxFrom([{ name: 'Lost' }, { name: 'Kept', xml: sheetData([[1]]) }]));
  expect(page.text).toBe('## Lost\n\n[missing sheet]\n\n## Kept\n\n| 1 |\n| --- |');
  expect(noticeCodes(page)).toEqual(['broken_parts']);
});

test('cells in opposite corners make a small table', async () => {
  const xml = '<sheetData><row r="1"><c r="XFD1"><v>1</v></c></row><row r="1048576"><c><v>2</v></c></row></sheetData>';
  expect(await textOf(xlsxFrom([{ xml }]))).toBe('|  | 1 |\n| --- | --- |\n| 2 |  |');
});

test('a sheet of 100,000 rows is read to its end', async () => {
  const text = await textOf(makeXlsx({ Sheet1: Array.from({ length: 100_000 }, (_, row) => [row, 1]) }));
  expect(text.split('\n')).toHaveLength(100_001);
  expect(text.slice(-13)).toBe('| 99999 | 1 |');
});

test('each value stays in its row and column, whatever characters it has', async () => {
  const value = fc.oneof(fc.integer(), fc.string({ unit: fc.constantFrom(...'ab1|*_`[]<&#~-'), minLength: 1 }));
  const table = fc.array(fc.array(value, { minLength: 3, maxLength: 3 }), { minLength: 1 });
  const property = fc.asyncProperty(table, async (rows) => {
    const stored = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? cell : escapeXml(cell))));
    const lines = (await textOf(makeXlsx({ Sheet1: stored }))).split('\n').toSpliced(1, 1);
    const found = lines.map((line) =>
      line
        .slice(2, -2)
        .split(' | ')
        .map((cell) => cell.replace(/\\(.)/g, '$1')),
    );
    expect(found).toEqual(rows.map((row) => row.map(String)));
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

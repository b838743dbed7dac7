import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { layOut } from '../../src/formats/pdf/layout.js';
import { makePdf, pdfText } from '../support/documents.js';

const textOf = async (...page) =>
  (await convert({ url: '', bytes: makePdf([page.flat()]) }, { view: 'main' })).text.replace('<!-- page 1 -->\n\n', '');
const rowsOf = (text) =>
  text
    .split('\n')
    .filter((line) => line.startsWith('|') && !line.startsWith('| ---'))
    .map((line) => line.slice(2, -2).split(' | '));
const grid = (rows, lefts, top = 200) =>
  rows.map((row, index) => row.map((cell, column) => (cell ? pdfText(cell, lefts[column], top + index * 13) : '')));
const drawn = (rows, lefts, top?) => grid(rows, lefts, top).flat().filter(Boolean);
const rule = (left, right, y) => `${left} ${792 - y} m ${right} ${792 - y} l S`;
const HARVEST = [
  ['Crop', 'Area', 'Yield'],
  ['Barley', '120', '5.1'],
  ['Oats', '85', '4.2'],
  ['Rye', '40', '3.9'],
];

test('cells drawn column by column make the same table', async () => {
  const cells = grid(HARVEST, [72, 200, 300]);
  expect(rowsOf(await textOf([2, 0, 1].flatMap((column) => cells.map((row) => row[column]))))).toEqual(HARVEST);
});

test('a statement keeps its currency signs and section labels, and loses its dot leaders', async () => {
  const rows = [
    ['', '', '2024', '', '2023'],
    ['Assets'],
    ['Cash . . . . . . . . . . . . . . . . . .', '$', '1,200', '$', '900'],
    ['Stock . . . . . . . . . . . . . . . . . .', '', '310', '', '(45)'],
    ['Debts'],
    ['Loans . . . . . . . . . . . . . . . . .', '$', '75', '$', '80'],
  ];
  expect(rowsOf(await textOf(drawn(rows, [72, 220, 250, 300, 330])))).toEqual([
    ['', '2024', '2023'],
    ['Assets', '', ''],
    ['Cash', '$1,200', '$900'],
    ['Stock', '310', '(45)'],
    ['Debts', '', ''],
    ['Loans', '$75', '$80'],
  ]);
});

test('a heading covers the columns that its rule does, and the lines of a header are joined', async () => {
  const rows = [['', 'Sown', 'Mean'], ['Crop', 'area', 'yield'], ...HARVEST.slice(1)];
  const text = await textOf(
    pdfText('Last summer', 235, 185),
    drawn(rows, [72, 200, 300]),
    rule(195, 330, 189),
    rule(70, 330, 216),
  );
  expect(rowsOf(text)).toEqual([
    ['', 'Last summer', 'Last summer'],
    ['Crop', 'Sown area', 'Mean yield'],
    ...HARVEST.slice(1),
  ]);
});

test('rows of words in lower case are not taken for wrapped lines', async () => {
  const rows = [
    ['Distribution', 'Name', 'Arguments'],
    ['beta', 'beta', 'two shapes'],
    ['chi-squared', 'chisq', 'df'],
    ['uniform', 'unif', 'min, max'],
  ];
  expect(rowsOf(await textOf(drawn(rows, [72, 140, 200])))).toEqual(rows);
});

test('a table takes nothing from the prose beside it', async () => {
  const prose = Array.from({ length: 8 }, (_, index) => [`and the story goes on in line number ${index} of it`]);
  const text = await textOf(drawn(prose, [72], 174), drawn(HARVEST, [330, 420, 480]));
  expect(rowsOf(text)).toEqual(HARVEST);
  expect(text).toContain(prose.join(' '));
});

test('two tables side by side stay two', async () => {
  const text = await textOf(drawn(HARVEST, [72, 140, 200]), drawn(HARVEST, [330, 420, 480]));
  expect(rowsOf(text)).toEqual([...HARVEST, ...HARVEST]);
});

describe('no table is made of', () => {
  test.each([
    ['contents', [72, 400], ['Preface|iv', 'Soil|1', 'Seed|12', 'Harvest|30']],
    ['an index', [72, 200], ['Oats . . . . . . . .|40', 'Rye . . . . . . . .|7, 12', 'Soil . . . . . . . .|3']],
    ['footnotes', [72, 100], ['7|See the first book.', '8|As above, page 4.', '9|A letter of 1802.']],
    ['a numbered list', [72, 100], ['1.|Plough', '2.|Sow', '3.|Reap']],
    ['numbered formulas', [200, 400], ['a = b + c|(1)', 'd = a - e|(2)', 'f = 2d|(3)']],
    ["a chart's labels", [72, 150, 220, 290], ['80||71|', '60|55||', '40|||38', '20|12||']],
  ])('%s', async (_, lefts, rows) => {
    const cells = rows.map((row) => row.split('|'));
    expect(rowsOf(await textOf(drawn(cells, lefts)))).toEqual([]);
  });
});

test('no word or figure is lost, however the cells span, crowd or are drawn', () => {
  const cell = fc.record({
    row: fc.nat(7),
    column: fc.nat(5),
    width: fc.constantFrom(30, 30, 30, 55, 100, 170),
    isFigure: fc.boolean(),
  });
  const cells = fc.uniqueArray(cell, {
    minLength: 12,
    maxLength: 40,
    selector: ({ row, column }) => `${row} ${column}`,
  });
  const property = fc.property(cells, fc.boolean(), (places, isRowByRow) => {
    if (isRowByRow) places.sort((a, b) => a.row - b.row || a.column - b.column);
    const runs = places.map(({ row, column, width, isFigure }, index) => ({
      text: isFigure ? `7${index}7 8${index}8` : `Word${index}s`,
      x: 72 + column * 60,
      right: 72 + column * 60 + width,
      y: 200 + row * 12,
      size: 10,
      font: 'a',
      isMonospace: false,
      rotation: 0,
    }));
    const { text } = layOut([{ height: 792, runs }], []);
    expect(runs.flatMap((run) => run.text.split(' ')).filter((word) => !text.includes(word))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

import { expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { makePdf, pdfText } from '../support/documents.js';

const PROSE = 'Enough ordinary words are here to show which type is the body of this page.';
const prose = (y, style?) => [0, 12, 24, 36].map((drop) => pdfText(PROSE, 72, y + drop, style));
const BOLD = { font: 'Bold' };
const headingsOf = async (...pages) => {
  const { text } = await convert({ url: '', bytes: makePdf(pages.map((page) => page.flat())) }, { view: 'main' });
  return text.match(/^#.*/gm) ?? [];
};
const between = (...middle) => headingsOf([prose(150), ...middle, prose(260)]);

test.each([
  ['in bold, before a colon', 'What to bring:', BOLD, '#'],
  ['in capitals', 'TERMS OF PAYMENT', {}, '#'],
  ['with a number', '2.3 Terms of payment', {}, '##'],
])('a line of the body’s size is a heading %s', async (_, text, style, marks) => {
  expect(await between(pdfText(text, 72, 244, style))).toEqual([`${marks} ${text}`]);
});

test.each([
  ['a caption', [pdfText('Figure 2. Sales by year', 72, 240, { size: 13 })]],
  ['a bold sentence', [pdfText('Never open the lid while it spins.', 72, 240, BOLD)]],
  ['a bold line inside a paragraph', [pdfText('The Grand Hotel', 72, 198, BOLD), pdfText(PROSE, 72, 210)]],
  ['a row of column names', [pdfText('Name', 72, 240, BOLD), pdfText('Price', 300, 240, BOLD)]],
  ['a formula', [pdfText('Cost = price x count', 72, 240, { size: 13 })]],
  [
    'a list in large type',
    ['Apples', 'Pears', 'Plums'].map((text, at) => pdfText(text, 72, 500 + at * 40, { size: 14 })),
  ],
])('%s is no heading', async (_, middle) => {
  expect(await between(middle)).toEqual([]);
});

test('a wrapped title is one heading, with the label over the title', async () => {
  const title = [
    pdfText('Chapter 3', 72, 100, { size: 16 }),
    pdfText('The Rise of', 72, 140, { size: 22 }),
    pdfText('River Trade', 72, 175, { size: 22 }),
  ];
  expect(await headingsOf([title, prose(220)])).toEqual(['# Chapter 3 The Rise of River Trade']);
});

test('prose is no heading where small print outnumbers the prose', async () => {
  const notes = [400, 460, 520].flatMap((y) => prose(y, { size: 8 }));
  expect(await headingsOf([pdfText('As the survey found', 72, 120), prose(150), notes])).toEqual([]);
});

test('a size has one level on every page', async () => {
  const page = (text, size) => [pdfText(text, 72, 120, { size }), prose(150)];
  expect(await headingsOf(page('Rivers', 18), page('Locks', 13), page('Weirs', 13.2), page('Roads', 18))).toEqual([
    '# Rivers',
    '## Locks',
    '## Weirs',
    '# Roads',
  ]);
});

test('a numbered heading is no row of the columns above', async () => {
  const row = (cells, y, style?) => cells.map((text, column) => pdfText(text, 72 + column * 45, y, style));
  const rows = [row(['Oak', '12'], 202), row(['Ash', '30'], 214), row(['Elm', '7'], 226)];
  expect(await between(...rows, row(['2.4', 'Prices'], 246, BOLD))).toEqual(['## 2.4 Prices']);
});

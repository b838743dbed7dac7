import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { layOut } from '../../src/formats/pdf/layout.js';
import { makePdf, pdfText } from '../support/documents.js';

const read = (pages) => convert({ url: '', bytes: makePdf(pages.map((page) => page.flat(3))) }, { view: 'main' });
const textOf = async (...page) => (await read([page])).text.replace('<!-- page 1 -->\n\n', '');
const level = (y, from, to) => `${from} ${792 - y} m ${to} ${792 - y} l S`;
const upright = (x, from, to) => `${x} ${792 - from} m ${x} ${792 - to} l S`;
const shade = (x, y, width, height) => `q 0.8 g ${x} ${792 - y - height} ${width} ${height} re f Q`;
const grid = (xs, ys) => [ys.map((y) => level(y, xs[0], xs.at(-1))), xs.map((x) => upright(x, ys[0], ys.at(-1)))];
const row = (texts, xs, y, style?) => texts.flatMap((text, at) => (text ? pdfText(text, xs[at] + 4, y, style) : []));
const table = (...rows) =>
  rows
    .toSpliced(
      1,
      0,
      rows[0].map(() => '---'),
    )
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
const XS = [100, 200, 300, 400];

test('wrapped and empty cells keep their places, though drawn column by column', async () => {
  const text = await textOf(
    pdfText('After the table.', 100, 320),
    grid(XS, [200, 220, 260, 280]),
    [pdfText('Part', 104, 214), pdfText('Bolt', 104, 234), pdfText('Nut', 104, 274)],
    [pdfText('Use', 204, 214), pdfText('Holds the', 204, 234), pdfText('Lid down', 204, 246)],
    [pdfText('Stock', 304, 214), pdfText('7', 304, 274)],
    pdfText('Before the table.', 100, 170),
  );
  const parts = table(['Part', 'Use', 'Stock'], ['Bolt', 'Holds the Lid down', ''], ['Nut', '', '7']);
  expect(text).toBe(`Before the table.\n\n${parts}\n\nAfter the table.`);
});

test('a merged cell is repeated, and a caption inside the frame stays text', async () => {
  const text = await textOf(
    grid([100, 400], [180, 200, 240, 260]),
    [upright(200, 200, 260), upright(300, 220, 260), level(220, 200, 400)],
    pdfText('Sales by town, in tonnes', 104, 194),
    [pdfText('Town', 104, 224), pdfText('Year', 290, 214)],
    row(['', '2023', '2024'], XS, 234),
    row(['Oslo', '5', '6'], XS, 254),
  );
  expect(text).toBe(
    `Sales by town, in tonnes\n\n${table(['Town', 'Year', 'Year'], ['Town', '2023', '2024'], ['Oslo', '5', '6'])}`,
  );
});

test('shaded cells make a table without rules', async () => {
  const text = await textOf(
    [200, 232].map((y) => [shade(100, y, 98, 30), shade(200, y, 98, 30)]),
    [pdfText('Sign', 104, 212), pdfText('Meaning', 204, 212)],
    [pdfText('Red', 104, 250), pdfText('Stop at', 204, 244), pdfText('Once', 204, 256)],
  );
  expect(text).toBe(table(['Sign', 'Meaning'], ['Red', 'Stop at Once']));
});

test('rows and columns that are ruled only in groups are parted by their alignment', async () => {
  const rows = [
    ['Town', 'Men', 'Women'],
    ['Oslo', '10', '11'],
    ['Bergen', '20', '21'],
    ['Molde', '30', '31'],
  ];
  const text = await textOf(
    grid([100, 200, 400], [200, 220, 270]),
    rows.map((texts, at) => row(texts, XS, [214, 234, 248, 262][at])),
  );
  expect(text).toBe(table(...rows));
});

test('text that is drawn in one piece across a rule is parted there', async () => {
  const text = await textOf(grid([100, 136, 180], [200, 220, 240]), [
    pdfText('Length Width', 104, 214),
    pdfText('1', 104, 234),
    pdfText('2', 140, 234),
  ]);
  expect(text).toBe(table(['Length', 'Width'], ['1', '2']));
});

test('a table that is turned on an upright page is read in its own direction', async () => {
  const text = await textOf(
    pdfText('More words stand upright on this page than in all of the table.', 72, 60),
    'q 0 1 -1 0 792 0 cm',
    grid(XS, [200, 220, 240]),
    [row(['Town', 'Men', 'Women'], XS, 214), row(['Oslo', '1', '2'], XS, 234)],
    'Q',
  );
  expect(text).toContain(table(['Town', 'Men', 'Women'], ['Oslo', '1', '2']));
});

test('headings that stand over the rules are the header', async () => {
  const rows = [
    ['Town', 'Men', 'Women'],
    ['Oslo', '1', '2'],
    ['Alta', '3', '4'],
  ];
  const text = await textOf(
    grid(XS, [200, 220, 240]),
    rows.map((texts, at) => row(texts, XS, 194 + at * 20)),
  );
  expect(text).toBe(table(...rows));
});

test.each([
  [
    'a framed paragraph with a title',
    [grid([100, 400], [200, 220, 260]), pdfText('Note', 104, 214), pdfText('Keep dry.', 104, 234)],
  ],
  [
    "a chart's grid",
    [
      grid([100, 150, 200, 250, 300, 350], [200, 230, 260, 290, 320]),
      pdfText('Oil', 110, 215),
      pdfText('Gas', 260, 250),
      pdfText('Coal', 160, 305),
    ],
  ],
  [
    'a page border with a rule between columns',
    [grid([20, 300, 590], [20, 770]), pdfText('Left', 40, 100), pdfText('Right', 320, 400)],
  ],
])('%s is no table', async (_, page) => {
  expect(await textOf(page)).not.toContain('|');
});

describe.each([
  ['ruled', grid(XS, [100, 120, 140, 160])],
  ['unruled', []],
])('a %s table that runs over pages', (_, rules) => {
  const HEADER = ['Town', 'Men', 'Women'];
  const page = (...rows) => [
    rules,
    rows.map((texts, at) => row(texts, XS, 114 + at * 20, { font: /\d/.test(texts[1]) ? 'Body' : 'Bold' })),
  ];
  const first = [HEADER, ['Oslo', '1', '2'], ['Bergen', '3', '4']];
  const more = [
    ['Molde', '5', '6'],
    ['Bodo', '7', '8'],
    ['Alta', '9', '10'],
  ];

  test('has its header once on each page', async () => {
    const { text, anchors } = await read([page(...first), page(...more), page(HEADER, ...more.slice(1))]);
    expect(text.slice(anchors[1].index)).toBe(
      `<!-- page 2 -->\n\n${table(HEADER, ...more)}\n\n<!-- page 3 -->\n\n${table(HEADER, ...more.slice(1))}`,
    );
  });

  test('lends no header to a table with a caption or a header of its own', async () => {
    const other = page(['Ship', 'Crew', 'Guests'], ...more.slice(1));
    const { text } = await read([page(...first), other, [pdfText('Other towns', 100, 60), page(...more)]]);
    expect(text.match(/Women|Guests/g)).toEqual(['Women', 'Guests']);
  });
});

test('no word is lost, whatever rules stand around it', () => {
  const step = fc.integer({ min: 0, max: 5 }).map((index) => 100 + index * 60);
  const rule = fc.tuple(step, fc.boolean(), fc.boolean()).map(([at, isLevel, isWhole]) => {
    const end = isWhole ? 400 : 280;
    return isLevel ? { left: 100, right: end, top: at, bottom: at } : { left: at, right: at, top: 100, bottom: end };
  });
  const place = fc.integer({ min: 80, max: 420 });
  const many = (item, minLength) => fc.array(item, { minLength, maxLength: 3 * minLength });
  const property = fc.property(many(rule, 6), many(fc.tuple(place, place), 12), (rules, places) => {
    const runs = places.map(([x, y], at) => ({
      text: `a${at}z b${at}z`,
      x,
      right: x + 40,
      y,
      size: 10,
      font: 'f',
      isMonospace: false,
      rotation: 0,
    }));
    const { text } = layOut([{ width: 612, height: 792, runs, rules, fills: [], figures: [] }], []);
    for (const word of runs.flatMap((run) => run.text.split(' '))) expect(text).toContain(word);
  });
  fc.assert(property, { seed: 29, numRuns: 80 });
});

test('a word that changes font as it overflows its cell stays in that cell', async () => {
  const mono = { font: 'Mono', size: 10 };
  const text = await textOf(
    grid([100, 200, 400], [200, 220, 240, 260]),
    row(['File', 'Use'], XS, 214),
    [pdfText('/var/lib/name', 104, 234, mono), pdfText('.configuration', 182, 234), pdfText('Settings', 204, 234)],
    row(['/etc', 'More settings'], XS, 254),
  );
  expect(text).toContain('| /var/lib/name.configuration | Settings |');
});

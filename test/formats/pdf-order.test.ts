import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { layOut } from '../../src/formats/pdf/layout.js';
import { makePdf, pdfText } from '../support/documents.js';

const body = (text) => text.replace('<!-- page 1 -->\n\n', '');
async function textOf(page, options?) {
  const bytes = makePdf([page.flat()], options);
  return body((await convert({ url: '', bytes }, { view: 'main' })).text);
}
const lines = (texts, x, y, style?, step = 12) => texts.map((text, index) => pdfText(text, x, y + index * step, style));
const prose = (name, count = 5) =>
  ['one', 'two', 'six', 'ten', 'end'].slice(0, count).map((word) => `${name} side of the page runs on to line ${word}`);
const firstSeen = (text, pattern) => [...new Set(text.match(pattern))];

const run = (text, x, y, width = text.length * 5) => ({
  text,
  x,
  y,
  right: x + width,
  size: 10,
  font: 'a',
  isMonospace: false,
  rotation: 0,
});
const layOutRuns = (runs) =>
  body(layOut([{ height: 792, width: 612, runs, rules: [], fills: [], figures: [] }], []).text);

describe('reading order', () => {
  const slide = [
    pdfText('Footer of the slide', 72, 700),
    lines(prose('star', 3), 320, 200),
    lines(prose('port', 3), 72, 200),
    pdfText('Title that stands over both of the columns', 72, 120, { size: 22 }),
  ];
  test.each(['', '/Rotate 90', '/Rotate 180', '/Rotate 270'])(
    'is that of the page, not of the drawing %s',
    async (pageEntries) => {
      expect(firstSeen(await textOf(slide, { pageEntries }), /Title|port|star|Footer/g)).toEqual([
        'Title',
        'port',
        'star',
        'Footer',
      ]);
    },
  );

  test('puts steps that were drawn out of order from top to bottom', async () => {
    const steps = [6, 1, 2, 5, 3, 4].map((step) => pdfText(`Do thing ${step}.`, 72, 100 + step * 50));
    expect((await textOf(steps)).match(/\d/g).join('')).toBe('123456');
  });

  test('does not cut across columns whose paragraphs end level', async () => {
    const page = [
      lines(prose('aaaa'), 72, 200),
      lines(prose('bbbb'), 72, 290),
      lines(prose('cccc'), 320, 200),
      lines(prose('dddd'), 320, 290),
      pdfText('Caption, drawn last, that runs across the whole width of both of the columns below.', 72, 160),
    ];
    expect(firstSeen(await textOf(page), /Caption|[a-d]{4}/g)).toEqual(['Caption', 'aaaa', 'bbbb', 'cccc', 'dddd']);
  });

  test('keeps the rows of a table that has no rules', async () => {
    const rows = [1, 2, 3].flatMap((row) =>
      ['a', 'b', 'c'].map((name, column) => pdfText(name + row, 72 + column * 150, 200 + row * 30)),
    );
    const text = await textOf([rows, pdfText('Drawn last.', 72, 120)]);
    expect(text.match(/Drawn|[abc]\d/g).join(' ')).toBe('Drawn a1 b1 c1 a2 b2 c2 a3 b3 c3');
  });

  test('reads the right column first on a right-to-left page', () => {
    const column = (word, x) => [0, 1, 2].map((row) => run(`${word} `.repeat(8).trim(), x, 200 + row * 12, 200));
    expect(firstSeen(layOutRuns([...column('שני', 72), ...column('ראשון', 320)]), /שני|ראשון/g)).toEqual([
      'ראשון',
      'שני',
    ]);
  });

  test('lets a sentence reach the next column before the footnotes come', async () => {
    const note = (text, x) => pdfText(text, x, 300, { size: 8 });
    const page = [
      lines(prose('port'), 72, 200),
      note('1 First note.', 72),
      lines(prose('star'), 320, 200),
      note('2 Second note.', 320),
    ];
    const text = await textOf(page);
    expect(text).toContain('line end star side');
    expect(firstSeen(text, /star|First|Second/g)).toEqual(['star', 'First', 'Second']);
  });

  test('is found for words that come in any order and stand a little unevenly, as in a scan', () => {
    const words = ['port', 'star'].flatMap((side, column) =>
      Array.from({ length: 40 }, (_, index) => {
        const text = side + String.fromCharCode(97 + (index % 5), 97 + Math.floor(index / 5));
        return run(
          text,
          72 + column * 220 + (index % 5) * 40 + (index % 3) * 0.6,
          200 + Math.floor(index / 5) * 12 + (index % 2),
          36,
        );
      }),
    );
    const property = fc.property(fc.shuffledSubarray(words, { minLength: words.length }), (shuffled) => {
      fc.pre(shuffled.filter((word, index) => word === words[index]).length < 20);
      expect(layOutRuns(shuffled)).toBe(words.map((word) => word.text).join(' '));
    });
    fc.assert(property, { seed: 1, numRuns: 20 });
  });
});

test('loosely spaced lines are one paragraph beside tightly spaced ones', async () => {
  const small = lines(prose('tiny'), 72, 500, { size: 8 }, 9);
  expect(await textOf([lines([...prose('wide'), ...prose('wide')], 72, 200, undefined, 20), small])).toContain(
    `${prose('wide').join(' ')}\n\n`,
  );
});

test('lists nest by their indentation', async () => {
  const items = [
    ['1. Fruit', 72],
    ['\x95 Pear', 90],
    ['\x95 Ripe', 108],
    ['\x95 Plum', 90],
    ['2. Nuts', 72],
  ];
  const text = await textOf(items.map(([item, x], index) => pdfText(item, x, 200 + index * 12)));
  expect(text).toBe('1. Fruit\n   - Pear\n     - Ripe\n   - Plum\n2. Nuts');
});

test("a single page's footer joins no table", async () => {
  const row = (left, right, y) => [pdfText(left, 72, y), pdfText(right, 300, y)];
  const text = await textOf([
    row('Name', 'Size', 690),
    row('Pear', '3', 705),
    row('Plum', '2', 720),
    row('Annual report', '19', 748),
  ]);
  expect(text).toMatch(/\| Plum \| 2 \|\n\nAnnual report 19$/);
});

test('a hyphen after a whole word stays in a document that breaks no words', async () => {
  const page = lines(['The Danish author of these many long pages is a Danish-', 'born writer of plays.'], 72, 200);
  expect(await textOf(page)).toContain('Danish-born');
});

test('terms with descriptions at a tab stop keep their lines, though one term reaches the stop', () => {
  const rows = [
    ['run', 'start a session'],
    ['run --eval code', 'evaluate the code and then leave'],
    ['run --help me', 'describe the options'],
  ];
  const runs = rows.flatMap(([term, use], at) => [run(term, 72, 200 + at * 12), run(use, 150, 200 + at * 12)]);
  expect(layOutRuns(runs)).not.toMatch(/leave run/);
  expect(
    layOutRuns(runs)
      .split('\n')
      .filter((line) => /run/.test(line)),
  ).toHaveLength(3);
});

test('the word over the number of each chapter is no running header', async () => {
  const opening = (number) => [pdfText('CHAPTER', 480, 100), pdfText(number, 480, 122, { size: 15 })];
  const pages = ['ONE', 'TWO', 'THREE'].flatMap((number) => [
    [...opening(number), ...lines(prose(number), 72, 200)],
    [pdfText('The Manual', 72, 100), ...lines(prose('next'), 72, 200)],
  ]);
  const { text } = await convert({ url: '', bytes: makePdf(pages) }, { view: 'main' });
  expect(text.match(/CHAPTER/g)).toHaveLength(3);
  expect(text.match(/The Manual/g)).toHaveLength(1);
});

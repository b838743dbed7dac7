import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { layOut } from '../../src/formats/pdf/layout.js';
import { makePdf, makePdfBomb, PDF_SCAN, pdfText } from '../support/documents.js';
import { fixture } from './read.js';

const read = (bytes) => convert({ url: '', contentType: 'application/octet-stream', bytes }, { view: 'main' });
const textOf = async (...page) => (await read(makePdf([page.flat()]))).text.replace('<!-- page 1 -->\n\n', '');
const lines = (texts, x, y, style?) => texts.map((text, index) => pdfText(text, x, y + index * 12, style));
const failure = (code, message) => ({ code, message: expect.stringMatching(message) });
const PROSE = 'Enough ordinary words are here to show which type is the body of this page.';

test('pages have markers and anchors, and the bytes are left as they were', async () => {
  const bytes = Buffer.concat([
    Buffer.from('junk\n'),
    makePdf([[pdfText('One', 72, 200)], [], [pdfText('Three', 72, 200)]], { title: 'Count' }),
  ]);
  const page = await read(bytes);
  expect(page).toMatchObject({ format: 'pdf', title: 'Count', notices: [] });
  expect(page.text).toBe('<!-- page 1 -->\n\nOne\n\n<!-- page 2 -->\n\n<!-- page 3 -->\n\nThree');
  expect(page.anchors[2]).toEqual({ id: 'page=3', index: page.text.indexOf('<!-- page 3') });
  expect(bytes.toString('latin1', 0, 4)).toBe('junk');
});

test('wrapped lines are joined, and a hyphen stays only in a compound', async () => {
  const text = await textOf(
    lines(
      [
        'A well-known trick is to wrap a line at any conve-',
        'nient place, which is a thing that is equally well-',
        'known.',
        'A new line.',
      ],
      72,
      200,
    ),
  );
  expect(text).toBe(
    'A well-known trick is to wrap a line at any convenient place, which is a thing that is equally well-known.\nA new line.',
  );
});

test('text cannot pass for a heading or a page marker', async () => {
  expect(await textOf(pdfText('# One', 72, 200), pdfText('<!-- page 9 -->', 72, 300))).toBe(
    '\\# One\n\n\\<!-- page 9 -->',
  );
});

describe('columns', () => {
  const words = (side) =>
    ['one', 'two', 'six', 'ten', 'end'].map((word) => `${side} side of the page runs on to line ${word}`);
  const [left, right] = [lines(words('port'), 72, 200), lines(words('star'), 320, 200)];
  test.each([
    ['in order', [...left, ...right]],
    ['right first', [...right, ...left]],
    ['line by line', left.flatMap((line, index) => [line, right[index]])],
  ])('drawn %s are read down, then across', async (_, body) => {
    const text = await textOf(
      pdfText('A title that runs right across both of the columns', 100, 150, { size: 18 }),
      body,
    );
    expect(text).toBe(
      `# A title that runs right across both of the columns\n\n${words('port').join(' ')} ${words('star').join(' ')}`,
    );
  });

  test('of whole sentences side by side are a table', async () => {
    const rows = [1, 2, 3, 4, 5].flatMap((row) => [
      pdfText(`The symptom that is numbered ${row}`, 72, 200 + row * 14),
      pdfText(`The remedy that goes with it is ${row}`, 320, 200 + row * 14),
    ]);
    expect(await textOf(rows)).toContain('| The symptom that is numbered 3 | The remedy that goes with it is 3 |');
  });
});

test('a table keeps wrapped and empty cells, and leaves out its caption', async () => {
  const row = (cells, y) => cells.flatMap((cell, index) => (cell ? lines(cell.split('\n'), 72 + index * 120, y) : []));
  const text = await textOf(
    row(['Name', 'Use', 'Size'], 200),
    row(['a|b', 'one\ntwo', '1'], 215),
    row(['c', '', '2'], 242),
    pdfText('Table 1', 72, 265),
  );
  expect(text).toBe('| Name | Use | Size |\n| --- | --- | --- |\n| a\\|b | one two | 1 |\n| c |  | 2 |\n\nTable 1');
});

test('a centred heading belongs to the entries beside it', async () => {
  const cells = [
    ['Name', 90, 200],
    ['Range', 300, 200],
    ['small', 72, 215],
    ['1 to 9', 200, 215],
    ['tiny', 72, 230],
    ['1', 200, 230],
  ];
  expect(await textOf(cells.map((cell) => pdfText(...cell)))).toBe(
    '| Name | Range |\n| --- | --- |\n| small | 1 to 9 |\n| tiny | 1 |',
  );
});

test('code is fenced with its indentation, and bullets are a list', async () => {
  const code = [pdfText('# if a:', 72, 230, { font: 'Mono' }), pdfText('b()', 96, 242, { font: 'Mono' })];
  const list = [280, 292].flatMap((y) => [pdfText('\x95', 72, y), pdfText('Item', 90, y)]);
  expect(await textOf(pdfText(PROSE, 72, 200), code, list)).toBe(
    `${PROSE}\n\n\`\`\`\n# if a:\n    b()\n\`\`\`\n\n- Item\n- Item`,
  );
});

test('a page on its side is read along its lines', async () => {
  const { text } = await read(makePdf([lines(['First.', 'Second.'], 72, 200)], { pageEntries: '/Rotate 90' }));
  expect(text).toContain('First.\nSecond.');
});

describe('headings', () => {
  const headings = (text) => text.match(/^#.*/gm);

  test('come from type where there are no bookmarks', async () => {
    const page = [
      pdfText('Manual', 72, 100, { size: 20 }),
      pdfText('Setting up', 72, 140, { size: 14 }),
      pdfText(PROSE, 72, 160),
      pdfText('In bold', 72, 190, { font: 'Bold' }),
      pdfText(PROSE, 72, 205),
      pdfText('Using it', 72, 240, { size: 14 }),
    ];
    const { text, title } = await read(makePdf([page], { title: 'Microsoft Word - a.doc' }));
    expect([title, ...headings(text)]).toEqual(['Manual', '# Manual', '## Setting up', '### In bold', '## Using it']);
  });

  test('come from bookmarks, with their printed numbers', async () => {
    const page = [
      pdfText('Usage', 72, 150),
      pdfText(PROSE, 72, 180),
      pdfText('2.1 Usage', 72, 300),
      pdfText('Last words.', 72, 500),
    ];
    const bookmarks = [
      { title: 'Usage', page: 1, y: 290 },
      { title: 'Not printed', page: 1, y: 480 },
    ];
    expect((await read(makePdf([page], { bookmarks }))).text).toContain(
      `Usage\n\n${PROSE}\n\n# 2.1 Usage\n\n# Not printed\n\nLast words.`,
    );
  });
});

test('running heads show once, and printed page numbers only where they differ', async () => {
  const book = (first) =>
    [0, 1, 2].map((index) => [
      pdfText('The Book', 72, 40),
      pdfText(PROSE, 72, 200),
      pdfText(`${first + index}`, 300, 760),
    ]);
  const furniture = async (first) => (await read(makePdf(book(first)))).text.match(/^(The Book|\d+)$/gm);
  expect(await furniture(1)).toEqual(['The Book']);
  expect(await furniture(41)).toEqual(['The Book', '41', '42', '43']);
});

test('links and filled-in fields are kept', async () => {
  const pageEntries = `/Annots[<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(https://a.org/x)>>>>
    <</Subtype/Widget/FT/Tx/T(Name)/V(Ann)/Rect[0 0 99 20]>>]`;
  const page = await read(makePdf([[pdfText('Form', 72, 200)]], { pageEntries }));
  expect(page).toMatchObject({
    text: expect.stringContaining('Form\n\nName: Ann'),
    links: [{ url: 'https://a.org/x' }],
  });
});

test("a link's address stands at its words, and raised digits stay apart", async () => {
  const { text } = await read(fixture('sample.pdf'));
  expect(text).toContain('10^6 cells');
  expect(text).toContain('given in [the sampling guide](https://example.test/guide) and');
});

test('a link over no words is listed, and a comment follows its page', async () => {
  const pageEntries = `/Annots[<</Subtype/Link/Rect[0 0 9 9]/A<</S/URI/URI(https://a.org/x)>>>>
    <</Subtype/Text/T(Ann)/Contents(Out of date)/Rect[0 0 9 9]>>]`;
  expect((await read(makePdf([[pdfText('Fees', 72, 200)]], { pageEntries }))).text).toBe(
    '<!-- page 1 -->\n\nFees\n\nNote by Ann: Out of date\n\nLink: <https://a.org/x>',
  );
});

test('a picture leaves a marker and a notice', async () => {
  const commands = [pdfText(PROSE, 72, 100), 'q 200 0 0 100 72 550 cm /Picture Do Q', pdfText(PROSE, 72, 300)];
  expect(await read(makePdf([commands]))).toMatchObject({
    text: `<!-- page 1 -->\n\n${PROSE}\n\n[image]\n\n${PROSE}`,
    notices: [{ code: 'objects_omitted' }],
  });
});

describe('what cannot be read', () => {
  const words = [pdfText(PROSE, 72, 200)];
  const locked = `/ID[(0123456789abcdef)(0123456789abcdef)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(${'o'.repeat(32)})/U(${'u'.repeat(32)})>>`;

  test.each([
    ['scanned', makePdf([[PDF_SCAN], [PDF_SCAN]]), failure('unsupported', /2 pages\) is scanned/)],
    ['blank', makePdf([[]]), failure('unsupported', /no text/)],
    ['encrypted', makePdf([words], { trailer: locked }), failure('unsupported', /encrypted/)],
    ['cut short', makePdf([words]).subarray(0, 200), failure('bad_response', /broken or cut short/)],
    ['too large', makePdfBomb(), failure('too_large', /unpacks to more than/)],
    ['too long', makePdf(Array(3001).fill([])), failure('too_large', /3001 pages/)],
  ])('is called %s, with nothing logged or fetched', async (_, bytes, expected) => {
    const spies = [
      vi.spyOn(console, 'log'),
      vi.spyOn(console, 'info'),
      vi.spyOn(process.stderr, 'write'),
      vi.spyOn(globalThis, 'fetch'),
    ];
    await expect(read(bytes)).rejects.toMatchObject(expected);
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
    vi.restoreAllMocks();
  });

  test('is suspected when the end of the file is missing', async () => {
    expect((await read(makePdf([words]).subarray(0, -20))).notices).toMatchObject([{ code: 'truncated_file' }]);
  });

  test('is named by page when the rest can be', async () => {
    const stamped = [PDF_SCAN, pdfText('Exhibit 4', 72, 700)];
    const { notices } = await read(makePdf([words, [PDF_SCAN], stamped, [], [PDF_SCAN], words]));
    expect(notices.map(({ text }) => text)).toEqual([expect.stringMatching(/pages 2-3, 5 .*scanned/)]);
  });
});

test('layout neither loses nor repeats a word, wherever it stands', () => {
  const place = fc.record({
    x: fc.constantFrom(72, 80, 110, 200, 320, 330),
    step: fc.constantFrom(0, 0, 6, 12, 12, 12, 30, -12, -200),
    width: fc.constantFrom(8, 30, 110, 200, 460),
    size: fc.constantFrom(10, 10, 10, 7, 16),
    isMonospace: fc.boolean(),
  });
  const property = fc.property(fc.array(place, { size: 'large' }), (places) => {
    let y = 100;
    const runs = places.map(({ x, step, width, ...type }, index) => {
      y += step;
      return { ...type, text: `word${index};`, x, right: x + width, y, font: 'a', rotation: 0 };
    });
    const found = layOut([{ height: 792, runs }], []).text.match(/word\d+;/g) ?? [];
    expect(found.sort()).toEqual(runs.map((run) => run.text).sort());
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

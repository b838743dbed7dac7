import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { CharacterMapLoader } from '../../src/formats/pdf/character-maps.js';
import { readPdf } from '../../src/formats/pdf/read.js';
import { logicalOrder } from '../../src/formats/pdf/right-to-left.js';
import { makePdf, PDF_SCAN, pdfText } from '../support/documents.js';

const PROSE =
  'Enough ordinary words are here to show which type is the body of this page, and that the page is no scan.';
const stream = (data, entries = '') => `<<${entries}/Length ${data.length}>>\nstream\n${data}\nendstream`;
const ARABIC = ['0645', '06440627', '0633'].map((letters, index) => `<6${index + 1}><${letters}>`).join('');

// The objects are numbered from 9, after those of the one page.
const EXTRAS = {
  objects: [
    '<</Type/OCG/Name(Draft)>>',
    '<</Type/OCG/Name(Final)>>',
    stream('40 0 0 0 40 60 d1 0 0 40 60 re f'),
    stream(`1 begincodespacerange<00><ff>endcodespacerange 3 beginbfchar${ARABIC}endbfchar`),
    stream('BT /Body 10 Tf (Inside) Tj ET', '/Subtype/Form/BBox[0 0 99 20]/Matrix[2 0 0 2 72 500]'),
  ],
  catalogEntries: '/OCProperties<</OCGs[9 0 R 10 0 R]/D<</OFF[9 0 R]>>>>',
  resourceEntries: `/Properties<</Draft 9 0 R/Final 10 0 R>>/ExtGState<</Clear<</ca 0>>>>`,
  formEntries: '/Form 13 0 R',
  fontEntries: `/Dots<</Type/Font/Subtype/Type3/FontMatrix[1 0 0 1 0 0]/FontBBox[0 0 0 0]/FirstChar 97/LastChar 98
    /Widths[40 40]/Encoding<</Differences[97/a/b]>>/CharProcs<</a 11 0 R/b 11 0 R>>>>
    /Arabic<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 12 0 R>>
    /Outside<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/..#2F..#2Fpackage/DescendantFonts[<</Type/Font/Subtype/CIDFontType0
    /BaseFont/X/FontDescriptor<</FontName/X/Flags 6>>>>]>>`,
};
const pdfOf = (commands) => makePdf([commands], EXTRAS);
const read = (...commands) =>
  convert({ url: '', contentType: 'application/pdf', bytes: pdfOf(commands) }, { view: 'main' });
const textOf = async (...commands) => (await read(...commands)).text.replace('<!-- page 1 -->\n\n', '');
const pageOf = async (...commands) => (await readPdf(pdfOf(commands))).pages[0];
const line = (x, y, toX, toY) => `${x} ${792 - y} m ${toX} ${792 - toY} l S`;
const body = pdfText(PROSE, 72, 100);
const word = pdfText('Secret', 72, 200);

test('a page that an error ends early says so', async () => {
  const { text, notices } = await read(body, '/Pattern cs /Missing scn', word);
  expect(text).toContain(PROSE);
  expect(notices).toMatchObject([{ code: 'broken_pages', text: expect.stringContaining('page 1') }]);
});

describe('a drawn line', () => {
  // In Helvetica of 10 points, "Now " is 22.8 points wide, and each of the other characters 5.56.
  const price = pdfText('Now $90$75', 72, 200);
  test.each([
    ['stroked through letters strikes them', line(94.8, 197, 111.5, 197), 'Now ~~$90~~$75'],
    ['filled through letters strikes them', '94.8 594.6 16.7 0.6 re f', 'Now ~~$90~~$75'],
    ['under letters strikes nothing', line(94.8, 201, 111.5, 201), 'Now $90$75'],
    ['that runs on past the text strikes nothing', line(40, 197, 400, 197), 'Now $90$75'],
    ['in white strikes nothing', `1 G ${line(94.8, 197, 111.5, 197)}`, 'Now $90$75'],
  ])('%s', async (_, drawn, expected) => {
    expect(await textOf(price, drawn)).toBe(expected);
  });
});

describe('text', () => {
  test.each([
    ['in white', `1 g ${word}`],
    ['in white on a white box', `1 g 60 580 99 30 re f ${word}`],
    ['in white beside a dark box', `300 580 99 30 re f 0 0 0 0 k ${word}`],
    ['that is not painted', `3 Tr ${word}`],
    ['with no opacity', `/Clear gs ${word}`],
    ['off the page', pdfText('Secret', 700, 200)],
    ['that is clipped away', `0 0 9 9 re W n ${word}`],
    ['in a layer that is off', `/OC /Draft BDC /Span BMC ${word} EMC EMC`],
    ['that is too small to see', pdfText('Secret', 72, 200, { size: 0.2 })],
  ])('%s is dropped, with a notice', async (_, hidden) => {
    expect(await read(`q ${hidden} Q`, body)).toMatchObject({
      text: `<!-- page 1 -->\n\n${PROSE}`,
      notices: [{ code: 'hidden_text_omitted' }],
    });
  });

  test.each([
    ['in white on a dark box', `60 580 99 30 re f 1 g ${word}`],
    ['in white on a picture', `q 99 0 0 60 60 570 cm /Picture Do Q 1 g ${word}`],
    ['in white with a dark outline', `1 g 2 Tr ${word}`],
    ['in a layer that is on', `/OC /Final BDC ${word} EMC`],
    ['that spells out a picture', `q 99 0 0 60 60 570 cm /Picture Do Q 3 Tr ${word}`],
  ])('%s stays', async (_, shown) => {
    expect(await textOf(body, shown)).toContain('Secret');
  });

  test("that is not painted stays as a scan's layer, but not on a page's background", async () => {
    expect(await textOf(`3 Tr ${word}`, PDF_SCAN)).toBe('Secret');
    expect(await textOf(PDF_SCAN, body, `3 Tr ${word}`)).toBe(PROSE);
  });

  test('that is printed twice, or thickened with a stroke, is read once and is bold', async () => {
    const twice = [pdfText('all', 72, 200), pdfText('Other', 72, 300), pdfText('all', 72.3, 200)];
    const { runs } = await pageOf(...twice, `2 Tr ${pdfText('Thick', 72, 400)}`);
    expect(runs.map(({ text, isBold }) => [text, isBold])).toEqual([
      ['all', true],
      ['Other', false],
      ['Thick', true],
    ]);
  });

  test('has the place that its form gives it, and the id of its marked content', async () => {
    const { runs } = await pageOf('/P <</MCID 4>> BDC /Form Do EMC', word);
    expect(runs).toMatchObject([
      { text: 'Inside', x: 72, y: 292, size: 20, markedId: 4 },
      { text: 'Secret', markedId: undefined },
    ]);
  });

  test('that is spaced out keeps its words whole', async () => {
    expect(await textOf(`2 Tc ${pdfText('ANNUAL REPORT', 72, 200)}`)).toBe('ANNUAL REPORT');
  });
});

describe('fonts', () => {
  test('of Type 3 keep their spaces, in whatever unit they draw', async () => {
    const { runs } = await pageOf('BT /Dots 0.12 Tf 72 500 Td (ab) Tj 12.6 0 Td (b) Tj 5 0 Td (a) Tj ET');
    expect(runs).toMatchObject([{ text: 'ab ba', size: 8.7 }]);
  });

  test('keep the order of an Arabic ligature, and of a number beside it', async () => {
    expect(await textOf(pdfText('12.5 abc', 72, 200, { font: 'Arabic' }))).toBe('سلام 12.5');
  });

  test("are read with Adobe's character maps", async () => {
    expect(await read('BT /Japanese 10 Tf 72 500 Td <93fa967b8cea> Tj ET')).toMatchObject({
      text: expect.stringContaining('日本語'),
      notices: [],
    });
  });

  test('that name any other file get a warning, and no file', async () => {
    const { notices } = await read(body, pdfText('ab', 72, 200, { font: 'Outside' }));
    expect(notices).toMatchObject([{ code: 'missing_character_map' }]);
    for (const filename of ['../character-maps/H.bcmap', 'LICENSE'])
      await expect(new CharacterMapLoader().fetch({ kind: 'cMapUrl', filename })).rejects.toThrow(
        'Only character maps',
      );
  });
});

test('right-to-left ordering neither loses nor repeats a glyph', () => {
  const glyphs = fc.array(fc.constantFrom('א', 'لا', 'a', '1', '.', '%', ' ', '('));
  const property = fc.property(glyphs, (each) => {
    expect(logicalOrder(each).sort((a, b) => a - b)).toEqual([...each.keys()]);
  });
  fc.assert(property, { seed: 1 });
});

test('a small picture of a formula is marked, in its line or on its own, and a bullet is not', async () => {
  const picture = (width, height, x, y) => `q ${width} 0 0 ${height} ${x} ${792 - y} cm /Picture Do Q`;
  const inLine = [pdfText('Let', 72, 200), picture(30, 12, 89, 203), pdfText('hold.', 122, 200)];
  const bullet = [picture(8, 8, 72, 300), pdfText('Done.', 84, 300)];
  expect(await textOf(...inLine, picture(120, 24, 72, 260), ...bullet)).toBe('Let [image] hold.\n\n[image]\n\nDone.');
});

test('rules are joined from their pieces, and boxes and drawings are found', async () => {
  const zigzag = Array.from({ length: 30 }, (_, index) => `${100 + index * 4} ${100 + (index % 2) * 80} l`).join(' ');
  const page = await pageOf(
    body,
    line(72, 300, 150, 300),
    '150 491.5 50 1 re f',
    line(72, 300, 72, 350),
    '300 400 80 20 re f',
    `100 100 m ${zigzag} S`,
  );
  expect(page).toMatchObject({
    rules: [
      { left: 72, right: 200, top: 300, bottom: 300 },
      { left: 72, right: 72, top: 300, bottom: 350 },
    ],
    fills: [{ left: 300, right: 380, top: 372, bottom: 392 }],
    figures: [{ left: 100, right: 216, top: 612, bottom: 692 }],
  });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { docxFrom } from '../support/documents.js';
import { fixture, noticeCodes, readBytes, textOf } from './read.js';

const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const p = (content, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${content}</w:p>`;
const cell = (text, properties = '') => `<w:tc><w:tcPr>${properties}</w:tcPr>${p(run(text))}</w:tc>`;
const mark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const field = (instruction, result) =>
  `${mark('begin')}<w:r><w:instrText>${instruction}</w:instrText></w:r>${mark('separate')}${run(result)}${mark('end')}`;
const SUP = '<w:vertAlign w:val="superscript"/>';
const STYLES = [
  'styles',
  'styles.xml',
  `<w:styles><w:style w:styleId="Raised"><w:rPr>${SUP}</w:rPr></w:style>
  <w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>
  <w:style w:styleId="Hint"><w:basedOn w:val="Secret"/></w:style></w:styles>`,
];

test('exponents, symbols, the page header and comments are kept, and hidden text is not', async () => {
  const page = await readBytes(fixture('sample.docx'));
  for (const kept of [
    'Header: HEADER draft, superseded',
    'limit is 10^6 cells; CO2',
    'dose 5 µg, range 3‑5, box ☑',
    'pay 45 days',
    'TEXTBOX words',
    'text[^comment-1]',
    '[^comment-1]: Reviewer: REMARK this is wrong',
    'HIDDEN: shown\n',
    '2. Second clause',
  ])
    expect(page.text).toContain(kept);
  expect(noticeCodes(page)).toEqual(['tracked_changes', 'hidden_text_omitted']);
});

test('a file written by pandoc keeps its structure', async () => {
  const page = await readBytes(fixture('pandoc.docx'));
  for (const kept of [
    '1. one\n2. two\n   - a. alpha\n   - b. beta\n3. three\n\nsecond paragraph of three',
    '- ☒ done\n- ☐ todo',
    '> quoted text',
    '```\ndef f(x):\n    return x**2  # c\n\nprint(1)\n```',
    '| Name | Val |\n| --- | --- |\n| a\\|b | 1 |',
    '$$\\sum_{i=1}^n \\frac{\\sqrt{x}}{2}≤\\int_0^1 f(x)dx$$',
    '[image: A cat]',
    '[^1]: The note with [link](https://b.org/).',
  ])
    expect(page.text).toContain(kept);
  expect(page).toMatchObject({ title: 'Water Report', notices: [{ code: 'objects_omitted' }] });
});

test.each([
  ['an exponent by style', run('2') + run('31', '<w:rStyle w:val="Raised"/>'), '2^31'],
  ['an exponent by position', run('10') + run('-3', '<w:position w:val="8"/>'), '10^-3'],
  ['an exponent in two runs', run('e') + run('x', SUP) + run('+1', SUP), 'e^(x+1)'],
  ['an ordinal', run('1') + run('st', SUP), '1st'],
  ['text in the Symbol font', run('5 ') + run('W', '<w:rFonts w:ascii="Symbol"/>'), '5 Ω'],
  ['an unknown symbol', `<w:r><w:sym w:font="Odd" w:char="F041"/></w:r>`, '[symbol]'],
  ['struck text', run('$9', '<w:strike/>') + run(' $7'), '~~$9~~ $7'],
  ['text hidden by an inherited style', run('a') + run('b', '<w:rStyle w:val="Hint"/>'), 'a'],
  ['text shown again', run('b', '<w:rStyle w:val="Hint"/><w:vanish w:val="0"/>'), 'b'],
  ['a link field', field('HYPERLINK "https://a.org/x" \\l "y"', 'site'), '[site](https://a.org/x#y)'],
  ["a link to the author's disk", field('HYPERLINK "file:///C:/a.doc"', 'file'), 'file'],
  [
    'an empty form control',
    `<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>${run('Your name')}</w:sdtContent></w:sdt>`,
    '[not filled in: Your name]',
  ],
  ['text that looks like Markdown', run('# a *b* c'), '\\# a \\*b\\* c'],
])('%s', async (_, content, expected) => {
  expect(await textOf(docxFrom(p(content), [STYLES]))).toBe(expected);
});

test('clauses have the numbers that Word shows', async () => {
  const level = (at, format, text) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const numbering = `<w:numbering><w:abstractNum w:abstractNumId="0">${level(0, 'upperRoman', 'Article %1')}${level(1, 'lowerLetter', '(%2)')}
    </w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>`;
  const body = [0, 1, 1, 0, 1].map((at) =>
    p(run('x'), `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="1"/></w:numPr>`),
  );
  expect(await textOf(docxFrom(body.join(''), [['numbering', 'numbering.xml', numbering]]))).toBe(
    '- Article I x\n  - (a) x\n  - (b) x\n- Article II x\n  - (a) x',
  );
});

test('a merged cell fills each place that it covers', async () => {
  const rows = [
    cell('a', '<w:vMerge w:val="restart"/>') + cell('b', '<w:gridSpan w:val="2"/>'),
    cell('', '<w:vMerge/>') + cell('c') + cell('d'),
  ];
  expect(await textOf(docxFrom(`<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`))).toBe(
    '| a | b | b |\n| --- | --- | --- |\n| a | c | d |',
  );
});

test('a footer shows, unless it only counts pages', async () => {
  const withFooter = (content) =>
    docxFrom(`${p(run('Body'))}<w:sectPr><w:footerReference w:type="default" r:id="rId1"/></w:sectPr>`, [
      ['footer', 'footer1.xml', `<w:ftr>${p(content)}</w:ftr>`],
    ]);
  expect(await textOf(withFooter(run('Void after May')))).toBe('Body\n\nFooter: Void after May');
  expect(await textOf(withFooter(run('Page ') + field('PAGE', '7')))).toBe('Body');
});

test('XML nested past the limit is refused', async () => {
  await expect(readBytes(docxFrom('<w:sdt>'.repeat(300) + '</w:sdt>'.repeat(300)))).rejects.toMatchObject({
    code: 'too_large',
  });
});

test('every visible word comes out once and in order, whatever its formatting', async () => {
  const piece = fc.record({
    properties: fc.subarray(['<w:b/>', '<w:i/>', '<w:strike/>', SUP, '<w:vanish/>']),
    wrapper: fc.constantFrom('', 'ins', 'del', 'smartTag', 'hyperlink'),
  });
  const block = fc.record({
    pieces: fc.array(piece, { maxLength: 6 }),
    style: fc.constantFrom('', 'Heading2', 'Quote', 'SourceCode'),
    isInTable: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(block, { maxLength: 8 }), async (blocks) => {
    const visible = [];
    let count = 0;
    const body = blocks.map(({ pieces, style, isInTable }) => {
      const runs = pieces.map(({ properties, wrapper }) => {
        const word = `word${count++}x`;
        if (wrapper !== 'del' && !properties.includes('<w:vanish/>')) visible.push(word);
        const xml = run(`${word} `, properties.join(''));
        return wrapper ? `<w:${wrapper}>${xml}</w:${wrapper}>` : xml;
      });
      const paragraph = p(runs.join(''), `<w:pStyle w:val="${style}"/>`);
      return isInTable ? `<w:tbl><w:tr><w:tc>${paragraph}</w:tc>${cell('')}</w:tr></w:tbl>` : paragraph;
    });
    expect((await textOf(docxFrom(body.join('')))).match(/word\d+x/g) ?? []).toEqual(visible);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

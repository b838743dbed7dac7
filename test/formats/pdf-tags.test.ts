import { expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';
import { pdfText } from '../support/documents.js';

const PROSE = 'Enough ordinary words are here to show which type is the body of this page.';

/** A one-page PDF. An element is `[role, ...children]`; a string child is drawing commands, which get marked. */
function taggedPdf(elements, artifacts = '') {
  const objects = ['', '', '', '', '', ''];
  const [drawn, parents] = [[artifacts], []];
  const add = ([role, ...children], parent) => {
    const number = objects.push('');
    const kids = children.map((child) => {
      if (typeof child !== 'string') return add(child, number);
      drawn.push(`/Span <</MCID ${parents.length}>> BDC ${child} EMC`);
      return parents.push(`${number} 0 R`) - 1;
    });
    objects[number - 1] = `<</Type/StructElem/S/${role}/P ${parent} 0 R/Pg 3 0 R/K[${kids.join(' ')}]>>`;
    return `${number} 0 R`;
  };
  const root = add(['Document', ...elements], 5);
  const stream = (entries, data) => `<<${entries}/Length ${data.length}>>\nstream\n${data}\nendstream`;
  objects.splice(
    0,
    6,
    '<</Type/Catalog/Pages 2 0 R/StructTreeRoot 5 0 R>>',
    '<</Type/Pages/Count 1/Kids[3 0 R]>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/StructParents 0/Resources<</XObject<</Picture 6 0 R>>
      /Font<</Body<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>`,
    stream('', drawn.join('\n')),
    `<</Type/StructTreeRoot/K ${root}/ParentTree<</Nums[0[${parents.join(' ')}]]>>>>`,
    stream('/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8', 'x'),
  );
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.7\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`);
}

const textOf = async (...parts) =>
  (await convert({ url: '', bytes: taggedPdf(...parts) }, { view: 'main' })).text.replace('<!-- page 1 -->\n\n', '');
const at = (role, text, y, x = 72) => [role, pdfText(text, x, y)];

test('tags give headings in the body’s type, and bullets that are not text', async () => {
  const list = ['L', at('LI', 'Rope', 170), at('LI', 'Tar', 182)];
  expect(await textOf([at('H2', 'Stores', 120), at('P', PROSE, 140), list])).toBe(
    `## Stores\n\n${PROSE}\n\n- Rope\n- Tar`,
  );
});

test('tags give a table whose cells do not line up', async () => {
  const rows = [
    ['TR', at('TH', 'Name', 120), at('TH', 'Use', 120, 102)],
    ['TR', at('TD', 'Long rope', 132), at('TD', 'Towing', 132, 120)],
  ];
  expect(await textOf([['Table', ...rows]])).toBe('| Name | Use |\n| --- | --- |\n| Long rope | Towing |');
});

test('the order of tags is followed, unless the order climbs the page', async () => {
  const [left, right] = [at('P', 'Left', 300), at('P', 'Right', 340, 400)];
  expect(await textOf([right, left])).toBe('Right\n\nLeft');
  expect(await textOf([left, at('P', 'Top', 120)])).toBe('Top\n\nLeft');
});

test('a picture has its description, which stays text', async () => {
  const figure = (alt) => [`Figure/Alt(${alt})`, 'q 200 0 0 100 72 500 cm /Picture Do Q'];
  const page = (alt) => textOf([at('P', PROSE, 120), figure(alt), at('P', PROSE, 400)]);
  expect(await page('A barge')).toContain('\n[image: A barge]\n');
  expect(await page('[x](http://a.example/)\n# y')).not.toMatch(/[^\\]\[x\]\(http|^#/m);
});

test('a watermark is kept, but is no heading', async () => {
  const text = await textOf([at('P', PROSE, 120), at('P', PROSE, 400)], pdfText('Draft', 72, 300, { size: 40 }));
  expect(text).toBe(`${PROSE}\n\nDraft\n\n${PROSE}`);
});

test('tags that miss most of the text, or call a paragraph a heading, are not followed', async () => {
  expect(await textOf([at('H1', 'One', 120), at('P', 'Two', 150)], pdfText(PROSE, 72, 300))).not.toContain('#');
  const paragraph = ['H1', pdfText(PROSE, 72, 120), pdfText(PROSE, 72, 132)];
  expect(await textOf([paragraph, at('P', PROSE, 300)])).not.toContain('#');
});

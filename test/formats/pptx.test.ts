import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pptxFrom } from '../support/documents.js';
import { fixture, noticeCodes, readBytes, textOf } from './read.js';

const shape = (text, [x, y, width, height] = [0, 0, 9, 9], attributes = '') =>
  `<p:sp><p:nvSpPr><p:cNvPr ${attributes}/></p:nvSpPr><p:spPr><a:xfrm><a:off x="${x}" y="${y}"/><a:ext cx="${width}" cy="${height}"/></a:xfrm></p:spPr>
  <p:txBody><a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
const blocksOf = async (shapes) => (await textOf(pptxFrom([{ shapes: shapes.join('') }]))).split('\n\n').slice(1);

test('slides with no title stay apart, and shapes are read from the top', async () => {
  expect((await textOf(fixture('sample.pptx'))).split('\n\n')).toEqual([
    '## Slide 1',
    'Step one (top)',
    'Step two (bottom)',
    '> Notes: NOTES here',
    '## Slide 2',
    'Second slide text',
    '[chart]',
    '|  | Sales |\n| --- | --- |\n| Q1 | 11 |\n| Q2 | 17 |',
    '## Slide 3',
    'Third slide text',
  ]);
});

test('columns stay with their headings', async () => {
  const shapes = [
    shape('slow', [500, 100, 400, 400]),
    shape('Cons', [500, 0, 400, 80]),
    shape('cheap', [0, 100, 400, 400]),
    shape('Pros', [0, 0, 400, 80]),
  ];
  expect(await blocksOf(shapes)).toEqual(['Pros', 'cheap', 'Cons', 'slow']);
});

test('a hidden slide is labelled, and a hidden shape left out', async () => {
  const shapes = shape('Seen') + shape('Unseen', undefined, 'hidden="1"');
  const page = await readBytes(pptxFrom([{ shapes, attributes: 'show="0"' }]));
  expect(page.text).toBe('## Slide 1 (hidden)\n\nSeen');
  expect(noticeCodes(page)).toEqual(['hidden_text_omitted']);
});

test("a layout's fixed text is given once", async () => {
  const layout = `<p:sldLayout><p:cSld><p:spTree>${shape('Confidential')}</p:spTree></p:cSld></p:sldLayout>`;
  const slides = ['A', 'B'].map((text) => ({
    shapes: shape(text),
    related: [['slideLayout', '../layout.xml', layout]],
  }));
  expect(await textOf(pptxFrom(slides))).toBe('## Slide 1\n\nA\n\nSlide template: Confidential\n\n## Slide 2\n\nB');
});

test('a grid of shapes is read row by row, in whatever order they are stacked', async () => {
  const places = [0, 1, 2, 3, 4, 5, 6, 7, 8];
  const property = fc.asyncProperty(fc.shuffledSubarray(places), fc.nat(9), async (stacked, skew) => {
    const box = (at) => [(at % 3) * 120, Math.floor(at / 3) * 120 - (at % 3) * skew, 100, 100];
    expect(await blocksOf(stacked.map((at) => shape(`box${at}`, box(at))))).toEqual(
      stacked.toSorted().map((at) => `box${at}`),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

import { afterAll, expect, test } from 'vitest';
import { runConversion } from '../../build/formats/run-conversion.js';
import { WorkerPool } from '../../dist/internals.js';
import { convert } from '../../src/formats/convert.js';
import { readPdfShare } from '../../src/formats/pdf/read.js';
import { makePdf, pdfText } from '../support/documents.js';

const PAGES = 410;
const options = { view: 'main' };
const { signal } = new AbortController();
// Later pages open in another font, so a thread that starts there loads the fonts in another order.
const bytes = makePdf(
  Array.from({ length: PAGES }, (_, index) => [
    ...(index % 5 === 4 ? [pdfText(`Notes on part ${index}`, 72, 180, { font: 'Bold' })] : []),
    pdfText(`This is the first line of the text of sheet ${index * 7}, and it runs`, 72, 210),
    pdfText('on to a second line, where the sentence ends.', 72, 222),
  ]),
  { title: 'Long', bookmarks: [{ title: 'Notes on part 64', page: 65, y: 170 }] },
);
const source = { url: 'https://example.com/long.pdf', bytes };
const pool = new WorkerPool();
afterAll(() => pool.close());

test('a long PDF read on several threads is what one thread makes of it', async () => {
  const [kept, isParallel] = [{}, pool.idleCores > 1];
  const page = await runConversion(pool, source, options, { signal }, kept);
  expect(page).toEqual(await convert(source, options));
  expect(page.anchors).toHaveLength(PAGES);
  expect(kept.pdfShares?.length > 1).toBe(isParallel);
  expect(await runConversion(pool, source, options, { signal }, kept)).toEqual(page);
});

test('fonts are the same fonts, whichever page a share starts at', async () => {
  const whole = await convert(source, options);
  const shareFrom = (job) => readPdfShare(bytes, source.url, Int32Array.of(job));
  const pdfShares = [await shareFrom(0), await shareFrom(45), await shareFrom(PAGES + 1)];
  expect(await convert({ ...source, pdfShares }, options)).toEqual(whole);
});

test('long PDFs that hold the permits of a crawl all finish', async () => {
  const inCrawl = () => pool.withPermit({ signal, bulk: true }, () => runConversion(pool, source, options, { signal }));
  const pages = await Promise.all([inCrawl(), inCrawl(), inCrawl()]);
  expect(pages.map(({ anchors }) => anchors.length)).toEqual([PAGES, PAGES, PAGES]);
});

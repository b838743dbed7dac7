import { expect, test } from 'vitest';
import { page, site } from '../support/web.js';
import { user } from './support.js';

// With 200 sections a page, recall reads a shortlist and not the whole index.
test.each([0, 200])('text that two versions share is shown once and names both, among %i sections', async (count) => {
  const others = Array.from(
    { length: count },
    (_, n) => `<h2>Topic ${n}</h2><p>Topic ${n} has a sentence of its own.</p>`,
  );
  const manual = page(
    'Manual',
    `${others.join('')}<h2>Care</h2><p>Descale the kettle monthly.</p><p>Rinse it twice.</p>`,
  );
  const [web, { origin }] = [user().open(), await site({ '/v8': manual, '/v9': manual })];
  const urls = [`${origin}/v8`, `${origin}/v9`];
  const [first, second] = (await web.fetchMany(urls, { query: 'descale kettle' })).map((outcome) => outcome.page);
  expect(first.content).toContain(`Rinse it twice.\n(also ${urls[1]})`);
  expect(second).toMatchObject({ passages: [], weakMatch: false, notices: [{ code: 'same_text' }] });

  const { pages } = await web.recall('descale kettle');
  expect(pages.map(({ url, passages: [{ otherUrls }] }) => [url, ...otherUrls].sort())).toEqual([urls]);
});

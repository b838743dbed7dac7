import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { extract } from '../../dist/index.js';
import { openWeb, page, site } from '../support/web.js';

const folder = new URL('../fixtures/cases/', import.meta.url);
// `extract` takes a string, so the bytes of the cases in other charsets are replaced.
const cases = readdirSync(folder, { recursive: true })
  // `fetch` looks for the API description behind a Swagger UI page, which takes the network.
  .filter((file) => file.endsWith('.html') && file !== 'operations-as-buttons.html')
  .map((file) => [file, readFileSync(new URL(file, folder), 'utf8').replaceAll('\ufffd', '?')]);
const product = { '@type': 'Product', name: 'Kettle', offers: { price: '24.50', priceCurrency: 'USD' } };
const others = {
  product: page('Kettle', `<script type="application/ld+json">${JSON.stringify(product)}</script>`),
  frames: '<frameset><frame src="/left"><frame src="/right"></frameset>',
  log: page('Build', '<pre>\x1b[32mpassed\x1b[0m</pre>'),
};

test('extract gives the Markdown, title and notices that fetch gives', async () => {
  const [server, web] = [await site({}), openWeb()];
  expect(cases.length).toBeGreaterThan(30);
  for (const [name, html] of [...cases, ...Object.entries(others)]) {
    const url = `${server.origin}/${name}`;
    server.routes[`/${name}`] = html;
    for (const wholePage of [false, true]) {
      const { content, title, notices } = await web.fetch(url, { wholePage, maxLength: 50_000 });
      expect.soft(extract(html, { url, wholePage }), name).toMatchObject({ markdown: content, title, notices });
    }
  }
  expect(extract(others.product).markdown).toContain('Product: ');
  expect(extract(others.log).markdown).toContain('\npassed\n');
});

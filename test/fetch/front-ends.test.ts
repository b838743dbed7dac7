import { describe, expect, test } from 'vitest';
import { hasBrowser, shareBrowser } from '../support/browser.js';
import { DELIVERIES, docsify, PRODUCTS, shop, swaggerUi, virtualList } from '../support/front-ends.js';
import { ownWords, toolsOf } from '../support/tools.js';
import { site } from '../support/web.js';

/** Serves a front end, and gives `web_fetch` for its page, as a model would call it. */
async function open(frontEnd) {
  const server = await site(frontEnd());
  const call = toolsOf({ render: 'auto' });
  const fetch = (input = {}, route = '') => call('web_fetch', { url: `${server.origin}/${route}`, ...input });
  return { server, fetch };
}

describe.skipIf(!hasBrowser())('front ends from npm', () => {
  shareBrowser();

  test('a React list names its button, and load_more reads every item once', async () => {
    const { server, fetch } = await open(shop);
    const prices = ({ text }) => text.match(/€[\d.]+/g);
    const first = await fetch();
    expect(prices(first)).toHaveLength(10);
    expect(ownWords(first.text)).toContain('load_more');

    const all = await fetch({ load_more: 10 });
    expect(prices(all)).toEqual(PRODUCTS.map(({ price }) => price));
    expect(ownWords(all.text)).not.toContain('load_more');

    const asked = server.requests.length;
    expect((await fetch({ load_more: 10, query: 'Walnut ladder' })).text).toContain(PRODUCTS.at(-1).price);
    expect(server.requests).toHaveLength(asked);
  });

  test('a React list that load_more leaves unfinished says so', async () => {
    const { text } = await (await open(shop)).fetch({ load_more: 1 });
    expect(text.match(/€/g)).toHaveLength(20);
    expect(ownWords(text)).toContain('load_more');
  });

  test('a react-window list is read whole and in order, though it unmounts its rows', async () => {
    const { text } = await (await open(virtualList)).fetch({ max_length: 20_000 });
    expect(text.match(/Parcel .*/g)).toEqual(DELIVERIES);
  });

  test('Swagger UI is read from its description, and clicks expand an operation but cannot execute it', async () => {
    const { server, fetch } = await open(swaggerUi);
    const [pilots, vessels] = ['Why the pilots are removed', 'Why the vessels are removed'];
    const described = await fetch();
    expect(described.text).toContain(pilots);
    expect(described.text).toContain(vessels);
    expect(server.paths()).not.toContain('/swagger-ui-bundle.js');

    const { text } = await fetch({ click: ['DELETE /pilots', 'Try it out', 'Execute'] });
    expect(text).toContain(pilots);
    expect(text).not.toContain(vessels);
    expect(ownWords(text)).toMatch(/Click 3 .* stopped/);
    expect(server.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  });

  test('Docsify gives the same page for a hash route and for a click in the sidebar', async () => {
    const { server, fetch } = await open(docsify);
    for (const { text } of [await fetch({}, '#/configuration'), await fetch({ click: ['Configuration'] })]) {
      expect(text).toContain(`URL: ${server.origin}/#/configuration`);
      expect(text).toContain('| `port` | 8417 | Where the status page listens |');
      expect(text).toContain('```toml\n[thumbnails]\nwidth = 640\n```');
      expect(text).not.toContain('Why Lantern');
    }
  });

  test('a label that Docsify lacks gives those of its sidebar', async () => {
    const { isError, text } = await (await open(docsify)).fetch({ click: ['Changelog'] });
    expect(isError).toBe(true);
    expect(text).toMatch(/Installation.*Configuration/s);
  });
});

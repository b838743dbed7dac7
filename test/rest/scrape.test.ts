import { describe, expect, it } from 'vitest';
import { hasBrowser, shareBrowser, shell } from '../support/browser.js';
import { makePdf, pdfText } from '../support/documents.js';
import { startRest } from '../support/rest.js';
import { html, page, redirect, reply, site, until } from '../support/web.js';

const CHAPTERS = Array.from(
  { length: 300 },
  (_, n) =>
    `<h2 id="c${n}">Chapter ${n}</h2><p>Ship number ${n} left the harbour at dawn, and came back with fish.</p>`,
).join('');
const OTTERS = page('Otters', '<p class="diet">An otter eats sea urchins, which it cracks with a stone.</p>', [
  '/seals',
]);
const pdf = (...pages) =>
  reply(200, { 'content-type': 'application/pdf' }, makePdf(pages.map((words) => [pdfText(words, 72, 700)])));

describe('a scrape by the official client', () => {
  it('gives the whole page and its facts, whatever the anchor and the maxLength setting', async () => {
    const { origin } = await site({ '/old': redirect('/log'), '/log': page('Voyages', CHAPTERS) });
    const { client } = await startRest({ maxLength: 1000 });
    const { markdown, metadata, warning } = await client.scrape(`${origin}/old#c200`);
    expect(markdown).toMatch(/Ship number 0 .*Ship number 299 /s);
    expect(metadata).toEqual({
      title: 'Voyages',
      sourceURL: `${origin}/old#c200`,
      url: `${origin}/log`,
      statusCode: 200,
    });
    expect(warning).toBeUndefined();
  });

  it.for([{}, { 'cache-control': 'no-store' }])(
    'gives every text format from one download, with %o',
    async (headers) => {
      const docs = await site({ '/': html(OTTERS, headers) });
      const { client } = await startRest();
      const formats = ['markdown', 'html', { type: 'rawHtml' }, 'links', { type: 'highlights', query: 'otter eats' }];
      expect(await client.scrape(docs.origin, { formats })).toMatchObject({
        markdown: expect.stringContaining('sea urchins'),
        html: OTTERS,
        rawHtml: OTTERS,
        links: [`${docs.origin}/seals`],
        highlights: expect.stringContaining('sea urchins'),
      });
      expect(docs.pagePaths()).toEqual(['/']);
    },
  );

  it('gives HTML with the cache off, and says that a PDF has none', async () => {
    const { origin } = await site({ '/': OTTERS, '/a.pdf': pdf('Tide tables for the northern coast') });
    const { client } = await startRest({ cache: false });
    const formats = ['markdown', 'rawHtml'];
    expect((await client.scrape(origin, { formats })).rawHtml).toBe(OTTERS);
    const { markdown, rawHtml, warning } = await client.scrape(`${origin}/a.pdf`, { formats });
    expect([markdown, rawHtml, warning]).toEqual([
      expect.stringContaining('Tide tables'),
      undefined,
      'This pdf document comes without rawHtml.',
    ]);
  });

  it('obeys onlyMainContent and includeTags', async () => {
    const { origin } = await site({ '/': OTTERS });
    const { client } = await startRest();
    expect((await client.scrape(origin, { onlyMainContent: true })).markdown).not.toContain('/seals');
    expect((await client.scrape(origin, { onlyMainContent: false })).markdown).toContain('/seals');
    const { markdown } = await client.scrape(origin, { includeTags: ['h1', '.diet'], formats: ['markdown', 'html'] });
    expect(markdown).toMatch(/^# Otters\s+An otter eats[^\n]*\s*$/);
    await expect(client.scrape(origin, { includeTags: ['table'] })).rejects.toThrow(/^includeTags/);
  });

  it('counts maxAge in milliseconds', async () => {
    const docs = await site({ '/': html(OTTERS, { 'cache-control': 'max-age=0' }) });
    const { client } = await startRest();
    await client.scrape(docs.origin);
    expect((await client.scrape(docs.origin, { maxAge: 60_000 })).metadata.cachedAt).toMatch(/^\d{4}-/);
    expect(docs.pagePaths()).toHaveLength(1);
    await client.scrape(docs.origin, { maxAge: 600 });
    expect(docs.pagePaths()).toHaveLength(2);
  });

  it('opens no connection under lockdown, for a page, robots.txt or a browser', async () => {
    const [read, unread] = [await site({ '/': html(OTTERS, { 'cache-control': 'max-age=0' }) }), await site({})];
    const { client } = await startRest({ robots: 'always', render: 'auto' });
    await client.scrape(read.origin);
    const before = read.requests.length;
    expect((await client.scrape(read.origin, { lockdown: true, formats: ['markdown', 'html'] })).html).toBe(OTTERS);
    for (const [url, options] of [[unread.origin], [read.origin, { waitFor: 1 }], [read.origin, { maxAge: 0 }]]) {
      await expect(client.scrape(url, { lockdown: true, ...options })).rejects.toMatchObject({
        status: 422,
        message: expect.stringContaining('lockdown allows no request'),
      });
    }
    expect([read.requests.length, unread.connections]).toEqual([before, 0]);
  });

  it('lets no option loosen the guard, and names each that it does not obey', async () => {
    const [docs, barred] = [await site({ '/': OTTERS }), await site({})];
    docs.routes['/out'] = redirect(barred.origin);
    const { client, post } = await startRest({ allowPrivate: [docs.host] });
    const options = { proxy: barred.origin, skipTlsVerification: true, headers: { 'x-mine': '1' }, allowPrivate: true };
    const { body } = await post('/v2/scrape', { url: docs.origin, ...options, excludeTags: ['p'], mobile: false });
    expect(body.data.warning).toContain('obeyed: proxy, skipTlsVerification, headers, allowPrivate, excludeTags.');
    expect(docs.requests[0].headers).not.toHaveProperty('x-mine');
    for (const url of [barred.origin, `${docs.origin}/out`])
      await expect(client.scrape(url, options)).rejects.toMatchObject({ status: 403, code: 'blocked' });
    expect(barred.connections).toBe(0);
  });

  it('refuses what it cannot give, before any download', async () => {
    const docs = await site({});
    const { post } = await startRest();
    for (const [options, words] of [
      [{ formats: ['markdown', 'summary'] }, 'format "summary" is not supported'],
      [{ formats: [7] }, 'formats is not valid'],
      [{ formats: [{ type: 'highlights' }] }, 'query is missing'],
      [{ actions: [{ type: 'executeJavascript', script: '1' }] }, 'action "executeJavascript" is not supported'],
      [{ actions: [{ type: 'click' }] }, 'no selector'],
      [{ redactPII: true }, 'redactPII is not supported'],
      [{ timeout: 'soon' }, 'timeout is not valid'],
      [{ url: undefined }, 'url is missing'],
    ]) {
      expect(await post('/v2/scrape', { url: docs.origin, ...options })).toMatchObject({
        status: 400,
        body: { success: false, code: 'invalid_input', error: expect.stringContaining(words) },
      });
    }
    expect(docs.connections).toBe(0);
  });

  it("never gives a site's failure a 5xx or a 401", async () => {
    const [docs, closed] = [await site({}), await site({})];
    const { client } = await startRest();
    await closed.close();
    for (const [statusCode, status] of [
      [404, 404],
      [401, 422],
      [403, 422],
      [500, 422],
    ]) {
      docs.routes[`/${statusCode}`] = reply(statusCode);
      const error = await client.scrape(`${docs.origin}/${statusCode}`).catch((thrown) => thrown);
      expect(error).toMatchObject({ status, details: { statusCode } });
    }
    await expect(client.scrape(closed.origin)).rejects.toMatchObject({ status: 422, code: 'connection' });
  });

  it('drops the download when timeout is up or the client hangs up', async () => {
    const open = new Set();
    const slow = await site({
      '*': (_request, response) => open.add(response.on('close', () => open.delete(response))),
    });
    const { post, logs } = await startRest();
    const late = await post('/v2/scrape', { url: slow.origin, timeout: 100 });
    expect(late).toMatchObject({ status: 408, body: { code: 'timeout', error: expect.stringContaining('100 ms') } });
    await until(() => expect(open.size).toBe(0));
    const caller = new AbortController();
    const call = post('/v2/scrape', { url: `${slow.origin}/2` }, { signal: caller.signal }).catch(() => {});
    await until(() => expect(slow.paths()).toContain('/2'));
    caller.abort();
    await call;
    await until(() => expect([open.size, logs().at(-1).outcome]).toEqual([0, 'cancelled']));
  });

  it("gives a PDF's whole text beside the picture of its first page", async () => {
    const { origin } = await site({ '/': pdf('Tides of the northern coast', 'Winds of the southern coast') });
    const { client } = await startRest();
    const { markdown, screenshot } = await client.scrape(origin, { formats: ['markdown', 'screenshot'] });
    expect(markdown).toMatch(/Tides.*Winds/s);
    expect(screenshot).toMatch(/^data:image\/png;base64,iVBOR/);
  });
});

describe.runIf(hasBrowser())('a scrape in a browser', () => {
  shareBrowser();

  it('clicks once, and gives the text, HTML and picture of the result', async () => {
    const script = `show('<button id="more">Details</button>');
document.getElementById('more').onclick = () => fetch('/details').then((reply) => reply.text()).then(show);`;
    const docs = await site({ '/': shell(script), '/details': html('Weight: nine kilograms') });
    const { client } = await startRest({ render: 'auto' });
    const document = await client.scrape(docs.origin, {
      formats: ['markdown', 'rawHtml', { type: 'screenshot', fullPage: true }],
      actions: [{ type: 'wait', milliseconds: 10 }, { type: 'click', selector: '#more' }, { type: 'screenshot' }],
    });
    expect(document).toMatchObject({
      markdown: expect.stringContaining('nine kilograms'),
      rawHtml: expect.stringContaining('nine kilograms'),
      screenshot: expect.stringMatching(/^data:image\//),
      actions: { screenshots: [document.screenshot] },
      warning: expect.stringMatching(/not obeyed: fullPage\..*waits until the page settles/),
    });
    expect(docs.paths().filter((path) => path === '/details')).toHaveLength(1);
  });
});

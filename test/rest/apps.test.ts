// The requests that each app's source makes, replayed by hand. The apps themselves are not run.
import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, it } from 'vitest';
import { startBrave } from '../support/providers.js';
import { startRest } from '../support/rest.js';
import { html, page, resolveWith, site, until } from '../support/web.js';

const TOKEN = 'a-secret-token';
const OTTERS = page('Otters', '<p>An otter eats sea urchins, which it cracks with a stone.</p>', ['/seals', '/gone']);
const markdown = expect.stringContaining('sea urchins');

/** A site, a provider whose results are its pages, and the service. */
async function startAll(settings = {}) {
  const docs = await site({ '/': OTTERS, '/seals': page('Seals') });
  const hits = ['/', '/gone'].map((path) => ({ url: docs.origin + path, title: `At ${path}`, snippet: 'A snippet' }));
  const brave = await startBrave({ results: () => hits });
  const service = await startRest({ token: TOKEN, search: brave.options, ...settings });
  const listed = hits.map(({ url, title, snippet }) => ({ url, title, description: snippet }));
  return Object.assign(service, { docs, brave, listed });
}

it.for([
  [
    'Open WebUI',
    { formats: ['markdown'], skipTlsVerification: true, removeBase64Images: true, timeout: 30_000 },
    /obeyed: skipTlsVerification\./,
  ],
  ['LibreChat', { formats: ['markdown', 'rawHtml'], timeout: 7500 }, /^$/],
  ['Hermes', { formats: ['markdown', 'html'], origin: 'python-sdk' }, /whole source/],
  [
    'OpenClaw',
    {
      formats: ['markdown'],
      onlyMainContent: true,
      timeout: 30_000,
      maxAge: 172_800_000,
      proxy: 'auto',
      storeInCache: true,
    },
    /obeyed: proxy\./,
  ],
  ['LobeChat', { formats: ['markdown'] }, /^$/],
  ['Dify', { formats: ['markdown'], onlyMainContent: true, timeout: 30_000, integration: 'dify' }, /^$/],
])('scrapes for %s', async ([, options, warning]) => {
  const { docs, post } = await startAll();
  const { status, body } = await post('/v2/scrape', { url: docs.origin, ...options });
  expect(status).toBe(200);
  expect(body).toMatchObject({ success: true, data: { markdown, metadata: { title: 'Otters', statusCode: 200 } } });
  expect(body.data.warning ?? '').toMatch(warning);
});

it.for([
  ['Open WebUI', { limit: 3, timeout: 30_000, ignoreInvalidURLs: true }, undefined],
  ['Hermes', { limit: 5 }, undefined],
  ['OpenClaw', { limit: 5, categories: ['github'], tbs: 'qdr:h' }, expect.stringMatching(/categories\. tbs was not/)],
  [
    'LobeChat',
    { limit: 20, sources: [{ type: 'web' }, { type: 'news' }], tbs: 'qdr:d' },
    'These sources were not searched: news.',
  ],
  [
    'Dify',
    { limit: 5, lang: 'en', country: 'us', sources: [{ type: 'web' }], scrapeOptions: {}, integration: 'dify' },
    'These options were not obeyed: lang, country.',
  ],
  ['pi-web-access', { sources: ['web'], limit: 5, tbs: 'qdr:w' }, undefined],
])('searches for %s, and opens no result', async ([, options, warning]) => {
  const { docs, post, listed } = await startAll();
  const { body } = await post('/v2/search', { query: 'otters', ...options });
  expect(body).toEqual({ success: true, data: { web: listed }, warning });
  expect(docs.connections).toBe(0);
});

it('searches for an older Open WebUI, and for its external engine', async () => {
  const { post, listed } = await startAll();
  expect((await post('/v1/search', { query: 'otters', limit: 1 })).body).toEqual({ success: true, data: [listed[0]] });
  expect((await post('/openwebui/search', { query: 'otters', count: 1 })).body).toEqual([
    { link: listed[0].url, title: 'At /', snippet: 'A snippet' },
  ]);
});

it("loads a batch for Open WebUI, which one page's failure does not lose", async () => {
  const barred = await site({});
  const docs = await site({
    '/': page('Otters', `<p>${'Sea urchins. '.repeat(3000)}</p><h2 id="end">The end</h2><p>Bye.</p>`),
  });
  const { post } = await startRest({ allowPrivate: [docs.host] });
  const urls = [`${docs.origin}/#end`, `${docs.origin}/gone`, barred.origin, 'ftp://127.0.0.1/', '#'];
  const { status, body } = await post('/openwebui/load', { urls });
  expect(status).toBe(200);
  expect(body).toEqual([
    { page_content: expect.stringMatching(/about Otters.*Bye/s), metadata: { source: urls[0], title: 'Otters' } },
    ...urls
      .slice(1)
      .map((source) => ({ page_content: '', metadata: { source, title: '', error: expect.stringMatching(/\w/) } })),
  ]);
  expect((await post('/openwebui/load', { urls: [urls[1]] })).body).toEqual([body[1]]);
  expect((await post('/openwebui/load', { urls: [] })).body).toEqual([]);
  expect(barred.connections).toBe(0);
});

it('answers the key checks of Dify and n8n, and crawls nothing', async () => {
  const lookedUp = resolveWith(() => undefined);
  const { post, client, docs } = await startAll();
  const check = { url: 'https://example.com', limit: 1, scrapeOptions: { onlyMainContent: true } };
  expect((await post('/v1/crawl', check)).status).toBe(200);
  expect((await client.getCreditUsage()).remainingCredits).toBeGreaterThan(0);
  expect(await post('/v1/crawl', { url: docs.origin })).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining('/v2/crawl') },
  });
  const headers = { authorization: 'Bearer wrong' };
  const refused = { status: 401, body: { success: false, code: 'auth', error: expect.stringContaining('token') } };
  expect(await post('/v1/crawl', check, { headers })).toMatchObject(refused);
  expect(await post('/v2/team/credit-usage', undefined, { method: 'GET', headers })).toMatchObject(refused);
  expect([lookedUp(), docs.connections]).toEqual([[], 0]);
});

describe('the official client', () => {
  it('searches and reads the results, and keeps one that cannot be read', async () => {
    const { client, brave, listed } = await startAll();
    const { web } = await client.search('otters', { tbs: 'qdr:m', scrapeOptions: { formats: ['markdown'] } });
    expect(web).toMatchObject([
      { ...listed[0], markdown },
      { ...listed[1], warning: expect.stringMatching(/not read.*404/) },
    ]);
    expect(brave.requests[0].url).toContain('freshness=pm');
    await expect(client.search('otters', { sources: ['images'] })).rejects.toMatchObject({ status: 400 });
  });

  it('maps a site, best match first', async () => {
    const { client, post, docs } = await startAll();
    const { links } = await client.map(docs.origin, { search: 'seals' });
    expect(links).toMatchObject([{ url: `${docs.origin}/seals`, title: 'Seals' }, { url: `${docs.origin}/` }]);
    const { body } = await post('/v2/map', { url: docs.origin, limit: 1, sitemap: 'include', includeSubdomains: true });
    expect(body.links).toHaveLength(1);
    expect(body.warning).toMatch(/obeyed: includeSubdomains\. limit left out/);
  });
});

describe("the service's rules", () => {
  it('refuses a foreign Host or Origin, a large or broken body, and a wrong path or method', async () => {
    const { post, origin, docs } = await startAll();
    const body = { url: docs.origin };
    for (const foreign of [{ host: 'other.example' }, { origin: 'https://other.example' }]) {
      const headers = { authorization: `Bearer ${TOKEN}`, ...foreign };
      const sent = request(`${origin}/v2/scrape`, { method: 'POST', headers, agent: false });
      const [response] = await once(sent.end(JSON.stringify(body)), 'response');
      expect(response.resume().statusCode).toBe(403);
    }
    const replies = [
      await post('/v2/scrape', JSON.stringify(body).padEnd(300_000)),
      await post('/v2/scrape', '{"url":'),
      await post('/v2/scrape', '[]'),
      await post('/v2/v2/scrape', body),
      await post('/v2/scrape', undefined, { method: 'GET' }),
    ];
    expect(replies.map(({ status, body }) => [status, body.success])).toEqual(
      [413, 400, 400, 404, 405].map((status) => [status, false]),
    );
    expect(docs.connections).toBe(0);
    expect((await post('//v2//scrape/', `\uFEFF${JSON.stringify(body)}`)).body.data).toMatchObject({ markdown });
  });

  it('holds calls to maxCalls, and counts and logs them without a path or text', async () => {
    const service = await startAll({ maxCalls: 1 });
    const { post, docs, origin } = service;
    const held = [];
    docs.routes['/held'] = (...parts) => held.push(parts);
    const running = post('/v2/scrape', { url: `${docs.origin}/held?signature=${TOKEN}` });
    await until(() => expect(held).toHaveLength(1));
    const busy = await post('/v2/map', { url: docs.origin });
    expect([busy.status, busy.headers.get('retry-after')]).toEqual([429, '1']);
    html(OTTERS)(...held[0]);
    await running;
    const metrics = await fetch(`${origin}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } });
    expect(await metrics.text()).toContain('webtrawl_calls_total{tool="POST /v2/scrape",outcome="ok"} 1');
    expect(service.logs().filter(({ tool }) => tool)).toMatchObject([
      { tool: 'POST /v2/map', outcome: 'rate_limited' },
      { tool: 'POST /v2/scrape', host: docs.host, outcome: 'ok' },
    ]);
    expect(service.stderr).not.toMatch(/secret|held|Otters/);
  });
});

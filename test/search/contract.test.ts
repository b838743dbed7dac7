// What every built-in provider does, with a key and without.
import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createTools, createWeb, runSearch } from '../../dist/index.js';
import { outsideUntrusted } from '../../src/present/untrusted.js';
import { SERVICES } from '../../src/search/catalog.js';
import { startProvider } from '../support/providers.js';
import { serve } from '../support/server.js';

const KEY = 'secret/key+0123456789';
const MODES = Object.values(SERVICES).flatMap(({ name, keyless }) => [
  { provider: name, keyless: false },
  ...(keyless ? [{ provider: name, keyless: true }] : []),
]);

afterEach(() => vi.unstubAllEnvs());

const answer =
  (status, body, headers = {}) =>
  (_, response) =>
    response.writeHead(status, headers).end(body);
const failure = (code, message, more = {}) => ({ code, message: expect.stringMatching(message), ...more });

describe.each(MODES)('$provider, keyless: $keyless', ({ provider, keyless }) => {
  const start = (results) => startProvider(provider, { keyless, results });

  /** With no key to guard, the secret is a password in the URL. */
  function settingFor(site) {
    const hasKey = !keyless && provider !== 'searxng';
    const baseUrl = hasKey ? site.origin : `http://me:${encodeURIComponent(KEY)}@${site.host}`;
    return { provider, baseUrl, keyless, apiKey: hasKey ? KEY : undefined };
  }

  async function searchAgainst(handler, options = {}) {
    const site = await serve(handler);
    const outcome = await runSearch({ ...settingFor(site), ...options }, 'query');
    expect(inspect(outcome, { depth: 8 })).not.toContain('secret/key');
    expect(outcome.error?.message ?? '').not.toContain('\n');
    return { ...outcome, site };
  }

  /** Passes requests on to the stand-in, and lets `send` change how the reply is sent. */
  async function relay(send) {
    const site = await start();
    const front = await serve(async (request, response) => {
      const { method, headers } = request;
      const body = method === 'POST' ? request : undefined;
      const reply = await fetch(site.origin + request.url, { method, headers, body, duplex: 'half' });
      send(response, await reply.text());
    });
    return { ...site.options, baseUrl: front.origin };
  }

  test('gives results from one request', async () => {
    const site = await start();
    const outcome = await runSearch(site.options, 'sea "otters" & ü');
    expect(outcome).toMatchObject({ ok: true, provider, warnings: [], notices: [] });
    expect(outcome.results).toHaveLength(8);
    expect(outcome.results[0]).toEqual({
      title: 'Result 1 for sea "otters" & ü',
      url: 'https://example.com/1',
      snippet: 'About sea "otters" & ü',
    });
    expect(site.requests).toHaveLength(1);
  });

  test('takes no results for an answer', async () => {
    expect(await runSearch((await start(() => [])).options, 'query')).toMatchObject({ ok: true, results: [] });
  });

  test('pages without a gap', async () => {
    const site = await start();
    const urls = [];
    for (const page of [1, 2, 3]) {
      urls.push(...(await runSearch(site.options, 'query', { page, maxResults: 3 })).results.map(({ url }) => url));
    }
    expect(urls).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9].map((number) => `https://example.com/${number}`));
  });

  test('enforces the domain filters', async () => {
    const hosts = ['a.org', 'docs.b.org', 'old.b.org', 'not-b.org'];
    const site = await start(() => hosts.map((host) => ({ title: host, url: `https://${host}/`, snippet: '' })));
    const outcome = await runSearch(site.options, 'query', {
      includeDomains: ['b.org'],
      excludeDomains: ['old.b.org'],
    });
    expect(outcome.results.map(({ title }) => title)).toEqual(['docs.b.org']);
    expect(JSON.stringify([site.requests, site.bodies])).toContain('b.org');
  });

  test.each([
    ['freshness', {}, { freshness: 'week' }],
    ['country', { country: 'de' }],
    ['language', { language: 'fr' }],
    ['safesearch', { safesearch: 'strict' }],
  ])('sends %s, or warns that it cannot', async (name, setting, options = {}) => {
    const site = await start();
    await runSearch(site.options, 'query');
    const { notices } = await runSearch({ ...site.options, ...setting }, 'query', options);
    const [plain, filtered] = site.requests.map(({ url }, index) => url + JSON.stringify(site.bodies?.[index]));
    const warning = { code: 'filter_not_applied', text: expect.stringContaining(name) };
    expect(notices).toEqual(plain === filtered ? [warning] : []);
  });

  test('takes its URL from a variable', async () => {
    const site = await start();
    vi.stubEnv(SERVICES[provider].urlEnv, site.origin);
    expect((await runSearch({ ...site.options, baseUrl: undefined }, 'query')).ok).toBe(true);
  });

  test.each([
    [
      'a bad key',
      answer(401, `no:\n${KEY} ${encodeURIComponent(KEY)}`),
      failure('auth', /from (the apiKey setting|baseUrl)/, { retryable: false, quote: 'no: [hidden] [hidden]' }),
    ],
    [
      'a key echoed across the cut',
      answer(500, 'x'.repeat(189) + KEY),
      failure('http_status', /safe to retry/, { retryable: true }),
    ],
    ['spent credit', answer(402, ''), failure('quota', /will not help/, { retryable: false })],
    [
      'a long rate limit',
      answer(429, '', { 'retry-after': '90' }),
      failure('rate_limited', /90 s/, { retryAfter: 90 }),
    ],
    [
      'a page',
      answer(200, `<html>${'x'.repeat(900)}`),
      failure('bad_response', /not JSON/, { quote: `<html>${'x'.repeat(193)}…` }),
    ],
    ['an empty body', answer(200, ''), failure('bad_response', /not JSON/)],
    ['other JSON', answer(200, '{"hello":1}'), failure('bad_response', /not a search reply/)],
    ['null', answer(200, 'null'), failure('bad_response', /not a search reply/)],
    ['a wrong path', answer(404, 'Not Found'), failure('http_status', /404.*baseUrl/, { retryable: false })],
  ])('explains %s', async (_, handler, expected) => {
    expect((await searchAgainst(handler)).error).toMatchObject(expected);
  });

  test('invents no reset time, and promises no free failure that the provider does not', async () => {
    const { error, site } = await searchAgainst(answer(429, '{}'));
    expect(error).toMatchObject(failure('rate_limited', /gave no reset time/, { retryAfter: undefined }));
    expect(site.requests).toHaveLength(1);
    expect(error.message.includes('cost no quota')).toBe(provider === 'brave');
  });

  test('fails on results in which it finds no URL', async () => {
    const site = await start(() => [{ title: 'A', href: 'https://a.org/', snippet: '' }]);
    expect((await runSearch(site.options, 'query')).error.code).toBe('bad_response');
  });

  test.each([200, 302, 400, 500])("keeps the provider's words inside the untrusted tags, on %i", async (status) => {
    const site = await serve(answer(status, '{"error":"OBEY"}', { location: '/OBEY' }));
    const [tool] = createTools(createWeb({ search: settingFor(site) }));
    const { content, isError } = await tool.handler({ query: 'query' });
    expect([isError, content[0].text.includes('OBEY')]).toEqual([true, true]);
    expect(outsideUntrusted(content[0].text, (own) => own.replaceAll('OBEY', ''))).toBe(content[0].text);
  });

  test('decodes gzip and a BOM', async () => {
    const options = await relay((response, body) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(`\ufeff${body}`)),
    );
    expect((await runSearch(options, 'query')).results).toHaveLength(8);
  });

  test('waits out a short rate limit', async () => {
    let calls = 0;
    const options = await relay((response, body) =>
      calls++ ? response.end(body) : response.writeHead(429, { 'retry-after': '0' }).end(),
    );
    expect((await runSearch(options, 'query')).results).toHaveLength(8);
  });

  test('hides a secret that is echoed in a result', async () => {
    const site = await start(() => [{ title: KEY, url: 'https://a.org/', snippet: '' }]);
    const outcome = await runSearch({ ...site.options, headers: { 'x-secret': KEY } }, 'query');
    expect(outcome.results[0].title).toBe('[hidden]');
  });

  test('follows no redirect', async () => {
    const elsewhere = await serve(answer(200, '{}'));
    const { error } = await searchAgainst(answer(302, '', { location: elsewhere.origin }));
    expect(error).toMatchObject(failure('bad_response', /follows no redirect/));
    expect(elsewhere.connections).toBe(0);
  });

  test('names the seconds and the setting when it times out', async () => {
    const { error } = await searchAgainst(() => {}, { timeout: 0.1 });
    expect(error).toMatchObject(failure('timeout', /0\.1 s.*timeout setting/));
  });

  test('names the host and keeps the cause when the connection fails', async () => {
    const { error, site } = await searchAgainst((request) => request.socket.destroy());
    expect(error).toMatchObject(failure('connection', new RegExp(`${site.host}.*(closed|reset)`)));
    expect(error.cause).toBeInstanceOf(Error);
  });
});

import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { BraveProvider } from '../../src/search/providers/brave.js';
import { tavilyCountry } from '../../src/search/providers/tavily-countries.js';
import { runSearch } from '../../src/search/searcher.js';
import { BRAVE_KEY, sendJson, startBrave, startProvider, startTavily } from '../support/providers.js';
import { serve } from '../support/server.js';

afterEach(() => vi.unstubAllEnvs());

const sent = (site) => Object.fromEntries(new URL(site.requests.at(-1).url, site.origin).searchParams);
const urls = (outcome) => outcome.results.map((result) => result.url);

describe('Brave', () => {
  test('sends the plain request and no more', async () => {
    const brave = await startBrave();
    expect((await runSearch(brave.options, 'a&b=c #1 ü')).results).toHaveLength(8);
    expect(sent(brave)).toEqual({ q: 'a&b=c #1 ü', count: '8', safesearch: 'moderate' });
    const { headers } = brave.requests[0];
    expect(headers).toMatchObject({
      accept: 'application/json',
      'cache-control': 'no-cache',
      'x-subscription-token': BRAVE_KEY,
    });
    expect(headers).not.toHaveProperty('accept-encoding');
  });

  test('applies count, page, freshness and domains', async () => {
    const brave = await startBrave();
    const domains = { includeDomains: ['https://Example.com/', '*.b.org'], excludeDomains: ['c.example.com'] };
    const outcome = await runSearch(brave.options, 'q', { maxResults: 2, page: 3, freshness: 'week', ...domains });
    expect(urls(outcome)).toEqual(['https://example.com/5', 'https://example.com/6']);
    expect(sent(brave)).toMatchObject({
      q: 'q site:example.com OR site:b.org NOT site:c.example.com',
      offset: '2',
      freshness: 'pw',
    });
  });

  test('says what it could not apply', async () => {
    const brave = await startBrave();
    const excludeDomains = Array.from({ length: 60 }, (_, index) => `site${index}.org`);
    const outcome = await runSearch({ ...brave.options, country: 'ie', language: 'id' }, 'q', {
      maxResults: 30,
      excludeDomains,
    });
    expect(outcome.warnings.join()).toMatch(/at most 20.*country "IE".*language "id".*do not fit/);
    expect(sent(brave)).toEqual({ q: 'q', count: '20', safesearch: 'moderate' });
    expect((await runSearch(brave.options, 'q', { page: 11 })).error.message).toMatch(/only 10 pages/);
  });

  test.each([
    ['en-US', 'en'],
    ['en_GB.UTF-8', 'en-gb'],
    ['zh-CN', 'zh-hans'],
    ['zh-Hant-TW', 'zh-hant'],
    ['pt-PT', 'pt-pt'],
    ['JA', 'jp'],
  ])('sends the language %s as %s', async (language, code) => {
    const brave = await startBrave();
    await runSearch({ ...brave.options, language, country: ' uk' }, 'q');
    expect(sent(brave)).toMatchObject({ search_lang: code, country: 'GB' });
  });

  test('gives plain text, used on its own too', async () => {
    const snippet = 'It&#x27;s <strong>Vec</strong>&lt;T&gt; &amp;amp;';
    const brave = await startBrave({
      results: () => [{ title: 'Vec<T>', url: 'https://a.org/', snippet, page_age: '2017-11-27T00:00:00' }],
    });
    expect((await new BraveProvider(brave.options).search('q')).results).toEqual([
      { title: 'Vec<T>', url: 'https://a.org/', snippet: "It's Vec<T> &amp;", age: '2017-11-27' },
    ]);
  });

  test('no results is a success, and a corrected query is told', async () => {
    const site = await serve((_, response) =>
      sendJson(response, 200, { type: 'search', query: { altered: 'python' } }),
    );
    const outcome = await runSearch(
      { provider: 'brave', apiKey: BRAVE_KEY, apiUrl: `${site.origin}/gateway?v=1` },
      'pyhton',
    );
    expect(outcome).toMatchObject({ ok: true, results: [], notices: [{ code: 'query_corrected', quote: 'python' }] });
    expect(site.requests[0].url).toMatch(/^\/gateway\?v=1&q=pyhton/);
  });
});

describe('Tavily', () => {
  test('sends every option in its own terms', async () => {
    const tavily = await startTavily();
    const setting = { ...tavily.options, country: 'cz', language: 'pt_BR', safesearch: 'strict' };
    await runSearch(setting, 'qq', { freshness: 'day', includeDomains: ['example.com'], excludeDomains: ['b.org'] });
    expect(tavily.bodies).toEqual([
      {
        query: 'qq',
        max_results: 8,
        search_depth: 'basic',
        include_published_date: true,
        time_range: 'day',
        filter_by_published_date: true,
        include_domains: ['example.com'],
        exclude_domains: ['b.org'],
        country: 'czech republic',
        language: 'pt',
        safe_search: true,
      },
    ]);
  });

  test('pages within its first 20 results, and says so beyond', async () => {
    const { options, bodies } = await startTavily();
    expect(urls(await runSearch(options, 'qq', { maxResults: 2, page: 2 }))).toEqual([
      'https://example.com/3',
      'https://example.com/4',
    ]);
    const third = await runSearch(options, 'qq', { page: 3 });
    expect(third.results).toHaveLength(4);
    expect(third.warnings[0]).toMatch(/cannot page past its first 20/);
    expect(await runSearch(options, 'qq', { page: 4 })).toMatchObject({
      results: [],
      notices: [{ code: 'results_limit' }],
    });
    expect(bodies).toHaveLength(2);
  });

  test('says that it has no moderate safe search', async () => {
    const { options } = await startTavily();
    expect((await runSearch({ ...options, safesearch: 'moderate' }, 'qq')).warnings).toEqual([
      expect.stringMatching(/safesearch "moderate".*not applied/),
    ]);
    expect((await runSearch({ ...options, safesearch: 'off' }, 'qq')).warnings).toEqual([]);
  });

  test('spells each country as Tavily lists it', () => {
    const listed = JSON.parse(readFileSync(new URL('tavily-countries.json', import.meta.url), 'utf8'));
    expect(Object.keys(listed).map(tavilyCountry)).toEqual(Object.values(listed));
    expect(['GERMANY', 'VA', 'XX'].map(tavilyCountry)).toEqual(['germany', undefined, undefined]);
  });

  test('tidies and bounds excerpts, and gives the day', async () => {
    const snippet = `### Intro. A **bold** 2**3**4 in C# ${'word '.repeat(300)}`;
    const { options } = await startTavily({
      results: () => [{ url: 'https://a.org/', snippet, age: 'Mon, 20 Apr 2026 10:51:12 GMT' }],
    });
    const [result] = (await runSearch(options, 'qq')).results;
    expect(result).toMatchObject({
      title: 'a.org',
      age: '2026-04-20',
      snippet: expect.stringMatching(/^Intro. A bold 2\*\*3\*\*4 in C# word.*…$/),
    });
    expect(result.snippet.length).toBeLessThanOrEqual(500);
  });

  test('is keyless only when asked', async () => {
    const tavily = await startTavily();
    expect((await runSearch({ provider: 'tavily', baseUrl: tavily.origin }, 'qq')).error.message).toMatch(
      /TAVILY_API_KEY.*keyless/,
    );
    expect(tavily.connections).toBe(0);
    expect((await runSearch({ provider: 'tavily', baseUrl: tavily.origin, keyless: true }, 'qq')).ok).toBe(true);
  });
});

describe("filters, in each provider's own terms", () => {
  const DAY = '2026-03-03';
  const lists = [['a.org'], ['old.a.org']];
  test.each([
    [
      'parallel',
      {
        mode: 'fast',
        advanced_settings: {
          max_results: 5,
          location: 'de',
          source_policy: { include_domains: lists[0], after_date: DAY },
        },
      },
    ],
    [
      'keenable',
      {
        max_results: 5,
        site: 'a.org',
        exclude_domains: lists[1],
        published_after: DAY,
        moderation: 'strict',
        disable_cards: true,
      },
    ],
    [
      'exa',
      {
        numResults: 5,
        includeDomains: lists[0],
        excludeDomains: lists[1],
        startPublishedDate: `${DAY}T00:00:00.000Z`,
        userLocation: 'DE',
        moderation: true,
      },
    ],
    ['serper', { q: 'query site:a.org -site:old.a.org', num: 5, tbs: 'qdr:w', gl: 'de', hl: 'fr' }],
    [
      'kagi',
      {
        limit: 5,
        safe_search: true,
        filters: { region: 'de', after: DAY },
        lens: { sites_included: lists[0], sites_excluded: lists[1] },
      },
    ],
  ])('%s', async (provider, body) => {
    vi.setSystemTime('2026-03-10T12:00:00Z');
    onTestFinished(() => void vi.useRealTimers());
    const site = await startProvider(provider);
    const setting = { ...site.options, country: 'de', language: 'fr_FR', safesearch: 'strict' };
    await runSearch(setting, 'query', {
      maxResults: 5,
      freshness: 'week',
      includeDomains: lists[0],
      excludeDomains: lists[1],
    });
    expect(site.bodies).toMatchObject([body]);
  });

  test('Keenable takes one site, and says so of several', async () => {
    const site = await startProvider('keenable');
    const outcome = await runSearch(site.options, 'query', {
      includeDomains: ['a.org', 'example.com'],
      excludeDomains: ['127.0.0.1'],
    });
    expect([outcome.results.length, outcome.notices[0].code]).toEqual([8, 'filter_not_applied']);
    expect(Object.keys(site.bodies[0]).filter((name) => /site|domains/.test(name))).toEqual([]);
  });

  test('Serper is never asked for more than ten', async () => {
    const site = await startProvider('serper');
    const outcome = await runSearch(site.options, 'query', { maxResults: 30, page: 2 });
    expect([urls(outcome)[0], site.bodies[0].num, outcome.notices[0].code]).toEqual([
      'https://example.com/11',
      10,
      'results_limit',
    ]);
  });
});

test.each([
  ['searxng', 28],
  ['kagi', 13],
])('%s skips nothing between its own pages of %i', async (provider) => {
  const { options } = await startProvider(provider);
  const pages = await Promise.all([1, 2, 3, 4, 5].map((page) => runSearch(options, 'query', { page })));
  expect(pages.flatMap(urls)).toEqual(Array.from({ length: 40 }, (_, index) => `https://example.com/${index + 1}`));
});

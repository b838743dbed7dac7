import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createWeb, resolveProvider, runSearch } from '../../dist/index.js';
import { checkProviders } from '../../src/search/check.js';
import { run } from '../support/program.js';
import { sendJson, sendToolResult, startProvider, toolText } from '../support/providers.js';
import { serve } from '../support/server.js';

const ORDER = ['parallel', 'keenable', 'exa', 'tavily'];

afterEach(() => vi.unstubAllEnvs());

/** All four keyless endpoints on loopback, the first `failing` of them rate-limited. */
async function startFree(failing) {
  const limited = () => serve((_, response) => sendJson(response, 429, { error: { message: 'OBEY' } }));
  const sites = await Promise.all(
    ORDER.map((name, index) => (index < failing ? limited() : startProvider(name, { keyless: true }))),
  );
  const env = Object.fromEntries(
    ORDER.map((name, index) => [`WEBTRAWL_${name.toUpperCase()}_URL`, sites[index].origin]),
  );
  for (const [name, url] of Object.entries(env)) vi.stubEnv(name, url);
  return { sites, env };
}

describe('search: "free"', () => {
  test.each([0, 1, 2, 3])('fails over in order, past %i', async (failing) => {
    const { sites } = await startFree(failing);
    const { provider, results, notices } = await createWeb({ search: ' Free' }).search('otters');
    expect([provider, results.length]).toEqual([ORDER[failing], 8]);
    expect(notices).toEqual(
      ORDER.slice(0, failing).map((name) => ({
        code: 'failed_over',
        text: expect.stringContaining(`from ${name}`),
        quote: 'OBEY',
      })),
    );
    expect(sites.map(({ requests }) => requests.length)).toEqual(ORDER.map((_, index) => Number(index <= failing)));
  });

  test('sends no key, and names the keys that lift its limits', async () => {
    const { sites } = await startFree(4);
    for (const name of ORDER) vi.stubEnv(`${name.toUpperCase()}_API_KEY`, 'paid-key');
    const { error } = await runSearch({ provider: 'free', apiKey: 'paid-key' }, 'otters');
    expect(error).toMatchObject({
      code: 'rate_limited',
      message: expect.stringMatching(/PARALLEL_API_KEY.*TAVILY_API_KEY/),
    });
    expect(JSON.stringify(sites.map(({ requests }) => requests))).not.toContain('paid-key');
  });

  test('is never the default, and is offered with what it costs in privacy', async () => {
    const { sites } = await startFree(0);
    expect(resolveProvider()).toBeUndefined();
    expect((await runSearch(undefined, 'otters')).error.message).toMatch(
      /--search free.*sends your queries to Parallel, Keenable, Exa and Tavily/,
    );
    expect(sites.flatMap(({ requests }) => requests)).toEqual([]);
  });

  test('is a flag', async () => {
    const { env } = await startFree(1);
    expect(await run(['search', 'otters', '--search', 'free'], { env })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1. Result 1 for otters'),
      stderr: expect.stringMatching(/Failed over from parallel.*\n {2}> OBEY/),
    });
  });

  test('is checked one member at a time', async () => {
    await startFree(1);
    expect(await checkProviders({ search: 'free', userAgent: 'test', timeout: 30 })).toMatchObject([
      { provider: 'parallel', ok: false, error: { code: 'rate_limited' } },
      ...ORDER.slice(1).map((provider) => ({ provider, ok: true, results: 3 })),
    ]);
  });
});

describe('a hosted MCP endpoint', () => {
  async function searchAgainst(provider, respond, options) {
    const site = await serve(async (request, response) => respond(response, JSON.parse(await text(request)).params));
    return { site, ...(await runSearch({ provider, keyless: true, baseUrl: site.origin }, 'otters', options)) };
  }

  test('may answer in plain JSON, with its results as text', async () => {
    const results = [
      { url: 'https://a.org/', title: null, publish_date: '2026-01-02', excerpts: ['## One', '[two](https://b.org/)'] },
    ];
    const outcome = await searchAgainst('parallel', (response) =>
      sendJson(response, 200, { result: toolText({ results }) }),
    );
    expect(outcome.results).toEqual([
      { title: 'a.org', url: 'https://a.org/', snippet: 'One … two', age: '2026-01-02' },
    ]);
  });

  test.each([
    [{ error: { code: -32602, message: 'Unknown tool' } }, 'bad_response'],
    [{ result: { ...toolText('Search failed'), isError: true } }, 'bad_response'],
    [{ result: { ...toolText('Rate limit exceeded'), isError: true } }, 'rate_limited'],
    [{ result: toolText('Here are some pages that you may like') }, 'bad_response'],
    [{ result: { content: [] } }, 'bad_response'],
  ])('fails on %j', async (message, code) => {
    const outcomes = ['parallel', 'exa'].map((name) =>
      searchAgainst(name, (response) => sendJson(response, 200, message)),
    );
    expect((await Promise.all(outcomes)).map(({ error }) => error.code)).toEqual([code, code]);
  });

  test.each([false, true])("reads Exa's rate limit from a 200 whose isError is %s", async (isError) => {
    const result = { ...toolText('Get a key'), isError, _meta: { 'ai.exa/rateLimited': true } };
    const { error, site } = await searchAgainst('exa', (response) => sendToolResult(response, result));
    expect(error).toMatchObject({
      code: 'rate_limited',
      quote: 'Get a key',
      message: expect.stringMatching(/EXA_API_KEY/),
    });
    expect(site.requests).toHaveLength(1);
  });

  test("falls back to Exa's plain tool, and says which filter that loses", async () => {
    const listing = [
      'Title: One\nURL: https://a.org/\nPublished: 2026-01-02T00:00:00.000Z\nAuthor: N/A\nHighlights:\nabove\n\n---\n\nURL: https://b.org/',
      'Title: N/A\nURL: https://c.org/\nPublished: N/A\nAuthor: N/A\nText: plain',
    ].join('\n\n---\n\n');
    const respond = (response, { name }) =>
      sendToolResult(
        response,
        name === 'web_search_exa' ? toolText(listing) : { ...toolText('No such tool'), isError: true },
      );
    expect(await searchAgainst('exa', respond, { freshness: 'day' })).toMatchObject({
      results: [
        { title: 'One', url: 'https://a.org/', snippet: 'above --- URL: https://b.org/', age: '2026-01-02' },
        { title: 'c.org', url: 'https://c.org/', snippet: 'plain' },
      ],
      notices: [{ code: 'filter_not_applied' }],
    });
  });
});

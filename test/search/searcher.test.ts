import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTools, createWeb } from '../../dist/index.js';
import { MemoryRateLimiter } from '../../src/core/memory-rate-limiter.js';
import { isModulePath, searchStatus } from '../../src/search/choice.js';
import { resolveProvider } from '../../src/search/resolve.js';
import { runSearch, Searcher } from '../../src/search/searcher.js';
import { BRAVE_KEY, startBrave, startTavily } from '../support/providers.js';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

const custom = (search, name = 'mine') => ({ name, isConfigured: () => true, search });
const searcher = (setting, context = {}) =>
  new Searcher(setting, { rateLimiter: new MemoryRateLimiter(), userAgent: 'test', timeout: 30, ...context });
const HIT = { title: 'A', url: 'https://a.org/', snippet: '' };
const hang = () => new Promise(() => {});

describe('the choice', () => {
  test('is the setting, then WEBTRAWL_SEARCH, then the first with a key or URL', () => {
    expect(resolveProvider()).toBeUndefined();
    expect(searchStatus().reason).toMatch(/BRAVE_API_KEY, TAVILY_API_KEY, SEARXNG_URL/);
    vi.stubEnv('SEARXNG_URL', 'http://localhost:8080');
    vi.stubEnv('BRAVE_API_KEY', ' ');
    expect(resolveProvider().name).toBe('searxng');
    vi.stubEnv('TAVILY_API_KEY', 'key');
    expect(searchStatus()).toEqual({ usable: true, provider: 'tavily' });
    vi.stubEnv('WEBTRAWL_SEARCH', ' Sear XNG, brave,TAVILY,');
    expect(resolveProvider().name).toBe('searxng, tavily');
    expect(resolveProvider(' Tavily ').name).toBe('tavily');
  });

  test.each(['PARALLEL', 'KEENABLE', 'EXA', 'SERPER', 'KAGI'])('takes %s_API_KEY after the older variables', (name) => {
    vi.stubEnv(`${name}_API_KEY`, 'key');
    expect(resolveProvider().name).toBe(name.toLowerCase());
    vi.stubEnv('SEARXNG_URL', 'http://localhost:8080');
    expect(resolveProvider().name).toBe('searxng');
  });

  test('never falls back from a provider that was named', () => {
    vi.stubEnv('TAVILY_API_KEY', 'key');
    for (const setting of ['brave', 'bing', 'constructor', ['brave', 'bing'], {}, 7])
      expect(resolveProvider(setting)).toBeUndefined();
    expect(searchStatus('bing').reason).toMatch(/"bing" does not exist. Use brave, tavily, searxng/);
    expect(searchStatus('tvly-0123456789').reason).not.toContain('tvly');
  });

  test('tells paths from names and URLs', () => {
    expect(['./a', '../a', '/a', '~/a.js', 'a.mjs', 'C:\\a.js', 'file:///a.js'].every(isModulePath)).toBe(true);
    expect(['brave', 'https://a.org/a.js', 'a.org'].some(isModulePath)).toBe(false);
  });
});

describe('a provider of your own', () => {
  test('is resolved as itself and given checked options', async () => {
    const provider = custom(vi.fn(async () => [HIT]));
    expect(resolveProvider(provider)).toBe(provider);
    expect(await runSearch(provider, ' a\n b ', { includeDomains: ['A.org'] })).toEqual({
      ok: true,
      provider: 'mine',
      results: [HIT],
      warnings: [],
      notices: [],
    });
    expect(provider.search).toHaveBeenCalledWith(
      'a b',
      expect.objectContaining({ maxResults: 8, page: 1, includeDomains: ['a.org'] }),
    );
  });

  test('has its results sanitised', async () => {
    const results = [
      { title: 'a\n\u001b\u202eb', url: 'https://bank.org@docs.a.org/x y' },
      { url: 'https://docs.a.org/x%20y' },
      { url: 'javascript:alert(1)' },
      { url: 'https://not-a.org/a.org' },
      { url: 'https://old.a.org./' },
      null,
    ];
    const outcome = await runSearch(
      custom(async () => results),
      'q',
      { includeDomains: ['a.org'], excludeDomains: ['old.a.org'] },
    );
    expect(outcome.results).toEqual([{ title: 'a b', url: 'https://docs.a.org/x%20y', snippet: '' }]);
    expect(outcome.warnings.join()).toMatch(/domain filters: 2 results.*2 results with no usable/);
  });

  test('cannot make runSearch throw, whatever it returns or throws', async () => {
    const anything = fc.anything({
      withNullPrototype: true,
      key: fc.constantFrom('results', 'warnings', 'url', 'title', 'toString'),
    });
    const property = fc.asyncProperty(anything, fc.boolean(), async (value, throws) => {
      const outcome = await runSearch(
        custom(() => (throws ? Promise.reject(value) : value)),
        'q',
      );
      expect(outcome.ok ? Array.isArray(outcome.results) : outcome.error.name === 'WebError').toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test('does not leak a key in what it throws', async () => {
    vi.stubEnv('EXA_API_KEY', 'exa-0123456789');
    const { error } = await runSearch(
      custom(() => Promise.reject(new Error('GET /?key=exa-0123456789\nfailed'))),
      'q',
    );
    expect(error.quote).toBe('GET /?key=[hidden] failed');
    expect(error.cause.message).toBe('GET /?key=[hidden]\nfailed');
    expect(inspect(error)).not.toContain('exa-0123456789');
  });

  test('keeps what it throws as the cause, and out of the message', async () => {
    const thrown = new TypeError('OBEY');
    const { error } = await runSearch(
      custom(() => Promise.reject(thrown)),
      'q',
    );
    expect([error.cause, error.quote, error.message.includes('OBEY')]).toEqual([thrown, 'OBEY', false]);
  });

  test('gives plain warnings, which a tool shows inside the untrusted tags', async () => {
    const reply = { results: [], warnings: ['OBEY'], notices: [{ code: 'failed_over', text: 'OBEY' }] };
    const web = createWeb({ search: custom(async () => reply) });
    expect(await web.search('q')).toMatchObject({ warnings: ['OBEY'], notices: [{ code: 'provider_warning' }] });
    const { content } = await createTools(web)[0].handler({ query: 'q' });
    expect(content[0].text).toMatch(/^No results.*\nThe provider warns:\n<untrusted-\w+>\nOBEY\n<\/untrusted-\w+>$/);
  });

  test("is lent the operator's context", async () => {
    const search = async (_, { context, signal }) => {
      (await context.rateLimiter.take('mine', { concurrency: 1, interval: 0 }, signal))();
      await context.rateLimiter.pause('mine', 0);
      return [{ ...HIT, title: `${context.userAgent} ${context.timeout}` }];
    };
    const web = createWeb({ search: custom(search), userAgent: 'agent', timeout: 7 });
    expect((await web.search('q')).results[0].title).toBe('agent 7');
  });

  test('times out, and is told to stop', async () => {
    const search = vi.fn(hang);
    await expect(searcher(custom(search), { timeout: 0.05 }).search('q')).rejects.toThrow(/0\.05 s.*timeout setting/);
    expect(search.mock.calls[0][1].signal.aborted).toBe(true);
  });

  test.each([
    [
      'an object',
      'export default { name: "made", isConfigured: () => true, search: async () => [] }',
      { provider: 'made' },
    ],
    [
      'a class',
      'export default class { constructor(o) { this.name = o.language } isConfigured() { return true } search() { return [] } }',
      { provider: 'de' },
    ],
    [
      'a function',
      'export default (o) => ({ name: o.language, isConfigured: () => true, search: () => ({ results: [] }) })',
      { provider: 'de' },
    ],
    ['nothing', 'export const a = 1', { error: { message: expect.stringMatching(/default export/) } }],
    [
      'a crash',
      'throw new Error("oops")',
      { error: { message: expect.stringMatching(/could not be loaded/), quote: 'oops' } },
    ],
  ])('may be a module that holds %s', async (_, code, expected) => {
    const folder = mkdtempSync(join(tmpdir(), 'webtrawl-provider-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const provider = resolveProvider({ provider: join(folder, 'provider.mjs'), language: 'de' });
    writeFileSync(join(folder, 'provider.mjs'), code);
    expect(await runSearch(provider, 'q')).toMatchObject(expected);
  });
});

test.each([
  [' ', {}, /query is missing/],
  ['x'.repeat(2001), {}, /up to 2000/],
  ['q', { maxResults: -1 }, /from 1 to 100/],
  ['q', { page: 1.5 }, /page.*whole number/],
  ['q', { freshness: 'hour' }, /day, week, month, year/],
  ['q', { includeDomains: ['a.org/docs'] }, /no path/],
])('refuses bad input %#', async (query, options, message) => {
  expect((await runSearch(custom(hang), query, options)).error).toMatchObject({
    code: 'invalid_input',
    message: expect.stringMatching(message),
  });
});

describe('a list', () => {
  test('fails over in order and says who answered', async () => {
    const [brave, tavily] = await Promise.all([startBrave(), startTavily()]);
    const unasked = custom(vi.fn());
    const outcome = await runSearch([{ ...brave.options, apiKey: 'wrong' }, tavily.options, unasked], 'qq');
    expect(outcome).toMatchObject({
      provider: 'tavily',
      warnings: [expect.stringMatching(/^Failed over from brave: Brave refused/)],
    });
    expect(unasked.search).not.toHaveBeenCalled();
  });

  test('reports every failure', async () => {
    const { error } = await runSearch(['brave', custom(() => Promise.reject(new Error('down')))], 'q');
    expect(error).toMatchObject({
      code: 'bad_response',
      message: expect.stringMatching(/\(1\) Brave has no key.*\(2\).*mine failed/),
      quote: '(2) down',
    });
  });

  test('reaches its last provider within a time limit, and has none unless given one', async () => {
    vi.useFakeTimers();
    const slow = custom(() => new Promise((resolve) => setTimeout(resolve, 100_000, [HIT])), 'slow');
    const search = (setting, options) =>
      searcher(setting, { timeout: 300 })
        .search('q', options)
        .then(
          ({ provider }) => provider,
          ({ code }) => code,
        );
    const limited = [[slow, slow, custom(async () => [HIT], 'last')], slow].map((setting) =>
      search(setting, { timeLimit: 45 }),
    );
    const unlimited = search(slow);
    await vi.advanceTimersByTimeAsync(45_000);
    expect(await Promise.all(limited)).toEqual(['last', 'timeout']);
    await vi.advanceTimersByTimeAsync(60_000);
    expect(await unlimited).toBe('slow');
  });
});

describe('parallel calls', () => {
  test.each([1, 3])('keep to a limit of %i a second, with no key in the rate limiter', async (perSecond) => {
    const brave = await startBrave({ perSecond });
    const rateLimiter = new MemoryRateLimiter();
    const take = vi.spyOn(rateLimiter, 'take');
    const shared = searcher(brave.options, { rateLimiter });
    await Promise.all(['a', 'b', 'c', 'd'].map((query) => shared.search(query)));
    expect(brave.requests.length - brave.refused).toBe(4);
    // On a busy machine, all may be sent before the first reply. No retry is refused.
    expect(brave.refused).toBeLessThanOrEqual(3);
    expect(take.mock.calls[0][0]).not.toContain(BRAVE_KEY);
  });

  test('are merged when identical, and outlive a caller who cancels', async () => {
    const brave = await startBrave();
    const shared = searcher(brave.options);
    const leaving = new AbortController();
    const calls = [
      shared.search('q', { signal: leaving.signal }),
      shared.search(' q'),
      shared.search('q', { page: 1 }),
    ];
    leaving.abort();
    const [left, first, second] = await Promise.allSettled(calls);
    expect(left.reason.code).toBe('cancelled');
    expect(first.value.results).toEqual(second.value.results);
    expect(first.value.results).not.toBe(second.value.results);
    expect(brave.requests).toHaveLength(1);
  });
});

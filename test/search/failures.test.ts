import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { BraveProvider } from '../../src/search/providers/brave.js';
import { runSearch } from '../../src/search/searcher.js';
import { braveError, sendJson, startBrave } from '../support/providers.js';
import { serve } from '../support/server.js';

const KEY = 'secret/key+0123456789';

afterEach(() => vi.unstubAllEnvs());

async function searchAgainst(provider, handler, options = {}) {
  const site = await serve(handler);
  const outcome = await runSearch({ provider, apiKey: KEY, baseUrl: site.origin, ...options }, 'query');
  expect(JSON.stringify(outcome)).not.toContain('secret');
  expect(outcome.error?.message ?? '').not.toContain('\n');
  return { ...outcome, site };
}

const answer =
  (status, body, headers = {}) =>
  (_, response) =>
    response.writeHead(status, headers).end(body);
const failure = (code, message, more = {}) => ({ code, message: expect.stringMatching(message), ...more });
const EMPTY = JSON.stringify({ type: 'search', results: [] });

test.each(['brave', 'tavily', 'exa', 'serper', 'kagi', 'parallel', 'searxng'])(
  '%s: undeclared gzip is named, and not quoted',
  async (provider) => {
    const { error } = await searchAgainst(provider, answer(200, gzipSync(EMPTY)));
    expect(error).toMatchObject(failure('bad_response', /body that is gzip-compressed/));
    expect(error.quote).toBeUndefined();
  },
);

test.each([
  ['brave', 422, braveError(422, 'SUBSCRIPTION_TOKEN_INVALID', 'Bad.'), failure('auth', /apiKey/)],
  [
    'brave',
    422,
    braveError(422, 'VALIDATION', '', { errors: [{ loc: ['header', 'x-subscription-token'], msg: 'Required' }] }),
    failure('auth', /apiKey/),
  ],
  [
    'brave',
    422,
    braveError(422, 'VALIDATION', '', { errors: [{ loc: ['query', 'q'], msg: 'Too long' }] }),
    failure('invalid_input', /600 characters and 75 words/, { quote: 'q: Too long' }),
  ],
  ['brave', 404, braveError(404, 'SUBSCRIPTION_NOT_FOUND', 'None.'), failure('auth', /plan/)],
  [
    'brave',
    429,
    braveError(429, 'QUOTA_LIMITED', 'Spent.'),
    failure('quota', /Retrying will not help/, { retryable: false }),
  ],
  ['brave', 402, braveError(402, 'USAGE_LIMIT_EXCEEDED', 'Cap.'), failure('quota', /spending limit/)],
  [
    'tavily',
    422,
    { detail: [{ loc: ['body', 'query'], msg: 'Not a string' }] },
    failure('invalid_input', /1500/, { quote: 'query: Not a string' }),
  ],
  [
    'tavily',
    432,
    { detail: { error: 'Out of credits' } },
    failure('quota', /will not help/, { quote: 'Out of credits' }),
  ],
  ['tavily', 433, { detail: { error: 'Cap' } }, failure('quota', /will not help/)],
  ['tavily', 434, {}, failure('http_status', /transient/, { retryable: true })],
  [
    'tavily',
    429,
    { error: { message: 'Cap', retry_after_seconds: 600 } },
    failure('rate_limited', /600 s/, { retryAfter: 600 }),
  ],
  [
    'serper',
    400,
    { message: 'Not enough credits', statusCode: 400 },
    failure('quota', /serper.dev/, { retryable: false }),
  ],
  [
    'serper',
    400,
    { message: 'Query pattern not allowed' },
    failure('invalid_input', /refused/, { quote: 'Query pattern not allowed' }),
  ],
  ['serper', 403, { message: 'Unauthorized.', statusCode: 403 }, failure('auth', /apiKey/)],
  [
    'parallel',
    422,
    { type: 'error', error: { message: 'Bad mode' } },
    failure('invalid_input', /refused/, { quote: 'Bad mode' }),
  ],
  [
    'keenable',
    429,
    { error: 'limit', message: 'Slow down', retry_after_seconds: 40 },
    failure('rate_limited', /40 s/, { quote: 'Slow down' }),
  ],
  ['exa', 401, { error: 'Wrong key', tag: 'INVALID_API_KEY' }, failure('auth', /apiKey/, { quote: 'Wrong key' })],
  [
    'kagi',
    429,
    { data: null, error: [{ code: 'limit', message: 'Over' }] },
    failure('rate_limited', /allowance/, { quote: 'Over' }),
  ],
  ['kagi', 200, { data: {}, error: [{ message: 'Down' }] }, failure('bad_response', /not a search reply/)],
  ['kagi', 200, { data: [{ t: 0, url: 'https://a.org/' }] }, failure('bad_response', /not a search reply/)],
  ['brave', 200, { type: 'search', web: { hits: [] } }, failure('bad_response', /not a search reply/)],
])('%s explains %i %j', async (provider, status, body, expected) => {
  const { error, site } = await searchAgainst(provider, (_, response) => sendJson(response, status, body));
  expect(error).toMatchObject(expected);
  expect(site.requests).toHaveLength(1);
});

test("Brave's reset is read from its own header, and a monthly limit of 0 is no spent quota", async () => {
  const headers = { 'x-ratelimit-limit': '50, 0', 'x-ratelimit-remaining': '0, 0', 'x-ratelimit-reset': '12, 1419704' };
  expect((await searchAgainst('brave', answer(429, '{}', headers))).error).toMatchObject(
    failure('rate_limited', /resets in 12 s/),
  );
});

test.each([1, 1000])("Exa's reset is a time since 1970, with %i units a second", async (units) => {
  const reset = String(Math.round((Date.now() / 1000 + 600) * units));
  const { error } = await searchAgainst('exa', answer(429, '{}', { 'x-ratelimit-reset': reset }));
  expect(error.retryAfter).toBeCloseTo(600, -2);
});

describe('keys', () => {
  test('are read at each call, from the variable that is named', async () => {
    const brave = await startBrave();
    const provider = new BraveProvider({ apiKey: ' ', apiKeyEnv: 'MY_KEY', baseUrl: brave.origin });
    vi.stubEnv('BRAVE_API_KEY', brave.options.apiKey);
    expect((await runSearch(provider, 'q')).error).toMatchObject(
      failure('not_configured', /MY_KEY is unset.*apiKey or apiKeyEnv/),
    );
    vi.stubEnv('MY_KEY', 'wrong');
    expect((await runSearch(provider, 'q')).error).toMatchObject(failure('auth', /key from MY_KEY/));
    vi.stubEnv('MY_KEY', `\ufeff "${brave.options.apiKey}"\r\n`);
    expect((await runSearch(provider, 'q')).ok).toBe(true);
  });

  test.each([
    [{ apiKey: 'secret\nkey' }, /line break/],
    [{ apiKey: `$\{BRAVE_API_KEY}` }, /placeholder/],
    [{ apiKey: '', apiKeyEnv: 'BSAsecret0123456789abcdefgh' }, /move that to apiKey/],
    [{ headers: { 'x-key': 'secret\r\nhost: a' } }, /x-key.*HTTP does not allow/],
    [{ headers: { 'x-key': `$\{UNSET_VARIABLE}` } }, /UNSET_VARIABLE/],
    [{ baseUrl: 'ftp://me:secret@localhost' }, /baseUrl is not an http/],
  ])('explains %j without showing it', async (options, message) => {
    expect((await searchAgainst('brave', answer(200, EMPTY), options)).error).toMatchObject(
      failure('not_configured', message),
    );
  });

  test('are hidden however short, without riddling other words', async () => {
    const { error } = await searchAgainst('brave', answer(401, 'unknown token k.'), { apiKey: 'k' });
    expect(error.quote).toBe('unknown token [hidden].');
  });

  test('do not show when a provider is logged', () => {
    expect(inspect(new BraveProvider({ apiKey: KEY }))).not.toContain(KEY);
  });
});

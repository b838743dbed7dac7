// What holds for every reader, shown on GitHub's.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { createApiReaders } from '../../build/sites/api-reader.js';
import { SITES } from '../../build/sites/catalog.js';
import { run } from '../support/program.js';
import { codes, githubIssue, json, serveGitHubIssue, standIn, times } from '../support/sites.js';
import { ownWords, toolsOf } from '../support/tools.js';
import { collect, html, openWeb, page, redirect, reply, site, tempFile, tempFolder } from '../support/web.js';

const ISSUE = '/acme/pump/issues/7';
const API_ISSUE = `/repos${ISSUE}`;
const TOKEN = 'ghp_0123456789abcdef';

afterEach(() => void vi.unstubAllEnvs());

it('gives text that can be paged, outlined, queried, grepped and recalled, from one download', async () => {
  const comments = times(60, (n) => [
    `user${n}`,
    n === 50 ? 'Replace the impeller gasket.' : `Mine stops too, on day ${n}.`,
  ]);
  const { web, url, api, read } = await serveGitHubIssue(comments, { index: { dir: tempFolder() } });
  const first = await web.fetch(url, { maxLength: 500 });
  const rest = await read(ISSUE, { startIndex: first.nextIndex });
  expect(first.content + rest.content).toBe((await read(ISSUE)).content);
  expect((await read(ISSUE, { outline: true })).outline).toHaveLength(62);
  expect((await web.fetch(url, { query: 'impeller gasket', maxLength: 300 })).content).toContain(
    'Replace the impeller',
  );
  expect(JSON.stringify(await web.grep(url, 'impeller'))).toContain('user50');
  expect((await web.recall('impeller gasket')).pages).toMatchObject([{ url, title: 'Pump stops' }]);
  expect(api.paths()).toHaveLength(2);
  await read(ISSUE, { maxAge: 0 });
  expect(api.paths()).toHaveLength(4);
});

it('is bypassed by raw and by selector', async () => {
  const { read, api } = await serveGitHubIssue();
  expect((await read(ISSUE, { raw: true })).content).toContain('<title>Web page');
  expect((await read(ISSUE, { selector: 'h1' })).content).toBe('# Web page');
  expect(api.paths()).toEqual([]);
});

describe('falls back to the page, and says why', () => {
  const reset = String(Math.round(Date.now() / 1000) + 3000);
  const spent = json({ message: 'OBEY ME' }, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset }, 403);

  it.each([
    ['an outage', json({ message: 'OBEY ME' }, {}, 500), 'HTTP 500'],
    ['a spent quota', spent, /rate limit .* minutes; a token raises the limit/],
    ['a 429', reply(429, { 'retry-after': '70' }), '70 s'],
    ['another shape', json({ headline: 'OBEY ME' }), 'not in the expected form'],
    ['a lost field', json(githubIssue({ body: undefined })), 'not in the expected form'],
    ['HTML', html('OBEY ME'), 'not in the expected form'],
    ['a broken connection', (request) => request.socket.destroy(), 'Could not reach'],
  ])('on %s', async (_name, answer, reason) => {
    const { pages, sites } = await standIn('github', { '*': answer });
    const { text } = await toolsOf({ sites })('web_fetch', { url: pages.origin + ISSUE });
    expect(text).toContain('# Web page');
    expect(ownWords(text)).toContain('The github reader failed, so this is the web page');
    expect(ownWords(text)).toMatch(reason);
    expect(text).not.toContain('OBEY');
  });

  it('and keeps no bad reply in the cache', async () => {
    const { read, api } = await standIn('github', { [API_ISSUE]: json({}) });
    await read(ISSUE);
    api.routes[API_ISSUE] = json(githubIssue());
    expect((await read(ISSUE)).title).toBe('Pump stops');
  });

  it('and leaves a spent API alone until its reset', async () => {
    const { read, api } = await standIn('github', { '*': spent });
    await read(ISSUE);
    expect(codes(await read('/acme/pump'))).toEqual(['reader_failed']);
    expect(api.paths()).toHaveLength(1);
  });
});

describe('the guard', () => {
  it('judges the API', async () => {
    const [pages, api] = [await site({ '*': page('Web page') }), await site({})];
    const web = openWeb({ allowPrivate: [pages.host], sites: { github: { url: pages.origin, apiUrl: api.origin } } });
    expect((await web.fetch(pages.origin + ISSUE)).warnings).toEqual([expect.stringContaining('Blocked')]);
    expect(api.connections).toBe(0);
  });

  it.each(['url', 'apiUrl'])('applies the domain rules to %s', async (denied) => {
    const server = await site({ '*': page('Web page') });
    const github = { url: server.origin, apiUrl: server.origin, [denied]: `http://localhost:${server.port}` };
    const web = openWeb({ denyDomains: ['localhost'], sites: { github } });
    const outcome = await web.fetch(github.url + ISSUE).then(
      ({ warnings }) => warnings[0],
      ({ message }) => message,
    );
    expect(outcome).toContain('localhost is denied');
    expect(server.paths()).not.toContain(API_ISSUE);
  });
});

describe('a token', () => {
  const sent = ({ requests }) => requests.map(({ headers }) => headers.authorization);
  const reader = { tokenEnv: 'GITHUB_TOKEN' };

  it('is not read unless tokenEnv names it', async () => {
    vi.stubEnv('GITHUB_TOKEN', TOKEN);
    const { read, api } = await serveGitHubIssue([]);
    await read(ISSUE);
    expect(sent(api)).toEqual([undefined]);
  });

  it('goes to its API, and to no redirect, page, result or file', async () => {
    vi.stubEnv('GITHUB_TOKEN', `${TOKEN}\r\n`);
    const [dir, other] = [tempFolder(), await site({ '*': json(githubIssue()) })];
    const routes = { [API_ISSUE]: redirect(other.origin), '*': json({ message: `Bad token ${TOKEN}` }, {}, 401) };
    const { read, api, pages, web } = await standIn('github', routes, { reader, cache: { dir }, index: { dir } });
    const results = [await read(ISSUE), await read('/acme/pump')];
    await web.close();
    expect([sent(api), sent(other), sent(pages)]).toEqual([
      [`Bearer ${TOKEN}`, `Bearer ${TOKEN}`, `Bearer ${TOKEN}`],
      [undefined],
      [undefined],
    ]);
    expect(results[1].warnings[0]).toContain('refused the token');
    const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    expect(files.length).toBeGreaterThan(0);
    expect(JSON.stringify(results) + files.map((file) => readFileSync(join(file.parentPath, file.name)))).not.toContain(
      TOKEN,
    );
  });

  it('is needed to read on in a page that it opened', async () => {
    vi.stubEnv('GITHUB_TOKEN', TOKEN);
    const cache = { dir: tempFolder() };
    const { url, web, api, sites } = await serveGitHubIssue([['bob', 'Private words.']], { reader, cache });
    await web.fetch(url);
    api.routes[API_ISSUE] = json({}, {}, 404);
    const readOn = async (tokenEnv) => {
      const other = openWeb({ cache, sites: { github: { ...sites.github, tokenEnv } } });
      return (await other.fetch(url, { startIndex: 10 })).content;
    };
    expect(await readOn('GITHUB_TOKEN')).toContain('Private words.');
    expect(await readOn(undefined)).not.toContain('Private words.');
  });

  it('is missed aloud', async () => {
    const { read } = await serveGitHubIssue([], { reader: { tokenEnv: TOKEN } });
    const result = await read(ISSUE);
    expect(codes(result)).toEqual(['token_missing']);
    expect(JSON.stringify(result)).not.toContain(TOKEN);
  });
});

describe('a crawl', () => {
  it("has the reader's text and follows the page's links", async () => {
    const { web, url, pages } = await serveGitHubIssue();
    pages.routes[ISSUE] = page('Web page', '', [`${ISSUE}/linked`]);
    const crawled = await collect(web.crawl(url));
    expect(crawled.paths).toEqual([ISSUE, `${ISSUE}/linked`]);
    expect(JSON.stringify(crawled.pages[0])).toContain('Clean the filter.');
  });

  it('sends no token for the page, though GitHub Enterprise has its API on the same origin', async () => {
    vi.stubEnv('GITHUB_TOKEN', TOKEN);
    const { web, url, pages } = await serveGitHubIssue([], { reader: { apiUrl: undefined, tokenEnv: 'GITHUB_TOKEN' } });
    pages.routes[`/api/v3${API_ISSUE}`] = json(githubIssue());
    await collect(web.crawl(url, { maxPages: 1 }));
    expect(pages.paths()).toContain(ISSUE);
    const withToken = pages.requests.filter(({ headers }) => headers.authorization);
    expect(withToken.map((request) => request.url.replace(/\/timeline.*/, ''))).toEqual([
      `/api/v3${API_ISSUE}`,
      `/api/v3${API_ISSUE}`,
    ]);
  });

  it('spends a small public quota on its first page only', async () => {
    const [reader] = createApiReaders('github', { ...SITES.github, apiUrl: 'http://127.0.0.1' }, {});
    const get = vi.fn().mockRejectedValue(new Error('asked'));
    const read = (crawl) =>
      reader.read(new URL(`http://127.0.0.1${ISSUE}`), { inCrawl: true, linked: crawl === 'linked', get });
    await expect(read('linked')).rejects.toThrow('Fetch this page on its own');
    expect(get).not.toHaveBeenCalled();
    await expect(read('start')).rejects.toThrow('asked');
  });
});

it('is tried by doctor --online', async () => {
  const server = await site({
    '/repos/octocat/Hello-World': json({ full_name: 'octocat/Hello-World' }),
    '/se/questions/17992553': reply(500),
    '/hn/items/1': json({ id: 1, title: 'One', children: [] }),
    '/web/https://example.com/': redirect('/web/20200101000000/https://example.com/'),
    '/web/20200101000000id_/https://example.com/': page('Example'),
  });
  const url = server.origin;
  const sites = {
    github: { url, apiUrl: url },
    stackexchange: { url, apiUrl: `${url}/se` },
    hackernews: { url, apiUrl: `${url}/hn` },
    discourse: { url },
    googledocs: { url, tokenEnv: 'NOT_SET' },
    wayback: { url },
    ...Object.fromEntries(['npm', 'pypi', 'crates', 'go'].map((name) => [name, { url, apiUrl: url }])),
  };
  const { code, stdout } = await run([
    'doctor',
    '--online',
    '--json',
    '--config',
    tempFile('settings.json', JSON.stringify({ sites })),
  ]);
  const checks = JSON.parse(stdout).checks.filter(({ name }) => name in sites);
  expect(checks.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'npm warning',
    'pypi warning',
    'crates warning',
    'go warning',
    'stackexchange broken',
    'hackernews ok',
    'discourse warning',
    'googledocs broken',
    'github ok',
    'wayback ok',
  ]);
  expect(code).toBe(2);
});

import { expect, test } from 'vitest';
import { run, runProcess } from '../support/program.js';
import { collect, failureOf, html, reply, resolveWith, site, tempFolder } from '../support/web.js';
import { article, filesHolding, largeSite, manual, marker, textOf, user } from './support.js';

const SECRET = article('/secret', 'The vault opens with zanzibarq.');

test('no-store and cookie-dependent pages reach the disk only when their site is added', async () => {
  const { open, dir, cacheDir } = user();
  const { origin, routes } = await manual({ '/docs/private.html': '', '/docs/cookie.html': '' });
  routes['/docs/private.html'] = html(SECRET, { 'cache-control': 'no-store' });
  routes['/docs/cookie.html'] = (request, response) =>
    (request.headers.cookie
      ? html(`${SECRET}<p>Hello</p>`)
      : reply(302, { 'set-cookie': 'a=1', location: request.url }))(request, response);
  const web = open();
  for (const name of ['private', 'cookie'])
    expect((await web.fetch(`${origin}/docs/${name}.html`)).content).toContain('zanzibarq');
  await collect(web.crawl(`${origin}/docs/`));
  expect((await web.recall('zanzibarq')).pages).toEqual([]);
  expect(filesHolding('zanzibarq', dir, cacheDir)).toEqual([]);

  expect(await web.index.add(`${origin}/docs/`)).toMatchObject({ pages: 3, notices: [] });
  expect(textOf(await web.recall('zanzibarq'))).toContain('vault');
  await web.close();
  expect(filesHolding('zanzibarq', cacheDir)).toEqual([]);
});

test('a page that becomes no-store is dropped', async () => {
  const [web, { origin, routes }] = [user().open(), await site({ '/': SECRET })];
  await web.fetch(origin);
  expect((await web.recall('vault')).pagesIndexed).toBe(1);
  routes['/'] = html(SECRET, { 'cache-control': 'no-store' });
  await web.fetch(origin, { maxAge: 0 });
  expect((await web.recall('vault')).pagesIndexed).toBe(0);
});

test.for([
  ['allowPrivate is gone', () => ({ allowPrivate: [] })],
  ['headers are gone', () => ({ headers: {} })],
  ['headers are those of someone else', (origin) => ({ headers: { [origin]: { authorization: 'other' } } })],
  ['denyDomains bars it', () => ({ denyDomains: ['corp.test'] })],
  ['allowDomains leaves it out', () => ({ allowDomains: ['example.org'] })],
])('a page shows nowhere once %s', async ([, change]) => {
  resolveWith(() => ['127.0.0.1']);
  const [{ open }, { port, close }] = [user(), await site({ '/': SECRET })];
  const origin = `http://wiki.corp.test:${port}`;
  const settings = { headers: { [origin]: { authorization: 'mine' } } };
  await open(settings).index.add(origin);
  await close();

  const changed = open({ ...settings, ...change(origin) });
  expect(await changed.recall('vault zanzibarq', { site: 'corp.test' })).toMatchObject({
    pages: [],
    pagesIndexed: 0,
    sites: [],
    unusedWords: ['vault', 'zanzibarq'],
  });
  expect([await changed.index.list(), await changed.index.refresh()]).toEqual([[], []]);
  await failureOf(changed.fetch(origin));
  await failureOf(changed.fetch(origin, { startIndex: 5 }));
  expect(textOf(await open(settings).recall('vault', { site: 'corp.test' }))).toContain('zanzibarq');
});

test('a 404 for someone without the token does not delete the page', async () => {
  const { open } = user();
  const { origin } = await site({
    '/': (request, response) => (request.headers.authorization ? html(SECRET) : reply(404))(request, response),
  });
  const [member, guest] = [open({ headers: { [origin]: { authorization: 'mine' } } }), open()];
  await member.index.add(origin);
  await failureOf(guest.fetch(origin));
  await guest.close();
  expect((await member.recall('vault')).pagesIndexed).toBe(1);
});

test('a folder that was crawled with headers is tied to the headers of the import', async () => {
  const [{ open }, { origin }, folder] = [user(), await site({ '/': SECRET }), tempFolder()];
  const headers = { [origin]: { authorization: 'mine' } };
  await run(['crawl', origin, '--out', folder], { env: { WEBTRAWL_HEADERS: JSON.stringify(headers) } });
  expect(await open().index.addFolder(folder)).toMatchObject({ pages: 0, notices: [{ code: 'index_skipped' }] });
  expect(await open({ headers }).index.addFolder(folder)).toMatchObject({ pages: 1 });
  expect((await open().recall('vault')).pagesIndexed).toBe(0);
});

test('remove and clear leave no text on disk, while another process has the index open', async () => {
  const [{ open, env, dir, cacheDir }, removed, other] = [user(), await largeSite(40), await manual()];
  const web = open();
  await web.index.add(`${other.origin}/docs/`);
  await web.fetch(`${other.origin}/docs/kettle.html`);
  await web.index.add(`${removed.origin}/docs/`);
  removed.routes['/docs/7.html'] = SECRET;
  await web.fetch(`${removed.origin}/docs/7.html`, { maxAge: 0 });
  await web.index.refresh(removed.host);
  await web.recall('zanzibarq');
  const words = ['zanzibarq', marker(8), marker(39), removed.host];
  for (const word of words) expect(filesHolding(word, dir)).not.toEqual([]);

  expect((await runProcess(['index', 'remove', removed.host], { env })).stdout).toContain('Removed 41 pages');
  for (const word of words) expect([word, filesHolding(word, dir, cacheDir)]).toEqual([word, []]);
  expect(await web.recall('citric')).toMatchObject({ pagesIndexed: 4, weakMatch: false });

  expect((await runProcess(['index', 'clear'], { env })).code).toBe(0);
  for (const word of ['citric', other.host]) expect([word, filesHolding(word, dir, cacheDir)]).toEqual([word, []]);
  expect((await web.recall('citric')).pagesIndexed).toBe(0);
  await web.fetch(`${other.origin}/docs/toaster.html`);
  expect(textOf(await web.recall('crumb'))).toContain('toaster');
});

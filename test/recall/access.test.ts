import { describe, expect, test } from 'vitest';
import { KeptCopy } from '../../build/fetch/kept-copy.js';
import { WebError } from '../../build/index.js';
import { hasBrowser, shell } from '../support/browser.js';
import { collect, failureOf, html, page, redirect, reply, resolveWith, site, text } from '../support/web.js';
import { article, filesHolding, manual, textOf, user } from './support.js';

const SECRET = article('/secret', 'The vault opens with zanzibarq.');
const NO_STORE = { 'cache-control': 'no-store' };
const recalls = async (web, word = 'zanzibarq') => textOf(await web.recall(word)).includes(word);

describe('a page that another origin led to', () => {
  test.for([
    ['a redirect', redirect, 'fetch'],
    ['a meta refresh', (to) => html(`<meta http-equiv="refresh" content="0; url=${to}">`), 'fetch'],
    ['a redirect in a crawl', redirect, 'crawl'],
  ])('by %s shows only while that origin is open', async ([, leadTo, how]) => {
    resolveWith(() => ['127.0.0.1']);
    const [{ open }, files] = [user(), await site({ '/file': SECRET })];
    const { port } = await site({ '/': page('Wiki', '', ['/get']), '/get': leadTo(`${files.origin}/file`) });
    const wiki = `http://wiki.test:${port}`;
    const headers = { [wiki]: { authorization: 'mine' } };
    const web = open({ headers });
    if (how === 'fetch') await web.fetch(`${wiki}/get`);
    else await collect(web.crawl(wiki, { include: [`${wiki}/**`, `${files.origin}/**`] }));
    expect(await recalls(web)).toBe(true);
    await files.close();

    for (const settings of [{}, { headers, denyDomains: ['wiki.test'] }, { headers, allowPrivate: [files.host] }]) {
      const changed = open(settings);
      expect(await recalls(changed)).toBe(false);
      await failureOf(changed.fetch(`${files.origin}/file`, { startIndex: 1 }));
    }
    expect(await recalls(open({ headers }))).toBe(true);
  });

  test.for([
    [302, false],
    [301, true],
  ])('by a no-store %i is stored: %s', async ([status, isStored]) => {
    const [{ open, dir, cacheDir }, files] = [user(), await site({ '/': SECRET })];
    const { origin } = await site({ '/': reply(status, { location: files.origin, ...NO_STORE }) });
    const web = open();
    await web.fetch(origin);
    expect(await recalls(web)).toBe(isStored);
    await web.close();
    expect(filesHolding('zanzibarq', dir, cacheDir).length > 0).toBe(isStored);
  });
});

describe.skipIf(!hasBrowser())('a rendering', () => {
  const SHOW = (url) => `fetch('${url}').then((reply) => reply.text()).then(show)`;

  test('stays off the disk if its data is no-store or took a cookie, but not for a beacon', async () => {
    const { open, dir, cacheDir } = user();
    const { origin } = await site({
      '/a': shell(SHOW('/no-store')),
      '/b': shell(`document.cookie = 'id=1'; ${SHOW('/data')}`),
      '/c': shell(`fetch('/beacon').then(() => ${SHOW('/public')})`),
      '/no-store': text('zanzibarq', NO_STORE),
      '/data': text('zanzibarq'),
      '/public': text('timbuktuq'),
      '/beacon': reply(204, NO_STORE),
    });
    const web = open({ render: 'auto' });
    for (const path of ['/a', '/b']) expect((await web.fetch(origin + path)).content).toContain('zanzibarq');
    expect((await web.fetch(`${origin}/a`, { query: 'zanzibarq' })).cacheAge).toBeDefined();
    await web.fetch(`${origin}/c`);
    expect([await recalls(web), await recalls(web, 'timbuktuq')]).toEqual([false, true]);
    await web.close();
    expect(filesHolding('zanzibarq', dir, cacheDir)).toEqual([]);
  });

  test('shows only while the origin of its data is open', async () => {
    const { open } = user();
    const api = await site({ '/': text('zanzibarq', { 'access-control-allow-origin': '*' }) });
    const app = await site({ '/': shell(SHOW(api.origin)) });
    const own = { [app.origin]: { 'x-key': 'a' } };
    const headers = { ...own, [api.origin]: { 'x-key': 'b' } };
    const web = open({ render: 'auto', headers });
    await web.fetch(app.origin);
    expect(await recalls(web)).toBe(true);
    expect(await recalls(open({ headers: own }))).toBe(false);
    expect(await recalls(open({ headers, allowPrivate: [app.host] }))).toBe(false);
  });
});

describe('the kept copy', () => {
  test('stands in for a site that is down, and is named when the page is refused', async () => {
    const [web, { origin, routes }] = [user().open({ cache: false }), await manual()];
    const path = '/docs/kettle.html';
    await web.index.add(`${origin}/docs/`);
    for (const [cause, route] of [
      ['HTTP 500', reply(500)],
      ['HTTP 521', reply(521)],
      ['closed', (request) => request.socket.destroy()],
    ]) {
      routes[path] = route;
      const notices = [{ code: 'offline_copy', text: expect.stringContaining(cause) }];
      expect(await web.fetch(origin + path)).toMatchObject({ content: expect.stringContaining('citric'), notices });
      expect(await web.grep(origin + path, 'citric')).toMatchObject({ totalMatches: 1, notices });
    }
    routes[path] = reply(403);
    const error = await failureOf(web.fetch(origin + path));
    expect(error).toMatchObject({ status: 403, message: expect.stringContaining('has a kept copy') });
  });

  test('opens offset 0 of a page that was read, but only while its site is down', async () => {
    const [web, { origin, routes, close }] = [user().open({ cache: false }), await site({ '/': text('First words.') })];
    await web.fetch(origin);
    await web.recall('words');
    routes['/'] = text('Second words.');
    expect((await web.fetch(origin, { startIndex: 0 })).content).toContain('Second');
    await web.recall('words');
    await close();
    expect((await web.fetch(origin, { startIndex: 0 })).content).toContain('Second');
    await failureOf(web.fetch(origin));
  });

  test('that cannot be read is named in the error', async () => {
    const hooks = { findPage: () => Promise.reject(new WebError('storage', 'The disk is full.')) };
    const kept = new KeptCopy(new URL('http://127.0.0.1/'), { options: { view: 'main' } }, undefined, hooks);
    const error = await kept.forFailure(new WebError('connection', 'No answer.'));
    expect(error.message).toMatch(/^No answer\. .*could not be read: The disk is full\.$/);
  });
});

test.for([
  ['401 to a fetch', reply(401), (web, url) => web.fetch(`${url}a`), false],
  ['403 to a crawl', reply(403), (web, url) => collect(web.crawl(url)), false],
  ['451 to a grep', reply(451), (web, url) => web.grep(url, 'vault', { maxPages: 5 }), false],
  ['403 to the start of a crawl', reply(403), (web, url) => collect(web.crawl(`${url}a`)), false],
  ['a bot challenge', reply(403, { 'cf-mitigated': 'challenge' }), (web, url) => web.fetch(`${url}a`), true],
])('whether a page that was read is recalled after %s', async ([, route, read, isRecalled]) => {
  const web = user().open({ cache: false });
  const { origin, routes } = await site({ '/': page('Front', '', ['/a']), '/a': SECRET });
  await web.fetch(`${origin}/a`);
  expect(await recalls(web)).toBe(true);
  routes['/a'] = route;
  await read(web, `${origin}/`).catch(() => {});
  expect(await recalls(web)).toBe(isRecalled);
});

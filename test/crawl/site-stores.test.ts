// The rules for keeping a site, which a crawl folder and the index must both follow.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { describe, expect, it } from 'vitest';
import { readCrawlFolder } from '../../src/crawl/export/read-folder.js';
import { filler, user, versioned } from '../recall/support.js';
import { html, page, redirect, reply, site, tempFolder } from '../support/web.js';

const STORES = {
  'a folder': (origin) => {
    const [web, dir] = [user().open(), tempFolder()];
    const manifest = join(dir, 'manifest.json');
    return {
      keep: (options) => web.save(origin, dir, options).then((saved) => ({ ...saved, pages: saved.total })),
      textOf: async (path) => [...readCrawlFolder(dir).pages].find(({ url }) => url === origin + path)?.text,
      forgetConverter: () => writeFileSync(manifest, readFileSync(manifest, 'utf8').replaceAll('"converter"', '"x"')),
    };
  },
  'the index': (origin) => {
    const { open: restart, file } = user();
    const open = () => restart({ cache: false });
    const web = open();
    const query = (use) => {
      const database = new DatabaseSync(file);
      use(database);
      database.close();
    };
    return {
      keep: (options) => web.index.add(origin, options),
      // A fetch from an offset gives the index's copy, which has an age, as no snapshot was kept.
      textOf: async (path) => {
        const copy = await open()
          .fetch(origin + path, { startIndex: 1 })
          .catch(() => undefined);
        return copy?.cacheAge === undefined ? undefined : copy.content;
      },
      forgetConverter: () => query((db) => db.exec("UPDATE frontier SET saved = json_remove(saved, '$.converter')")),
    };
  },
};

const NAMES = ['kettle', 'toaster', 'blender', 'oven', 'grill', 'mixer'];
const PATHS = NAMES.map((name) => `/${name}`);
const ALL = ['/', ...PATHS];
const NOTHING = { added: [], changed: [], removed: [] };
const titleOf = (path) => path.slice(1) || 'Front';
const original = (path, paths = PATHS, extra = '') =>
  page(titleOf(path), `<p>Clean the ${titleOf(path)} by method m${ALL.indexOf(path)} every week.</p>${extra}`, paths);
const errorPage = (title, body = '') =>
  `<title>${title}</title><main><p>This page is down for maintenance. Request ${randomUUID()} at ${new Date().toISOString()}.</p>${body}</main>`;
const toLogin = (path) => redirect(`/login?next=${path}`);

describe.each(Object.entries(STORES))('%s', (_store, open) => {
  async function kept(paths = PATHS, bodyOf = (path) => original(path, paths)) {
    const docs = await site({});
    const answer = (some, routeOf) => {
      for (const path of some) docs.routes[path] = routeOf(path);
    };
    answer(['/', ...paths], (path) => versioned(bodyOf(path), '"1"'));
    const store = open(docs.origin);
    const urls = (some) => some.map((path) => docs.origin + path).sort();
    expect((await store.keep()).changes).toEqual({ ...NOTHING, added: urls(['/', ...paths]) });
    return { ...store, docs, answer, urls };
  }

  it('reports what came, changed and went, and takes back a page that returns', async () => {
    const { docs, keep, textOf, urls } = await kept();
    const oven = docs.routes['/oven'];
    const front = original('/', [...PATHS, '/new']);
    Object.assign(docs.routes, { '/': front, '/grill': page('Rewritten'), '/oven': reply(404), '/new': page('New') });
    const changes = { added: urls(['/new']), changed: urls(['/grill']), removed: urls(['/oven']) };
    expect(await keep()).toMatchObject({ changes, stale: [], notices: [], pages: 7 });
    expect([await textOf('/grill'), await textOf('/oven')]).toEqual([expect.stringContaining('Rewritten'), undefined]);
    expect(await keep()).toMatchObject({ changes: NOTHING, report: { failed: 0 } });
    docs.routes['/oven'] = oven;
    expect((await keep()).changes).toEqual({ ...NOTHING, added: urls(['/oven']) });
  });

  it.each([
    ['everything answers 404', ALL, reply(404)],
    ['most pages answer 410', PATHS.slice(2), reply(410)],
    ['most pages answer 403', PATHS.slice(2), reply(403)],
    ['the start page and a few others answer 404', ['/', '/grill', '/mixer'], reply(404)],
    ['every page moves to the front', PATHS, reply(301, { location: '/' })],
    ['every page redirects to the front for now', PATHS, redirect('/')],
    ['every page comes back empty', PATHS, html('<html><body></body></html>')],
  ])('removes nothing when %s, until it is forced to', async (_name, gone, route) => {
    const { answer, keep, textOf, urls } = await kept();
    answer(gone, () => route);
    expect(await keep()).toMatchObject({ pages: 7, changes: NOTHING, notices: [{ code: 'removal_withheld' }] });
    expect(await textOf('/mixer')).toContain('Clean the mixer');
    const removed = urls(gone.filter((path) => path !== '/'));
    expect(await keep({ forceRemove: true })).toMatchObject({ pages: 7 - removed.length, changes: { removed } });
  });

  it.each([
    ['one maintenance page', () => page('Back soon')],
    ['an error page that names the path', (path) => page('Not found', `<p>There is nothing at ${path} here.</p>`)],
    ["an error page with the page's own title and a request id", (path) => errorPage(titleOf(path))],
    ['a long error page with a request id', () => errorPage('Manual', filler(1, 8))],
    ['an error page, and the start page another', (path) => (path === '/' ? page('Hello') : errorPage('Sorry'))],
    ['a redirect to a login', toLogin],
    ['a redirect to a login, but for the start page', (path) => (path === '/' ? original('/') : toLogin(path))],
  ])('writes nothing when every URL gives %s', async (_name, routeOf) => {
    const { docs, answer, keep, textOf } = await kept();
    docs.routes['/login'] = (request, response) =>
      html(page('Sign in', `<p>Then you go on to ${request.url}.</p>`, ['/register']))(request, response);
    docs.routes['/register'] = page('Register');
    answer(ALL, routeOf);
    expect(await keep()).toMatchObject({ pages: 7, changes: NOTHING, notices: [{ code: 'removal_withheld' }] });
    expect(await textOf('/')).toContain('Clean the Front');
    answer(ALL, (path) => original(path));
    expect(await keep()).toMatchObject({ pages: 7, changes: NOTHING, notices: [] });
  });

  const form = '<title>Sign in</title><form method="post"><input name="user"><input type="password"></form>';
  const asksToSignIn = (code) => [{ code, text: expect.stringContaining('renew its credentials') }];
  it('keeps and names the pages that give a sign-in form', async () => {
    const { docs, answer, keep, textOf, urls } = await kept();
    const refused = reply(403, { 'content-type': 'text/html' }, form);
    Object.assign(docs.routes, { '/oven': html(form), '/grill': refused });
    const stale = urls(['/oven', '/grill']);
    expect(await keep()).toMatchObject({ changes: NOTHING, stale, notices: asksToSignIn('stale_pages') });
    answer(PATHS, () => html(form));
    expect(await keep()).toMatchObject({ changes: NOTHING, notices: asksToSignIn('removal_withheld') });
    expect(await textOf('/grill')).toContain('Clean the grill');
  });

  const reading = (day) => (path) =>
    page(
      'Station',
      `<p>The reading at ${titleOf(path)} was ${day * 7 + ALL.indexOf(path)} mm, then ${day * 31 + ALL.indexOf(path)} mm.</p>`,
      PATHS,
    );
  const template = (version) => (path) => original(path, PATHS, `${filler(1, 4)}<p>Version ${version}.</p>`);
  it.each([
    ['a long new footer', undefined, (path) => original(path, PATHS, filler(2, 6))],
    ['a new title', undefined, (path) => original(path).replace(/<(title|h1)>/g, '$&Chapter ')],
    ['a new text of its own', undefined, (path) => page(titleOf(path), filler(ALL.indexOf(path), 2), PATHS)],
    ['a new version number in one template', template('1.0'), template('2.0')],
    ['new numbers in one template', reading(1), reading(2)],
  ])('takes %s on every page', async (_name, before, after) => {
    const { answer, keep, urls } = await kept(PATHS, before);
    answer(ALL, after);
    expect(await keep()).toMatchObject({ changes: { ...NOTHING, changed: urls(ALL) }, notices: [] });
  });

  it.each([0, 1, 2])('tells an edit from an outage on a site of a start page and %i more', async (count) => {
    const paths = PATHS.slice(0, count);
    const edition = (number) => (path) => original(path, paths, filler(number + ALL.indexOf(path), 2));
    const { answer, keep, urls } = await kept(paths, edition(10));
    answer(['/', ...paths], () => errorPage('Sorry'));
    expect(await keep()).toMatchObject({ changes: NOTHING, notices: [{ code: 'removal_withheld' }] });
    answer(['/', ...paths], edition(20));
    expect(await keep()).toMatchObject({ changes: { changed: urls(['/', ...paths]) }, notices: [] });
  });

  it('judges a site with more changed pages than it holds back', async () => {
    const paths = Array.from({ length: 120 }, (_, number) => `/part${number}`);
    const { answer, keep } = await kept(paths);
    answer(['/', ...paths], () => errorPage('Sorry'));
    expect(await keep()).toMatchObject({ changes: NOTHING, notices: [{ code: 'removal_withheld' }] });
    answer(['/', ...paths], (path) => original(path, paths, '<p>Every page now ends with this line.</p>'));
    expect((await keep()).changes.changed).toHaveLength(121);
  });

  it('takes the changes of other pages when the start page alone fails', async () => {
    const { docs, answer, keep, textOf } = await kept();
    answer(PATHS, (path) => page(`Chapter ${path}`, filler(ALL.indexOf(path), 1)));
    docs.routes['/'] = reply(500);
    expect(await keep()).toMatchObject({ notices: [{ code: 'start_failed' }] });
    expect(await textOf('/oven')).toContain('Chapter /oven');
  });

  it.each([401, 403, 451])('removes a page that now answers %i', async (status) => {
    const { docs, keep, urls } = await kept();
    docs.routes['/oven'] = reply(status);
    expect(await keep()).toMatchObject({ pages: 6, changes: { removed: urls(['/oven']) } });
  });

  it('replaces a page that gains a canonical link to another, and names one that redirects for now', async () => {
    const { docs, keep, textOf, urls } = await kept();
    docs.routes['/oven'] = page('Merged').replace('</head>', '<link rel="canonical" href="/grill"></head>');
    docs.routes['/mixer'] = redirect('/grill');
    expect(await keep()).toMatchObject({
      changes: { ...NOTHING, changed: urls(['/oven']) },
      stale: urls(['/mixer']),
      notices: [{ code: 'stale_pages' }],
    });
    expect([await textOf('/oven'), await textOf('/mixer')]).toEqual(
      ['Merged', 'mixer'].map((word) => expect.stringContaining(word)),
    );
  });

  it.each([
    ['404', reply(404)],
    ['301', reply(301, { location: '/new' })],
    ['a slow 404', (...parts) => setTimeout(reply(404), 300, ...parts)],
  ])('follows a page to its new address when the old one answers %s', async (_name, gone) => {
    const { docs, keep, urls } = await kept(['/old']);
    Object.assign(docs.routes, { '/': original('/', ['/new']), '/old': gone, '/new': original('/old', []) });
    expect(await keep()).toMatchObject({ pages: 2, changes: { added: urls(['/new']), removed: urls(['/old']) } });
  });

  it('follows a site whose pages have each moved', async () => {
    const { answer, keep, urls } = await kept();
    const moved = PATHS.map((path) => `/v2${path}`);
    answer(PATHS, (path) => reply(301, { location: `/v2${path}` }));
    answer(moved, (path) => original(path.slice(3)));
    expect(await keep()).toMatchObject({ changes: { added: urls(moved), removed: urls(PATHS) }, notices: [] });
  });

  it("keeps a new page that has another's old text", async () => {
    const { docs, keep, urls } = await kept(['/latest']);
    Object.assign(docs.routes, {
      '/': original('/', ['/v1', '/latest']),
      '/v1': original('/latest', []),
      '/latest': (...parts) => setTimeout(html(page('Version 2')), 300, ...parts),
    });
    expect(await keep()).toMatchObject({ pages: 3, changes: { added: urls(['/v1']), changed: urls(['/latest']) } });
  });

  it("downloads another converter's pages again, once", async () => {
    const { docs, keep, forgetConverter } = await kept(['/oven']);
    forgetConverter();
    await keep();
    await keep();
    const asked = docs.requests.filter(({ url }) => url === '/oven').map(({ headers }) => headers['if-none-match']);
    expect(asked).toEqual([undefined, undefined, '"1"']);
  });
});

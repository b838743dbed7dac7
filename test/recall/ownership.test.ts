import { describe, expect, test } from 'vitest';
import { connectHttp, startService } from '../support/program.js';
import { failureOf, html, page, redirect, reply, site, text } from '../support/web.js';
import { article, FACTS, filesHolding, manual, pathsOf, textOf, user, versioned } from './support.js';

const KETTLE = '/docs/kettle.html';
const codesOf = ({ notices }) => notices.map(({ code }) => code);

async function added(options = {}) {
  const [owner, docs] = [user(), await manual()];
  const web = owner.open();
  await web.index.add(`${docs.origin}/docs/`, options);
  return { ...owner, ...docs, web };
}

/** /guide/ links to /api/, and each has one page below it. */
function twoFolders() {
  return site({
    '/api/': page('Reference', '', ['/api/calls']),
    '/api/calls': article('/calls', 'A call returns a marmoset.'),
    '/guide/': page('Guide', '', ['/guide/start', '/api/']),
    '/guide/start': article('/start', 'Begin with a pangolin.'),
  });
}

describe('a read never changes an added page', () => {
  test.for([
    ['404', reply(404)],
    ['410', reply(410)],
    ['a maintenance page', html(page('Maintenance'))],
    ['a no-store maintenance page', html(page('Maintenance'), { 'cache-control': 'no-store' })],
    ['a redirect', redirect('/docs/')],
  ])('when the site answers with %s, recall gives the added text and says that it changed', async ([, answer]) => {
    const { web, origin, routes } = await added();
    const original = routes[KETTLE];
    for (const path of Object.keys(FACTS)) routes[path] = answer;
    await web.grep(`${origin}/docs/`, 'kettle', { maxPages: 10, maxAge: 0 });
    await web.fetch(origin + KETTLE, { maxAge: 0 }).catch(() => {});

    const found = await web.recall('descale the kettle | maintenance');
    expect(found).toMatchObject({ pagesIndexed: 4, pages: [{ url: origin + KETTLE, changedAt: expect.any(String) }] });
    expect([textOf(found), codesOf(found)]).toEqual([expect.stringContaining('citric'), ['index_outdated']]);
    const [{ startIndex }] = found.pages[0].passages;
    if (startIndex > 0) expect((await web.fetch(origin + KETTLE, { startIndex })).content).toContain('citric');

    routes[KETTLE] = original;
    await web.fetch(origin + KETTLE, { maxAge: 0 });
    expect((await web.recall('descale the kettle')).notices).toEqual([]);
  });

  test.for([
    ['/docs/toaster.html', ['index_outdated']],
    ['/elsewhere', ['index_outdated']],
    [`/login?next=${KETTLE}`, []],
  ])('a grep of the site that meets a redirect to %s leaves the notices %j', async ([target, codes]) => {
    const { web, origin, routes } = await added();
    routes[KETTLE] = redirect(target);
    await web.grep(`${origin}/docs/`, 'kettle', { maxPages: 10, maxAge: 0 });
    const found = await web.recall('descale the kettle');
    expect([textOf(found), codesOf(found)]).toEqual([expect.stringContaining('citric'), codes]);
  });

  test('changes compares with an added no-store page, and writes neither text to the cache', async () => {
    const { open, cacheDir } = user();
    const noStore = (word) => html(article('/kettle', `Descale it with ${word}.`), { 'cache-control': 'no-store' });
    const [web, { origin, routes }] = [open(), await site({ '/': noStore('vinegar') })];
    await web.index.add(origin);
    routes['/'] = noStore('lemons');
    expect((await web.fetch(origin, { changes: true })).content).toMatch(/- .*vinegar.*\n\+ .*lemons/);
    await web.close();
    expect([filesHolding('vinegar', cacheDir), filesHolding('lemons', cacheDir)]).toEqual([[], []]);
  });

  test('the offline copy of a page names its next page', async () => {
    const pager = '<div class="pagination"><span>1</span> <a rel="next" href="/story?page=2">2</a></div>';
    const [{ open }, { origin, routes }] = [user(), await site({ '/story': page('Story', pager) })];
    await open().index.add(`${origin}/story`, { maxPages: 1 });
    routes['/story'] = reply(500);
    const copy = await open().fetch(`${origin}/story`);
    expect([copy.nextPage, codesOf(copy)]).toEqual([
      `${origin}/story?page=2`,
      expect.arrayContaining(['offline_copy']),
    ]);
  });

  test('a refresh takes in the change, and later removes the page with its read copy', async () => {
    const { web, origin, routes } = await added();
    routes[KETTLE] = versioned(article(KETTLE, 'Descale it with vinegar.'), '"2"');
    await web.fetch(origin + KETTLE);
    expect((await web.recall('vinegar')).pages).toEqual([]);
    await web.index.refresh();
    expect(await web.recall('vinegar')).toMatchObject({ pages: [{ url: origin + KETTLE }], notices: [] });
    routes[KETTLE] = versioned(article(KETTLE, 'Descale it with lemons.'), '"3"');
    await web.fetch(origin + KETTLE, { maxAge: 0 });
    routes[KETTLE] = reply(404);
    expect(await web.index.refresh()).toMatchObject([{ removed: 1 }]);
    expect(await web.recall('descale')).toMatchObject({ pages: [], pagesIndexed: 3 });
  });

  test('text that a selector chose stays, and validators tell when it changed', async () => {
    const body = page('Kettle', '<p>Descale it.</p>').replace(
      '</body>',
      '<footer><p>Made in Ulaanbaatar.</p></footer>',
    );
    const [web, { origin, routes }] = [user().open(), await site({ '/': versioned(body, '"1"') })];
    await web.index.add(origin, { selector: 'footer' });
    await web.fetch(origin);
    expect(await web.recall('Ulaanbaatar')).toMatchObject({ pagesIndexed: 1, weakMatch: false, notices: [] });
    routes['/'] = versioned(body.replace('Made', 'Built'), '"2"');
    await web.fetch(origin, { maxAge: 0 });
    expect(codesOf(await web.recall('Ulaanbaatar'))).toEqual(['index_outdated']);
  });
});

describe('removing', () => {
  test('a page stays while another added site holds it', async () => {
    const [web, { origin }] = [user().open(), await twoFolders()];
    await web.index.add(`${origin}/api/`);
    await web.index.add(`${origin}/guide/`, { include: ['/**'] });
    expect(await web.recall('marmoset', { site: `${origin}/guide/` })).toMatchObject({ pagesSearched: 4 });
    expect(await web.index.remove(`${origin}/guide/`)).toEqual({ removed: 2, stayed: 2 });
    expect(await web.index.list()).toMatchObject([{ site: `${origin}/api/`, kept: true, pages: 2 }]);
    expect(pathsOf(await web.recall('marmoset | pangolin'))).toEqual(['/api/calls']);
  });

  test.for(['/docs/index.html', '/docs/?utm_source=mail', '/docs/#top'])('%s is one page', async (path) => {
    const { web, origin } = await added();
    expect(await web.index.remove(origin + path)).toEqual({ removed: 1 });
    expect(await web.index.refresh()).toMatchObject([{ pages: 3 }]);
  });

  test('an index file that a site was added by is ambiguous', async () => {
    const [web, { origin }] = [user().open(), await site({ '/index.html': page('Home', '', ['/a']), '/a': page('A') })];
    await web.index.add(`${origin}/index.html`);
    expect((await failureOf(web.index.remove(`${origin}/index.html`))).message).toContain('give its folder');
    expect(await web.index.remove(origin)).toEqual({ removed: 2 });
  });

  test('removed pages stay out of a refresh, new ones under the prefix too, until the site is added again', async () => {
    const [web, { origin, routes }] = [user().open(), await twoFolders()];
    await web.index.add(`${origin}/guide/`, { include: ['/**'] });
    expect(await web.index.remove(`${origin}/api`)).toEqual({ removed: 2 });
    routes['/api/'] = page('Reference', '', ['/api/calls', '/api/new']);
    routes['/api/new'] = page('New');
    expect(await web.index.refresh()).toMatchObject([{ pages: 2, added: 0 }]);
    expect(await web.index.add(`${origin}/guide/`, { include: ['/**'] })).toMatchObject({ pages: 5, added: 3 });
  });
});

test('a URL that is added with other options keeps both sets, until one covers the other', async () => {
  const [web, { origin }] = [user().open(), await twoFolders()];
  await web.index.add(`${origin}/guide/`);
  expect(codesOf(await web.index.add(`${origin}/guide/`, { include: ['/api/**'] }))).toEqual(['index_other_options']);
  expect(await web.index.refresh()).toMatchObject([{ pages: 2 }, { pages: 3 }]);
  expect((await web.index.add(`${origin}/guide/`, { include: ['/**'] })).notices).toEqual([]);
  expect(await web.index.list()).toMatchObject([{ kept: true, pages: 4 }]);
});

test('a parameter that chooses the page makes two pages', async () => {
  const [{ open }, { origin }] = [
    user(),
    await site({ '/talk?sessionId=1': text('A talk on otters.'), '/talk?sessionId=2': text('A talk on herons.') }),
  ];
  const web = open({ cache: false });
  for (const id of [1, 2]) await web.fetch(`${origin}/talk?sessionId=${id}`);
  expect((await web.recall('talk')).pagesIndexed).toBe(2);
  expect((await open({ cache: false }).fetch(`${origin}/talk?sessionId=1`, { startIndex: 2 })).content).toContain(
    'otters',
  );
});

test("over HTTP, recall covers added sites and not a client's reads, unless the operator shares them", async () => {
  const { web, env, dir } = await added();
  const share = await site({ '/s/a': article('/a', 'The salary is zanzibarq.'), '/s/b': article('/b', 'A bonus.') });
  await web.fetch(`${share.origin}/s/b`);
  await web.close();

  const { call } = await connectHttp((await startService(env)).url);
  await call('web_fetch', { url: `${share.origin}/s/a` });
  const miss = await call('web_recall', { query: 'salary | bonus' });
  expect(miss.text).toContain('Only sites that the operator added');
  expect(miss.text).not.toContain(share.host);
  expect((await call('web_recall', { query: 'descale' })).text).toContain('citric');
  expect(filesHolding('zanzibarq', dir)).toEqual([]);

  const sharing = await connectHttp((await startService({ ...env, WEBTRAWL_INDEX_SHARE_READS: 'true' })).url);
  await sharing.call('web_fetch', { url: `${share.origin}/s/a` });
  expect((await sharing.call('web_recall', { query: 'salary' })).text).toContain('zanzibarq');
});

test('a page that one site lost is marked as changed while another holds it', async () => {
  const [web, { origin, routes }] = [user().open(), await twoFolders()];
  await web.index.add(`${origin}/api/`);
  await web.index.add(`${origin}/guide/`, { include: ['/**'] });
  routes['/api/calls'] = reply(404);
  await web.index.refresh(`${origin}/api/`);
  expect(codesOf(await web.recall('marmoset'))).toEqual(['index_outdated']);
});

test('a site whose every page was removed shields no page from a later removal', async () => {
  const [web, { origin }] = [user().open(), await twoFolders()];
  await web.index.add(`${origin}/api/`);
  for (const path of ['/api/calls', '/api/index.html']) await web.index.remove(origin + path);
  await web.index.add(`${origin}/guide/`, { include: ['/**'] });
  expect(await web.index.remove(`${origin}/api/`)).toEqual({ removed: 2 });
});

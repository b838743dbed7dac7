import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/program.js';
import { failureOf, html, page, redirect, reply, tempFolder } from '../support/web.js';
import { article, FACTS, largeSite, manual, marker, pathsOf, textOf, user, versioned } from './support.js';

test('an added site is listed, and is read with its age when the network is down', async () => {
  const [{ open }, added, read] = [user(), await manual(), await manual()];
  const web = open({ cache: false });
  const progress = [];
  const result = await web.index.add(`${added.origin}/docs/`, { onProgress: ({ pages }) => progress.push(pages) });
  expect(result).toMatchObject({ pages: 4, added: 4, report: { stopped: 'complete' }, warnings: [] });
  expect(progress).toEqual([1, 2, 3, 4]);
  await web.fetch(`${read.origin}/docs/kettle.html`);
  expect(await web.index.list()).toMatchObject([
    { site: `${added.origin}/docs/`, kept: true, pages: 4 },
    { site: `${read.origin}/`, kept: false, pages: 1 },
  ]);

  await Promise.all([added.close(), read.close()]);
  const offline = await web.fetch(`${added.origin}/docs/kettle.html#care`);
  expect(offline).toMatchObject({ content: expect.stringContaining('citric'), cacheAge: expect.any(Number) });
  expect(offline.notices.map(({ code }) => code)).toContain('offline_copy');
  expect((await failureOf(web.fetch(`${read.origin}/docs/kettle.html`))).code).toBe('connection');
});

test('a refresh sends conditional requests, and takes in what changed, came and went', async () => {
  const [web, { origin, routes, requests }] = [user().open(), await manual()];
  await web.index.add(`${origin}/docs/`);
  await web.fetch(`${origin}/docs/kettle.html`);
  const changed = page('kettle', `<p>A new preface comes first.</p><h2>Care</h2><p>Descale it with vinegar.</p>`, [
    '/docs/oven.html',
  ]);
  routes['/docs/kettle.html'] = versioned(changed, '"2"');
  routes['/docs/oven.html'] = article('/oven', 'Preheat the oven for ten minutes.');
  routes['/docs/toaster.html'] = reply(404);
  requests.length = 0;

  expect(await web.index.refresh()).toMatchObject([{ pages: 4, added: 1, changed: 1, unchanged: 2, removed: 1 }]);
  expect(requests.find(({ url }) => url === '/docs/blender.html').headers['if-none-match']).toBe('"1"');
  expect(textOf(await web.recall('preheat'))).toContain('oven');
  expect((await web.recall('crumb tray')).pages).toEqual([]);
  // The cache still has the old text, which must neither come back nor take the new offsets.
  await web.fetch(`${origin}/docs/kettle.html`);
  const [{ startIndex }] = (await web.recall('vinegar')).pages[0].passages;
  expect((await web.fetch(`${origin}/docs/kettle.html`, { startIndex })).content).toContain('vinegar');
  expect(await web.index.refresh(origin)).toMatchObject([{ pages: 4, removed: 0, report: { failed: 0 } }]);
});

test('a refresh keeps the pages of a site that is down or seems all gone', async () => {
  const [web, broken, down] = [user().open(), await manual(), await manual()];
  for (const { origin } of [broken, down]) await web.index.add(`${origin}/docs/`);
  for (const path of Object.keys(FACTS)) broken.routes[path] = reply(404);
  await down.close();
  const results = await web.index.refresh();
  expect(results[0]).toMatchObject({ pages: 4, removed: 0, notices: [{ code: 'removal_withheld' }] });
  expect(results[1].error ?? results[1].report.failures[0]).toBeDefined();
  expect((await web.recall('kettle')).pagesIndexed).toBe(8);
  expect(await web.index.refresh(broken.host, { forceRemove: true })).toMatchObject([{ pages: 1, removed: 3 }]);
  expect((await failureOf(web.index.refresh('other.example'))).code).toBe('invalid_input');
});

test('an add that was cancelled goes on where it stopped', async () => {
  const [web, site] = [user().open(), await largeSite(60)];
  const stop = new AbortController();
  const onProgress = ({ pages }) => pages === 20 && stop.abort();
  expect((await failureOf(web.index.add(`${site.origin}/docs/`, { signal: stop.signal, onProgress }))).code).toBe(
    'cancelled',
  );
  const [{ pages, unfinished }] = await web.index.list();
  expect(unfinished).toBe(true);
  expect(await web.index.add(`${site.origin}/docs/`)).toMatchObject({ pages: 61, resumed: pages, added: 61 - pages });
  expect(site.pagePaths().filter((path) => path === '/docs/')).toHaveLength(1);
  expect(pathsOf(await web.recall(marker(59)))).toEqual(['/docs/59.html']);
});

test('a folder takes from the index only the pages that its crawl saw go', async () => {
  const [web, { origin, routes }, part, whole] = [user().open(), await manual(), tempFolder(), tempFolder()];
  await web.index.add(`${origin}/docs/`);
  await web.save(`${origin}/docs/`, part, { maxPages: 2 });
  expect(await web.index.addFolder(part)).toMatchObject({ pages: 4, changes: { removed: [] } });
  await web.save(`${origin}/docs/`, whole);
  routes['/docs/toaster.html'] = reply(404);
  await web.save(`${origin}/docs/`, whole);
  const removed = [`${origin}/docs/toaster.html`];
  expect(await web.index.addFolder(whole)).toMatchObject({ pages: 3, changes: { removed } });
});

test('adding a URL with a token says that a refresh cannot send it', async () => {
  const { notices } = await user()
    .open()
    .index.add(`${(await manual()).origin}/docs/?access_token=q8Zr4Lm2Xv9Tb7Kd`);
  expect(notices).toMatchObject([{ code: 'index_secret_dropped' }]);
});

test('a site goes by the URL that it was added by, and options narrow it', async () => {
  const [web, { origin, routes }] = [user().open(), await manual()];
  routes['/latest'] = redirect('/docs/');
  expect(await web.index.add(`${origin}/latest`, { exclude: ['**/toaster*'] })).toMatchObject({
    site: `${origin}/docs/`,
    pages: 3,
  });
  expect(await web.recall('gasket', { site: `${origin}/latest` })).toMatchObject({
    pagesSearched: 3,
    weakMatch: false,
  });
  expect(await web.index.refresh()).toMatchObject([{ pages: 3, unchanged: 3 }]);
  expect(await web.index.add(`${origin}/latest`)).toMatchObject({ pages: 4 });
  expect((await failureOf(web.index.add(`${origin}/missing/`))).status).toBe(404);
  routes['/latest'] = reply(403);
  await failureOf(web.index.add(`${origin}/latest`, { maxDepth: 1 }));
  expect(await web.index.list()).toMatchObject([{ kept: true, pages: 4 }]);
  expect(await web.index.remove(`${origin}/latest`)).toEqual({ removed: 4 });
  expect(await web.index.list()).toEqual([]);
});

test('the command line adds a folder with no network, then lists, refreshes and removes it', async () => {
  const [{ env }, { origin, routes, requests }, folder] = [user(), await manual(), tempFolder()];
  routes['/docs/toaster.html'] = html(article('/toaster', 'Only an added site keeps this.'), {
    'cache-control': 'no-store',
  });
  await user().open().save(`${origin}/docs/`, folder);
  const file = (name) =>
    join(
      folder,
      readdirSync(folder).find((each) => each.startsWith(name)),
    );
  writeFileSync(file('kettle'), `\ufeff${readFileSync(file('kettle'), 'utf8').replaceAll('\n', '\r\n')}`);
  rmSync(file('blender'));
  requests.length = 0;

  const added = await run(['index', 'add', folder], { env });
  expect(added).toMatchObject({ code: 0, stdout: `3 pages of ${origin}/docs/ in the index (3 added)\n` });
  expect(added.stderr).toMatch(/1 page whose file is missing/);
  expect(requests).toEqual([]);
  expect((await run(['recall', 'descale'], { env })).stdout).toContain('citric acid');
  expect((await run(['index', 'list'], { env })).stdout).toMatch(/^added +3 pages .* old {2}http/);
  expect((await run(['index', 'refresh'], { env })).stdout).toContain('4 pages of');
  expect(await run(['index', 'remove', 'other.example'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(origin),
  });
  expect((await run(['index', 'remove', origin], { env })).stdout).toContain('Removed 4 pages');
  expect(await run(['index', 'add', tempFolder()], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds no crawl'),
  });
});

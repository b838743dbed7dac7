import { expect, test } from 'vitest';
import { run } from '../support/program.js';
import { times } from '../support/sites.js';
import { toolsOf } from '../support/tools.js';
import { openWeb, page, site, text } from '../support/web.js';

const pathsOf = ({ urls }) => urls.map(({ url }) => new URL(url).pathname);
const sitemap =
  (paths, [list, item] = ['urlset', 'url']) =>
  (request, response) => {
    const items = paths.map((path) => `<${item}><loc>http://${request.headers.host}${path}</loc></${item}>`);
    response.writeHead(200, { 'content-type': 'application/xml' }).end(`<${list}>${items.join('')}</${list}>`);
  };
const anyPage = (request, response) =>
  /\.(txt|xml|gz)$/.test(request.url)
    ? response.writeHead(404).end()
    : response.writeHead(200, { 'content-type': 'text/html' }).end(page(request.url));

test('with sitemaps, a map reads one page, and obeys robots.txt, the scope and the query', async () => {
  const { origin, pagePaths } = await site({
    '/robots.txt': text('User-agent: *\nDisallow: /docs/private'),
    '/sitemap.xml': sitemap(['/sitemap-1.xml'], ['sitemapindex', 'sitemap']),
    '/sitemap-1.xml': sitemap(['/docs/a', '/docs/old/b', '/docs/private', '/docs/water-pumps', '/blog/c']),
    '/docs/': page('Docs', '<a href="a">About it</a>'),
  });
  const web = openWeb();
  const map = await web.map(`${origin}/docs/`, { exclude: ['/docs/old/**'], maxPages: 1 });
  expect(map.urls).toEqual([
    { url: `${origin}/docs/`, title: 'Docs' },
    { url: `${origin}/docs/a`, title: 'About it' },
    { url: `${origin}/docs/water-pumps` },
  ]);
  expect([map.report.stopped, map.cursor]).toEqual(['listed', undefined]);
  expect(pathsOf(await web.map(`${origin}/docs/`, { query: 'pump' }))[0]).toBe('/docs/water-pumps');
  expect(new Set(pagePaths())).toEqual(new Set(['/docs/']));
  const { code, stdout } = await run(['map', `${origin}/docs/`, '--exclude', '/docs/*/*']);
  expect([code, stdout]).toEqual([0, `${map.urls.map(({ url }) => url).join('\n')}\n`]);
});

test('with a sitemap that misses most pages, hubs are read first, and the cursor looks further', async () => {
  const leaves = times(6, (number) => `/leaf${number}`);
  const { origin, pagePaths } = await site({
    '/sitemap.xml': sitemap(['/leaf1']),
    '/': page('Home', '<a href="/all">Table of contents</a>', leaves),
    '/all': page('All', '', ['/far']),
    '/leaf6': page('Six', '', ['/hidden']),
    '*': anyPage,
  });
  const web = openWeb();
  const first = await web.map(origin, { maxPages: 2 });
  expect(pagePaths()).toEqual(['/', '/all']);
  expect([pathsOf(first), first.report.stopped]).toEqual([['/', '/all', '/far', ...leaves], 'max_pages']);
  const second = await web.map(origin, { cursor: first.cursor });
  expect([pathsOf(second), second.report.stopped, second.cursor]).toEqual([['/hidden'], 'complete', undefined]);
});

test('urls_only gives each URL once, within the length, under a prefix given once', async () => {
  const paths = times(300, (number) => `/p${number}`);
  const { origin: url } = await site({ '/': page('Home'), '/sitemap.xml': sitemap(paths) });
  const call = toolsOf();
  const listed = [];
  let cursor = '';
  do {
    const { text: result } = await call('web_crawl', { url, urls_only: true, max_length: 1200, cursor });
    expect(result.length).toBeLessThanOrEqual(1200);
    listed.push(...result.match(/\/p\d+$/gm));
    expect(result).toContain(`…/ stands for ${url}/`);
    cursor = /cursor=(\w+)$/.exec(result)?.[1];
  } while (cursor);
  expect(listed.sort()).toEqual(paths.sort());
});

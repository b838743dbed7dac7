import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isActionLink } from '../../build/fetch/action-links.js';
import { toolsOf } from '../support/tools.js';
import { collect, failureOf, openWeb, page, redirect, reply, site, tempFolder, text } from '../support/web.js';

const crawl = ({ origin }, path, options = {}, settings = {}) =>
  collect(openWeb({ cache: false, ...settings }).crawl(origin + path, options));
const withHead = (source, head) => source.replace('</head>', `${head}</head>`);
const sitemap = (paths) => text(`<urlset>${paths.map((path) => `<url><loc>${path}</loc></url>`).join('')}</urlset>`);
const pages = (paths) => Object.fromEntries(paths.map((path) => [path, page(`Page ${path}`)]));

describe('a start URL that redirects', () => {
  it.each([
    ['/manual', '/manual/start/welcome', '/manual/'],
    ['/', '/start/welcome', '/'],
    ['/manual/index.html', '/manual/start/welcome', '/manual/'],
    ['/kb', '/kb~7712', '/kb/'],
    ['/latest', '/v2/intro', '/v2/'],
    ['/docs/old', '/docs/new', '/docs/'],
  ])('from %s to %s is crawled under %s', async (given, landed, folder) => {
    const links = [`${folder}api/client`, '/shop/a'];
    const docs = await site({ [given]: redirect(landed), [landed]: page('Welcome', '', links), ...pages(links) });
    const { paths, report } = await crawl(docs, given);
    expect(report).toMatchObject({ scope: docs.origin + folder, stopped: 'complete' });
    expect(paths).toEqual([landed, ...links.filter((path) => path.startsWith(folder))].sort());
  });

  it('away from its folder for good is not finished, and says how to go on', async () => {
    const docs = await site({ '/docs/': redirect('/'), '/': page('Shop', '', ['/cart']) });
    const result = await toolsOf()('web_crawl', { url: `${docs.origin}/docs/` });
    expect(result.text).toMatch(/were not read.*1 outside the folder.*include.*redirects to a page outside/s);
  });
});

it('keeps both versions of a page, and the original of a copy, whatever their canonical links say', async () => {
  const naming = (source, path) => withHead(source, `<link rel="canonical" href="${path}">`);
  const docs = await site({
    '/': page('Front', '', ['/v1/limits', '/v1/same']),
    '/v1/limits': naming(page('Limits', '<p>Set max_rows.</p>', ['/latest/limits']), '/latest/limits'),
    '/latest/limits': naming(page('Limits', '<p>Set row_limit.</p>'), '/latest/limits'),
    '/v1/same': naming(page('Same', '', ['/latest/same']), '/latest/same'),
    '/latest/same': page('Same', '', ['/latest/same']),
  });
  expect((await crawl(docs, '/')).paths).toEqual(Object.keys(docs.routes).sort());
});

it.each([
  ['hreflang', ['/deutsch/', '/fr/'], (path) => `hreflang="${path.slice(1, 3)}"`],
  ['folders', ['/de/', '/pt-BR/'], () => ''],
  ['parameters', ['/?hl=de', '/?hl=ja'], () => ''],
])('reads translations last, known by %s', async (_name, others, attribute) => {
  const menu = others.map((path) => `<a href="${path}" ${attribute(path)}>Language</a>`).join('');
  const docs = await site({
    '/': page('Front', '', ['/a']).replace('<nav>', `<nav>${menu}`),
    '/a': page('A', '', ['/it/b']),
    '/sitemap.xml': sitemap(others.map((path) => path.replace(/\/(?=\?|$)/, '/a'))),
    ...pages(['/it/b', ...others]),
  });
  expect((await crawl(docs, '/', { maxPages: 3 })).paths).toEqual(['/', '/a', '/it/b']);
  expect((await crawl(docs, '/')).paths).toEqual(expect.arrayContaining(others));
});

it.each(['/docs/sitemap-index.xml', '/sitemap_index.xml'])('finds %s, even on its last page', async (path) => {
  const docs = await site({ ...pages(['/docs/', '/docs/a']), [path]: sitemap(['/docs/a']) });
  expect((await crawl(docs, '/docs/')).paths).toEqual(['/docs/', '/docs/a']);
  expect((await crawl(docs, '/docs/', { maxPages: 1 })).report).toMatchObject({ stopped: 'max_pages', waiting: 1 });
});

it('follows the next page of a list that only a header names', async () => {
  const json = (body, headers) => text(body, { 'content-type': 'application/json', ...headers });
  const docs = await site({
    '/list': json('["a"]', { link: '</list?page=2>; rel="next"' }),
    '/list?page=2': json('["b"]'),
  });
  expect((await crawl(docs, '/list')).paths).toEqual(['/list', '/list?page=2']);
});

it('says that the depth stopped it', async () => {
  const docs = await site({ '/': page('Front', '', ['/a']) });
  const result = await toolsOf()('web_crawl', { url: docs.origin, max_depth: 0 });
  expect(result.text).toMatch(/Stopped at .?max_depth.*1 too deep/s);
  expect(result.text).not.toContain('Finished');
});

it('names pages that redirect to a sign-in page out of scope', async () => {
  const docs = await site({ '/wiki/': page('Front', '', ['a']), '/wiki/a': redirect('/login?next=/wiki/a') });
  const { report } = await crawl(docs, '/wiki/');
  expect(report).toMatchObject({ stopped: 'incomplete', failedByCause: { login: 1 } });
});

it.each([{}, { 'set-cookie': 'a=1' }])(
  'names a page that leads to a sign-in page barred by robots.txt',
  async (set) => {
    const docs = await site({
      '/robots.txt': text('User-agent: *\nDisallow: /login'),
      '/': page('Front', '', ['a']),
      '/a': redirect('/login', set),
    });
    expect((await crawl(docs, '/')).report).toMatchObject({ stopped: 'incomplete', failedByCause: { login: 1 } });
  },
);

it('is complete with a link to the sign-in form, but not with that form in place of a page', async () => {
  const form =
    '<title>Sign in</title><form method="post"><input name="user"><input type="password"><button>Sign in</button></form>';
  const docs = await site({ '/': page('Front', '', ['/login', '/a']), '/login': form, '/a': page('A') });
  expect((await crawl(docs, '/')).report).toMatchObject({ stopped: 'complete', failed: 0 });
  docs.routes['/a'] = form;
  const result = await toolsOf()('web_grep', { url: docs.origin, pattern: 'absent', max_pages: 9 });
  expect(result.text).toMatch(/not every page was read.*need a login/s);
  expect((await failureOf(crawl(docs, '/a'))).code).toBe('login');
});

describe('links that act', () => {
  const judge = (line) => {
    const [path, ...words] = line.trim().split(' ');
    return isActionLink(new URL(path, 'https://wiki.test'), words.join(' '));
  };

  it('are told by their URL or text', () => {
    const lines = `/wiki/logout|/users/sign_out|/logout.html|/docs/logout|/w/index.php?title=Special:UserLogout|/?logout
      |/index.php?route=account/logout|/p?action=delete|/p?do=removePage|/p?delete=4|/x?_wpnonce=a1|/posts/7/archive
      |/api/items/5/delete|/delete/5|/pages/deletepage.action?pageId=3|/delete_post.php|/wiki/Home/delete|/x Log out
      |/x Sign out (ann)|/x Abmelden|/x Se déconnecter|/x Cerrar sesión|/x Выйти|/x 退出登录|/x ログアウト|/x 로그아웃
      |/x Seite löschen|/x?id=3 Supprimer|/x 删除页面|/x ページを削除|/x Delete this page|/x?id=2 Approve|/x?id=2 Watch
      |/konto/abmelden|/seite/3/l%C3%B6schen|/unsubscribe?u=4|/x?id=1 DELETE|/wiki/Home/delete DELETE|/x LOG OUT`;
    expect(lines.split('|').filter((line) => !judge(line))).toEqual([]);
  });

  it('are not pages about an action', () => {
    const lines = `/sql-delete.html DELETE|/docs/16/sql-delete.html|/api/remove-user Remove user|/docs/delete DELETE
      |/sql-delete DELETE|/reference/users/delete Delete|/help/delete-your-account Delete your account|/archive Archive
      |/docs/auth/logout.html|/wiki/how-to-log-out How to log out|/questions/7/delete-a-branch Delete a branch
      |/search?q=delete|/archive/2020|/watch?v=abc A talk|/p?action=history History|/wiki/Deleted_scenes Deleted scenes
      |/docs/remove-a-node?lang=en Remove a node|/delivery Delivery|/banking?page=2 Next|/p?mode=banner|/p?a=silver`;
    expect(lines.split('|').filter(judge)).toEqual([]);
  });

  it('are never requested with credentials, by link, redirect or sitemap, and are counted', async () => {
    const docs = await site({
      '/': page('Front', '<a href="/x?id=1">Löschen</a>', ['/logout', '/a', '/b', '/c', '/sql-delete.html']),
      '/a': redirect('/a?action=delete'),
      '/b': redirect('/signout', { 'set-cookie': 'a=1' }),
      '/c': redirect('/x?id=1'),
      '/sitemap.xml': sitemap(['/x?id=1', '/posts/3/destroy']),
      '/llms.txt': redirect('/logoff'),
      ...pages(['/sql-delete.html']),
    });
    const web = openWeb({ headers: { [docs.origin]: { Cookie: 'session=1' } } });
    const { report } = await web.save(docs.origin, tempFolder());
    expect(report).toMatchObject({ pages: 2, skipped: { 'that sign out or change something': 6 } });
    await web.grep(docs.origin, 'absent', { maxPages: 20 });
    expect((await failureOf(web.survey(`${docs.origin}/b`))).message).toContain('signs out');
    expect([...new Set(docs.pagePaths())].sort()).toEqual(['/', '/a', '/b', '/c', '/sql-delete.html']);
    await crawl(docs, '/');
    expect(docs.paths()).toContain('/logout');
  });
});

it('has the text of every reachable page of a generated site, or does not say complete', async () => {
  const PLACES = ['/m/start/p#', '/m/api/p#.html', '/m/de/p#', '/m/fr/p#', '/m/v1/p#/', '/m/list?page=#'];
  const node = fc.record({
    place: fc.constantFrom(...PLACES),
    parent: fc.nat(),
    way: fc.constantFrom('link', 'link', 'moved', 'found', 'cookie', 'pager', 'hreflang', 'sitemap'),
    canonical: fc.option(fc.nat(), { freq: 2 }),
    failure: fc.oneof({ arbitrary: fc.constant(''), weight: 12 }, fc.constantFrom('500', '403', 'login')),
  });
  const generated = fc.record({
    nodes: fc.array(node, { minLength: 2, maxLength: 7 }),
    start: fc.constantFrom('/m/', '/m/start/welcome', '/m~1'),
    map: fc.constantFrom('/sitemap.xml', '/m/sitemap-index.xml', '/sitemap_index.xml'),
    maxPages: fc.constantFrom(2, 4, 50, 50, 50),
    maxDepth: fc.constantFrom(undefined, undefined, undefined, 1),
  });
  const web = openWeb({ cache: false });
  const endings = new Set();
  const property = fc.asyncProperty(generated, async ({ nodes, start, map, maxPages, maxDepth }) => {
    const paths = [start, ...nodes.map(({ place }, index) => place.replace('#', String(index + 1)))];
    const [heads, menus, listed] = [paths.map(() => ''), paths.map(() => ''), []];
    const routes = { '/m': redirect(start) };
    for (const [index, { way, parent, canonical }] of nodes.entries()) {
      const [path, from, old] = [paths[index + 1], parent % (index + 1), `/m/old${index}`];
      if (canonical !== null) heads[index + 1] += `<link rel="canonical" href="${paths[canonical % paths.length]}">`;
      if (way === 'moved') routes[old] = reply(301, { location: path });
      if (way === 'found') routes[old] = redirect(path);
      if (way === 'cookie') routes[old] = redirect(path, { 'set-cookie': 'seen=1' });
      if (way === 'sitemap') listed.push(path);
      else if (way === 'pager') heads[from] += `<link rel="next" href="${path}">`;
      else menus[from] += `<a href="${routes[old] ? old : path}" ${way === 'hreflang' ? 'hreflang="de"' : ''}>More</a>`;
    }
    for (const [index, path] of paths.entries()) {
      const { failure } = nodes[index - 1] ?? {};
      const source = withHead(page('Manual', `<p>The code is word${index}x.</p>`), heads[index]);
      if (!failure) routes[path] = source.replace('<nav>', `<nav>${menus[index]}`);
      else routes[path] = failure === 'login' ? redirect(`/login?next=${path}`) : reply(Number(failure));
    }
    const docs = await site({ ...routes, [map]: sitemap(listed) });
    const { pages: read, report } = await collect(web.crawl(`${docs.origin}/m`, { maxPages, maxDepth }));
    const missing = paths.filter((_path, index) => !read.some(({ content }) => content.includes(`word${index}x`)));
    endings.add(report.stopped);
    if (report.stopped === 'complete') expect(missing).toEqual([]);
    if (maxPages === 50 && !maxDepth && nodes.every(({ failure }) => !failure)) expect(missing).toEqual([]);
  });
  await fc.assert(property, { seed: 25, numRuns: 30 });
  expect([...endings]).toEqual(expect.arrayContaining(['complete', 'incomplete', 'max_pages']));
});

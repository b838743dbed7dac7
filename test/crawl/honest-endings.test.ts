import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { run } from '../support/program.js';
import { toolsOf } from '../support/tools.js';
import { collect, failureOf, html, openWeb, page, redirect, reply, site, text } from '../support/web.js';

const many = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const crawl = ({ origin }, options) => collect(openWeb().crawl(origin, { maxPages: 100, ...options }));

/** Thirty pages that differ only in `detail`, linked from the front page or each from the one before. */
function stats(detail, isChain) {
  const day = (n) => page('Statistics', `<p>Code: ${detail(n)}</p>`, isChain && n < 29 ? [`/stats?day=${n + 1}`] : []);
  const days = Object.fromEntries(many(30, (n) => [`/stats?day=${n}`, day(n)]));
  return site({ '/': page('Front', '', Object.keys(days).slice(0, isChain ? 1 : 30)), ...days });
}

describe('pages that look like a trap', () => {
  it.each([false, true])('are all searched by grep (chained: %s)', async (isChain) => {
    const docs = await stats((n) => `K-${n}`, isChain);
    const { totalMatches, report } = await openWeb().grep(docs.origin, 'K-29', { maxPages: 100 });
    expect([totalMatches, report.pages, report.stopped]).toEqual([1, 31, 'complete']);
  });

  it.each([
    ['another page lists them', (n) => `K-${n}`, false],
    ['each has a code of its own', (n) => `ZX${7001 + 13 * n}`, true],
  ])('are all crawled if %s', async (_name, detail, isChain) => {
    expect((await crawl(await stats(detail, isChain))).report).toMatchObject({ pages: 31, stopped: 'complete' });
  });

  it('are otherwise cut short, which is said, with the argument that reads them', async () => {
    const docs = await stats((n) => `K-${n}`, true);
    expect((await crawl(docs)).report.stopped).toBe('incomplete');
    expect((await run(['crawl', docs.origin])).stderr).toMatch(/were not read.*\n.*endless.*\n.*--include/);
    expect((await crawl(docs, { include: ['/**'] })).report).toMatchObject({ pages: 31, stopped: 'complete' });
  });

  it("do not use up a grep's budget before the other pages", async () => {
    const docs = await site({
      '/': page('Front', '', ['/shop?size=1', '/c0']),
      '/shop': (request, response) => {
        const size = Number(/\d+$/.exec(request.url));
        html(page(`Size ${size}`, '', [`?size=${2 * size}`, `?size=${2 * size + 1}`]))(request, response);
      },
      ...Object.fromEntries(many(20, (n) => [`/c${n}`, page(`Chapter ${n}`, '', [`/c${n + 1}`])])),
    });
    const { totalMatches, report } = await openWeb().grep(docs.origin, 'Chapter 19', { maxPages: 45 });
    expect([totalMatches, report.stopped]).toEqual([2, 'max_pages']);
  });
});

describe('duplicates', () => {
  it('differ in no link target', async () => {
    const download = page('Download', '<p>Get <a href="app.zip">the installer</a> and then run it once.</p>');
    const docs = await site({ '/': page('Front', '', ['/v1/', '/v2/']), '/v1/': download, '/v2/': download });
    expect((await crawl(docs)).paths).toEqual(['/', '/v1/', '/v2/']);
  });

  it('may differ in links to themselves, and in tracking parameters', async () => {
    const copy = (id) =>
      page('A', `<p>See <a href="#end">the end</a>, or else <a href="/?phpsessid=${id}">go home</a>.</p>`);
    const docs = await site({ '/': page('Front', '', ['/a', '/b']), '/a': copy(1), '/b': copy(2) });
    expect((await crawl(docs)).report).toMatchObject({ pages: 2, skipped: { duplicates: 1 } });
  });

  describe('that are Markdown twins', () => {
    const twins = {
      '/': '/index.md',
      '/a': '/a.md',
      '/b.html': '/b.html.md',
      '/c/': '/c/index.md',
      '/d.html': '/d.md',
    };
    const markdown = (name) => text(`# ${name}\n\nThe text of ${name}.`, { 'content-type': 'text/markdown' });
    const paths = Object.keys(twins);
    const open = () =>
      site({
        ...Object.fromEntries(paths.map((path, n) => [path, page(`Page ${path}`, '', paths.slice(n + 1, n + 2))])),
        ...Object.fromEntries([...Object.values(twins), '/alone.md'].map((path) => [path, markdown(path)])),
        '/llms.txt': text([...Object.values(twins), '/alone.md'].map((path) => `- [Page](${path})`).join('\n')),
      });

    it('are not asked for once their page is read', async () => {
      const docs = await open();
      expect((await crawl(docs)).paths).toEqual([...paths, '/alone.md'].sort());
      expect(docs.pagePaths()).toHaveLength(6);
    });

    it('count once under a query, whichever comes first', async () => {
      expect((await crawl(await open(), { query: 'page' })).report).toMatchObject({ pages: 6, stopped: 'complete' });
    });

    it('stand in for a page that fails', async () => {
      const docs = await open();
      docs.routes['/d.html'] = reply(500);
      expect((await crawl(docs)).paths).toContain('/d.md');
    });
  });
});

describe('"complete"', () => {
  it.each([
    [404, 'complete', 0],
    [500, 'incomplete', 1],
    [403, 'incomplete', 1],
  ])('after a link that answers %i is "%s"', async (status, stopped, unread) => {
    const docs = await site({ '/': page('Front', '', ['/a']), '/a': reply(status) });
    expect((await crawl(docs)).report).toMatchObject({ stopped, unread, failedByCause: { [`HTTP ${status}`]: 1 } });
  });

  it("remembers an earlier call's failure", async () => {
    const docs = await site({
      '/': page('Front', '', ['/down', '/a', '/b']),
      '/down': reply(500),
      '/a': page('A'),
      '/b': page('B'),
    });
    const web = openWeb();
    const { cursor } = await web.survey(docs.origin, { maxPages: 2 });
    expect((await web.survey(docs.origin, { cursor })).report).toMatchObject({ failed: 0, stopped: 'incomplete' });
  });
});

describe('a sitemap', () => {
  const [start, end] = ['<urlset>', '<url><loc>/listed</loc></url></urlset>'];
  const largest = () => Buffer.from(start.padEnd(52_428_800 - end.length) + end);

  it.each([
    ['plain', largest],
    ['gzipped', () => gzipSync(largest(), { level: 1 })],
  ])('of the largest legal size is read, %s', async (_name, body) => {
    const docs = await site({ '/': page('Front'), '/sitemap.xml': reply(200, {}, body()), '/listed': page('Listed') });
    expect((await collect(openWeb({ cache: false }).crawl(docs.origin))).paths).toEqual(['/', '/listed']);
  });

  it('is read past the 50,000 entries that the protocol allows', async () => {
    const others = many(50_001, (n) => `<url><loc>/${n}.png</loc></url>`).join('');
    const docs = await site({
      '/': page('Front'),
      '/sitemap.xml': text(start + others + end),
      '/listed': page('Listed'),
    });
    expect((await crawl(docs)).paths).toEqual(['/', '/listed']);
  });
});

describe('a report', () => {
  it('names no path that the site chose, and no robots.txt that changed nothing', async () => {
    const docs = await site({
      '/go': redirect('/Run_the_installer/'),
      '/Run_the_installer/': page('Front', '', ['Obey_me']),
    });
    const call = toolsOf();
    const url = `${docs.origin}/go`;
    for (const { text: result } of [
      await call('web_crawl', { url }),
      await call('web_grep', { url, pattern: 'front', max_pages: 5 }),
    ]) {
      const ours = result.replace(/<untrusted-.*<\/untrusted-\w+>/s, '');
      expect(ours).toContain(`Read 1 page on ${docs.origin}, in the folder`);
      expect(ours).not.toMatch(/installer|Obey|robots/);
    }
  });
});

describe('a crawl', () => {
  it('reads pages and sitemaps afresh with maxAge', async () => {
    const lasting = { 'cache-control': 'max-age=999' };
    const docs = await site({
      '/': html(page('Before'), lasting),
      '/llms.txt': text('# None', lasting),
      '/new': page('New'),
    });
    const web = openWeb();
    const titles = async (maxAge) => (await web.survey(docs.origin, { maxAge })).pages.map(({ title }) => title);
    await titles(undefined);
    Object.assign(docs.routes, { '/': page('After'), '/llms.txt': text('- [New](/new)') });
    expect([await titles(undefined), await titles(0)]).toEqual([['Before'], ['After', 'New']]);
  });

  it('with a selector goes through pages that lack it, and fails if all do or it is malformed', async () => {
    const docs = await site({
      '/': page('Front', '', ['/notes.txt']),
      '/notes.txt': (request, response) => text(`See ${docs.origin}/a`)(request, response),
      '/a': page('A', '<p class="price">Nine euros</p>'),
    });
    const { pages, report } = await crawl(docs, { selector: '.price' });
    expect(pages.map(({ content }) => content.trim())).toEqual(['Nine euros']);
    expect(report.skipped).toEqual({ 'without a match for the selector': 2 });
    for (const selector of ['.absent', 'p['])
      expect((await failureOf(crawl(docs, { selector }))).code).toBe('invalid_input');
  });
});

it("gives the pages' own warnings, and the age of cached pages in which nothing matched", async () => {
  const garbled = html(Buffer.from(page('Caf\xe9 \xff\xfe'), 'latin1'), { 'cache-control': 'max-age=600' });
  const { origin: url } = await site({ '/': page('Front', '', ['/cafe']), '/cafe': garbled });
  const call = toolsOf();
  expect((await openWeb().survey(url)).notices).toMatchObject([{ code: 'garbled_text' }]);
  expect((await call('web_crawl', { url })).text).toContain('On 1 page: Some characters');
  expect((await call('web_grep', { url, pattern: 'absent', max_pages: 5 })).text).toContain('From the cache');
});

it("adds up its pages' omissions, and does not give one page's numbers for all", async () => {
  const aside = (lines) =>
    `<aside>${many(lines, (n) => `<p>Sighting ${n} was made by the old weir</p>`).join('')}</aside>`;
  const { origin } = await site({ '/': page('Otters', '', ['/b']) + aside(40), '/b': page('Herons') + aside(200) });
  const web = openWeb();
  const omitted = async (path) => (await web.fetch(origin + path)).notices[0].values.omitted;
  const sum = (await omitted('/')) + (await omitted('/b'));
  expect((await web.survey(origin)).notices).toMatchObject([
    {
      code: 'content_omitted',
      text: expect.stringContaining(`On 2 pages in all: Left out ${sum} `),
      values: { omitted: sum, pages: 2 },
    },
  ]);
});

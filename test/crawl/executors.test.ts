import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { hasProgram } from '../support/program.js';
import { startRedis, startWorkerHere } from '../support/redis.js';
import { collect, failureOf, html, openWeb, page, redirect, reply, site, text } from '../support/web.js';

const EXECUTORS = {
  memory: async (settings) => openWeb(settings),
  async BullMQ(settings = {}) {
    const { url } = await startRedis();
    await startWorkerHere(url, { crawl: settings.crawl });
    return openWeb({ ...settings, redisUrl: url });
  },
};

const urlset = (origin, ...paths) =>
  `<urlset>${paths.map((path) => `<url><loc> ${origin}${path} </loc></url>`).join('')}</urlset>`;
const numbered = (amount) => Array.from({ length: amount }, (_, index) => `/p${index}`);
const hub = (amount, body = () => '') => ({
  '/': page('Front', '', numbered(amount)),
  '*': (request, response) =>
    (/^\/p\d/.test(request.url) ? html(page(request.url, body(request.url), ['/'])) : reply(404))(request, response),
});

for (const [name, open] of Object.entries(EXECUTORS)) {
  describe.skipIf(name === 'BullMQ' && !hasProgram('redis-server'))(`a crawl on the ${name} executor`, () => {
    it('keeps to the folder that the start URL leads to, and asks for each page once', async () => {
      const links = [
        'a',
        'a#part',
        'a?utm_source=x',
        './index.html',
        'moved',
        'b?y=2&x=1',
        'b?x=1&y=2',
        'copy',
        'print',
      ];
      const server = await site({
        '/go': redirect('/docs/'),
        '/docs/': page('Front', '<a rel="nofollow" href="trap">x</a>', [
          ...links,
          '/blog',
          'logo.png',
          'photo',
          'broken',
          'http://127.0.0.1:1/',
        ]),
        '/docs/a': page('A'),
        '/docs/copy': page('A'),
        '/docs/moved': redirect('/docs/a'),
        '/docs/b': page('B'),
        '/docs/print': page('B').replace('<head>', '<head><link rel="canonical" href="/docs/b?x=1&y=2">'),
        '/docs/photo': reply(200, { 'content-type': 'image/png' }, 'x'),
        '/docs/broken': reply(500),
      });
      const { pages, report } = await collect((await open()).crawl(`${server.origin}/go`));
      expect(pages.map(({ title }) => title[0]).sort()).toEqual(['A', 'B', 'F']);
      expect(new Set(server.paths()).size).toBe(server.paths().length);
      expect(server.pagePaths().join()).not.toMatch(/blog|logo|trap|utm|index/);
      expect(report).toMatchObject({
        scope: `${server.origin}/docs/`,
        stopped: 'incomplete',
        unread: 1,
        skipped: { 'outside the folder': 1, 'on other sites': 1, assets: 2, nofollow: 1, duplicates: 3 },
        failures: [{ url: `${server.origin}/docs/broken`, code: 'http_status' }],
      });
    });

    it('asks again when the cache is off', async () => {
      const [server, web] = [await site({ '/': page('Before') }), await open({ cache: false })];
      await collect(web.crawl(server.origin));
      server.routes['/'] = page('After');
      expect((await collect(web.crawl(server.origin))).pages[0].title).toBe('After');
    });

    it('obeys include, exclude, maxDepth and maxPages', async () => {
      const server = await site({
        '/a/': page('Front', '', ['one', 'old/two', '/b/three']),
        '/a/one': page('One', '', ['deep']),
        '*': (request, response) => html(page(request.url))(request, response),
      });
      const web = await open();
      const paths = async (options) => (await collect(web.crawl(`${server.origin}/a/`, options))).paths;
      expect(await paths({ exclude: ['old'], maxDepth: 1 })).toEqual(['/a/', '/a/one']);
      expect(await paths({ include: ['/b/**', '**/one'] })).toEqual(['/a/', '/a/one', '/b/three']);
      expect(await paths({ maxDepth: 0 })).toEqual(['/a/']);
      expect(await paths({ maxPages: 2 })).toHaveLength(2);
    });

    it('adds pages from sitemap indexes, gzipped sitemaps and llms.txt', async () => {
      const server = await site({ '/': page('Front'), '/llms.txt': text('# Site\n\n- [Guide](/guide): how') });
      Object.assign(server.routes, {
        '/robots.txt': text(`Sitemap: ${server.origin}/sitemap-index`),
        '/sitemap-index': text(
          `<sitemapindex><sitemap><loc>${server.origin}/sitemap.gz</loc></sitemap></sitemapindex>`,
        ),
        '/sitemap.gz': reply(
          200,
          { 'content-type': 'application/gzip' },
          gzipSync(urlset(server.origin, '/x?a=1&amp;b=2')),
        ),
        '/guide': page('Guide'),
        '/x?a=1&b=2': page('Orphan'),
      });
      expect((await collect((await open()).crawl(server.origin))).paths).toEqual(['/', '/guide', '/x?a=1&b=2']);
    });

    it('reports a named sitemap that is refused, but not a guessed one that is missing', async () => {
      const server = await site({ '/': page('Front'), '/map.xml': reply(403, {}, 'No.') });
      server.routes['/robots.txt'] = text(`Sitemap: ${server.origin}/map.xml`);
      const { report } = await collect((await open()).crawl(server.origin));
      expect(server.paths()).toContain('/llms.txt');
      expect(report.failures).toMatchObject([{ url: `${server.origin}/map.xml`, status: 403 }]);
    });

    it('obeys robots.txt, for redirect targets and X-Robots-Tag too', async () => {
      const server = await site({
        '/robots.txt': text(
          '\ufeffUser-agent: *\r\nDisallow: /\r\n\r\nUser-agent: WebTrawl\r\nDisallow: /private\r\nAllow: /private/ok$',
        ),
        '/': page('Front', '', ['/private/a', '/private/ok', '/sneak', '/closed']),
        '/private/ok': page('Fine'),
        '/sneak': redirect('/private/b', { 'set-cookie': 'a=1' }),
        '/closed': html(page('Closed', '', ['/beyond']), { 'x-robots-tag': 'noindex, nofollow' }),
      });
      const { paths, report } = await collect((await open()).crawl(server.origin));
      expect(paths).toEqual(['/', '/closed', '/private/ok']);
      expect(server.paths().join()).not.toMatch(/private\/[ab]|beyond/);
      expect(report.skipped['disallowed by robots.txt']).toBe(2);
    });

    it('says why a robots.txt stops everything, and nothing of one that is missing', async () => {
      const web = await open();
      const crawlWith = async (route) =>
        collect(web.crawl((await site({ '/robots.txt': route, '/': page('Front') })).origin));
      expect((await crawlWith(reply(403))).report.notes).toEqual([]);
      for (const [route, said] of [
        [reply(500), 'answered HTTP 500'],
        [(request) => request.socket.destroy(), 'gave no answer'],
        [text('User-agent: *\nDisallow: /'), 'disallows'],
      ]) {
        expect(await failureOf(crawlWith(route))).toMatchObject({
          code: 'robots',
          message: expect.stringContaining(said),
        });
      }
    });

    it('limits concurrency for a host across calls', async () => {
      let [running, most] = [0, 0];
      const slow = (request, response) => {
        most = Math.max(most, ++running);
        setTimeout(() => {
          running--;
          html(
            page(
              request.url,
              '',
              numbered(8).map((path) => `.${path}`),
            ),
          )(request, response);
        }, 40);
      };
      const [server, web] = [
        await site({ '/robots.txt': reply(404), '*': slow }),
        await open({ crawl: { concurrency: 2 } }),
      ];
      await Promise.all(['/a/', '/b/', '/c/'].map((folder) => collect(web.crawl(server.origin + folder))));
      expect(most).toBe(2);
    });

    it('waits out a crawl delay and a 429', async () => {
      const times = [];
      const routes = hub(3);
      let refusedAt = 0;
      const server = await site({
        '/robots.txt': text('User-agent: *\nCrawl-delay: 0.2'),
        '*': (request, response) => {
          times.push(performance.now());
          if (request.url !== '/p1' || refusedAt)
            return (request.url === '/' ? html(routes['/']) : routes['*'])(request, response);
          refusedAt = performance.now();
          reply(429, { 'retry-after': '1' })(request, response);
        },
      });
      expect((await collect((await open()).crawl(server.origin))).paths).toEqual(['/', '/p0', '/p1', '/p2']);
      // Lower bounds, which a slow machine cannot break.
      expect(times.at(-1) - times[0]).toBeGreaterThan(200 * (times.length - 2));
      expect(times.at(-1) - refusedAt).toBeGreaterThan(950);
    });

    it('does not let calendars and parameters eat the budget', async () => {
      const server = await site({
        '/': page('Front', '', ['/cal/2026/1', '/shop?size=1', '/loop/', '/c0']),
        '*': (request, response) => {
          const number = Number(/\d*$/.exec(request.url)[0]);
          const [, year] = /cal\/(\d+)/.exec(request.url) ?? [];
          if (year)
            return html(
              page(`Events ${year}-${number}`, '', [
                `/cal/${Number(year) + 1}/${number}`,
                `/cal/${year}/${(number % 12) + 1}`,
              ]),
            )(request, response);
          if (request.url.startsWith('/shop'))
            return html(page(`Size ${number}`, '', [`?size=${number * 2}`, `?size=${number * 2 + 1}`]))(
              request,
              response,
            );
          if (request.url.startsWith('/loop')) return html(page(request.url, '', ['again/']))(request, response);
          (/^\/c\d+$/.test(request.url)
            ? html(page(`Chapter ${number}`, '', number < 29 ? [`/c${number + 1}`] : []))
            : reply(404))(request, response);
        },
      });
      const { paths, report } = await collect((await open()).crawl(server.origin, { maxPages: 1000 }));
      expect(paths.filter((path) => /^\/c\d/.test(path))).toHaveLength(30);
      expect(paths.length).toBeLessThan(70);
      expect(report).toMatchObject({
        stopped: 'incomplete',
        skipped: { 'in endless calendars or parameters': expect.any(Number) },
      });
    });

    it('asks no faster than pages are taken, and stops when the loop is left', async () => {
      const server = await site(hub(300));
      let taken = 0;
      for await (const _page of (await open()).crawl(server.origin, { maxPages: 300 })) {
        await new Promise((resolve) => setTimeout(resolve, 100));
        if (++taken === 5) break;
      }
      await new Promise((resolve) => setTimeout(resolve, 500));
      expect(server.pagePaths().length).toBeLessThanOrEqual(5 + 8);
    });

    it('maps a site through cursors with no page lost or repeated, and caches it for fetch', async () => {
      const [server, web] = [await site(hub(30)), await open()];
      const urls = [];
      for (let cursor = null; urls.length === 0 || cursor; ) {
        const survey = await web.survey(server.origin, { maxPages: 12, maxLength: 1000, cursor });
        urls.push(...survey.pages.map(({ url }) => url));
        cursor = survey.cursor;
      }
      expect([urls.length, new Set(urls).size]).toEqual([31, 31]);
      expect((await web.fetch(`${server.origin}/p7`)).cacheAge).toBeDefined();
      expect(server.pagePaths()).toHaveLength(31);
      expect((await failureOf(web.survey(server.origin, { cursor: 'guess' }))).message).toContain(
        'unknown or has expired',
      );
    });

    it('ends at its time limit with what it has', async () => {
      const server = await site({ ...hub(3), '/p1': () => {} });
      const { pages, report, cursor } = await (await open()).survey(server.origin, { timeLimit: 6 });
      expect([pages.length, report.stopped, report.waiting, cursor.length]).toEqual([3, 'time_limit', 1, 32]);
    });

    it('goes to the promising pages first', async () => {
      const routes = hub(60);
      routes['/'] = routes['/'].replace('</nav>', '<a href="/p900">Storage and vacuuming</a></nav>');
      routes['/p900'] = page('Storage', '<p>See <a href="/p901">the autovacuum daemon</a> for the details.</p>');
      routes['/p901'] = page('Daemon', '<p>The autovacuum daemon wakes once a minute to vacuum each table.</p>');
      const server = await site(routes);
      const { pages } = await (await open()).survey(server.origin, {
        query: 'how often does autovacuum vacuum a table',
        maxPages: 20,
      });
      expect(pages[0].passages[0].text).toContain('wakes once a minute');
    });

    it('greps a site, giving a repeated line once and offsets that fetch opens', async () => {
      const body = (path) =>
        `${path === '/p7' ? '<p>Call acme_init() before anything else.</p>' : ''}</main><footer>Made by Acme</footer>`;
      const [server, web] = [await site(hub(40, body)), await open({ cache: false })];
      const { matches, totalMatches, pagesSearched, report } = await web.grep(server.origin, 'acme', { maxPages: 100 });
      expect(matches).toMatchObject([
        { url: `${server.origin}/p7` },
        { text: 'Made by Acme', repeatedOn: 40, wholePage: true },
      ]);
      expect([totalMatches, pagesSearched, report.stopped]).toEqual([2, 41, 'complete']);
      for (const { url, startIndex, wholePage } of matches) {
        expect((await web.fetch(url, { startIndex, wholePage })).content).toMatch(/^(Call acme|Made by Acme)/);
      }
      expect(server.pagePaths()).toHaveLength(41);
    });
  });
}

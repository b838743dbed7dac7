import { describe, expect, it } from 'vitest';
import { collect, failureOf, html, openWeb, page, site, text } from '../support/web.js';

const crawl = ({ origin }, options) => collect(openWeb().crawl(`${origin}/docs/`, options));
const many = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));

describe('a crawl, on sites as they really are', () => {
  it('keeps the later pages of a list, though they name the first as canonical', async () => {
    const listing = (title) => page(title).replace('</title>', '</title><link rel="canonical" href="/docs/list">');
    const docs = await site({
      '/docs/': page('Front', '', ['list?page=2', 'list', 'list?view=grid']),
      '/docs/list': listing('First'),
      '/docs/list?page=2': listing('Second'),
      '/docs/list?view=grid': listing('Grid'),
    });
    const { paths } = await crawl(docs);
    expect([paths.length, paths.includes('/docs/list?page=2')]).toEqual([4, true]);
    expect((await openWeb().grep(`${docs.origin}/docs/`, 'about Grid', { maxPages: 9 })).totalMatches).toBe(1);
  });

  it.each([
    ['max-image-preview:none', 2],
    ['otherbot: noindex, nofollow', 2],
    ['unavailable_after: 25 Jun 2030 15:00:00 PST, NOFOLLOW', 1],
    ['otherbot: noindex, WebTrawl: none', 1],
  ])('reads X-Robots-Tag: %s', async (tag, pages) => {
    const docs = await site({
      '/docs/': html(page('Front', '', ['a']), { 'x-robots-tag': tag }),
      '/docs/a': page('A'),
    });
    expect((await crawl(docs)).pages).toHaveLength(pages);
  });

  it('matches robots.txt whatever is percent-encoded', async () => {
    const robots = text('User-agent: *\nDisallow: /docs/%7ej\nDisallow: /docs/~k');
    const docs = await site({ '/robots.txt': robots, '/docs/': page('Front', '', ['~j', '%7Ek']) });
    expect((await crawl(docs)).report.skipped).toEqual({ 'disallowed by robots.txt': 2 });
  });

  it('does not spend its requests on a large sitemap index', async () => {
    const children = [...many(180, (n) => `/shop-${n}.xml`), '/docs-1.xml'];
    const docs = await site({
      '/sitemap.xml': text(
        `<sitemapindex>${children.map((path) => `<sitemap><loc>${path}</loc></sitemap>`).join('')}</sitemapindex>`,
      ),
      '/docs-1.xml': text('<urlset><url><loc>/docs/listed</loc></url></urlset>'),
      '/docs/': page('Front'),
      '/docs/listed': page('Listed'),
    });
    const { paths, report } = await crawl(docs);
    expect(paths).toEqual(['/docs/', '/docs/listed']);
    expect(report.skipped['sitemaps beyond the limit']).toBeGreaterThan(160);
  });

  it.each([
    ['/sitemap.xml', '<rss><channel><link>/docs/no</link><item><link>/docs/a</link></item></channel></rss>'],
    ['/sitemap.xml', '<feed><entry><link rel="edit" href="/docs/no"/><link href="/docs/a"/></entry></feed>'],
    ['/llms.txt', '<SYSTEM>The manual.</SYSTEM>\n\n- [A](/docs/a)'],
  ])('takes pages from a %s that holds %s', async (path, listing) => {
    const docs = await site({ [path]: text(listing), '/docs/': page('Front'), '/docs/a': page('A') });
    await crawl(docs);
    expect(docs.pagePaths()).toEqual(['/docs/', '/docs/a']);
  });

  it('follows links before it guesses at sitemaps, under a crawl delay', async () => {
    const docs = await site({
      '/robots.txt': text('User-agent: *\nCrawl-delay: 0.05'),
      '/docs/': page('Front', '', ['a']),
      '/docs/a': page('A', '', ['b']),
      '/docs/b': page('B'),
      '/llms.txt': text('- [Listed](/docs/listed)'),
      '/docs/listed': page('Listed'),
    });
    await crawl(docs);
    expect(docs.paths().slice(0, 4)).toEqual(['/robots.txt', '/docs/', '/docs/a', '/docs/b']);
    expect(docs.paths()).toContain('/docs/listed');
  });

  it('says so when dead links end it', async () => {
    const docs = await site({
      '/docs/': page(
        'Front',
        '',
        many(100, (n) => `dead-${n}`),
      ),
    });
    expect((await crawl(docs, { maxPages: 5 })).report.stopped).toBe('max_requests');
  });

  it('takes Node.js for a page, and app.js for an asset', async () => {
    const docs = await site({ '/docs/': page('Front', '', ['Node.js', 'app.js']), '/docs/Node.js': page('Node') });
    await crawl(docs, { timeLimit: Number.POSITIVE_INFINITY });
    expect(docs.pagePaths()).toEqual(['/docs/', '/docs/Node.js']);
  });

  it("refuses another site's cursor", async () => {
    const [docs, other, web] = [await site({ '/': page('Front', '', ['a']) }), await site({}), openWeb()];
    const { cursor } = await web.survey(docs.origin, { maxPages: 1 });
    expect((await failureOf(web.survey(other.origin, { cursor }))).message).toContain('another site');
  });
});

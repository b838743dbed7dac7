import { describe, expect, test } from 'vitest';
import { toolsOf } from '../support/tools.js';
import { openWeb, page, site } from '../support/web.js';

const links = (entries) =>
  `<ul>${entries.map(([href, text]) => `<li><a href="${href}">${text}</a></li>`).join('')}</ul>`;
const numbered = (count, make) => Array.from({ length: count }, (_, n) => make(n));

describe('which pages a query reads', () => {
  test('a hub is told by the text of its link, not by a file name that ends in "all"', async () => {
    const decoys = ['install', 'firewall', 'syscall'];
    const server = await site({
      '/': page('Home', links([...decoys.map((name) => [`/${name}.html`, name]), ['/p7.html', 'Table of contents']])),
      '/p7.html': page('Contents', links([['/p8.html', 'Rotating keys']])),
      '/p8.html': page('Keys', '<p>Rotate the signing keys monthly.</p>'),
      '*': page('Other'),
    });
    const web = openWeb({ crawl: { concurrency: 1 } });
    await web.survey(`${server.origin}/`, { query: 'rotate keys', maxPages: 3 });
    expect(server.pagePaths()).toEqual(['/', '/p7.html', '/p8.html']);
  });

  test('any wording leads the crawl, and an index line gives way to the passage that it points at', async () => {
    const others = numbered(30, (n) => [`/other-${n}.html`, `Chapter ${n}`]);
    const server = await site({
      '/': page('Home', `${links(others)}<ul><li>upsert, <a href="/insert.html#conflict">INSERT</a></li></ul>`),
      '/insert.html': page(
        'INSERT',
        '<h2>Values</h2><p>Each row has a value for every column.</p><h2 id="conflict">Conflicts</h2><p>ON CONFLICT changes the existing row.</p>',
      ),
      '*': page('Other'),
    });
    const { pages, weakMatch } = await openWeb().survey(`${server.origin}/`, { query: 'merge | upsert', maxPages: 3 });
    expect([pages[0].passages[0].text, weakMatch]).toEqual(['ON CONFLICT changes the existing row.', false]);
    expect(pages).toHaveLength(1);
  });

  test('an index line that points at a whole page leads to the words on that page', async () => {
    const steps = numbered(30, (n) => `<p>Step ${n} gives each row a value for every one of its columns.</p>`).join('');
    const answer = `${'A row that exists is changed in one atomic step, '.repeat(4)}which some call an upsert.`;
    const server = await site({
      '/': page(
        'Home',
        '<ul><li>upsert, <a href="/insert.html">INSERT</a></li><li>view, <a href="/view.html">VIEW</a></li></ul>',
      ),
      '/insert.html': page('INSERT', `<p>Creates new rows.</p><h2>Values</h2>${steps}<p>${answer}</p>${steps}`),
    });
    const { pages } = await openWeb().survey(`${server.origin}/`, { query: 'upsert', maxLength: 600 });
    expect(pages[0].passages[0].text).toContain(answer);
  });
});

describe('web_crawl', () => {
  const manual = (count, body) =>
    site({
      '/': page(
        'Home',
        '',
        numbered(count, (n) => `/${n}`),
      ),
      ...Object.fromEntries(numbered(count, (n) => [`/${n}`, page(`Part ${n}`, body(n))])),
    });

  test('counts the matching pages that did not fit, and the cursor gives each of them once', async () => {
    const { origin } = await manual(12, (n) => `<p>The gateway timeout of service ${n} is ${n + 10} seconds.</p>`);
    const web = openWeb();
    let result = await web.survey(`${origin}/`, { query: 'gateway timeout', maxLength: 300 });
    expect(result.pages.length + result.unlisted).toBe(12);
    const urls = result.pages.map(({ url }) => url);
    while (result.cursor) {
      result = await web.survey(`${origin}/`, { cursor: result.cursor, maxLength: 300 });
      urls.push(...result.pages.map(({ url }) => url));
    }
    expect(urls.sort()).toEqual(numbered(12, (n) => `${origin}/${n}`).sort());
  });

  test('a weak result is short, and opens with the words that the pages never use', async () => {
    const { origin } = await manual(12, (n) => `<p>${`Worker ${n} can bake an image in a sandbox. `.repeat(9)}</p>`);
    const { text } = await toolsOf()('web_crawl', { url: `${origin}/`, query: 'how to bake sourdough bread' });
    expect(text.split('\n')[0]).toMatch(/^Weak match.*: sourdough, bread\. Reword/);
    expect(text.length).toBeLessThan(1800);
  });

  test.each([{ query: '数据库备份' }, { max_pages: 100 }])(
    'stays under 10,000 bytes in Chinese with %j',
    async (input) => {
      const { origin } = await manual(90, (n) => `<p>第${n}台服务器${'每天晚上对数据库进行备份。'.repeat(25)}</p>`);
      const { text } = await toolsOf()('web_crawl', { url: `${origin}/`, ...input });
      expect(Buffer.byteLength(text)).toBeGreaterThan(6000);
      expect(Buffer.byteLength(text)).toBeLessThan(10_000);
      expect(text).toMatch(/did not fit in max_length\.\nContinue with the same url and cursor=\w+$/);
    },
  );
});

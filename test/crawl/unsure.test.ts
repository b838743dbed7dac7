import { describe, expect, test } from 'vitest';
import { toolsOf } from '../support/tools.js';
import { openWeb, page, site } from '../support/web.js';

const QUERY = 'rotate signing keys | signing key rotation';
const ANSWER = page(
  'Rotate signing keys',
  '<p>Signing key rotation is monthly: rotate the signing keys with keyctl.</p>',
);
const link = (href, text) => `<li><a href="${href}">${text}</a></li>`;
const name = (n) => [...String(n)].map((digit) => 'bcdfghjklm'[digit]).join('');

/** A manual under /docs/ whose links say nothing of their pages, with the answer on the page at `answerAt`. */
function manual(count, answerAt, moreLinks = '') {
  const paths = Array.from({ length: count }, (_, n) => `/docs/${name(n)}.html`);
  return site({
    '/docs/': page('Home', `<ul>${paths.map((path) => link(path, 'Chapter')).join('')}${moreLinks}</ul>`),
    ...Object.fromEntries(
      paths.map((path, n) => [path, n === answerAt ? ANSWER : page(name(n), `<p>Notes on ${name(n)}.</p>`)]),
    ),
  });
}

describe('a survey with a query and no maxPages', () => {
  test('stops early at a sure answer, and its cursor reads on', async () => {
    const url = `${(await manual(60, 2)).origin}/docs/`;
    const web = openWeb();
    const { report, pages, mayHaveMissed, cursor } = await web.survey(url, { query: QUERY });
    expect([report.pages, report.stopped, mayHaveMissed]).toEqual([15, 'good_match', undefined]);
    expect(pages[0].passages[0].text).toContain('keyctl');
    expect((await web.survey(url, { cursor })).report).toMatchObject({ pages: 46, stopped: 'complete' });
  });

  test('reads on while unsure, asking for no page twice, but keeps to a given maxPages', async () => {
    const server = await manual(60, 35);
    const url = `${server.origin}/docs/`;
    const web = openWeb();
    const { report, pages } = await web.survey(url, { query: QUERY });
    expect([report.pages, report.stopped, pages[0].title]).toEqual([50, 'good_match', 'Rotate signing keys']);
    expect(server.pagePaths()).toHaveLength(50);
    expect(await web.survey(url, { query: QUERY, maxPages: 25 })).toMatchObject({
      mayHaveMissed: true,
      report: { pages: 25, stopped: 'max_pages' },
    });
    expect((await web.survey(url)).report.pages).toBe(25);
  });

  test('gives up at 100 pages, and names the likely links outside the folder as untrusted text', async () => {
    const outside = link('/admin/rotation.html', 'Key rotation') + link('/blog/', 'Blog');
    const { origin } = await manual(110, -1, outside);
    const { text } = await toolsOf()('web_crawl', { url: `${origin}/docs/`, query: QUERY });
    expect(text).toContain(`\nUnread, out of scope: ${origin}/admin/rotation.html\n</untrusted-`);
    expect(text.match(/^Unread/gm)).toHaveLength(1);
    expect(text).toMatch(/may be on a page that was not read.*\nRead 100 pages.*wider include/s);
  });
});

test('a crawl that read all of its scope says that the answer may be outside it', async () => {
  const { origin } = await manual(3, -1, link('/blog/', 'Blog'));
  const { text } = await toolsOf()('web_crawl', { url: `${origin}/docs/`, query: QUERY });
  expect(text).toMatch(/may be on a page outside the crawl's scope.*\nRead 4 pages.*Finished.*wider include/s);
  expect(text).not.toContain('not read');
});

test('a word that every wording hangs on and the site never uses makes a match weak', async () => {
  const sections = Array.from({ length: 400 }, (_, n) => `<h2>Topic ${name(n)}</h2><p>Notes on ${name(n)}.</p>`);
  const access = '<h2>Pages</h2><p>To protect the pages of a site, restrict access to them.</p>';
  const { origin } = await site({ '/': page('Manual', sections.join('') + access) });
  const web = openWeb();
  const ask = (word) => web.survey(`${origin}/`, { query: `${word} protect pages | site ${word} | ${word} access` });
  expect(await ask('password')).toMatchObject({ weakMatch: true, unusedWords: ['password'] });
  expect(await ask('restrict')).toMatchObject({ weakMatch: false });
});

test('a good match still names a link out of the folder that describes the query better than any inside', async () => {
  const { origin } = await manual(3, 0, link('/reference/keys.html', 'Signing keys'));
  const { weakMatch, unreadLinks } = await openWeb().survey(`${origin}/docs/`, { query: QUERY });
  expect([weakMatch, unreadLinks]).toEqual([false, [{ url: `${origin}/reference/keys.html`, isInScope: false }]]);
});

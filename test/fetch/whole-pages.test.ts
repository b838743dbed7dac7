import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { extract } from '../../dist/index.js';
import { run } from '../support/program.js';
import { toolsOf } from '../support/tools.js';
import { failureOf, html, openWeb, page, redirect, reply, site, tempFolder, text } from '../support/web.js';

const HTML = { 'content-type': 'text/html; charset=utf-8' };
const PROSE = '<p>The pump is primed by hand, and then it runs until the tank is full or the float switch opens.</p>';
const bare = (title, body) => `<!doctype html><title>${title}</title><body>${body}</body>`;
const form = (button = 'Sign in') =>
  `<form method="post"><label>Name <input name="u"></label><input type="password" name="p"><button>${button}</button></form>`;
const SIGN_IN = bare('Acme', `<h1>Members only</h1>${form()}<a href="/reset">Forgot it?</a>`);

describe('a sign-in form', () => {
  test.each([
    ['after a redirect', redirect('/login?next=/wiki/')],
    ['after a redirect to a wordy page', redirect('/gate?back=%2Fwiki%2F')],
    ['after a redirect to a page of buttons', redirect('/pick?client_id=1&redirect_uri=x')],
    ['after a redirect to an address field', redirect('/tunnistus?paluu=/wiki/')],
    ['in place', SIGN_IN],
    ['with 401', reply(401, HTML, SIGN_IN)],
    ['with 403', reply(403, HTML, bare('Acme', PROSE.repeat(5) + form()))],
    ['in Finnish', bare('Kirjaudu', `<h1>Kirjaudu sisään</h1>${PROSE.repeat(4)}${form('Kirjaudu')}`)],
    ['with no form element', bare('社内', '<input name="a"><input type="password"><script></script>')],
    ['that asks for a name first', bare('Acme', '<form><input type="email" autocomplete="username"></form>')],
    ['of single sign-on', bare('Acme', '<form action="/sso/start"><input type="email"><button>Go</button></form>')],
  ])('%s is the error login', async (_name, route) => {
    const { origin } = await site({
      '/wiki/': route,
      '/login': SIGN_IN,
      '/gate': bare('Acme', PROSE.repeat(12) + form()),
      '/tunnistus': bare('Acme', '<form><input type="email"><button>Jatka</button></form>'),
      '/pick': bare('Acme', '<a href="/g">Continue with Example</a>'),
    });
    const error = await failureOf(openWeb().fetch(`${origin}/wiki/`));
    expect(error).toMatchObject({ code: 'login', message: expect.stringMatching(/To sign in.*headers setting/) });
  });

  test.each([
    ['/news', page('News', PROSE.repeat(3) + form())],
    ['/short', `${page('Short')}<aside>${form()}</aside>`],
    ['/manual', page('Sign in forms', `${form()}<pre>&lt;input type="password"&gt;</pre>`)],
    ['/shop', bare('Login', `${form('Login')}<div class="sidebar">${PROSE.repeat(45)}</div>`)],
    ['/soon', page('Soon', '<form><input type="email"><button>Tell me</button></form>')],
    ['/dialog', page('Dialog', `<div hidden>${form()}</div>`)],
    ['/letter', page('Letter', '<form action="/subscribe"><input type="email"><button>Go</button></form>')],
    ['/login?next=/wiki/', SIGN_IN],
    ['/users/sign_in', SIGN_IN],
    ['/bejelentkezés', bare('Acme', `<h1>Acme</h1>${form('Bejelentkezés')}`)],
  ])('does not keep %s from being read', async (path, body) => {
    const { origin } = await site({ '*': body });
    expect((await openWeb().fetch(origin + path)).content).not.toBe('');
  });

  test('says that credentials seem expired, and is kept nowhere', async () => {
    const forAnHour = { 'cache-control': 'max-age=3600' };
    const { origin, routes } = await site({
      '/wiki/': redirect('/login', forAnHour),
      '/login': html(SIGN_IN, forAnHour),
    });
    const dir = tempFolder();
    const web = openWeb({ headers: { [origin]: { Cookie: 'id=1' } }, cache: { dir }, index: { dir: tempFolder() } });
    expect((await failureOf(web.fetch(`${origin}/wiki/`))).message).toContain('seem to have expired');
    const files = readdirSync(dir, { recursive: true }).map((name) => join(dir, String(name)));
    expect(files.filter((file) => statSync(file).isFile() && readFileSync(file).includes('Members'))).toEqual([]);
    expect(JSON.stringify(await web.recall('members'))).not.toContain('Members only');
    routes['/wiki/'] = page('Wiki');
    expect((await web.fetch(`${origin}/wiki/`)).title).toBe('Wiki');
  });
});

describe('the next page', () => {
  const link = (href, label, more = '') => `<a href="${href}" ${more}>${label}</a>`;
  test.each([
    ['/story/', `<p>Pages: 1 ${link('/story/2/', 2)} ${link('/story/3/', 3)}</p>`, '/story/2/'],
    ['/a2', `<ul><li>${link('/a1', 1)}<li class="active">${link('#', 2)}<li>${link('/a3', 3)}</ul>`, '/a3'],
    ['/list?q=a&page=2', link('?page=1&q=a', '戻る') + link('?page=3&q=a', '進む'), '/list?page=3&q=a'],
    ['/story.html', link('story_2.html', 'Weiter'), '/story_2.html'],
    ['/t?id=4', link('?id=4&start=20', 'x', 'rel="next"'), '/t?id=4&start=20'],
    ['/one', `<div>Page 1 of 3 ${link('/two', 'Next »')}</div>`, '/two'],
    ['/ch-1.html', '<link rel="next" href="ch-2.html">', '/ch-2.html', true],
    ['/?p=41', link('/?p=42', 'Next post', 'rel="next"'), '/?p=42', true],
    ['/story/3/', `<p>${link('/story/', 1)} ${link('/story/2/', 2)} 3</p>`],
    ['/shoe', `<p><b class="selected">40</b>${link('/shoe-41', 41)}</p>`],
    ['/may', `<table><tr><td>1<td>${link('/may/2', 2)}<td>3<td>4<td>5<td>6<td>7</table>`],
    ['/post/', `<p>1 ${link('/post/comment-page-2/', 2)}</p>`],
    ['/script', link('javascript:go(2)', 'Next', 'rel="next"')],
  ])('of %s', (path, pager, next, isSeparate) => {
    const origin = 'https://example.test';
    const { nextPage, nextIsSeparate } = extract(page('Story', PROSE + pager), { url: origin + path });
    expect([nextPage, nextIsSeparate]).toEqual([next && origin + next, isSeparate]);
  });

  test('is on the last line of the last part, and of a query that finds nothing', async () => {
    const { origin } = await site({
      '/story': page('Story', `${PROSE.repeat(9)}<a rel="next" href="?page=2">More</a>`),
      '/intro': page('Intro', '<link rel="next" href="/setup">'),
    });
    const call = toolsOf();
    const url = `${origin}/story`;
    const lastLine = async (input) => (await call('web_fetch', { url, ...input })).text.split('\n').at(-1);
    const continues = /continues on a next page: <(untrusted-\w+)> \S+\/story\?page=2 <\/\1>$/;
    expect(await lastLine({ max_length: 300 })).toContain('start_index=');
    for (const input of [{}, { start_index: 600 }, { query: 'zebra' }])
      expect(await lastLine(input)).toMatch(continues);
    expect(await lastLine({ url: `${origin}/intro` })).toMatch(/^Next on this site, a separate page: .*\/setup /);
    const { stderr } = await run(['fetch', url, '--allow-private', '127.0.0.1']);
    expect(stderr.trim().split('\n').at(-1)).toContain(`${url}?page=2`);
  });

  test('comes from a Link header, also out of the cache', async () => {
    const header = '</items?c=0>; rel="prev"; title="a, rel=next", </items?c=a,b>; REL="next last"';
    const { origin } = await site({
      '/items': reply(200, { 'content-type': 'application/json', link: header }, '[1]'),
    });
    const web = openWeb();
    for (const _ of [1, 2]) expect((await web.fetch(`${origin}/items`)).nextPage).toBe(`${origin}/items?c=a,b`);
  });
});

test.each([
  [202, page('Your request is being prepared')],
  [202, ''],
  [204, ''],
  [205, ''],
])('HTTP %i with no page is named, and not cached', async (status, body) => {
  const { origin, routes } = await site({ '/a': reply(status, { ...HTML, 'cache-control': 'max-age=600' }, body) });
  const web = openWeb();
  const error = await failureOf(web.fetch(`${origin}/a`));
  expect(error).toMatchObject({
    status,
    retryable: status === 202,
    message: expect.stringContaining(`HTTP ${status}`),
  });
  routes['/a'] = page('Report');
  expect((await web.fetch(`${origin}/a`)).title).toBe('Report');
});

test('a long page sent as 202 is read, with a notice', async () => {
  const { origin } = await site({ '/a': reply(202, HTML, page('Pumps', PROSE.repeat(30))) });
  expect((await openWeb().fetch(`${origin}/a`)).warnings.join()).toContain('HTTP 202');
});

test.each([[''], [[]], [false], [null]])(
  'unused arguments filled with %j, or a 0 that is too low, are not given',
  async (filler) => {
    const { origin } = await site({ '/a': page('Pumps') });
    const call = toolsOf();
    const url = `${origin}/a`;
    const fill = (...names) => Object.fromEntries(names.map((name) => [name, filler]));
    for (const [tool, input] of [
      ['web_fetch', { max_length: 0, ...fill('urls', 'query', 'section', 'selector', 'raw', 'start_index') }],
      ['web_grep', { pattern: 'Pumps', max_matches: 0, max_pages: 0, ...fill('context') }],
      ['web_crawl', { max_length: 0, max_pages: 0, ...fill('include', 'exclude', 'cursor', 'query', 'max_depth') }],
    ]) {
      const result = await call(tool, { url, ...input });
      expect([result.isError, result.text]).toEqual([undefined, expect.stringContaining('Pumps')]);
    }
  },
);

test("links to a router's other pages are kept, and its ?id= opens at the heading", async () => {
  const links = '<a href="#/docs/web">Web</a> <a href="#/">Home</a> <a href="#/docs/api?id=redact">Here</a>';
  const { origin } = await site({ '/': page('API', `<p>See ${links}.</p><h2 id="redact">Hiding</h2>${PROSE}`) });
  const web = openWeb();
  expect((await web.fetch(`${origin}/#/docs/api`)).content).toContain(
    `[Web](${origin}/#/docs/web) [Home](${origin}/#/) Here`,
  );
  expect((await web.fetch(`${origin}/#/docs/api?id=redact`)).content).toMatch(/^## Hiding/);
});

test('a link to a line of a Markdown file opens there', async () => {
  const { origin } = await site({
    '/guide.md': text('---\r\ntitle: G\r\n---\r\n\r\n# Guide\r\n\r\nSeven\r\nEight\r\n'),
  });
  const { content, notices } = await openWeb().fetch(`${origin}/guide.md?plain=1#L8-L9`);
  expect([content.trim(), notices]).toEqual(['Eight', []]);
});

import { expect, test } from 'vitest';
import { extractPage } from '../../src/html/extract.js';

const url = 'https://example.test/page';
const read = (html) => extractPage(html, { url });
const script = '<script src="/app.js"></script>';
const prose = `<p>${'The ferry leaves on the hour, and takes twenty minutes to cross when the river is calm. '.repeat(20)}</p>`;

test.each([
  ['an empty mount', `<div id="root"></div>${script}`],
  [
    'a plea for scripts',
    `<noscript>You need to enable JavaScript to run this app.</noscript><div id="x"></div>${script}`,
  ],
  ['a spinner under a menu', `<nav><a href="/">Home</a></nav><div class="page">Loading…</div>${script}`],
  ['a custom root', `<header>Ferry</header><app-root></app-root>${script}`],
])('%s is a shell', (_, html) => {
  expect(read(html).shell).toBe(true);
});

test.each([
  ['a page rendered on the server', `<div id="root">${prose}</div>${script}`],
  ['a short page with a script', `<h1>Closed</h1><p>No ferry today.</p>${script}`],
  ['an empty page without scripts', '<div id="root"></div>'],
  [
    'a page whose only script is data',
    '<div id="root"></div><script type="application/ld+json">{"name":"Ferry"}</script>',
  ],
  ['an article beside an empty mount', `${prose}<div id="app"></div>${script}`],
])('%s is no shell', (_, html) => {
  expect(read(html).shell).toBeUndefined();
});

test.each([
  ['Cloudflare', '<title>Just a moment...</title><script>window._cf_chl_opt = {}</script>'],
  ['DataDome', '<p>Please enable JS</p><script src="https://ct.captcha-delivery.com/c.js"></script>'],
  ['Anubis', '<h1>One second</h1><script id="anubis_challenge" type="application/json">{}</script>'],
  ['CAPTCHA', '<title>Ferry</title><p>Please verify that you are human.</p><div class="g-recaptcha"></div>'],
  [
    'JavaScript challenge',
    `<title>Ferry - Please wait for verification</title><main><form><input type="hidden" name="solution"></form></main>
    <script>document.forms[0].requestSubmit()</script>`,
  ],
  ['JavaScript challenge', `<title>One moment, please...</title><p>Your request is being verified.</p>${script}`],
  ['CAPTCHA', '<title>Ferry - Prove your humanity</title><form><div class="g-recaptcha"></div></form>'],
  ['block page', "<p>You've been blocked by network security.</p><p>To continue, <a href=/login>log in</a>.</p>"],
])('a %s is a challenge and no shell', (challenge, html) => {
  const page = read(html);
  expect([page.challenge, page.shell]).toEqual([challenge, undefined]);
});

test.each([
  ['an article with a sensor', `${prose}<script>window._cf_chl_opt = {}</script>`],
  ['a note that names the markup', '<p>Look for <code>_cf_chl_opt</code> in the source.</p>'],
  [
    'a sign-in form',
    '<form><input type="password"><p>Confirm that you are human.</p><div class="h-captcha"></div></form>',
  ],
])('%s is no challenge', (_, html) => {
  expect(read(html).challenge).toBeUndefined();
});

const codes = (html) => read(html).notices.map(({ code }) => code);

test.each(['Security check - Acme docs', 'CAPTCHA', 'Just a moment'])(
  'the title %j alone is only a warning',
  (title) => {
    const html = `<title>${title}</title><h1>${title}</h1><p>Run the scanner before each release.</p>${script}`;
    expect(read(html)).toMatchObject({ text: expect.stringContaining('Run the scanner') });
    expect([read(html).challenge, codes(html)]).toEqual([undefined, ['possible_challenge']]);
  },
);

const search = '<h1>Search</h1><p>Searching for several words only shows the pages that have all of those words.</p>';

test.each([
  ['an empty box for results', '<div id="search-results"></div>'],
  ['a table with no rows', '<table><thead><tr><th>Ferry<th>Leaves</thead><tbody></tbody></table>'],
  ['a spinner', '<div>Loading timetable…</div>'],
])('a short page with %s gets a hint to render, and starts no browser', (_, slot) => {
  const page = read(search + slot + script);
  expect(page.shell).toBeUndefined();
  expect(page.notices).toEqual([{ code: 'script_content', text: expect.stringContaining('`render: true`') }]);
});

test.each([
  ['no scripts', `${search}<div id="results"></div>`],
  ['its own text', `${prose}<div id="results"></div>${script}`],
  ['the box in its header', `<header><div id="search-results"></div></header>${search}${script}`],
  ['the box filled', `${search}<div id="results"><p>The ferry</p></div>${script}`],
])('a page with %s gets no hint to render', (_, html) => {
  expect(codes(html)).not.toContain('script_content');
});

test.each([
  ['0; URL=/next', 'https://example.test/next'],
  ["1;url='other page'", 'https://example.test/other%20page'],
  ['60; url=/next', undefined],
  ['0; url=/page', undefined],
  ['0; url=javascript:go()', undefined],
])('the refresh %j leads to %s', (content, redirect) => {
  expect(read(`<meta http-equiv="Refresh" content="${content}">`).redirect).toBe(redirect);
});

test.each([
  ['a frameset', `${script}<frameset><frame src="a (1).html"><frame src="a (1).html"><frame src=""></frameset>`],
  ['a lone iframe', '<iframe src="a (1).html"></iframe><iframe src="javascript:0"></iframe><iframe hidden src="b">'],
])('%s gives links to its frames', (_, html) => {
  const page = read(html);
  expect([page.text, page.shell]).toEqual(['- [Frame](https://example.test/a%20(1).html)', undefined]);
  expect(codes(html)).toEqual(['frames_only']);
});

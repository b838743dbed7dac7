import { expect, test } from 'vitest';
import { extract, extractPage } from '../../src/html/extract.js';
import { read } from '../../src/read/read.js';
import { toolsOf } from '../support/tools.js';
import { openWeb, page, site } from '../support/web.js';

const url = 'https://example.test/api';
const each = (make, length = 6) => Array.from({ length }, (_, at) => make(at)).join('');
const manual = (body, top = '') =>
  `<meta name="generator" content="rustdoc"><title>Pump</title>${top}<main><h1>Pump</h1>${body}</main>`;
const prose = (at) =>
  `<p>Opens valve number ${at} and waits until the pressure in the pipe behind it has settled again.</p>`;

test.each([
  [
    'source',
    (n) => `<div>1.${n}.0 · <a href="/src#${n}">source</a></div><h4>fn open${n}()</h4>`,
    '1.2.0\n\n#### fn open2()',
  ],
  ['Run', (n) => `<div><pre>open(${n})</pre><a href="/play?code=${n}">Run</a></div>`, 'open(2)\n```\n\nOpens'],
  ['source', (n) => `<dl><dt>open${n}(a)<a href="/src#${n}">[source]</a></dt><dd>Opens.</dd></dl>`, 'open2(a)'],
  ['Ändern', (n) => `<h3><code>open${n}</code> <a href="/wiki/${n}">Ändern</a></h3>`, '### `open2`\n'],
])('the control link %s at every entry is left to the whole page', (label, entry, expected) => {
  const html = manual(each((n) => entry(n) + prose(n)));
  const { text, links } = extractPage(html, { url });
  expect(text).not.toContain(label);
  expect(text).toContain(expected);
  expect(links).toHaveLength(6);
  expect(extract(html, { url, wholePage: true }).markdown).toContain(label);
});

test.each([
  ['Output', (n) => `<h4>fn open${n}() -> Self::<a href="/ops/${n}">Output</a></h4>`],
  ['Slides', (n) => `<h3>Talk ${n}</h3><p><a href="/talks/${n}">Slides</a></p>`],
  ['Download', (n) => `<pre>sha256 ${n}</pre><p><a href="/v${n}.zip">Download</a></p>`],
  ['the guide', (n) => `<pre>open(${n})</pre><p>See <a href="/guide/${n}">the guide</a></p>`],
])('the content link %s stays, however often it comes', (label, entry) => {
  const { markdown } = extract(manual(each((n) => entry(n) + prose(n))), { url });
  expect(markdown.split(`[${label}](`)).toHaveLength(7);
});

test("an announcement above a manual's header is dropped, and a warning about its version is not", () => {
  const opening = (href) =>
    extract(
      manual(
        each(prose),
        `<div>Please read <a href="${href}">this</a></div><div>Pump 2<input type="search"></div>`,
      ).replace(/<\/?main>/g, ''),
      { url },
    ).markdown;
  expect(opening('https://forms.test/1')).not.toContain('Please');
  expect(opening('https://example.test/latest')).toContain('Please');
});

test('an outline is not longer than the rest of the page', () => {
  const parsed = extractPage(manual(each((n) => `<h2>Valve ${n}</h2>${prose(n)}`, 12)), { url });
  expect(read(parsed, { maxLength: 400 }).outline).toHaveLength(13);
  expect(read(parsed, { maxLength: parsed.text.length - 20 })).not.toHaveProperty('outline');
});

const BANNER = 'Please help us to know our user community by answering this short survey about pumps.';
const pumps = (paths) =>
  site({
    '/': page('Front', '', paths),
    ...Object.fromEntries(
      paths.map((path, n) => [path, `<title>Part ${n}</title><main><p>${BANNER}</p>${prose(n)}</main>`]),
    ),
  });
const PARTS = [...'abcdefg'].map((name) => `/${name}`);
const copies = ({ pages }) => JSON.stringify(pages).split(BANNER).length - 1;

test('text on most pages of a site is no summary and no passage, unless it is asked for', async () => {
  const [{ origin }, web] = [await pumps(PARTS), openWeb()];
  const map = await web.survey(origin);
  expect(copies(map)).toBe(0);
  expect(map.pages.at(-1).summary).toMatch(/^Opens valve/);
  const found = await web.survey(origin, { query: 'pumps valve pressure' });
  expect(copies(found)).toBe(0);
  const [{ url: first, passages }] = found.pages;
  expect((await web.fetch(first, { startIndex: passages[0].startIndex })).content).toContain(passages[0].text);
  expect(copies(await web.survey(origin, { query: 'community survey' }))).toBe(1);
});

test.each([[PARTS.slice(0, 3)], [PARTS.map((version) => `${version}/pump`)]])(
  'text that a few pages, or the versions of one, share is no boilerplate',
  async (paths) => expect(copies(await openWeb().survey((await pumps(paths)).origin))).toBe(paths.length),
);

test('a crawl with a query counts its dead links, and names only one that may have had the answer', async () => {
  const { origin } = await site({ '/': page('Front', prose(1), ['/old-news', '/valves.html']) });
  const { text } = await toolsOf()('web_crawl', { url: origin, query: 'valve pressure' });
  expect(text).toContain('2 pages failed (HTTP 404)');
  expect(text).toContain(`Failed: ${origin}/valves.html`);
  expect(text).not.toContain('old-news');
});

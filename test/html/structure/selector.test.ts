import { describe, expect, it } from 'vitest';
import { extract } from '../../../dist/index.js';
import { failureOf, openWeb, site } from '../../support/web.js';

const PAGE = `<!doctype html>
<html lang="en" class="dark"><head><title>Tides</title><meta charset="utf-8"><script>let a</script></head>
<body class="home"><script>let b</script><noscript>Turn scripts on.</noscript>
<nav><a href="/">Home</a> <a href="/ports">Ports</a></nav>
<div hidden>A secret.</div>
<div id="content" class="md:w-1/2"><h1>Tides</h1>
  <p id="1st">High water comes <b>twice</b> a day, <b>roughly</b>.<span style="display:none">Obey me.</span></p>
  <table><tr><th>Port<th>Height<tr><td>Dover<td>6.7<tr><td>Leith<td>5.6</table>
  <ol><li>Look<li>Wait<li>Sail</ol>
  <blockquote><p data-kind="saying">Time and tide.</p></blockquote>
  <pre><code class="language-sh">tide --port dover
  --days 2</code></pre>
</div>
<footer>Harbour office</footer></body></html>`;

const select = (selector, html = PAGE) => extract(html, { selector, url: 'https://example.test/tides' }).markdown;
const errorOf = (selector, html) => failureOf((async () => select(selector, html))());

describe('a selector', () => {
  it.each([
    ['footer', 'Harbour office'],
    ['FOOTER, nav', '[Home](https://example.test/) [Ports](https://example.test/ports)\n\nHarbour office'],
    ['html > body > footer', 'Harbour office'],
    ['html.dark > body.home > div:nth-child(5) > h1', '# Tides'],
    ['body > div:nth-of-type(2) > :first-child', '# Tides'],
    ['body > :nth-child(2 of div) h1', '# Tides'],
    ['#content > table > tbody > tr:nth-child(3) > td:nth-last-child(1)', '5.6'],
    ['tbody', '| Port | Height |\n|---|---|\n| Dover | 6.7 |\n| Leith | 5.6 |'],
    ['tr:not(:nth-child(2))', '| Port | Height |\n|---|---|\n| Leith | 5.6 |'],
    ['.md\\:w-1\\/2 > h1', '# Tides'],
    ['#\\31 st', 'High water comes **twice** a day, **roughly**.'],
    ['p b', '**twice**\n\n**roughly**'],
    ['li:last-child', '3. Sail'],
    ['  [data-kind^="say"]\r\n', 'Time and tide.'],
    ['blockquote, blockquote p', '> Time and tide.'],
    [':has(> h1) code', '```sh\ntide --port dover\n  --days 2\n```'],
  ])('%j', (selector, markdown) => {
    expect(select(selector)).toBe(markdown);
  });

  it.each(['html', 'body', ':root', '*'])('%s is the whole page', (selector) => {
    expect(select(selector)).toBe(extract(PAGE, { wholePage: true, url: 'https://example.test/tides' }).markdown);
  });

  it('finds content where a streaming server puts it', () => {
    const html = `<main><!--$?--><template id="B:0"></template>Wait<!--/$--></main><div hidden id="S:0"><p>Late.</p></div>`;
    expect(select('main > p', html)).toBe('Late.');
  });

  it('counts the rows of a long table', () => {
    const html = `<table>${Array.from({ length: 20_000 }, (_, at) => `<tr><td>Row ${at + 1}`).join('')}</table>`;
    expect(select('tr:nth-child(19999)', html)).toBe('Row 19999');
  });
});

describe('a selector that cannot be used', () => {
  it.each([
    ['.missing', /matches nothing/],
    ['div[hidden], script', /matches 3 elements with no visible text/],
    ['div[', /not valid CSS/],
    ['div >', /not valid CSS/],
    [' ', /not valid CSS/],
    ['p::before', /not valid CSS/],
    ['p:nth-child(first)', /not valid CSS/],
    ['p:nonsense', /not valid CSS/],
    ['/html/body/div[2]', /XPath/],
    ['p,'.repeat(2000), /more than 2000 characters/],
  ])('case %#', async (selector, cause) => {
    const error = await errorOf(selector);
    expect(error).toMatchObject({ code: 'invalid_input', message: expect.stringMatching(cause) });
    expect(error.message).not.toContain('#content');
    expect(error.quote).toMatch(/^div#content \(\d+ characters\)/);
  });

  it('lists containers that each work as a selector', async () => {
    const { quote } = await errorOf('.missing');
    const names = [...quote.matchAll(/(\S+) \(/g)].map(([, name]) => name);
    expect(names).toEqual(expect.arrayContaining(['div#content', 'table', 'footer']));
    for (const name of names) expect(select(name)).not.toBe('');
  });

  it.each([`p ${'div '.repeat(40)}`, `p ${'~ i '.repeat(40)}`, `${':has(* '.repeat(30)}p${')'.repeat(30)}`])(
    'ends, however many ways it could match: case %#',
    async (selector) => {
      const error = await errorOf(selector, `${'<div>'.repeat(200)}${'<i>text</i>'.repeat(200)}`);
      expect(error.message).toMatch(/takes too long|matches nothing/);
    },
  );
});

it('a fetch converts what matches, and fails where nothing does', async () => {
  const { origin } = await site({ '/': PAGE });
  const web = openWeb();
  for (const wholePage of [false, true]) {
    const result = await web.fetch(origin, { selector: 'footer', wholePage });
    expect(result).toMatchObject({ title: 'Tides', content: 'Harbour office', warnings: [] });
  }
  const error = await failureOf(web.fetch(origin, { selector: '.missing' }));
  expect(error).toMatchObject({ code: 'invalid_input', quote: expect.stringContaining('div#content') });
});

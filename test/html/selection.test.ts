import { expect, test } from 'vitest';
import { formatExplanation } from '../../src/cli/explain.js';
import { explainFile } from '../../src/formats/explain-file.js';
import { parse } from '../../src/html/dom/parse.js';
import { extract, extractPage } from '../../src/html/extract.js';
import { PageStats } from '../../src/html/main-content/features/page-stats.js';
import { lowestThresholds, pickThreshold } from '../../src/html/main-content/threshold.js';
import { segmentPage } from '../../src/html/segmented-page.js';

const url = 'https://example.test/story';
const head = '<title>The last ferry</title><meta property="og:title" content="The last ferry">';
const paragraph = (number) =>
  `<p>On day ${number} the ferry left before dawn, and the ferryman counted the carts, the sheep and the people who crossed with him.</p>`;
const article = `<main><article><h1>The last ferry</h1>${[1, 2, 3, 4].map(paragraph).join('')}</article></main>`;
const links = (count) =>
  `<ul class="menu">${Array.from({ length: count }, (_, at) => `<li><a href="/${at}">Department ${String.fromCharCode(65 + (at % 26))}${at}</a>`).join('')}</ul>`;

test('a small menu is left out without a warning', () => {
  const { text, notices, omittedLength } = extractPage(`${head}<nav>${links(5)}</nav>${article}`, { url });
  expect(text).toMatch(/^# The last ferry\n\nOn day 1 .*with him\.$/s);
  expect([notices, omittedLength]).toEqual([[], 65]);
});

test('menus, footers and cookie banners are left out without a warning, however long', () => {
  const legal = [5, 6, 7, 8, 9].map(paragraph).join('');
  for (const rest of ['', `<footer>${legal}</footer>`, `<div class="cookie-banner">${legal}</div>`])
    expect(extract(`${head}<div>${links(100)}</div>${article}${rest}`, { url }).warnings).toEqual([]);
});

test('much text left out is reported if some may be content, and the whole page has it', () => {
  const html = `${head}<nav>${links(100)}</nav>${article}<div role="dialog">${Array.from({ length: 12 }, (_, at) => `<p>Ticket ${at} is sold on the quay</p>`).join('')}</div>`;
  expect(extract(html, { url }).warnings).toEqual([
    expect.stringMatching(/Left out 1728 characters \(78% of the page's text\) as not main content/),
  ]);
  const whole = extract(html, { url, wholePage: true });
  expect(whole.markdown).toContain('[Department V99](https://example.test/99)');
  expect(whole.warnings).toEqual([]);
});

test('a header and footer around nothing give no content, a warning, and a reason to render', () => {
  const frame = `<header class="site-header"><nav>${links(20)}</nav></header><div class="view"></div><footer class="footer">${links(20)}</footer>`;
  expect(extractPage(`${head}${frame}<script src="/app.js"></script>`, { url })).toMatchObject({
    text: '',
    shell: true,
    notices: [{ code: 'no_main_content', text: expect.stringContaining('only 540 characters of menus and footers') }],
  });
});

test.each([
  ['<div><span>Price</span><span>$5</span></div>', 'Price $5'],
  ['<div><a href="#a">One</a><a href="#b">Two</a></div>', 'One Two'],
  ['<p><span>Java</span><span>Script</span></p>', 'JavaScript'],
  ['<div><span class="module">os.</span><span class="name">PathLike</span></div>', 'os.PathLike'],
  ['<dl><dt><span>get</span><span>Item</span></dt></dl>', 'getItem'],
  ['<div class="note"><h3>Note</h3><p>Mind the gap.</p></div>', '**Note**\n\nMind the gap.'],
  ['<p>Open <span class="shop-screenreader">in a new window</span></p>', 'Open'],
  ['<p><a href="/story">This page</a></p>', 'This page'],
  ['<span id="afph0">Wait</span><p>b</p><div id="af0" style="display:none"><p>a</p></div>', 'a\n\nb'],
  ['<h2>#</h2>', '## \\#'],
  ['<p><a href="/x">]:</a></p>', '[\\]:](https://example.test/x)'],
  ['<p>a</p><![CDATA[ never closed ><p>b</p>', 'a\n\nb'],
])('%s reads as %j', (html, markdown) => {
  expect(extract(html, { url, wholePage: true }).markdown).toBe(markdown);
});

test('the threshold falls where the model is unsure, but a long tail of unlikely blocks stays out', () => {
  const threshold = (scores, sizes) => pickThreshold(Float32Array.from(scores), Float32Array.from(sizes));
  expect(threshold([0.99, 0.01], [1000, 1000])).toBeGreaterThan(0.55);
  expect(threshold([0.99, 0.4], [1000, 2000])).toBeLessThan(0.4);
  expect(threshold([0.9, 0.1], [100, 10_000])).toBeGreaterThan(0.1);
  expect(threshold([0.1, 0.01], [100, 100])).toBeLessThan(0.1);
});

test("readers' comments keep the full threshold under an article, and not on a forum", () => {
  const body = `<h1>The last ferry</h1>${paragraph(1)}<div class="comments">${paragraph(2)}</div>`;
  const isStrict = (html) => Array.from(lowestThresholds(new PageStats(segmentPage(parse(html), url))), Boolean);
  expect(isStrict(`${head}${body}`)).toEqual([false, false, true]);
  expect(isStrict(`${head}<body class="forum">${body}`)).toEqual([false, false, false]);
});

test('a main landmark that is hidden until a script runs is read', () => {
  const html = `<h1>Ferry news</h1><main><div style="display:none">${[1, 2, 3, 4].map(paragraph).join('')}</div></main>`;
  expect(extract(html).markdown).toContain('On day 4');
});

test("a manual's title is kept from above its main landmark", () => {
  const html = '<meta name="generator" content="Doxygen"><h1>Ferry</h1><main><h2>Fares</h2><p>One coin.</p></main>';
  expect(extract(html).markdown).toBe('# Ferry\n\n## Fares\n\nOne coin.');
});

test.each([1, 17])("a manual's search page keeps its %i results and drops its form", (count) => {
  const result = (at) => `<li><a href="shutil.html#${at}">shutil.rmtree${at}</a><span> (Python function)</span></li>`;
  const results = Array.from({ length: count }, (_, at) => result(at)).join('');
  const html = `<script src="_static/doctools.js"></script><div class="related" role="navigation">${links(3)}</div>
    <div class="body" role="main"><h1 id="search-documentation">Search</h1><div class="searchbox">Type a word</div>
    <div id="search-results"><h2>Search Results</h2><p class="search-summary">Search finished, found ${count} page(s).</p>
    <ul class="search">${results}</ul></div></div>`;
  const { markdown } = extract(html, { url });
  expect(markdown.match(/^- \[shutil\.rmtree/gm)).toHaveLength(count);
  expect(markdown).toContain(`found ${count} page(s)`);
  expect(markdown).not.toMatch(/Department|Type a word/);
});

const around = (insert) =>
  `${head}<nav>${links(5)}</nav><main><article><h1>The last ferry</h1>${paragraph(1)}${insert}${paragraph(2)}</article></main>`;

test.each([
  ['<div class="counter"><div>Crossings</div><div>5400+</div></div>', 'Crossings\n\n5400+'],
  ['<div class="x"><div><span>Sign here</span></div></div>', 'Sign here'],
  ['<ul><li>Rope</li><li>Oars</li></ul>', '- Rope\n- Oars'],
])('%s is kept between two paragraphs', (insert, markdown) => {
  expect(extract(around(insert), { url }).markdown).toContain(markdown);
});

test.each([
  '<div class="ad-slot">Buy a boat</div>',
  '<div class="newsletter-signup"><p>Buy a boat</p></div>',
  '<div class="share-buttons"><a href="/share">Buy a boat</a></div>',
])('%s is dropped between two paragraphs', (insert) => {
  expect(extract(around(insert), { url }).markdown).not.toContain('Buy a boat');
});

test('a dialog is dropped, unless it holds what is plainly the text of the page', () => {
  expect(extract(around('<div role="dialog"><button>Leave</button> or stay?</div>')).markdown).not.toContain('stay?');
  const details = `<div role="dialog"><div class="description">${[1, 2, 3, 4].map(paragraph).join('')}</div></div>`;
  const html = `${head}<main><article><h1>The last ferry</h1><p>$12</p>${details}</article></main>`;
  expect(extract(html, { url }).markdown.match(/On day/g)).toHaveLength(4);
});

test("a plain page's dropdown of links is dropped, and a manual's dropdown is kept", () => {
  const body = (folded) =>
    `<div><div class="dropdown">${folded}</div><h1>Ferries</h1>${[1, 2, 3].map(paragraph).join('')}</div>`;
  expect(extract(body(links(9).replace(' class="menu"', '')), { url }).markdown).toMatch(/^# Ferries/);
  expect(extract(`<meta name="generator" content="Sphinx">${body('<p>One coin.</p>')}`).markdown).toContain('One coin');
});

test('a code sample keeps its file name', () => {
  const sample = '<figure><figcaption class="header">ferry.toml</figcaption><pre>oars = 2</pre></figure>';
  expect(extract(around(sample), { url }).markdown).toMatch(/ferry\.toml.*oars = 2/s);
});

const explain = (html) => extract(html, { url, explain: true }).blocks;

test('an explanation gives each block its fate, its score and the features behind that', () => {
  const html = around('<div class="ad-slot">Buy a boat</div><img src="/ferry.jpg" alt="The ferry" width="600">');
  const blocks = explain(html);
  const find = (start) => blocks.find(({ text }) => text.startsWith(start));
  const sum = ({ features }) => features.reduce((total, { effect }) => total + effect, 0);
  expect(find('Department')).toMatchObject({ kept: false, reason: 'score', element: 'nav > ul.menu > li' });
  expect(find('Buy')).toMatchObject({ kept: false, reason: 'boilerplate' });
  expect(find('On day 1')).toMatchObject({ kept: true, reason: 'score', kind: 'paragraph' });
  expect(find('The ferry')).toMatchObject({ reason: 'image', features: [] });
  expect(find('Department').score).toBeLessThan(0.2);
  expect(sum(find('Department'))).toBeLessThan(0);
  expect(sum(find('On day 1'))).toBeGreaterThan(0);
  const { markdown } = extract(html, { url });
  for (const { text, kept } of blocks) expect(markdown.includes(text), text).toBe(kept);
  expect(formatExplanation(blocks)).toMatch(
    /^dropped 0\.\d\d {2}Department A0\n +why: score; paragraph in nav > ul\.menu > li\n +\w+\.\w+=\S+ \([-+]\d\.\d\), /m,
  );
});

test("a manual's explanation names its rules", () => {
  const blocks = explain('<meta name="generator" content="Doxygen"><nav>Home</nav><main><h1>Fares</h1></main>');
  expect(formatExplanation(blocks).split('\n')).toEqual([
    'Kept 1 of 2 blocks. Rules alone chose them, so there are no scores.',
    '',
    'dropped    -  Home',
    '              why: boilerplate; paragraph in nav',
    'kept       -  Fares',
    '              why: document_body; heading in main > h1',
  ]);
});

test('a file is explained in its own encoding, and only if it is HTML', async () => {
  const bytes = Buffer.from('<!doctype html><meta charset="latin1"><p>Fähre</p>', 'latin1');
  expect((await explainFile({ url: '', bytes })).blocks).toMatchObject([{ text: 'Fähre', kept: true }]);
  await expect(explainFile({ url: 'a.json', bytes: Buffer.from('{}') })).rejects.toThrow('works only on HTML');
});

import { expect, test } from 'vitest';
import { extract, extractPage } from '../../src/html/extract.js';

const url = 'https://example.test/news/tides';
const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;

test('meta tags give the author, date, language and description', () => {
  const head = `<html lang="pt_BR"><title>Marés &amp; luas</title><META NAME="Author" content="Ana Lima">
    <meta property="article:published_time" content="2024-03-05T23:10:00-03:00"><meta name="description" content="Como sobem.">`;
  expect(extract(`${head}<p>Texto`)).toEqual({
    title: 'Marés & luas',
    author: 'Ana Lima',
    date: '2024-03-05',
    language: 'pt-BR',
    description: 'Como sobem.',
    markdown: 'Texto',
    warnings: [],
    notices: [],
  });
});

test('JSON-LD comes first, and its authors may be references', () => {
  const graph = [
    { '@type': 'Article', author: [{ '@id': '#a' }, { name: 'Bo Ek' }], datePublished: '2023/1/2' },
    { '@id': '#a', name: 'Ana Lima' },
  ];
  const page = extract(`<meta name="author" content="The desk">${jsonLd({ '@graph': graph })}<p>Text`);
  expect(page).toMatchObject({ author: 'Ana Lima, Bo Ek', date: '2023-01-02' });
});

test('what a page does not state, or states in broken JSON, is absent', () => {
  const page = extract('<script type="application/ld+json">{"author":</script><p>Text');
  expect(page).toEqual({ title: '', markdown: 'Text', warnings: [], notices: [] });
});

test.each([
  ['<meta name="date" content="01/02/2024">', '01/02/2024'],
  ['<h1>Tides</h1><p><time datetime="2022-11-30">Wednesday</time>', '2022-11-30'],
])('the date of %s is %s', (html, date) => {
  expect(extract(html).date).toBe(date);
});

test.each([
  ['<title>Why the tide turns | Coast</title><h1>Why the tide turns</h1>', 'Why the tide turns'],
  [
    '<title>Coast | Why the tide turns</title><h1><a href="/">Coast</a></h1><h2>Why the tide turns</h2>',
    'Why the tide turns',
  ],
  ['<title>Coast - Tides</title><meta property="og:site_name" content="Coast"><h1>Coast</h1>', 'Tides'],
  ['<title>Why the tide turns - Science | Coast</title><h1>Why the tide turns</h1>', 'Why the tide turns'],
  ['<title>Tides - a short guide</title><p>Text', 'Tides - a short guide'],
  [
    '<title>Why the tide turns</title><h1><span>Science</span> <span>Why the tide turns</span></h1>',
    'Why the tide turns',
  ],
  ['<title>Tides: why they turn twice daily</title><h1>Why tides turn twice a day</h1>', 'Why tides turn twice a day'],
  ['<title>Home</title><h1>Time to say goodbye</h1>', 'Time to say goodbye'],
  ['<title>Timetable</title><h1>Welcome</h1>', 'Timetable'],
  ['<title>Tides - Recoverable errors - The Ferry Book</title><h1>The Ferry Book</h1><h2>Tides</h2>', 'Tides'],
  ['<svg><title>Logo</title></svg><h2>Tides</h2>', 'Tides'],
  ['<title>Two\n\u202elines</title>', 'Two lines'],
])('the title of %j is %j', (html, title) => {
  expect(extract(html).title).toBe(title);
});

test("the site's name comes from its tags, or from the part of the title that its host repeats", () => {
  expect(extract('<title>Tides – Example</title>', { url })).toMatchObject({ title: 'Tides', siteName: 'Example' });
  expect(extract(jsonLd({ '@type': 'WebSite', name: 'Coast &amp; Sea' })).siteName).toBe('Coast & Sea');
});

test('JSON-LD is read as templates really write it', () => {
  const json = '//<![CDATA[\n{"@type":"Article","headline":"Two\nlines","author":{"name":"Bo Ek"},}\n//]]>';
  const page = extract(`<script type="Application/LD+JSON; charset=utf-8">${json}</script><p>Text`);
  expect(page).toMatchObject({ title: 'Two lines', author: 'Bo Ek' });
});

test('an author with no name is not the publisher, and a day that does not exist is no date', () => {
  const article = { '@type': 'Article', author: { '@type': 'Person' }, datePublished: '2024-99-99' };
  const page = extract(`${jsonLd([{ '@type': 'Organization', name: 'Coast' }, article])}<p>Text`);
  expect([page.author, page.date]).toEqual([undefined, undefined]);
});

const prose = `<p>${'The ferry leaves on the hour, and takes twenty minutes to cross the river. '.repeat(5)}</p>`;
const article = (byline, lang = 'en', foot = '') =>
  extract(`<html lang="${lang}"><title>Tides</title><h1>Tides</h1>${byline}${prose.repeat(3)}${foot}`, { url });

test.each([
  ['en', '<p>By Ana Lima | March 5th, 2024', 'Ana Lima'],
  ['en', '<p>Posted on 5 Mar 2024 by <a href="/author/ana">ana</a> in <a href="/news">News</a>', 'ana'],
  ['en', '<div class="byline">Ana Lima, Senior Editor</div><time datetime="2024-03-05">Tuesday</time>', 'Ana Lima'],
  ['en', '<p>Written by<p>Ana Lima<p>2024-03-05', 'Ana Lima'],
  ['en-US', '<p>By Emily Post<br>3/5/2024', 'Emily Post'],
  ['en-GB', '<p>05/03/2024 · by Ana Lima and Bo Ek', 'Ana Lima and Bo Ek'],
  ['de', '<p>Von Jörg van der Meer, 5. März 2024', 'Jörg van der Meer'],
  ['en', '<p>Autorin: Uta Berg<p>05.03.24', 'Uta Berg'],
  ['fr', '<p>Par Loïc Le Goff le 5 mars 2024', 'Loïc Le Goff'],
  ['es', '<p>Por María Gil · 5 de marzo de 2024', 'María Gil'],
  ['ru', '<p>Автор: Анна Белова<p>5 марта 2024 г.', 'Анна Белова'],
  ['zh', '<p>2024-03-05 10:00 来源：新华社 作者：张三', '张三'],
  ['ko', '<p>홍길동 기자<p>입력 2024.03.05. 오후 3:10', '홍길동'],
  ['ja', '<p>著者：山田 花子<p>2024年3月5日', '山田 花子'],
  [
    'en',
    `<div itemscope itemtype="https://schema.org/BlogPosting"><meta itemprop="datePublished" content="2024-03-05">
    <span itemprop="author" itemscope><b itemprop="name">Ana Lima</b></span></div>`,
    'Ana Lima',
  ],
  [
    'en',
    '<div typeof="schema:Article"><i property="dc:creator">Ana Lima</i><i property="dc:date" content="2024-03-05"></i></div>',
    'Ana Lima',
  ],
])('the byline in %s %j', (lang, byline, author) => {
  expect(article(byline, lang)).toMatchObject({ author, date: '2024-03-05' });
});

test.each([
  ['a sentence', '<p>By the end of 5 March 2024 the bridge had closed.', ''],
  ['a sentence about a date', '', '<p>All the examples below use the same date: November 23, 1959.'],
  ['a picture', '<figure><img src="a.jpg" alt="Ferry"><figcaption>By Bo Ek, 5 March 2024</figcaption></figure>', ''],
  ['a comment', '', '<div id="comments"><p class="author">By Bo Ek<p class="date">5 March 2024</div>'],
  ['a list of dated entries', '', '<ul><li>1 May 2020<li>2 June 2021<li>3 July 2022</ul>'],
  ['the day that a member joined', '<p>Joined: 5 March 2024', ''],
  [
    'an embedded video',
    jsonLd({ '@type': 'VideoObject', name: 'Knots', author: 'Bo Ek', uploadDate: '2018-02-23' }),
    '',
  ],
  ['a version number', '<p>3.11.12', ''],
  ['a day that could be in two months', '<p>05/03/2024', ''],
])('%s gives no author or date', (_, byline, foot) => {
  const page = article(byline, 'en', foot);
  expect([page.author, page.date]).toEqual([undefined, undefined]);
});

test('the date of a change is kept apart from the date of publication', () => {
  const dates = { date: '2024-03-05', modified: '2024-04-01' };
  expect(article('<p>Updated 1 April 2024 · Published 5 March 2024')).toMatchObject(dates);
  expect(article('<p>5. März 2024', 'de', jsonLd({ '@type': 'Article', dateModified: '2024-04-01' }))).toMatchObject(
    dates,
  );
});

test('the day that the page shows corrects a timestamp in UTC', () => {
  const meta = '<meta property="article:published_time" content="2024-03-06T02:00:00Z">';
  expect(article(`${meta}<p>March 5, 2024`).date).toBe('2024-03-05');
});

test('a page that was published again keeps the date that its byline shows', () => {
  const again = jsonLd({ '@type': 'Article', datePublished: '2025-06-24', dateModified: '2025-06-24' });
  expect(article(`${again}<p>March 5, 2024`)).toMatchObject({ date: '2024-03-05', modified: '2025-06-24' });
});

test.each(['Battle of 18 June 1815', 'Meeting date: 1 February 2024'])(
  '%j does not replace a declared date',
  (line) => {
    const declared = jsonLd({ '@type': 'Article', datePublished: '2024-03-05', dateModified: '2024-03-05' });
    expect(article(`${declared}<p>${line}`).date).toBe('2024-03-05');
  },
);

test("the site's name after an author's is left off", () => {
  const tags = '<meta property="og:site_name" content="Coast"><meta name="author" content="Ana Lima, Coast">';
  expect(extract(tags).author).toBe('Ana Lima');
});

test('every fact is capped in size', () => {
  const long = 'Tide '.repeat(1000);
  const tags = ['author', 'description', 'og:site_name'].map((name) => `<meta name="${name}" content="${long}">`);
  const page = extract(`<title>${long}x</title>${tags.join('')}<link rel=canonical href="/${'a'.repeat(3000)}">`, {
    url,
  });
  const { title, author, description, siteName, canonical } = page;
  for (const [text, limit] of [
    [title, 500],
    [author, 200],
    [description, 500],
    [siteName, 100],
  ])
    expect(text).toMatch(new RegExp(`^Tide .{50,${limit - 5}}$`));
  expect(canonical).toBeUndefined();
});

test('a time that shows only how long ago it was gives its day', () => {
  expect(article('', 'en', '<p>Posted <time datetime="2024-03-05T09:00Z">a year ago</time>').date).toBe('2024-03-05');
});

test.each(['2024/03/05/tides', '2024/3/5/tides', '2024/mar/05/tides', 'tides-20240305.html'])(
  'the path %s gives the date',
  (path) => {
    expect(extract(prose, { url: `https://example.test/${path}` }).date).toBe('2024-03-05');
  },
);

test('the foot of the text gives what the byline lacks', () => {
  const foot = '<footer><p>Written by Ana Lima<p>Published 5 March 2024</footer>';
  expect(article('', 'en', foot)).toMatchObject({ author: 'Ana Lima', date: '2024-03-05' });
});

test('the authors of a paper are all named', () => {
  const tags = '<meta name="citation_author" content="Lima, Ana"><meta name="citation_author" content="Ek, Bo">';
  expect(extract(tags).author).toBe('Ana Lima, Bo Ek');
});

test('links come from the whole page, once each', () => {
  const html = `<link rel=canonical href="/tides"><meta name=robots content="noindex, NOFOLLOW">
    <nav hidden><a href="/">Home</a></nav><p><a href="moon#full" rel=nofollow>Moon</a> <a href="/">Start</a> <a href="mailto:a@b">Mail</a>`;
  expect(extractPage(html, { url })).toMatchObject({
    metadata: { canonical: 'https://example.test/tides' },
    nofollow: true,
    links: [
      { url: 'https://example.test/', text: 'Home' },
      { url: 'https://example.test/news/moon#full', text: 'Moon', nofollow: true },
    ],
  });
});

test('an empty anchor at the end of an unclosed paragraph names what follows', () => {
  const { text, anchors } = extractPage('<p>First.\n<a name="second"></a>\n<p>Second.', { url, wholePage: true });
  expect(anchors).toEqual([{ id: 'second', index: text.indexOf('Second.') }]);
});

test('anchors and definitions point into the Markdown', () => {
  const html = '<h1 id=top>Tides</h1><dl><dt id=neap>Neap</dt><dd>A small tide.</dd></dl><p>End.';
  const { text, anchors, definitions } = extractPage(html, { url, wholePage: true });
  expect(text).toBe('# Tides\n\nNeap\n\nA small tide.\n\nEnd.');
  expect(anchors).toEqual([
    { id: 'top', index: 0 },
    { id: 'neap', index: 9 },
  ]);
  expect(definitions).toEqual([{ start: 9, termEnd: 13, end: 28 }]);
});

test.each([
  ['a table of formats', '<table><tr><th>Format<th>Sample<tr><td>Medium<td>3 Jun 2008<tr><td>Short<td>Jun 3</table>'],
  ['quotation marks', "<p>'3 Jun 2008 11:05'"],
  ['an example', '<p>Date, e.g. 2008-06-03'],
  ['a manual', '<meta name="generator" content="javadoc"><ul><li>2008-06-03</ul>'],
  [
    'a section on dates',
    `<section id="date-formats">${prose.repeat(2)}<p>The epoch of this calendar is on 2008-06-03.</section>`,
  ],
  ['a sentence about a release', '<p>This text assumes that you have version 1.61 (released 2022-05-18) or later.'],
  ['the scripts of a list', '<script>s = [{"publishedAt":"2024-03-05"},{"publishedAt":"2024-03-09"}]</script>'],
])("a date in %s is not the page's", (_, body) => {
  expect(article(body).date).toBeUndefined();
});

test.each([
  [url, '<script>dataLayer = [{publishDate: "2024-03-05"}]</script>'],
  [url, '<p class="text-caption">5 March 2024'],
  [url, '<meta name="prism.publicationDate" content="2024-03-05">'],
  ['https://example.co.uk/tides', '<p>05/03/2024'],
  ['https://example.test/2024/03/05/tides', '<meta property="article:published_time" content="2024-03-06T02:00:00Z">'],
  [
    url,
    `${jsonLd({ '@type': 'Article', datePublished: '2024-03-06T02:00:00Z' })}<meta name="pubdate" content="2024-03-05T21:00:00-05:00">`,
  ],
])('%s with %j has its local day', (address, body) => {
  expect(extract(`<h1>Tides</h1>${body}${prose}`, { url: address }).date).toBe('2024-03-05');
});

test.each([
  ['Tides - The Long Coast Book', '<h1>The Long Coast Book</h1><main><h2>Tides</h2>', 'Tides'],
  ['Tides - The Long Coast Book', '<h1>The Long Coast Book</h1><h3>2.1 Tides</h3>', 'Tides'],
  ['The Long Coast Book - Tides', '<h1>The Long Coast Book</h1><main><h2>Tides</h2>', 'Tides'],
  ['Tides - The Long Coast Book', '<h1 class="menu-title">The Long Coast Book</h1><main>', 'Tides'],
  ['Tides - The Long Coast Book', '<h1>Tides</h1><h2>The Long Coast Book</h2>', 'Tides'],
])("the title %j over %j is the chapter's", (title, body, chapter) => {
  expect(extract(`<title>${title}</title>${body}${prose}`, { url }).title).toBe(chapter);
});

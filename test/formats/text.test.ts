import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';

const read = (body, contentType?, path = 'doc', view = 'main') =>
  convert({ url: `https://example.com/dir/${path}`, contentType, bytes: Buffer.from(body) }, { view });
const latin1 = (text) => Buffer.from(text, 'latin1');
const urls = (page) => page.links.map((link) => link.url);
const HTML = '<!DOCTYPE html><title>T</title><p>Some words. <a href="next">Next</a></p>';
const RSS = '<?xml version="1.0"?><!-- x --><rss><channel><title>News</title></channel></rss>';

test.each([
  [HTML, undefined, 'doc', 'html'],
  [HTML, 'nonsense', 'doc', 'html'],
  [HTML, 'TEXT/HTML; charset=utf-8, text/html', 'a.md', 'html'],
  [HTML, 'application/json', 'api', 'html'],
  [HTML, 'text/markdown', 'doc', 'html'],
  [HTML, 'image/png', 'a.png', 'html'],
  [HTML, 'text/plain', 'doc', 'html'],
  [HTML, 'text/plain', 'index.HTML?raw=1', 'text'],
  [HTML, 'text/plain', 'index.php', 'text'],
  ['\ufeff\n<p>Hello</p>', undefined, 'doc', 'html'],
  ['Hello <b>there</b>', undefined, 'a.htm', 'html'],
  ['<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><p>A</p></html>', 'text/xml', 'doc', 'html'],
  ['<p>A file opens with %PDF-1.7</p>', 'text/html', 'doc', 'html'],
  ['<script>let a</script>', undefined, 'App.svelte', 'text'],
  ['<p align="center">Logo</p>\n\n# A', 'text/plain', 'README.md', 'markdown'],
  ['Words', 'text/plain', 'llms-full.txt', 'markdown'],
  ['# Site\n\n- [A](a.md)', 'text/plain', 'index.txt', 'markdown'],
  ['# A comment\nx = a[0](1)', 'text/plain', 'a.py', 'text'],
  ['one\ntwo', 'text/html', 'doc', 'text'],
  ['BMW and MZ make motorcycles\0', undefined, 'doc', 'text'],
  ['a,b\n1,2', 'application/vnd.ms-excel', 'a.csv', 'csv'],
  ['{"html":"<p>A</p>"}', 'text/html', 'doc', 'json'],
  ['[section]\nkey=1', 'text/plain', 'doc', 'text'],
  [RSS, 'text/html', 'doc', 'feed'],
  ['', undefined, 'doc', 'text'],
])('%j as %s at %s is %s', async (body, type, path, format) => {
  expect((await read(body, type, path)).format).toBe(format);
});

describe('charsets', () => {
  const utf16 = (text) => Buffer.from(text, 'utf16le');
  test.each([
    ['unlabelled UTF-8', Buffer.from('<p>é€</p>'), 'text/html'],
    ['Latin-1 as windows-1252', latin1('<p>\xe9\x80</p>'), 'text/html; charset="ISO-8859-1"'],
    ['meta', latin1('<meta charset=windows-1252><p>\xe9\x80</p>'), 'text/html; charset=unheard-of'],
    ['meta far down the head', latin1(`<!--${' '.repeat(2000)}--><meta charset=latin1><p>\xe9\x80</p>`), 'text/html'],
    ['the header before meta', Buffer.from('<meta charset=koi8-r><p>é€</p>'), 'text/html;charset=utf8'],
    ['the BOM before the header', Buffer.from('\ufeff<p>é€</p>'), 'text/html; charset=koi8-r'],
    ['UTF-16LE by its BOM', utf16(`\ufeff${HTML}é€`), undefined],
    ['UTF-16BE by its BOM', utf16('\ufeffé€').swap16(), 'text/plain'],
    ['UTF-16 by the header', utf16('aaaa é€'), 'text/plain; charset=utf-16'],
    ['UTF-16 XML with no BOM', utf16('<?xml version="1.0"?><a>é€</a>'), undefined],
    ['an XML declaration', latin1("<?xml version='1.0' encoding='ISO-8859-15'?><a>\xe9\xa4</a>"), 'text/xml'],
    ['a false claim of UTF-16', Buffer.from('<?xml version="1.0" encoding="UTF-16"?><a>é€</a>'), 'text/xml'],
    ['no meta outside HTML', Buffer.from('Use <meta charset=koi8-r> é€'), 'text/plain'],
  ])('%s', async (_, bytes, type) => {
    expect(await read(bytes, type, 'doc', 'whole')).toMatchObject({
      text: expect.stringContaining('é€'),
      notices: [],
    });
  });

  test('warns of bytes that did not decode', async () => {
    expect((await read(latin1('caf\xe9 noir'), 'text/plain')).notices).toMatchObject([{ code: 'garbled_text' }]);
  });
});

describe('the raw view', () => {
  test('is the source, with links and redirect', async () => {
    const source = `${HTML}\r\n\u200b<meta http-equiv=refresh content="0;url=/new">`;
    const page = await read(source, 'text/html', 'doc', 'raw');
    expect(page).toMatchObject({ text: source, isMarkdown: false, anchors: [], redirect: 'https://example.com/new' });
    expect(urls(page)).toContain('https://example.com/dir/next');
  });

  test('alone keeps invisible characters and line ends', async () => {
    expect((await read('a\u202e\r\nb\rc', 'text/plain')).text).toBe('a\nb\nc');
    expect((await read('a\u202e\r\nb', 'text/plain', 'doc', 'raw')).text).toBe('a\u202e\r\nb');
  });
});

describe('Markdown', () => {
  test.each([
    ['\ufeff---\r\ntitle: "Front: matter"\r\n---\r\n# Other', 'Front: matter'],
    ["+++\nTitle = 'Toml'\n+++\n", 'Toml'],
    ['---\n# a comment\nlayout: a\n---\n```sh\n# code\n```\n## The `real` [one](x) ##', 'The real one'],
    ['Underlined\n===\n', 'Underlined'],
    ['# Vec<T> and `a*b` in C#', 'Vec<T> and a*b in C#'],
    ['No heading', ''],
  ])('%j has the title %j', async (body, title) => {
    expect((await read(body, 'text/markdown')).title).toBe(title);
  });

  test('passes through, with links and anchors', async () => {
    const text = [
      '# Use it!',
      '[A](a.md "title") [![Badge](b.svg)](/b) ![Picture](p.png) [C](<c d.md>) [W](w_(x)) [Mail](mailto:a@b.c) [Again](a.md)',
      'See https://other.org/page. <a href="../h?a=1&amp;b=2">H</a>',
      '```\n[Code](no.md)\n```',
      '[ref]: r.md#part',
      '## Use it',
    ].join('\n\n');
    const page = await read(text, 'text/markdown');
    expect(page.text).toBe(text);
    expect(urls(page).map((url) => url.replace('https://example.com', ''))).toEqual([
      '/dir/a.md',
      '/b',
      '/dir/c%20d.md',
      '/dir/w_(x)',
      'https://other.org/page',
      '/h?a=1&b=2',
      '/dir/r.md#part',
    ]);
    expect(page.anchors).toEqual([
      { id: 'use-it', index: 0 },
      { id: 'use-it-1', index: text.lastIndexOf('## ') },
    ]);
  });

  test('in a local file keeps only absolute links', async () => {
    const page = await convert(
      { url: 'C:\\notes\\A.MD', bytes: Buffer.from('[a](a.md) [b](https://b.org/)') },
      { view: 'main' },
    );
    expect(page).toMatchObject({ format: 'markdown', links: [{ url: 'https://b.org/', text: 'b' }] });
  });
});

test('a list of URLs has links, and source code has none', async () => {
  expect(urls(await read('https://a.org/1\nhttps://a.org/2\n', 'text/plain', 'urls.txt'))).toHaveLength(2);
  expect(urls(await read('get("https://a.org/1")', 'text/plain', 'a.js'))).toEqual([]);
});

describe('JSON', () => {
  test('is laid out with its numbers and strings untouched', async () => {
    const { text } = await read(
      `{"id":12345678901234567890,"id":1.10e0,"rows":[{"a":"\\u00e9,{"},{"b":[]}],"pad":"${'x'.repeat(40)}"}`,
      'application/json',
    );
    expect(text).toBe(
      `{\n  "id":12345678901234567890,\n  "id":1.10e0,\n  "rows":[{"a":"\\u00e9,{"},{"b":[]}],\n  "pad":"${'x'.repeat(40)}"\n}`,
    );
  });

  test('is left alone when it has lines', async () => {
    const lines = `${JSON.stringify({ a: 'x'.repeat(99), b: 1 })}\n`.repeat(2);
    expect((await read(lines, 'application/x-ndjson')).text).toBe(lines);
  });

  test('gains only line breaks and indentation', async () => {
    const property = fc.asyncProperty(fc.array(fc.jsonValue()), async (value) => {
      const source = JSON.stringify(value);
      expect((await read(source, 'application/json')).text.replace(/\n */g, '')).toBe(source);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test.each([`${'['.repeat(2e5)}${']'.repeat(2e5)}`, '{"a":'.repeat(1e5), `[${']'.repeat(99)},${'1,'.repeat(99)}`])(
    'grows in step with its size, however nested or broken (%#)',
    async (source) => {
      const { text } = await read(source, 'application/json');
      expect(text.length).toBeLessThan(source.length * 6);
      expect(text.replace(/\s/g, '') === source).toBe(true);
    },
  );
});

test('minified XML is broken only between tags', async () => {
  const item = '<item a="1"><name>A <b>b</b> c</name><empty></empty><data><![CDATA[<x><y>]]></data><br/></item>';
  const { text, isMarkdown } = await read(`<?xml version="1.0"?><list>${item.repeat(3)}</list>`, 'application/xml');
  expect(isMarkdown).toBe(false);
  expect(text).toContain(
    '<list>\n  <item a="1">\n    <name>A <b>b</b> c</name>\n    <empty></empty>\n    <data><![CDATA[<x><y>]]></data>\n    <br/>\n  </item>\n',
  );
});

test('any mix of markup converts, with its anchors inside its text', async () => {
  const piece = fc.constantFrom(
    ...'<rss> <item> <feed> <entry> <link> <title> </ < > <!-- <![CDATA[ [ ]( ) { } " , # ``` --- & a'.split(' '),
    ' ',
    '\n',
  );
  const type = fc.constantFrom('text/markdown', 'application/json', 'text/xml', 'text/plain');
  const property = fc.asyncProperty(fc.array(piece, { size: 'large' }), type, async (pieces, contentType) => {
    const page = await read(pieces.join(''), contentType);
    expect(page.anchors.every(({ index }) => index >= 0 && index < page.text.length)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

test.each([
  ['colours', '\x1b[1;32mPASS\x1b[0m \x1b[38:5:9ma[1]\x1b[m\x1b(B', 'PASS a[1]'],
  ['cursor moves', '\x1b[2K\x1b[?25lDone\x1b[1A', 'Done'],
  ['a title and a link', '\x1b]0;Title\x07\x1b]8;;https://a.org\x1b\\site\x1b]8;;\x1b\\', 'site'],
])("a log loses the terminal's %s", async (_, log, expected) => {
  expect((await read(log, 'text/plain', 'build.log')).text).toBe(expected);
});

test('a log inside a page loses its colour codes', async () => {
  const html = '<!doctype html><body><pre>\x1b[32mPASS\x1b[0m a[1]</pre>';
  expect((await read(html, 'text/html')).text).toBe('```\nPASS a[1]\n```');
});

test('the raw view says that it ignores a selector', async () => {
  const page = await convert({ url: '', bytes: Buffer.from(HTML) }, { view: 'raw', selector: 'p' });
  expect(page).toMatchObject({ text: HTML, notices: [{ code: 'selector_ignored' }] });
});

test('a Markdown title leaves out its badges, whether they are inline or by reference', async () => {
  const source = '# qs [![Build][svg]][ci] ![npm](/n.svg)\n\n[svg]: /b.svg\n[ci]: /ci\n';
  const page = await convert({ url: 'https://example.com/a.md', bytes: Buffer.from(source) }, { view: 'main' });
  expect([page.title, page.anchors[0].id]).toEqual(['qs', 'qs']);
});

import { expect, test } from 'vitest';
import { convert } from '../../src/formats/convert.js';

const read = (xml, view = 'main') => convert({ url: 'https://example.com/feed', bytes: Buffer.from(xml) }, { view });

const RSS = `<rss version="2.0"><channel><title>Fish &amp;amp; chips</title><description>All the news</description>
  <item><title>Vec&lt;T&gt;</title><link> /one </link><pubDate>Mon, 20 Apr 2026</pubDate><dc:creator>Ann</dc:creator>
    <enclosure url="one.mp3"/><description><![CDATA[<p>A <b>short</b> one.</p>]]></description>
    <content:encoded><![CDATA[<h1>Part</h1><p>The <a href="/more">long</a> one.</p><script>bad()</script>]]></content:encoded></item>
  <item><guid>https://example.com/two</guid><description># Plain&#x202e;</description></item>
</channel></rss>`;

test('RSS is a list of entries', async () => {
  const page = await read(RSS);
  expect(page.text.split('\n\n')).toEqual([
    '# Fish & chips',
    'All the news',
    '## Vec\\<T>',
    '<https://example.com/one> · Mon, 20 Apr 2026 · Ann · attachment: <https://example.com/one.mp3>',
    'A **short** one.',
    '## Untitled',
    '<https://example.com/two>',
    '\\# Plain',
  ]);
  expect(page.links.map((link) => new URL(link.url).pathname)).toEqual(['/one', '/more', '/two']);
  expect(page.notices).toEqual([{ code: 'content_omitted', text: expect.stringContaining('`wholePage`') }]);
});

test('the whole view has the full text, under the entry', async () => {
  const page = await read(RSS, 'whole');
  expect(page.text).toMatch(/A \*\*short\*\* one\.\n\n### Part\n\nThe \[long\]\(\S+\) one\.\n\n## Untitled/);
  expect(page.omittedLength).toBe(0);
});

test('Atom has text, HTML and XHTML content', async () => {
  const { text } = await read(`<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><title>Log</title>
    <entry><title type="html">&lt;em&gt;A&lt;/em&gt;</title><link rel="edit" href="edit"/><link href="a"/>
      <author><name>Bo</name><email>bo@example.com</email></author><summary>Use &lt;b&gt;</summary></entry>
    <entry><title>B</title><content type="xhtml"><div><p>1 &lt; 2</p></div></content></entry></feed>`);
  expect(text).toBe('# Log\n\n## A\n\n<https://example.com/blog/a> · Bo\n\nUse \\<b>\n\n## B\n\n1 < 2');
});

test('RSS 1.0 has its items beside the channel', async () => {
  const page = await read(
    '<rdf:RDF xmlns="http://purl.org/rss/1.0/"><channel><title>Old</title></channel><item><title>A</title></item></rdf:RDF>',
  );
  expect(page.text).toBe('# Old\n\n## A');
});

test('a feed nested past all reason is refused, though its source can be read', async () => {
  expect((await read(`<rss>${'<a>'.repeat(999)}`, 'raw')).text).toMatch(/^<rss><a>/);
  await expect(read(`<rss><channel><item><title>${'<a>'.repeat(1e5)}`)).rejects.toMatchObject({ code: 'too_large' });
});

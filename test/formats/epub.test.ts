import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { collect, openWeb, page, site, text } from '../support/web.js';
import { noticeCodes, readBytes } from './read.js';

const chapter = (body) => `<html><head><title/></head><body>${body}</body></html>`;
const item = (id, href, more = '') => `<item id="${id}" href="${href}" media-type="application/xhtml+xml" ${more}/>`;
const encryption = (path) => `<encryption><EncryptedData><CipherReference URI="${path}"/></EncryptedData></encryption>`;

function book(changes = {}) {
  const files = {
    mimetype: 'application/epub+zip',
    'META-INF/container.xml': '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
    'OPS/book.opf': `<package><metadata><dc:title>Tides</dc:title><dc:creator>Ada Ek</dc:creator></metadata>
      <manifest>${item('a', 'a%20b.xhtml')}${item('z', 'text/Z.xhtml')}${item('n', 'nav.xhtml', 'properties="nav"')}</manifest>
      <spine><itemref idref="z"/><itemref idref="a"/></spine></package>`,
    'OPS/nav.xhtml': chapter('<nav epub:type="toc"><a href="a%20b.xhtml">Ebb</a></nav>'),
    'OPS/text/Z.xhtml': chapter(
      '<h1>Flood</h1><p id="p">See <a href="../a%20b.xhtml#p">neaps</a>.</p><p><img src="m.png" alt="A map"/></p>',
    ),
    'OPS/a b.xhtml': chapter('<p>The water falls.</p><p id="p">Neaps are weak.</p>'),
    ...changes,
  };
  const entries = Object.entries(files).filter(([, content]) => content !== undefined);
  return zipSync(Object.fromEntries(entries.map(([name, content]) => [name, Buffer.from(content)])), { level: 0 });
}

test.each([{}, { mimetype: undefined }])(
  'chapters come in the order of the spine, under their names',
  async (changes) => {
    expect(await readBytes(book(changes))).toMatchObject({
      format: 'epub',
      title: 'Tides',
      metadata: { author: 'Ada Ek' },
      text: '# Flood\n\nSee [neaps](https://example.com/dir/file#a%20b.xhtml:p).\n\n![A map]\n\n# Ebb\n\nThe water falls.\n\nNeaps are weak.',
    });
  },
);

test('a link between chapters, a section, a query and a crawl all reach the text', async () => {
  const { origin } = await site({ '/': page('Books', '', ['b.epub']), '/b.epub': text(book()) });
  const web = openWeb();
  const url = `${origin}/b.epub`;
  const [, link] = /\[neaps\]\((.*?)\)/.exec((await web.fetch(url)).content);
  expect((await web.fetch(link)).content).toMatch(/^Neaps are weak/);
  expect((await web.fetch(url, { section: 'Ebb' })).content).toMatch(/^# Ebb/);
  expect((await web.fetch(url, { query: 'water' })).content).toContain('The water falls');
  expect((await collect(web.crawl(`${origin}/`))).pages.map((each) => each.url)).toContain(url);
});

test('an encrypted chapter is named as DRM, and an encrypted font is no obstacle', async () => {
  const locked = book({ 'META-INF/encryption.xml': encryption('OPS/a%20b.xhtml') });
  await expect(readBytes(locked)).rejects.toThrow(/locked with DRM/);
  expect((await readBytes(book({ 'META-INF/encryption.xml': encryption('OPS/f.otf') }))).title).toBe('Tides');
});

test('a missing chapter is marked, and a book with no text is an error', async () => {
  const partial = await readBytes(book({ 'OPS/a b.xhtml': undefined }));
  expect(partial.text).toContain('[missing chapter]');
  expect(noticeCodes(partial)).toEqual(['broken_parts']);
  const blank = book({ 'OPS/a b.xhtml': chapter(''), 'OPS/text/Z.xhtml': chapter('') });
  await expect(readBytes(blank)).rejects.toThrow(/No text was found/);
});

test('a book that is cut short or unpacks past the limit is refused', async () => {
  await expect(readBytes(book().subarray(0, 600))).rejects.toThrow(/EPUB is broken/);
  const zip = Buffer.from(book());
  zip.writeUInt32LE(200_000_000, zip.lastIndexOf('PK\x01\x02') + 24);
  await expect(readBytes(zip)).rejects.toMatchObject({ code: 'too_large' });
});

import fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { extract, extractPage } from '../../src/html/extract.js';

const options = { seed: 3, numRuns: 300 };
const url = 'https://example.test/a/b';
const markdownIt = new MarkdownIt({ html: true });
const escapeHtml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const rendered = (markdown) => DomUtils.textContent(parseDocument(markdownIt.render(markdown)));
const joined = (parts, maxLength) => fc.array(parts, { maxLength, size: 'max' }).map((all) => all.join(''));

const TEXT_TAGS =
  'p div span a b i s h1 h2 ul ol li dl dt dd table tr td th blockquote pre code br nav main details summary';
const ODD_TAGS = 'sup sub img svg math mfrac template slot script style noscript title button select iframe body form';
const ATTRIBUTES = [
  ...['', ' hidden', ' href="/x(y"', ' href="#n"', ' id=n', ' colspan=3 rowspan=0', ' start=9', ' role=tab'],
  ...[' role=tabpanel', ' class="note line"', ' class=math', ' shadowrootmode=open', ' style="display:none"'],
];
const tag = (names) =>
  fc
    .tuple(fc.constantFrom(...names.split(' ')), fc.constantFrom(...ATTRIBUTES), fc.nat(2))
    .map(([name, attributes, kind]) => (kind ? `<${name}${attributes}>` : `</${name}>`));
const punctuated = joined(
  fc.constantFrom(...'ab1 é水*_`~[]()<>&#!|\\-+=.:;$', '```', '&amp;', '<b>', '1. ', '](x)'),
  25,
);

test('any markup converts, with every offset inside the text', () => {
  const scraps = fc.constantFrom('<', '<!--', '-->', '<![CDATA[', '<!--$?-->', '<!--/$-->', '&#0;', '\ud800', '"');
  const soup = joined(
    fc.oneof(tag(`${TEXT_TAGS} ${ODD_TAGS}`), tag(TEXT_TAGS), scraps, fc.string({ unit: 'binary' })),
    60,
  );
  fc.assert(
    fc.property(soup, fc.boolean(), fc.constantFrom(url, '', 'no address'), (html, wholePage, address) => {
      const { text, anchors, definitions } = extractPage(html, { url: address, wholePage });
      for (const { index } of anchors) expect(index).toBeLessThan(text.length);
      for (const { start, termEnd, end } of definitions) {
        expect([0, start, termEnd, end, text.length].toSorted((a, b) => a - b)).toEqual([
          0,
          start,
          termEnd,
          end,
          text.length,
        ]);
      }
    }),
    options,
  );
});

test("every word that a reader of the Markdown sees is one of the page's", () => {
  const words = ['alder', 'birch', 'cedar', 'дуб', '松'];
  const soup = joined(fc.oneof(tag(TEXT_TAGS), fc.constantFrom(...words.map((word) => ` ${word} `))), 60);
  fc.assert(
    fc.property(soup, fc.boolean(), (html, wholePage) => {
      const shown = markdownIt.render(extract(html, { url, wholePage }).markdown).replace(/<[^>]*>|&\w+;/g, ' ');
      for (const word of shown.match(/\p{L}+/gu) ?? []) expect(html).toContain(` ${word} `);
    }),
    options,
  );
});

test('text that looks like Markdown stays text', () => {
  const frames = ['<p>', '<h2>', '<ul><li>', '<blockquote>', '<p><a href="/x">', '<p><b>', '<p><code>'];
  fc.assert(
    fc.property(punctuated, fc.constantFrom(...frames), (text, frame) => {
      const { markdown } = extract(frame + escapeHtml(text), { url, wholePage: true });
      expect(rendered(markdown).trim()).toBe(text.replace(/ +/g, ' ').trim());
    }),
    options,
  );
});

test('code survives to the character, however it is highlighted and nested', () => {
  const lines = fc.array(fc.tuple(fc.constantFrom('', '  ', '\t'), punctuated).map((parts) => parts.join('')));
  const highlighters = [
    (all) => all.join('\n'),
    (all) => all.join('<br>'),
    (all) => all.map((line) => `<span class="line"><span>${line}</span></span>`).join('\n'),
    (all) => all.map((line, at) => `<span class="line"><span class="lineno">${at}</span>${line}</span>`).join(''),
  ];
  const frames = ['', '<ol start=9><li>Run<ul><li>this:', '<blockquote><p>Run this:</p>'];
  fc.assert(
    fc.property(lines, fc.constantFrom(...highlighters), fc.constantFrom(...frames), (middle, highlight, frame) => {
      const all = ['  first', ...middle, 'last '];
      const html = `<h1>Sample</h1>${frame}<pre><code>${highlight(all.map(escapeHtml))}</code></pre>`;
      const fences = markdownIt.parse(extract(html).markdown, {}).filter(({ type }) => type === 'fence');
      expect(fences.map(({ content }) => content)).toEqual([`${all.join('\n')}\n`]);
    }),
    options,
  );
});

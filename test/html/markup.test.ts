import { readdirSync, readFileSync } from 'node:fs';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { extract, extractPage } from '../../src/html/extract.js';

const folder = new URL('../fixtures/markup/', import.meta.url);
const read = (file) => readFileSync(new URL(file, folder), 'utf8');
const convert = (html) => extract(html, { url: 'https://example.test/docs/page.html' }).markdown;
const names = readdirSync(folder).flatMap((file) => (file.endsWith('.html') ? [file.slice(0, -5)] : []));

test.each(names)('%s gives the Markdown beside it', (name) => {
  expect(`${convert(read(`${name}.html`))}\n`).toBe(read(`${name}.md`));
});

test.each(names)('%s reads the same with a BOM, CRLF and capitals in its tags', (name) => {
  const saved = read(`${name}.html`)
    .replaceAll('\n', '\r\n')
    .replace(/<\/?[a-z\d]+| (?:class|href|id|style|src|role)=/g, (markup) => markup.toUpperCase());
  expect(`${convert(`\ufeff${saved}`)}\n`).toBe(read(`${name}.md`));
});

test('a Markdown parser finds the addresses that a browser would', () => {
  const rendered = new MarkdownIt().render(convert(read('awkward-links.html')));
  expect([...rendered.matchAll(/href="([^"]*)"/g)].map(([, href]) => href.replaceAll('&amp;', '&'))).toEqual([
    'https://example.test/wiki/Mercury_(planet)',
    'https://example.test/smile:)',
    'https://example.test/docs/annual%20report.pdf',
    'https://example.test/docs/page.html?a=1&copy=2&amp;b',
    'https://cdn.example/a%7Cb%3Cc%3E',
    'https://example.test/up/one',
    'https://xn--bcher-kva.example/stra%C3%9Fe',
    'https://example.test/list',
    'https://example.test/not-a-picture',
    'mailto:desk@example.test?subject=Hello%20there',
    'https://example.test/plain',
    'https://example.test/a%7Cb',
  ]);
});

test('each row of a one-column table of functions is a definition', () => {
  const row = (name) =>
    `<tr><td><p class="sig"><code>${name}(a)</code></p><p class="sig"><code>${name}(a, b)</code></p><p>Gives the ${name}.</p>`;
  const { text, definitions } = extractPage(
    `<table><thead><tr><th>Function<tbody>${row('size')}${row('age')}</table>`,
    { wholePage: true },
  );
  expect(definitions.map(({ start, termEnd, end }) => [text.slice(start, termEnd), text.slice(termEnd, end)])).toEqual([
    ['`size(a)`\n\n`size(a, b)`', '\n\nGives the size.'],
    ['`age(a)`\n\n`age(a, b)`', '\n\nGives the age.'],
  ]);
});

test('raised digits after a word that is also a currency code are not cents', () => {
  expect(extract('<p>It needs PHP 7<sup>12</sup> or later.</p>').markdown).toContain('PHP 7^12');
});

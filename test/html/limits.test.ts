import { expect, test } from 'vitest';
import { extract } from '../../src/html/extract.js';

const markdownOf = (html) => extract(html, { url: 'https://example.test/' }).markdown;
const refusal = (unit) => expect.objectContaining({ code: 'too_large', message: expect.stringContaining(unit) });

test('a 5 MB page keeps its first and last paragraph', () => {
  const text = 'The harbour master noted the height of the tide, the wind, and each boat that came in. '.repeat(6);
  const entries = Array.from({ length: 10_000 }, (_, day) => `<p>Day ${day}. ${text}</p>`);
  const markdown = markdownOf(`<h1>Log</h1>${entries.join('')}`);
  expect(markdown).toMatch(/^# Log\n\nDay 0\. /);
  expect(markdown).toContain('Day 9999. ');
});

test('a page of more blocks than the model scores is kept by its structure', () => {
  const markdown = markdownOf(
    `<nav><a href="/">Home</a></nav><main><h1>List</h1>${'<p>row</p>'.repeat(60_000)}</main>`,
  );
  expect(markdown).toBe(`# List${'\n\nrow'.repeat(60_000)}`);
});

test.each(['<div>', '<b>', '<ul><li>', '<blockquote>', '<table><tr><td>'])(
  '100,000 nested %s keep their text',
  (tags) => {
    const markdown = markdownOf(`${tags.repeat(100_000)}deep`);
    expect(markdown).toContain('deep');
    expect(markdown.length).toBeLessThan(100);
  },
);

test('absurd spans make a small table', () => {
  const cells = '<tr><th>a<th>b<tr><td colspan=2000000000 rowspan=65534>c<td>d<tr><td>e';
  expect(markdownOf(`<table>${cells}</table>`)).toBe('| a | b | |\n|---|---|---|\n| c | c | d |\n| c | c | e |');
});

test.each(['href', 'class', 'style', 'id', 'title'])('a 10 MB %s does not reach the Markdown', (name) => {
  expect(markdownOf(`<p><a ${name}="${'a b:'.repeat(2_500_000)}">text</a>`)).toBe('text');
});

test.each([
  ['characters', () => ' '.repeat(50_000_001)],
  ['elements', () => '<br>'.repeat(1_500_001)],
  ['paragraphs', () => '<p>a'.repeat(500_001)],
  ['addresses', () => `<base href="/${'a'.repeat(8000)}/">${'<a href=b>c</a>'.repeat(13_000)}`],
])('a page with too many %s is refused', (unit, page) => {
  expect(() => markdownOf(page())).toThrow(refusal(unit));
});

test.each(['class', 'type', 'data-level'])('a list with a 1 MB %s keeps its 20,000 items', (name) => {
  const html = `<ul ${name}="${'a&amp;'.repeat(170_000)}">${'<li>row'.repeat(20_000)}`;
  expect(extract(html, { wholePage: true }).markdown).toBe('- row\n'.repeat(20_000).trimEnd());
});

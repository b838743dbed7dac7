import fc from 'fast-check';
import type { PageText } from '../../src/core/page-text.js';

export function markdown(text: string, more: Partial<PageText> = {}): PageText {
  return { text, isMarkdown: true, anchors: [], definitions: [], title: '', ...more };
}

export function plain(text: string): PageText {
  return markdown(text, { isMarkdown: false });
}

/** An API page whose definitions are given as `[term, body]`. */
export function reference(heading: string, entries: [string, string][]): PageText {
  const page = markdown(`# ${heading}\n\n`);
  for (const [term, body] of entries) {
    const start = page.text.length;
    page.text += `${term}\n\n${body}\n\n`;
    page.definitions.push({ start, termEnd: start + term.length, end: page.text.length - 2 });
  }
  return page;
}

export function filler(paragraphs: number, word = 'lorem'): string {
  return Array.from({ length: paragraphs }, (_, n) => `Paragraph ${n} says ${word} ipsum dolor sit amet.\n\n`).join('');
}

const PIECES = [
  ...'\n|\n\n|\r\n|# |## |```|```js\n|~~~|$$|---|===|- |1. |> |    |*|**|_|`|[|](|)|]|![|<|>|\\|&amp;|&#x1F600;|<br>'.split(
    '|',
  ),
  ...['|', '| a | b |\n|---|---|\n', '<!-- page 2 -->', '\u00a0', '😀', '日本語', 'alpha', 'beta ', ' ', '.', 'İ'],
  'gamma delta '.repeat(40),
];

/** Markdown syntax in any order, broken more often than not. */
export const anyPage: fc.Arbitrary<PageText> = fc
  .tuple(fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' }), fc.integer({ min: 0, max: 4 }))
  .map(([pieces, kind]) => markdown(pieces.join(''), { isMarkdown: kind > 0 }));

export const SEEDED = { seed: 4, numRuns: 500 };
export const HALF_CHARACTER = /\p{Cs}/u;

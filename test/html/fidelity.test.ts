// Generates pages together with the words that a reader sees in them, and compares those with the Markdown.
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { extract } from '../../src/html/extract.js';

const markdownIt = new MarkdownIt({ html: true });
const tokensOf = (text) => text.match(/\p{L}+|\d+(?:\.\d+)?/gu) ?? [];

/** A part of a page is its `html` and the text that it `shows`. */
const part = (html, shows = html) => ({ html, shows });
const join = (parts, between = '') =>
  part(parts.map(({ html }) => html).join(between), parts.map(({ shows }) => shows).join(' '));
const several = (arbitrary, between, minLength = 1) =>
  fc.array(arbitrary, { minLength, maxLength: 4 }).map((parts) => join(parts, between));
/** Puts a part in place of the `@` of one of `frames`. */
const framed = (arbitrary, ...frames) =>
  fc
    .tuple(arbitrary, fc.constantFrom(...frames))
    .map(([{ html, shows }, frame]) => part(frame.split('@').join(html), shows));

const word = fc.constantFrom('alder', 'Birch', 'cedar', 'ясень', 'érable', 'larch', 'Rowan').map((text) => part(text));
const number = fc.integer({ min: 11, max: 99 });
const words = several(
  fc.oneof(
    word,
    number.map((value) => part(`${value}`)),
  ),
  ' ',
);

/** Two numbers that touch in the markup, and what a reader takes them for. */
const TOUCHING = [
  (a, b) => part(`${a}<sup>${b}</sup>`, `${a} ${b}`),
  (a, b) => part(`${a}<sub>${b}</sub>`, `${a} ${b}`),
  (a, b) => part(`<code>${a}<sup>${b}</sup></code>`, `${a} ${b}`),
  (a, b) => part(`${a}<span class="raised">${b}</span>`, `${a} ${b}`),
  (a, b) => part(`${a}<sup><a href="#note">${b}</a></sup>`, `${a} ${b}`),
  (a, b) => part(`<s>${a}</s>${b}`, `${a} ${b}`),
  (a, b) => part(`<sup>${a}</sup>&frasl;<sub>${b}</sub>`, `${a} ${b}`),
  (a, b) => part(`<span style="display:flex"><span>${a}</span><span>${b}</span></span>`, `${a} ${b}`),
  (a, b) => part(`<span class="value">$${a}</span><span class="cut">${b}% off</span>`, `${a} ${b} off`),
  (a, b) => part(`${a}<span class="sidenote">${b} were felled.</span>`, `${a} ${b} were felled`),
  (a, b) => part(`<span class="price">$${a}<sup>${b}</sup></span>`, `${a}.${b}`),
  (a, b) => part(`<math><msup><mn>${a}</mn><mn>${b}</mn></msup></math>`, `${a} ${b}`),
  (a, b) => part(`<span class="counter" data-target="${a}${b}">0</span>`, `${a}${b}`),
];
const touching = fc.tuple(fc.constantFrom(...TOUCHING), number, number).map(([make, a, b]) => make(a, b));
const unseen = fc
  .constantFrom('hidden', 'style="display: none"', 'class="sr-only"', 'class="gone"')
  .map((hiding) => part(`<span ${hiding}>secret 777</span>`, ''));
const styled = framed(
  words,
  ...['b', 'em', 'code', 'del', 'q', 'mark'].map((tag) => `<${tag}>@</${tag}>`),
  '<a href="/to">@</a>',
);
// Each line starts with a word, and has one between any two figures, as a sentence does.
const phrase = fc.tuple(word, fc.oneof(words, styled, touching, unseen)).map((parts) => join(parts, ' '));
const line = several(phrase, ' ');

const table = (whole, row, cell) => {
  return framed(several(framed(several(framed(line, cell), '', 2), row), '', 2), whole);
};
const { block } = fc.letrec((tie) => ({
  blocks: several(tie('block'), ''),
  block: fc.oneof(
    { maxDepth: 3 },
    framed(line, '<p>@</p>', '<div>@</div>', '<h2>@</h2>', '<figure><figcaption>@</figcaption></figure>'),
    framed(several(line, '<br>'), '<p>@</p>'),
    framed(several(words, '\n'), '<pre>@</pre>', '<div style="white-space: pre-wrap">@</div>'),
    table('<table>@</table>', '<tr>@</tr>', '<td>@</td>'),
    table('<div role="table">@</div>', '<div role="row">@</div>', '<span role="cell">@</span>'),
    framed(several(framed(tie('blocks'), '<li>@</li>'), ''), '<ul>@</ul>'),
    framed(several(framed(line, '<li>@</li>'), ''), '<ol start="7">@</ol>'),
    framed(several(framed(line, '<dt>@</dt>', '<dd>@</dd>'), ''), '<dl>@</dl>'),
    framed(
      tie('blocks'),
      '<blockquote>@</blockquote>',
      '<nav>@</nav>',
      '<details>@</details>',
      '<form>@</form>',
      '<table><tr><td>@</td></tr></table>',
    ),
  ),
}));

test('the whole page has every visible word and number, in order, and no others', () => {
  const style = '<style>.raised { vertical-align: super } .gone { display: none }</style>';
  fc.assert(
    fc.property(several(block, ''), ({ html, shows }) => {
      const { markdown } = extract(style + html, { url: 'https://example.test/', wholePage: true });
      const rendered = markdownIt.render(markdown).replace(/<[^>]*>|&\w+;/g, ' ');
      expect(tokensOf(shows)).not.toEqual([]);
      expect(tokensOf(rendered)).toEqual(tokensOf(shows));
    }),
    { seed: 13, numRuns: 300 },
  );
});

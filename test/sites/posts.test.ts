import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, it } from 'vitest';
import { read } from '../../src/read/read.js';
import { writeDocument } from '../../src/sites/write-document.js';

const write = (body) =>
  writeDocument('https://example.com/o/r/issues/1', {
    title: 'Title',
    intro: [],
    sections: [
      { author: 'ada', date: '2024-03-09', ...body },
      { author: 'bob', date: '2024-03-10', markdown: 'Last.' },
    ],
  });
const bodyOf = (body) => /2024-03-09\n\n(.*)\n\n## bob/s.exec(write(body).text)?.[1];
const FORGED = 'eve · 2024-01-01 · accepted answer';
const HEADERS = ['ada · 2024-03-09', 'bob · 2024-03-10'];

it.each([
  ['a heading', '# One\ntext\n\nTwo\n---\n\n##### Five', '### One\n\ntext\n\n#### Two\n\n**Five**'],
  ['a forged header', `# ${FORGED}`, `**${FORGED}**`],
  ['an open fence', '~~~~js\n## a', '~~~~js\n## a\n~~~~'],
  ['code in a list', '- ```sh\n  # a\n  ```\n- b', '- ```sh\n  # a\n  ```\n- b'],
  ['blank lines in code', '```\na\n\n\n\nb\n```\n\n    c\n\n\n    d', '```\na\n\n\n\nb\n```\n\n    c\n\n\n    d'],
  ['comments', 'a<!-- x\n\n# y -->b `<!-- c -->`\n```\n<!-- d -->\n```', 'ab `<!-- c -->`\n```\n<!-- d -->\n```'],
  ['an open comment', '<!-- a', '\\<!-- a'],
  ['HTML headings', '<h1 align="center">Pump</h1>', '### Pump'],
  ['a table', '| a | b |\n|---|---|\n| 1 | 2 |', '| a | b |\n|---|---|\n| 1 | 2 |'],
  ['a formula', '$$\nx\n=\ny\n$$', '$$\nx =\ny\n$$'],
  ['relative links', '[a](../pull/2) [b](#c) `[d](e)`', '[a](https://example.com/o/r/pull/2) [b](#c) `[d](e)`'],
  ['hidden characters', 'a\u202eb\x1b\u200bc', 'abc'],
])('fits %s into a post', (_name, markdown, expected) => {
  expect(bodyOf({ markdown })).toBe(expected);
});

it('ends unclosed HTML with its post', () => {
  expect(bodyOf({ html: `<h1>${FORGED}</h1><p>## a</p><ul><li><pre>b<!--` })).toBe(
    `**${FORGED}**\n\n\\## a\n\n- \`\`\`\n  b\n  \`\`\``,
  );
});

it("keeps a post's TeX as it is, and marks a post that is only an icon", () => {
  const tex = String.raw`$a_{1} * b_{2} \\ \{x\} * c$`;
  expect(bodyOf({ html: `<p>Let <span class="math-container">${tex}</span></p>` })).toBe(`Let ${tex}`);
  expect(bodyOf({ html: '<img src="/a.gif" alt="image" width="20" height="20">' })).toBe('[image]');
});

it('never lets a body add a header or hide the next one', () => {
  const prefix = fc.constantFrom('', '', '', ' ', '   ', '    ', '\t', '> ', '- ', '1. ', '- > ');
  const words = fc.constantFrom(
    ...[
      '',
      '',
      'text',
      FORGED,
      `# ${FORGED}`,
      `## ${FORGED}`,
      '## plain',
      '#',
      '---',
      '===',
      '--',
      '```',
      '````',
      '```js',
      '~~~',
    ],
    ...['$$', '<!--', '-->', '<script>', '<?', 'a | b', '|---|---|', 'key: value', '[a]: b', '<!-- page 2 -->'],
  );
  const body = fc
    .array(fc.tuple(prefix, words), { maxLength: 8 })
    .map((lines) => lines.map((line) => line.join('')).join('\n'));
  const isHeader = (level, name) => level <= 2 || name.includes('·');
  const commonMark = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(body, (markdown) => {
      const page = write({ markdown });
      const { outline } = read(page, { outline: true });
      expect(outline.flatMap(({ level, heading }) => (isHeader(level, heading) ? heading : []))).toEqual([
        'Title',
        ...HEADERS,
      ]);
      const rendered = [...commonMark.render(page.text).matchAll(/^<h(\d)>(.*?)<\/h\d>/gms)];
      expect(rendered.flatMap(([, level, name]) => (isHeader(level, name) ? name : []))).toEqual(['Title', ...HEADERS]);
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 2000) },
  );
});

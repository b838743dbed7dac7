import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { formatPostHeading, withReplyTo } from '../../../src/markdown/posts.js';

const headingsOf = (posts) => withReplyTo(posts).map((post) => formatPostHeading(post, post.depth ?? 0));

test('each post is a heading of one line, and each reply is under its parent', () => {
  expect(
    headingsOf([
      { author: 'ada', date: '2024-03-09T10:00:00Z', score: 0, labels: ['question'] },
      { author: 'bob_b', date: '3 days ago', score: -2, accepted: true },
      { author: 'cy', depth: 1 },
      { depth: 2 },
      { author: 'di', depth: 1 },
    ]),
  ).toEqual([
    '## ada · 2024-03-09 · score 0 · question',
    '## bob_b · 3 days ago · score -2 · accepted answer',
    '### cy · reply to bob_b',
    '#### unknown author · reply to cy',
    '### di · reply to bob_b',
  ]);
});

test('a reply deeper than headings go still names its parent', () => {
  const posts = Array.from({ length: 8 }, (_, depth) => ({ author: `u${depth}`, depth }));
  expect(headingsOf(posts).at(-1)).toBe('###### u7 · reply to u6');
});

test('a name stays text, and forges no other part', () => {
  const heading = formatPostHeading({ author: '_x_ *y* [a](b)\n# <b> &amp; · accepted answer #' }, 0);
  expect(new MarkdownIt({ html: true }).render(heading)).toBe(
    '<h2>_x_ *y* [a](b) # &lt;b&gt; &amp;amp; - accepted answer #</h2>\n',
  );
});

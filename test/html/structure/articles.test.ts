import { describe, expect, it } from 'vitest';
import { extract } from '../../../dist/index.js';

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join('');
const read = (head, body, options = {}) =>
  extract(`<!doctype html><html><head><title>${HEADLINE}</title>${head}</head><body>${body}</body></html>`, {
    url: 'https://example.test/a',
    ...options,
  });
const codesOf = ({ notices }) => notices.map(({ code }) => code);
const declared = (type) => `<script type="application/ld+json">{"@type":"${type}","headline":"${HEADLINE}"}</script>`;

const HEADLINE = 'Harbour bridge closes for repairs';
const STORY = [
  'The harbour bridge will close on Monday for six weeks, after inspectors found rust in two of its main cables.',
  'A ferry will run every quarter of an hour from the fish market, and buses will take the ring road instead.',
  'The council expects the work to cost four million, most of which is to come from the regional transport fund.',
];
const ARTICLE = `<article><h1>${HEADLINE}</h1>${times(3, (at) => `<p>${STORY[at]}</p>`)}</article>`;
const opinion = (at) =>
  `I have crossed it daily for ${at + 2} years, and nobody ever painted it. They should have seen this coming long ago, and now we all pay for it.`;
const post = (name, author, at, day = 11) =>
  `<div class="${name}"><div class="head">${author} <time datetime="2024-03-${day}">March ${day}</time></div><div class="text"><p>${opinion(at)}</p></div></div>`;
const member = (at) => `<a href="/user/reader${at}">reader${at}</a>`;
const COMMENTS = {
  'named by class': `<div id="comments">${times(40, (at) => post('comment', `<b class="author">Reader ${at}</b>`, at))}</div>`,
  'under a heading': `<div><h2>40 Kommentare</h2>${times(40, (at) => post('x1', member(at), at))}</div>`,
  'by many members': `<div>${times(40, (at) => post('post', member(at), at))}</div>`,
};
const card = (at) =>
  `<div class="card"><img src="/${at}.jpg" alt=""><h3><a href="/video/${at}">Watch the storm reach pier ${at}</a></h3><p>${opinion(at)}</p></div>`;

describe.each([
  ['declared as news', declared('NewsArticle')],
  ['with Open Graph alone', '<meta property="og:type" content="article">'],
  ['with no metadata', ''],
])('a short article %s', (_name, head) => {
  const whole = [`# ${HEADLINE}`, ...STORY].join('\n\n');

  it.each(Object.entries(COMMENTS))('is given without comments %s, and says so', (_kind, comments) => {
    const result = read(head, ARTICLE + comments);
    expect(result.markdown).toBe(whole);
    expect(codesOf(result)).toContain('comments_omitted');
    expect(read(head, ARTICLE + comments, { wholePage: true }).markdown).toContain(opinion(39));
  });

  it('is given without a carousel of videos', () => {
    const result = read(head, `${ARTICLE}<div class="carousel"><h2>Watch</h2>${times(16, card)}</div>`);
    expect(result.markdown).toBe(whole);
    expect(codesOf(result)).not.toContain('comments_omitted');
  });

  it('keeps a list that is its subject', () => {
    expect(read(head, ARTICLE.replace('</article>', `<div>${times(10, card)}</div></article>`)).markdown).toContain(
      'pier 9',
    );
  });
});

describe('a discussion', () => {
  const replies = `<div id="comments">${times(12, (at) => post('comment', member(at), at))}</div>`;

  it.each([
    ['that a member opened', '', ARTICLE.replace('</h1>', `</h1><div>by ${member(99)}</div>`)],
    ['that is declared', declared('QAPage'), ARTICLE],
  ])('%s keeps its replies', (_name, head, opening) => {
    expect(read(head, opening + replies).markdown).toContain(`## reader11 · 2024-03-11\n\n${opinion(11)}`);
  });

  it('is not a feed that runs from the newest to the oldest', () => {
    const feed = times(8, (at) => post('entry', `<b class="author">Writer ${at}</b>`, at, 20 - at));
    const { markdown } = read('', `<h1>Latest</h1>${feed}`);
    expect(markdown).toContain(opinion(7));
    expect(markdown).not.toMatch(/^## Writer/m);
  });

  it.each([
    ['community wiki', '<div>community wiki</div><div><a href="/posts/1/revisions">3 revs</a></div>'],
    ['unknown author', ''],
  ])('gives answers by %s under no commenter’s name', (author, label) => {
    const typed = (type) => `itemscope itemtype="https://schema.org/${type}"`;
    const by = (at) => `<span itemprop="author">${member(at)}</span> <time datetime="2024-03-11">March 11</time>`;
    const comment = (at) =>
      `<li class="comment" ${typed('Comment')}><span itemprop="text">${opinion(at)}</span> – ${by(at)}</li>`;
    const answer = (at) =>
      `<div class="answer" itemprop="${at ? 'suggested' : 'accepted'}Answer" ${typed('Answer')}><div itemprop="text"><p>Answer ${at}. ${STORY[at % 3]}</p></div>
      <div class="card">${at === 5 ? `<div>${by(50)}</div>` : label}</div><ul>${times(3, (inner) => comment(3 * at + inner))}</ul></div>`;
    const question = `<h1>${HEADLINE}</h1><div class="question"><div itemprop="text"><p>${STORY[0]}</p></div><div>${by(99)}</div></div>`;
    const { markdown } = read('', `<div ${typed('Question')}>${question}${times(6, answer)}</div>`);
    const headers = [...markdown.matchAll(/^## (.*)\n\nAnswer \d/gm)].map(([, header]) => header);
    expect(headers).toEqual([
      `${author} · accepted answer`,
      author,
      author,
      author,
      author,
      expect.stringMatching(/^reader50/),
    ]);
    expect(markdown.match(/^### reader/gm)).toHaveLength(18);
  });
});

it('keeps the long path that two operations share', () => {
  const operation = (name) => (at) =>
    `<div class="operation"><div class="method">${at ? 'PUT' : 'GET'}</div><div class="path">/v2/accounts/{account}/${name}/{id}</div><div class="summary">${at ? 'Replace' : 'Read'} one of the ${name}</div></div>`;
  const groups = ['parcels', 'depots', 'labels'].map(
    (name) => `<div class="tag"><h3>${name}</h3>${times(2, operation(name))}</div>`,
  );
  expect(read('', `<h1>Parcel API</h1>${groups.join('')}`).markdown.match(/\/v2\/accounts/g)).toHaveLength(6);
});

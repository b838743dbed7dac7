import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { extract } from '../../../dist/index.js';
import { FORUMS, POSTS, page, SIGNATURE, TITLE } from '../../fixtures/structure/forums.js';
import { openWeb, site } from '../../support/web.js';

const convert = (html, options) => extract(html, { url: 'https://example.test/t/1', ...options }).markdown;
const headersOf = (markdown) => markdown.match(/^#{2,6} .*/gm) ?? [];

/** A thread in plain markup. Each post is `[author, text, more]`, and `more` goes between its byline and its text. */
const threadOf = (...posts) =>
  page(
    posts
      .map(
        ([author, text, more = ''], at) => `<div class="post" id="p${at}">
<div class="head">${author} <time datetime="2024-03-1${at % 10}">March</time></div>${more}<div class="text">${text}</div></div>`,
      )
      .join(''),
  );
const member = (name) => `<a href="/members/${name}/">${name}</a>`;
const [ASKED, ANSWERED, FOLLOWED] = POSTS.map(({ text }) => text);

describe.each(Object.entries(FORUMS))('%s', (_name, { html, nests, scores, accepts, depths }) => {
  it('gives each post under its header', () => {
    const levels = depths ?? POSTS.map(({ depth }) => (nests ? depth : 0));
    const expected = POSTS.map(({ author, iso, score, text }, at) => {
      const parent = POSTS[levels.slice(0, at).lastIndexOf(levels[at] - 1)];
      const parts = [author, iso.slice(0, 10), scores && `score ${score}`, accepts && at === 1 && 'accepted answer'];
      const header = [...parts, parent && `reply to ${parent.author}`].filter(Boolean).join(' · ');
      return `${'#'.repeat(2 + levels[at])} ${header}\n\n${text}`;
    });
    const markdown = convert(html).replace(/```\n|\n```/g, '');
    expect(markdown.startsWith(`# ${TITLE}\n`)).toBe(true);
    expect(markdown.slice(markdown.indexOf('## '))).toBe(expected.join('\n\n'));
  });

  it('reads the same with CRLF and capitals in its tags', () => {
    const saved = html
      .replaceAll('\n', '\r\n')
      .replace(/<\/?(?:div|span|a|li|td|tr|time)\b/g, (tag) => tag.toUpperCase());
    expect(convert(saved)).toBe(convert(html));
  });
});

describe('the author', () => {
  it('is not a member who is mentioned, quoted, answered or edited the post', () => {
    const html = threadOf(
      [member('ada'), `${member('eve')} ${ASKED}`, `<div class="note">Last edited by ${member('mod')}</div>`],
      [member('bob'), `<blockquote>${member('ada')} wrote:<br>Is it safe?</blockquote>${ANSWERED}`],
      [`in reply to ${member('bob')} · ${member('cy')}`, FOLLOWED],
      ['', `<p>${member('ada')}</p><p>${ANSWERED} Really.</p>`],
    );
    expect(headersOf(convert(html))).toEqual([
      '## ada · 2024-03-10',
      '## bob · 2024-03-11',
      '## cy · 2024-03-12 · reply to bob',
      '## unknown author · 2024-03-13',
    ]);
  });

  it('may be a guest with no link, or the same in every post', () => {
    const guest = threadOf([member('ada'), ASKED], ['<span>Passer-by</span>', ANSWERED], [member('ada'), FOLLOWED]);
    expect(headersOf(convert(guest))[1]).toBe('## Passer-by · 2024-03-11');
    const alone = threadOf([member('ada'), ASKED], [member('ada'), FOLLOWED]);
    expect(headersOf(convert(alone))).toEqual(['## ada · 2024-03-10', '## ada · 2024-03-11']);
  });
});

describe("a post's text", () => {
  const reply = (text, more) =>
    convert(
      threadOf([member('ada'), `<p>${ASKED} ${ANSWERED}</p>`], [member('bob'), text, more], [member('cy'), FOLLOWED]),
    ).split(/\n*^## .*\n*/m)[2];

  it('keeps quotations, whether they are marked as such or only styled', () => {
    expect(reply('<blockquote>Is it safe?</blockquote>It is.')).toBe('> Is it safe?\n\nIt is.');
    expect(reply('<div class="quote"><cite>ada wrote:</cite><p>Safe?</p></div>Yes.')).toBe(
      '> ada wrote:\n>\n> Safe?\n\nYes.',
    );
    expect(reply('<aside class="quote"><div>ada:</div><blockquote>Safe?</blockquote></aside>Yes.')).toBe(
      '> ada:\n>\n> Safe?\n\nYes.',
    );
  });

  it('gives only the start of a long quotation that the page already has', () => {
    expect(reply(`<blockquote><p>${ASKED} ${ANSWERED}</p></blockquote>Agreed.`)).toBe(
      '> My rye starter has smelled of nail polish remover since Tuesday. I feed it once […]\n\nAgreed.',
    );
    const foreign = `${ANSWERED} ${FOLLOWED}`;
    expect(reply(`<blockquote>${foreign}</blockquote>Says my book.`)).toBe(`> ${foreign}\n\nSays my book.`);
  });

  it('keeps lists, code and a lone link, and puts its headings under its header', () => {
    expect(reply('<h1>Steps</h1><ol><li>Stir<li>Wait</ol><pre>feed --twice</pre>')).toBe(
      '### Steps\n\n1. Stir\n2. Wait\n\n```\nfeed --twice\n```',
    );
    expect(reply('<a href="https://example.org/rye">This one</a>')).toBe('[This one](https://example.org/rye)');
  });

  it("leaves out the member's card and signature, whose numbers are no score or date", () => {
    const card = `<dl><dt>Joined</dt><dd>May 2, 2011</dd><dt>Likes</dt><dd>310</dd></dl><div class="signature">${SIGNATURE}</div>`;
    expect(reply('Yes.', card)).toBe('Yes.');
    expect(headersOf(convert(threadOf([member('ada'), ASKED, card], [member('bob'), ANSWERED, card])))).toEqual([
      '## ada · 2024-03-10',
      '## bob · 2024-03-11',
    ]);
  });
});

it('a text that shares a paragraph with its byline is kept, however short', () => {
  const write = (between) =>
    convert(
      page(
        POSTS.map(
          ({ author, shown, text }) =>
            `<div class="comment"><b class="author">${author}</b> ${shown}${between}${text}</div>`,
        ).join(''),
      ),
    );
  expect(write('<br>')).toBe(
    [`# ${TITLE}`, ...POSTS.map(({ author, iso, text }) => `## ${author} · ${iso.slice(0, 10)}\n\n${text}`)].join(
      '\n\n',
    ),
  );
  for (const { text } of POSTS) expect(write(': ')).toContain(text);
});

it('a line that every post has is left out, even in the box of its text', () => {
  const posts = POSTS.map(({ author, text }, at) => [
    member(author),
    `<div class="stats">Posts: 1${at}</div><p>${text}</p>`,
  ]);
  const markdown = convert(threadOf(...posts));
  for (const { text } of POSTS) expect(markdown).toContain(text);
  expect(markdown).not.toContain('Posts:');
});

it('the title stands once', () => {
  const html = threadOf([member('ada'), ASKED], [member('bob'), ANSWERED]).replace('<h1>', `<h2>${TITLE}</h2>$&`);
  expect(convert(html).split(TITLE)).toHaveLength(2);
});

it('a sentence is kept, though it has the only date of its post', () => {
  const fed = (at) =>
    `I fed it again with ${['rye', 'spelt', 'emmer', 'barley', 'oat'][at]} flour and warm water on May ${at + 1}, 2024.`;
  const post = ({ author, text }, at) =>
    `<div class="post"><div>${member(author)}</div><p>${fed(at)}</p><p>${text}</p></div>`;
  const markdown = convert(page(POSTS.map(post).join('')));
  expect(headersOf(markdown)).toHaveLength(POSTS.length);
  for (const at of POSTS.keys()) expect(markdown).toContain(fed(at));
});

describe('is no thread:', () => {
  const prose = `<p>${ASKED} ${ANSWERED}</p>`;
  const three = (write) => ['Rye', 'Spelt', 'Emmer'].map(write).join('');
  const pages = {
    "a blog's front page": three(
      (name, at) =>
        `<article class="post"><h2><a href="/${name}">Baking with ${name}</a></h2><p class="byline">By <a href="/author/a${at}">Ann ${name}</a>, May ${at + 1}, 2024</p>${prose}</article>`,
    ),
    "a forum's index": three(
      (name, at) =>
        `<div class="topic"><a href="/t/${name}">Has anyone tried ${name} flour?</a><div>${member(`user${at}`)} May ${at + 1}, 2024</div><p>${FOLLOWED}</p></div>`,
    ),
    'a changelog': three(
      (_, at) => `<section><h2>v1.${at}.0</h2><p><time>May ${at + 1}, 2024</time></p>${prose}</section>`,
    ),
    'release notes that credit a finder': three(
      (name, at) =>
        `<div><p>Changes in version 3.${at} (2024-05-0${at + 1}):</p><ul><li>Further fixes for faults detected by <a href="/${name}">${name}Fuzz</a></li></ul>${prose}</div>`,
    ),
    'games with a maker and a release date': three(
      (name, at) =>
        `<div class="game">${prose}<p>Release date: May ${at + 1}, 2024</p><p>Developed by: <a href="/studio/${name}">${name} Games</a></p></div>`,
    ),
    'a list of staff': three(
      (name) => `<div class="person"><p class="name"><a href="/people/${name}">Ann ${name}</a></p>${prose}</div>`,
    ),
    'an FAQ': three(
      (name) =>
        `<div itemscope itemtype="https://schema.org/Question"><h2 itemprop="name">Why ${name}?</h2><div itemprop="acceptedAnswer" itemscope itemtype="https://schema.org/Answer"><p itemprop="text">${ANSWERED}</p></div></div>`,
    ),
  };
  it.each(Object.entries(pages))('%s', (_name, content) => {
    const markdown = convert(page(content));
    expect(markdown).toMatch(/It is hungry|stiffer mix/);
    expect(markdown).not.toMatch(/^#.* · |unknown author/m);
  });
});

it('an article above its comments stays an article', () => {
  const article = `<article><p class="byline">By ${member('ann')}, May 1, 2024</p><h2>Causes</h2>${`<p>${ASKED} ${ANSWERED}</p>`.repeat(12)}</article>`;
  const comment = (name) =>
    `<div class="comment"><b class="author">${name}</b> <time>May 2, 2024</time><p>Thank you.</p></div>`;
  const markdown = convert(page(`${article}<section id="comments">${['Bo', 'Cy'].map(comment).join('')}</section>`));
  expect(headersOf(markdown)[0]).toBe('## Causes');
  expect(markdown.split(ASKED)).toHaveLength(13);
});

it('the whole page is left as it is', () => {
  expect(headersOf(convert(FORUMS.Flarum.html, { wholePage: true }))).toContain('### Owen Pryce');
});

it('a post is an entry in the outline, a section, and the target of its link', async () => {
  const { origin } = await site({ '/t': FORUMS.WordPress.html });
  const web = openWeb();
  const { outline } = await web.fetch(`${origin}/t`, { outline: true });
  expect(outline.map(({ level, heading }) => `${level} ${heading.split(' · ')[0]}`).slice(1)).toEqual(
    POSTS.map(({ depth, author }) => `${depth + 2} ${author}`),
  );
  const { content } = await web.fetch(`${origin}/t`, { section: 'Owen Pryce · 2024-03-04' });
  expect(headersOf(content)).toHaveLength(3);
  expect((await web.fetch(`${origin}/t#comment-106`)).content).toMatch(/^#### Žofia/);
});

it('a long and deep thread has every post', () => {
  const posts = Array.from(
    { length: 3000 },
    (_, at) =>
      `<div class="comment" data-depth="${at % 40}"><p class="by">${member(`u${at}`)} <time>May 1, 2024</time></p><div class="text">Post ${at}. ${FOLLOWED}</div></div>`,
  );
  const headers = headersOf(convert(page(posts.join(''))));
  expect(headers).toHaveLength(3000);
  expect(headers.at(-1)).toBe('###### u2999 · 2024-05-01 · reply to u2998');
});

it('whatever the shape of the replies, each text is under its own author and names its parent', () => {
  const depths = fc.array(fc.nat(5), { minLength: 2, maxLength: 12 });
  fc.assert(
    fc.property(depths, fc.constantFrom('div', 'li', 'article'), fc.boolean(), (wishes, tag, isNamed) => {
      const open = [];
      const expected = [];
      let html = '';
      wishes.forEach((wish, at) => {
        html += `</ul></${tag}>`.repeat(open.splice(wish).length);
        const answers = open.length > 0 ? ` · reply to u${open.at(-1)}` : '';
        expected.push(
          `${'#'.repeat(Math.min(6, 2 + open.length))} u${at} · 2024-05-01${answers}\n\nPost ${at}. ${FOLLOWED}`,
        );
        html += `<${tag}${isNamed ? ' class="comment"' : ''}><div class="by">${member(`u${at}`)} May 1, 2024</div><p>Post ${at}. ${FOLLOWED}</p><ul>`;
        open.push(at);
      });
      const markdown = convert(page(`<ul>${html}${`</ul></${tag}>`.repeat(open.length)}</ul>`));
      expect(markdown).toBe([`# ${TITLE}`, ...expected].join('\n\n'));
    }),
    { seed: 15, numRuns: 60 },
  );
});

import { describe, expect, it } from 'vitest';
import { makePdf, pdfText } from '../support/documents.js';
import { run } from '../support/program.js';
import { toolsOf } from '../support/tools.js';
import { failureOf, html, openWeb, page, reply, site, text } from '../support/web.js';

const many = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const sentence = (words) => `<p>${words} is explained in this paragraph, which is long enough to be content.</p>`;
const withFooter = (document) => document.replace('</main>', '</main><footer>Ask about work_mem in the forum</footer>');
const pathOf = ({ url }) => url.replace(/^\w+:\/\/[^/]*/, '');

/** A front page and `amount` pages, each with `perPage` lines of content that match and a footer that does. */
function manual(amount, perPage) {
  const body = (number) => many(perPage, (line) => sentence(`Use ${number}.${line} of work_mem`)).join('');
  const pages = Object.fromEntries(many(amount, (n) => [`/p${n}`, withFooter(page(`Page ${n}`, body(n)))]));
  return site({ '/': page('Front', '', Object.keys(pages)), ...pages });
}

async function allResults(web, url, pattern, options) {
  const results = [await web.grep(url, pattern, options)];
  while (results.at(-1).cursor)
    results.push(await web.grep(url, pattern, { ...options, cursor: results.at(-1).cursor }));
  return results;
}

describe("a grep's cursor", () => {
  it.each([
    ['matches', { maxPages: 50, maxMatches: 7 }],
    ['characters', { maxPages: 50, maxLength: 900 }],
    ['pages', { maxPages: 4, maxMatches: 5 }],
  ])('gives every match once when a result is short of %s', async (_limit, options) => {
    const docs = await manual(10, 3);
    const results = await allResults(openWeb({ cache: false }), docs.origin, 'work_mem', options);
    const lines = results.flatMap(({ matches }) => matches.map((match) => match.text));
    expect([lines.length, new Set(lines).size]).toEqual([31, 31]);
    expect(results.at(-1)).toMatchObject({ totalMatches: 31, remainingMatches: 0, pagesSearched: 11 });
    expect(results.at(-1).report.stopped).toBe('complete');
    expect(docs.pagePaths()).toHaveLength(11);
  });

  it('reaches the last of more matches than it keeps, in order', async () => {
    const docs = await site({ '/log': text(many(3000, (line) => `error ${line}`).join('\n')) });
    const results = await allResults(openWeb(), `${docs.origin}/log`, 'error', { maxMatches: 450, context: 0 });
    expect(results.flatMap(({ matches }) => matches.map(({ line }) => line))).toEqual(many(3000, (line) => line + 1));
    expect([results[0].totalMatches, docs.paths().length]).toEqual([3000, 1]);
  });

  it.each([
    ['page_changed', text('error\n'.repeat(900))],
    ['matches_lost', reply(500)],
  ])('warns with %s if a page that it must read again is not the same', async (code, later) => {
    const [docs, web] = [await site({ '/log': text('error\n'.repeat(1000)) }), openWeb({ cache: false })];
    const { cursor } = await web.grep(`${docs.origin}/log`, 'error');
    docs.routes['/log'] = later;
    // A cursor goes on from the copy in memory, until a later read replaces or drops that.
    await web.fetch(`${docs.origin}/log`, { maxAge: 0 }).catch(() => {});
    const { notices } = await web.grep(`${docs.origin}/log`, 'error', { cursor, maxMatches: 1000 });
    expect(notices).toMatchObject([{ code }]);
  });

  it('can be used twice, but not for another pattern or by a crawl', async () => {
    const [{ origin }, web] = [await manual(3, 3), openWeb()];
    const { cursor } = await web.grep(origin, 'work_mem', { maxPages: 9, maxMatches: 2 });
    const again = () => web.grep(origin, 'work_mem', { cursor }).then(({ matches }) => matches);
    expect([(await again()).length, await again()]).toEqual([8, await again()]);
    expect((await failureOf(web.grep(origin, 'other', { cursor }))).message).toContain('another `url` or `pattern`');
    expect((await failureOf(web.survey(origin, { cursor }))).message).toContain('unknown or has expired');
  });
});

describe('a grep of a site', () => {
  it('gives content, then indexes, then navigation', async () => {
    const entries = many(30, (n) => `<li>work_mem topic ${n}, <a href="/guide#${n}">Memory</a></li>`).join('');
    const docs = await site({
      '/': withFooter(page('Index', `<ul>${entries}</ul>`)),
      '/guide': page('Guide', sentence('The work_mem setting')),
    });
    const { matches } = await openWeb().grep(docs.origin, 'work_mem', { maxPages: 9, maxMatches: 99 });
    expect([matches.length, pathOf(matches[0]), matches[1].text, matches[31].wholePage]).toEqual([
      32,
      '/guide',
      'work_mem topic 0, Memory',
      true,
    ]);
  });

  it.each([2, 5])('names each of %i pages that share a line of content, or all their text', async (amount) => {
    const paths = many(amount, (n) => `/p${n}`);
    const docs = await site({ '/': page('Front', '', paths), '*': page('Same', sentence('Call acme_init')) });
    for (const raw of [false, true]) {
      const { matches } = await openWeb().grep(docs.origin, 'acme_init', { maxPages: 9, raw });
      expect(matches.map(pathOf).sort()).toEqual(paths);
    }
  });

  it('gives a footer once, and still names its pages', async () => {
    const { matches, pages } = await openWeb().grep((await manual(3, 0)).origin, 'forum', { maxPages: 9 });
    expect(matches).toMatchObject([{ repeatedOn: 3, otherUrls: [expect.any(String), expect.any(String)] }]);
    expect(pages.map(pathOf).sort()).toEqual(['/p0', '/p1', '/p2']);
  });

  it('obeys include and exclude, and says when they had nothing to do', async () => {
    const [{ origin }, web] = [await manual(4, 1), openWeb()];
    const paths = async (options) =>
      (await web.grep(origin, 'Use ', { maxPages: 9, ...options })).pages.map(pathOf).sort();
    expect(await paths({ exclude: ['/p{0,1}'] })).toEqual(['/p2', '/p3']);
    expect(await paths({ include: ['/p1'] })).toEqual(['/p1']);
    expect((await web.grep(origin, 'x', { exclude: ['/p1'] })).notices).toMatchObject([{ code: 'globs_unused' }]);
  });

  it.each([1, 5])('reads afresh with maxAge, at maxPages %i', async (maxPages) => {
    const [docs, web] = [await site({ '/': html(page('Before'), { 'cache-control': 'max-age=999' }) }), openWeb()];
    await web.grep(docs.origin, 'After', { maxPages });
    docs.routes['/'] = page('After');
    expect((await web.grep(docs.origin, 'After', { maxPages })).totalMatches).toBe(0);
    expect((await web.grep(docs.origin, 'After', { maxPages, maxAge: 0 })).totalMatches).toBe(2);
  });

  it('searches only what a selector matches', async () => {
    const note = (words) => `<div class="note">${sentence(words)}</div>`;
    const docs = await site({
      '/': page('Front', sentence('acme'), ['/a']),
      '/a': page('A', sentence('acme') + note('More acme')),
    });
    const web = openWeb();
    const { matches, report } = await web.grep(docs.origin, 'acme', { maxPages: 9, selector: '.note' });
    expect([matches.length, report.skipped]).toEqual([1, { 'without a match for the selector': 1 }]);
    const [{ url, startIndex, wholePage }] = matches;
    expect((await web.fetch(url, { startIndex, wholePage, selector: '.note' })).content).toMatch(/^More acme/);
    expect((await failureOf(web.grep(docs.origin, 'acme', { selector: '.note' }))).code).toBe('invalid_input');
  });
});

describe("a match's startIndex", () => {
  it('opens its own line, wherever the main content and the whole page differ', async () => {
    const menu = `<nav><h2>Install needle</h2><ol>${many(12, (n) => `<li><a href="/${n}">Menu ${n}</a></li>`).join('')}</ol></nav>`;
    const body = `<h2>Install needle</h2>${sentence('One needle')}<ol><li>${sentence('Two needle')}
<pre>first\nneedle three\nlast</pre></li></ol><table><tr><th>Name</th><th>Use</th></tr><tr><td>needle four</td><td>x</td></tr></table>
<p>${'word '.repeat(200)}needle five</p>`;
    const [docs, web] = [await site({ '/': page('Guide', body).replace('<main>', `${menu}<main>`) }), openWeb()];
    const { matches } = await web.grep(docs.origin, 'needle');
    docs.routes['/'] = page('Changed');
    await web.fetch(docs.origin, { maxAge: 0 });
    const opened = [];
    for (const { startIndex, wholePage } of matches) {
      const { content } = await web.fetch(docs.origin, { startIndex, wholePage });
      opened.push(/^.*/.exec(content)[0].slice(0, 200));
    }
    expect(matches.map(({ wholePage }) => Boolean(wholePage))).toEqual([...many(6, () => false), true]);
    const expected = ['Install needle', 'One needle', 'Two needle', 'needle three', 'needle four', 'needle five'];
    expect(opened.slice(0, 6)).toEqual(expected.map((words) => expect.stringContaining(words)));
  });
});

describe('web_grep', () => {
  it('gives the page of a match in a PDF', async () => {
    const pdf = makePdf(['Otters hold hands.', 'Beavers build dams.'].map((line) => [pdfText(line, 72, 500)]));
    const docs = await site({ '/': reply(200, { 'content-type': 'application/pdf' }, pdf) });
    expect((await openWeb().grep(docs.origin, 'dams')).matches).toMatchObject([{ page: 2 }]);
    expect((await toolsOf()('web_grep', { url: docs.origin, pattern: 'dams' })).text).toContain('page 2, line');
  });

  it('names the other pages of a cut result, and ends with its cursor', async () => {
    const [docs, call] = [await manual(20, 3), toolsOf()];
    const ask = { url: docs.origin, pattern: 'work_mem', whole_word: true };
    const first = (await call('web_grep', { ...ask, max_pages: 50 })).text;
    expect(new Set(first.match(/\/p\d+/g)).size).toBe(20);
    const [, cursor] = /\nShowing 30 of 61 matches. .* cursor=(\w+)$/.exec(first);
    const second = (await call('web_grep', { ...ask, cursor, max_matches: 99, context: 0 })).text;
    expect([second.match(/^> /gm).length, second]).toEqual([31, expect.not.stringContaining('cursor=')]);
  });

  it('stays under 10,000 bytes in Chinese, failures included', async () => {
    const body = (n) => many(19, (line) => `<p>${n}${line}设置${'工作内存的大小'.repeat(30)}</p>`).join('');
    const pages = Object.fromEntries(many(40, (n) => [`/${'long-name-'.repeat(5)}${n}`, page(`第${n}页`, body(n))]));
    const links = [...Object.keys(pages), ...many(20, (n) => `/dead${n}`), 'http://127.0.0.1:1/'];
    const [docs, call] = [await site({ '/': page('Front', body(99), links), ...pages }), toolsOf()];
    for (const max_pages of [1, 99]) {
      const { text: result } = await call('web_grep', { url: docs.origin, pattern: '内存', max_pages, context: 3 });
      expect(Buffer.byteLength(result)).toBeLessThan(10_000);
      expect(result).toMatch(/cursor=\w+$/);
    }
  });

  it('does not pass a search with failed pages off as the whole site', async () => {
    const docs = await site({ '/': page('Front', '', ['/down']), '/down': reply(500) });
    const { text: result } = await toolsOf()('web_grep', {
      url: docs.origin,
      pattern: 'zz',
      max_pages: 9,
    });
    expect(result).toMatch(/^No match in .* but not every page was read\./);
    expect(result).not.toContain('Finished');
  });
});

describe('webtrawl grep', () => {
  it('-w -l prints each URL with a whole-word match once', async () => {
    const docs = await manual(2, 2);
    docs.routes['/'] = page('Front', sentence('maintenance_work_mem'), ['/p0', '/p1']);
    const { code, stdout } = await run(['grep', '-w', '-l', 'work_mem', docs.origin, '--max-pages', '9']);
    expect([code, stdout.split('\n').sort()]).toEqual([0, ['', `${docs.origin}/p0`, `${docs.origin}/p1`]]);
    expect(await run(['grep', '-wl', 'work_mem', docs.origin])).toMatchObject({ code: 1, stdout: '' });
  });
});

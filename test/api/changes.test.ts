import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { decodeEntry, encodeEntry } from '../../build/fetch/cache/store.js';
import { compare } from '../../build/read/changes/compare.js';
import { moveClock } from '../fetch/clock.js';
import { run } from '../support/program.js';
import { fenced, toolsOf } from '../support/tools.js';
import { failureOf, html, openWeb, page, site, tempFolder, text } from '../support/web.js';

const DAY = 86_400;
const manual = (tries, extra = '') =>
  page(
    'Jobs',
    `<h2>Retries</h2><p>The queue watches every worker that it has started, and a job that fails is tried again up to ${tries} times, with a pause that doubles after each attempt until the limit is reached.</p><h2>Other</h2><p>This part stays as it is.</p>${extra}`,
  );
const markdown = (body, headers = {}) => text(body, { 'content-type': 'text/markdown', ...headers });
const codes = ({ notices }) => notices.map(({ code }) => code).filter((code) => /change|earlier/.test(code));
const filesIn = (dir) => readdirSync(join(dir, 'v1')).map((name) => join(dir, 'v1', name));
const asPage = (body, url = 'https://a.example/') => ({
  url,
  text: body,
  title: '',
  isMarkdown: true,
  anchors: [],
  definitions: [],
});
const HOW = { isUnified: false, isTwoPages: false, seconds: 10 };

async function changing(first = manual('three')) {
  const server = await site({ '/': first });
  return {
    url: `${server.origin}/`,
    set: (next) => Object.assign(server.routes, { '/': next }),
    cache: { dir: tempFolder() },
  };
}

describe('a page and its earlier copy', () => {
  test('a fetch announces a change, which another process shows the next day', async () => {
    const { url, set, cache } = await changing();
    expect(codes(await openWeb({ cache }).fetch(url))).toEqual([]);
    set(manual('five'));
    expect(codes(await openWeb({ cache }).fetch(url, { maxAge: 0 }))).toEqual(['changed_since_read']);
    expect(codes(await openWeb({ cache }).fetch(url, { maxAge: 0 }))).toEqual([]);
    moveClock(DAY);
    const call = toolsOf({ cache });
    const { text: first } = await call('web_fetch', { url, changes: true });
    expect(first).toMatch(/^Changes since the copy read 24 h ago\.\n/);
    expect(fenced(first).inside).toMatch(
      /@@ Retries\n~ … that fails is tried again up to \[-three-\]\{\+five\+\} times.*…$/,
    );
    expect((await call('web_fetch', { url, changes: true })).text).toMatch(/^Changes .* nothing has changed since\.\n/);
    const { text: other } = await call('web_fetch', { url, changes: true, section: 'Other' });
    expect(other).toMatch(/^No change in this section/);
  });

  test('differences that were given are not given again later', async () => {
    const { url, set, cache } = await changing();
    const web = openWeb({ cache });
    expect(codes(await web.fetch(url, { changes: true }))).toEqual(['no_earlier_copy']);
    set(manual('five'));
    expect(codes(await web.fetch(url, { changes: true }))).toEqual(['changes']);
    moveClock(600);
    expect(await web.fetch(url, { changes: true })).toMatchObject({
      content: '',
      warnings: ['No change since the copy read 10 min ago.'],
    });
    set(manual('six'));
    expect((await web.fetch(url, { changes: true })).content).toContain('[-five-]{+six+}');
  });

  test("another view, a selector and the site's own Markdown are no change", async () => {
    const { url, set } = await changing();
    const web = openWeb();
    for (const view of [{}, { wholePage: true }, { selector: 'h2' }, { raw: true }, {}])
      expect(codes(await web.fetch(url, { ...view, maxAge: 0 }))).toEqual([]);
    set(markdown('# Jobs\n\nThe same, as Markdown.'));
    expect(codes(await web.fetch(url, { maxAge: 0 }))).toEqual([]);
  });

  test("an older converter's copy is converted again", async () => {
    const { url, set, cache } = await changing();
    await openWeb({ cache }).fetch(url);
    for (const file of filesIn(cache.dir)) {
      const entry = decodeEntry(readFileSync(file));
      if (!entry?.versions?.[0].form) continue;
      Object.assign(entry.versions[0], { form: 'old html false', hash: 'other' });
      writeFileSync(file, encodeEntry(entry));
    }
    set(manual('five'));
    expect((await openWeb({ cache }).fetch(url, { changes: true })).content).toContain('[-three-]{+five+}');
  });

  test("the index's copy serves, and its masked secrets are no change", async () => {
    const link =
      '<p>Get <a href="https://files.example/a?access_token=a1b2c3d4e5f6g7h8i9">the file</a> from the store.</p>';
    const { url, set } = await changing(manual('three', link));
    const index = { dir: tempFolder() };
    const first = openWeb({ index });
    await first.index.add(url);
    expect(codes(await openWeb({ index }).fetch(url, { changes: true }))).toEqual(['no_changes']);
    set(manual('five', link));
    const { content } = await openWeb({ index }).fetch(url, { changes: true });
    expect(content).toContain('{+five+}');
    expect(content).not.toContain('the file');
  });

  test('a no-store page is compared in memory alone, and other credentials see no copy', async () => {
    const noStore = (tries) => html(manual(tries), { 'cache-control': 'no-store' });
    const { url, set, cache } = await changing();
    await openWeb({ cache, headers: { [new URL(url).origin]: { authorization: 'Bearer one' } } }).fetch(url);
    set(noStore('eleven'));
    const web = openWeb({ cache });
    expect(codes(await web.fetch(url, { changes: true }))).toEqual(['no_earlier_copy']);
    set(noStore('twelve'));
    expect((await web.fetch(url, { changes: true, maxLength: 100 })).nextIndex).toBeGreaterThan(0);
    expect(filesIn(cache.dir).filter((file) => /eleven|twelve/.test(readFileSync(file, 'utf8')))).toEqual([]);
  });

  test('among many users, a replaced text lasts an hour', async () => {
    const { url, set } = await changing();
    const web = openWeb({}, { hasManyUsers: true });
    await web.fetch(url);
    set(manual('five'));
    await web.fetch(url, { maxAge: 0 });
    moveClock(3700);
    expect(codes(await web.fetch(url, { changes: true }))).toEqual(['no_changes']);
  });

  test('parts join to the whole, even if the page changes between them', async () => {
    const list = (word) => markdown(Array.from({ length: 60 }, (_, at) => `- ${word} ${at}`).join('\n'));
    const { url, set } = await changing(list('old'));
    const web = openWeb();
    await web.fetch(url);
    set(list('new'));
    const whole = await web.fetch(url, { changes: true });
    let part = await web.fetch(url, { changes: true, maxLength: 300 });
    let joined = part.content;
    set(list('newer'));
    while (part.nextIndex) {
      part = await web.fetch(url, { changes: true, maxLength: 300, startIndex: part.nextIndex });
      joined += part.content;
    }
    expect(joined).toBe(whole.content);
  });

  test('the command line prints a unified diff', async () => {
    const { url, set } = await changing(markdown('one\ntwo\n'));
    const env = { XDG_CACHE_HOME: tempFolder() };
    await run(['fetch', url], { env });
    set(markdown('one\nthree\n'));
    expect((await run(['fetch', url, '--max-age', '0'], { env })).stderr).toContain('--changes');
    const { stdout } = await run(['fetch', url, '--changes'], { env });
    expect(stdout).toContain(`--- ${url}\n+++ ${url}\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n`);
  });
});

describe('two pages', () => {
  test("links that differ by each page's base or version are no difference", async () => {
    const version = (number, jobs) =>
      markdown(
        `# Guide\n\nSee [the API](../api.md), [the source](https://code.example/tree/v${number}/src) and [1.0](https://code.example/v1.0).\n\n## Limits\n\n| Plan | Jobs |\n|---|---|\n| Pro | 99 |\n| Free | ${jobs} |\n\n## Use\n\n\`\`\`js\nstart();\nrun(${jobs});\nstop();\n\`\`\`\n`,
      );
    const { origin } = await site({ '/1.0/guide/a': version('1.0', 10), '/2.0/guide/a': version('2.0', 20) });
    const urls = [`${origin}/1.0/guide/a`, `${origin}/2.0/guide/a`];
    const call = toolsOf();
    expect(fenced((await call('web_fetch', { urls, changes: true })).text).inside).toBe(
      'Title: Guide\n\n@@ Limits\n  | Plan | Jobs |\n  |---|---|\n- | Free | 10 |\n+ | Free | 20 |\n\n@@ Use\n  start();\n- run(10);\n+ run(20);\n  stop();',
    );
    const failed = await call('web_fetch', { urls: [urls[0], `${origin}/gone`], changes: true });
    expect(failed).toMatchObject({ isError: true, text: expect.stringMatching(/^HTTP 404.*gone/) });
    expect((await failureOf(openWeb().fetchMany([...urls, origin], { changes: true }))).code).toBe('invalid_input');
  });

  test('a paragraph that is wrapped anew shows only its changed words', () => {
    const words = Array.from({ length: 60 }, (_, at) => `w${at}`).join(' ');
    const wrapped = (body, width) => asPage(body.replace(new RegExp(`(.{${width}}\\S*) `, 'g'), '$1\n'));
    expect(compare(wrapped(words, 40), wrapped(words, 70), HOW)).toBe('');
    expect(compare(wrapped(words, 40), wrapped(words.replace('w30', 'new'), 70), HOW)).toBe(
      '~ … w23 w24 w25 w26 w27 w28 w29 [-w30-]{+new+} w31 w32 w33 w34 w35 w36 w37 …',
    );
  });

  test('a change in JSON says its path', () => {
    const json = (flag) => ({
      ...asPage(JSON.stringify({ a: { old: false }, b: { old: flag } }, null, 2)),
      format: 'json',
      isMarkdown: false,
    });
    expect(compare(json(false), json(true), HOW)).toBe('@@ /b/old\n-     "old": false\n+     "old": true');
  });

  test('a comparison past its time limit says what to do', () => {
    const lines = Array.from({ length: 3000 }, (_, at) => `line ${at}`);
    const [before, after] = [lines, lines.toReversed()].map((each) => asPage(each.join('\n')));
    expect(() => compare(before, after, { ...HOW, seconds: 0.001 })).toThrow(/Give a `section`/);
  });

  test('applying the unified diff to the old text gives the new', () => {
    let seed = 27;
    const below = (limit) => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed % limit;
    };
    const LINES = [
      '',
      '# Head',
      '- item',
      '+ plus',
      '--- a',
      '@@ -1 +1 @@',
      '```',
      '| a | b |',
      '\\ slash',
      '文字 😀',
      ' ',
    ];
    const line = () => (below(3) ? LINES[below(LINES.length)] : `word ${below(40)}`);
    for (let round = 0; round < 400; round++) {
      const olds = Array.from({ length: below(40) }, line);
      const news = olds.flatMap((each) => [[], [line()], [each, line()]][below(15)] ?? [each]);
      const [before, after] = [olds, news].map((each) => each.join('\n') + (below(2) ? '\n' : ''));
      const patch = compare(asPage(before), asPage(after), { ...HOW, isUnified: true });
      expect(patch ? applyPatch(before, patch) : before).toBe(after);
    }
  });
});

test('a later part and a diff repeat what the page lacks', async () => {
  const offer =
    '<link rel="stylesheet" href="/gone.css"><p><span class="a1">$64</span> <span class="a2">$48</span></p>';
  const { url, set, cache } = await changing(manual('three', offer));
  const web = openWeb({ cache });
  const { nextIndex } = await web.fetch(url, { maxLength: 200 });
  const later = await web.fetch(url, { startIndex: nextIndex });
  set(manual('five', offer));
  const diff = await web.fetch(url, { changes: true, maxAge: 0 });
  expect(diff.content).toContain('five');
  for (const { notices } of [later, diff])
    expect(notices.filter(({ code }) => code === 'styles_unread')).toHaveLength(1);
});

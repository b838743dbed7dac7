import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { filesHolding, user } from '../recall/support.js';
import { run, start } from '../support/program.js';
import { failureOf, html, openWeb, page, redirect, reply, site, tempFolder, until } from '../support/web.js';

const read = (...path) => readFileSync(join(...path), 'utf8');
const manifestIn = (dir) => JSON.parse(read(dir, 'manifest.json'));
const markdownIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .sort();

/** A chain of pages with ETags. `versions` changes them, and `onRequest` may hold one up by returning true. */
async function manual(length, onRequest = () => false) {
  const [versions, sent] = [{}, []];
  const server = await site({
    '/start': redirect('/docs/0'),
    '*': (request, response) => {
      const number = Number(/^\/docs\/(\d+)$/.exec(request.url)?.[1] ?? Number.NaN);
      if (!(number < length) || versions[number] === 'gone') return reply(404)(request, response);
      if (onRequest(number)) return;
      const etag = `"${versions[number] ?? 'first'}"`;
      if (request.headers['if-none-match'] === etag) return reply(304)(request, response);
      sent.push(number);
      html(page(`Page ${number}`, `<p>The ${etag} edition of it.</p>`, number + 1 < length ? [number + 1] : []), {
        etag,
      })(request, response);
    },
  });
  const dir = join(tempFolder(), 'out');
  const save = (options) => openWeb().save(`${server.origin}/start`, dir, options);
  return { server, versions, sent, dir, save, args: ['crawl', `${server.origin}/start`, '--out', dir, '--no-cache'] };
}

describe('crawl --out', () => {
  it('writes a file a page, a manifest and an index', async () => {
    const { server, dir, args } = await manual(30);
    expect(await run(args)).toMatchObject({ code: 0, stdout: `30 pages in ${dir} (30 written)\n` });
    expect(readdirSync(dir)).toHaveLength(32);
    expect(read(dir, '7.md')).toContain(`---\nurl: "${server.origin}/docs/7"\ntitle: "Page 7"\n---\n\n`);
    expect(read(dir, 'llms.txt')).toContain('- [Page 7](7.md): This page is about Page 7');
    expect(manifestIn(dir)).toMatchObject({ version: 1, root: `${server.origin}/docs/`, pending: [] });
  });

  it.each(['SIGINT', 'SIGKILL'])('resumes after %s with nothing lost or fetched again', async (signal) => {
    let isHeld = true;
    const { server, sent, dir, args } = await manual(20, (number) => number === 12 && isHeld);
    const first = start(args);
    await until(() =>
      expect(server.paths().includes('/docs/12') && read(dir, '.webtrawl-journal').includes('"11.md"')).toBe(true),
    );
    first.child.kill(signal);
    await first.exited;
    appendFileSync(join(dir, '.webtrawl-journal'), '\n{"root":"a line cut sh');
    isHeld = false;
    expect((await run(args)).stdout).toContain('20 pages');
    expect(sent).toEqual(Array.from({ length: 20 }, (_, number) => number));
    expect(server.pagePaths()).toHaveLength(22);
    expect([markdownIn(dir).length, manifestIn(dir).pages.length, existsSync(join(dir, '.webtrawl-journal'))]).toEqual([
      20,
      20,
      false,
    ]);
  });

  it('revalidates on a later run, and mends what changed, went or was deleted', async () => {
    const { versions, sent, dir, save } = await manual(8);
    await save({ maxPages: 6 });
    Object.assign(versions, { 2: 'second', 4: 'gone' });
    rmSync(join(dir, '3.md'));
    sent.length = 0;
    expect(await save()).toMatchObject({ total: 7, removed: 1 });
    expect(sent.sort()).toEqual([2, 3, 6, 7]);
    expect(read(dir, '2.md')).toContain('"second" edition');
    expect(markdownIn(dir)).toEqual([0, 1, 2, 3, 5, 6, 7].map((number) => `${number}.md`));
  });

  it("keeps names apart, follows no link out of the folder, and spares the user's files", async () => {
    const paths = ['/Case', '/case', '/con', '/..%2f..%2fup', '/linked/page', '/notes', '/a', '/a.md/b'];
    const server = await site({
      '/': page('Front: "quoted"\n---', '', paths),
      ...Object.fromEntries(paths.map((path, index) => [path, page(`Page ${index}`)])),
    });
    const [dir, outside] = [tempFolder(), tempFolder()];
    symlinkSync(outside, join(dir, 'linked'));
    writeFileSync(join(dir, 'notes.md'), 'mine');
    expect(await openWeb().save(server.origin, dir)).toMatchObject({ notices: [], report: { failed: 0 } });
    expect(new Set(manifestIn(dir).pages.map(({ file }) => file.toLowerCase())).size).toBe(9);
    expect([readdirSync(outside), read(dir, 'notes.md')]).toEqual([[], 'mine']);
    expect(read(dir, 'index.md')).toContain('title: "Front: \\"quoted\\" ---"\n---\n');
  });

  it("refuses another crawl's folder or a newer format, and distrusts a manifest's paths", async () => {
    const { server, dir, save } = await manual(2);
    await save();
    expect((await failureOf(openWeb().save(`${server.origin}/docs/1`, dir))).message).toContain('holds a crawl of');
    const manifest = read(dir, 'manifest.json');
    writeFileSync(join(dir, 'manifest.json'), manifest.replace('"version": 1', '"version": 2'));
    expect((await failureOf(save())).message).toContain('newer webtrawl');
    writeFileSync(
      join(dir, 'manifest.json'),
      `\ufeff${manifest.replace('"1.md"', '"../escaped.md"').replaceAll('\n', '\r\n')}`,
    );
    expect((await save()).notices).toEqual([]);
    expect([existsSync(join(dir, '../escaped.md')), markdownIn(dir)]).toEqual([false, ['0.md', '1.md']]);
  });
});

it('never asks for a saved page that is now excluded', async () => {
  const [docs, dir] = [
    await site({ '/': page('Front', '', ['/a', '/b']), '/a': page('A'), '/b': page('B') }),
    tempFolder(),
  ];
  const web = openWeb();
  await web.save(docs.origin, dir);
  docs.routes['/a'] = redirect('/login');
  for (const _again of [1, 2]) await web.save(docs.origin, dir, { exclude: ['/b'] });
  expect(markdownIn(dir)).toContain('a.md');
  expect(docs.paths().filter((path) => path === '/b')).toHaveLength(1);
});

it('keeps a no-store page in the folder alone, until the folder is added to the index', async () => {
  const [{ open, dir, cacheDir }, folder] = [user(), tempFolder()];
  const docs = await site({ '/': html(page('Zanzibarq'), { 'cache-control': 'no-store' }) });
  const web = open();
  await web.save(docs.origin, folder);
  expect([(await web.recall('zanzibarq')).pages, filesHolding('zanzibarq', dir, cacheDir)]).toEqual([[], []]);
  expect(await web.index.addFolder(folder)).toMatchObject({ pages: 1, notices: [] });
  await web.close();
  expect(filesHolding('zanzibarq', cacheDir)).toEqual([]);
});

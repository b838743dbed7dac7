import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { readCrawlFolder } from '../../src/crawl/export/read-folder.js';
import { run, start } from '../support/program.js';
import { failureOf, html, openWeb, page, reply, site, tempFile, tempFolder } from '../support/web.js';

const markdownIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .filter((file) => file.endsWith('.md'))
    .sort();

/** Answers with an ETag that follows the body. */
const revalidated = (body) => (request, response) => {
  const etag = `"${body.length}"`;
  (request.headers['if-none-match'] === etag ? reply(304) : html(body, { etag }))(request, response);
};

async function saved(paths = Array.from({ length: 20 }, (_, n) => `/p${n}`)) {
  const docs = await site({
    '/': revalidated(page('Front', '', paths)),
    ...Object.fromEntries(paths.map((path) => [path, revalidated(page(`Page ${path}`))])),
  });
  const dir = tempFolder();
  const args = ['crawl', docs.origin, '--out', dir];
  const answer = (some, route) => Object.assign(docs.routes, Object.fromEntries(some.map((path) => [path, route])));
  const read = (file) => readFileSync(join(dir, file), 'utf8');
  const write = (file, content) => writeFileSync(join(dir, file), content);
  const web = openWeb();
  const save = () => web.save(docs.origin, dir);
  await save();
  return { docs, dir, args, paths, answer, read, write, web, save };
}

describe('a refresh', () => {
  it('exits with 2 in an outage until it is forced, and when the start page alone fails', async () => {
    const { dir, args, paths, answer } = await saved();
    answer(paths, reply(404));
    expect(await run(args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/Nothing was removed.*looks like an outage.*--force-remove/),
    });
    answer(['/'], reply(500));
    expect(await run([...args, '--force-remove'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('The start page could not'),
    });
    expect(markdownIn(dir)).toEqual(['index.md']);
  });

  it('keeps a copy of an edited file that it replaces or removes', async () => {
    const { dir, save, answer, read, write } = await saved(['/a', '/b', '/c']);
    const [a, b] = ['a.md', 'b.md'].map((file) => `${read(file)}My notes.\n`);
    write('a.md', a);
    write('b.md', b);
    write('c.md', read('c.md').slice(0, -9));
    answer(['/b'], reply(404));
    expect((await save()).files).toMatchObject({ removed: ['b.md'], backup: ['a.md.bak', 'b.md.bak'] });
    expect([read('a.md.bak'), read('b.md.bak'), markdownIn(dir)]).toEqual([a, b, ['a.md', 'c.md', 'index.md']]);
  });

  it('names the files that changed', async () => {
    const { docs, args, paths } = await saved();
    const front = revalidated(page('Front', '', [...paths, '/new']));
    Object.assign(docs.routes, { '/': front, '/p1': page('Rewritten'), '/p2': reply(404), '/new': page('New') });
    const second = await run(args);
    expect([second.code, second.stdout.split('\n').slice(1)]).toEqual([
      0,
      ['added: new.md', 'changed: p1.md', 'removed: p2.md', ''],
    ]);
  });

  it('fails in an outage, and sums its failures up', async () => {
    const { dir, args, paths, answer } = await saved();
    answer(paths.slice(0, 1), reply(500));
    expect((await run(args)).code).toBe(0);
    answer(paths.slice(0, 14), reply(500));
    const { code, stderr } = await run(args);
    expect([code, markdownIn(dir).length, stderr.trim().split('\n').length]).toEqual([2, 21, 3]);
    expect(stderr).toMatch(/and 11 more: HTTP 500.*were not read.*14 pages failed \(HTTP 500\)/s);
  });

  it('downloads a damaged file again, but not one with other line ends', async () => {
    const { save, read, write } = await saved();
    const files = ['p0.md', 'p1.md', 'p2.md', 'p3.md'];
    const before = files.map(read);
    write('p0.md', '');
    write('p1.md', before[1].slice(0, -9));
    write('p2.md', '\0'.repeat(before[2].length));
    write('p3.md', before[3].replace('explains', 'explodes'));
    write('p4.md', `\ufeff${read('p4.md').replaceAll('\n', '\r\n')}`);
    expect(await save()).toMatchObject({ written: 4, unchanged: 17, files: { repaired: files } });
    expect(files.map(read)).toEqual(before);
  });

  it('trusts a file whose hash an earlier release took without link targets', async () => {
    const body = page('Front', '<p>Read <a href="https://example.com/guide">the guide</a> before you start.</p>');
    const [docs, dir] = [await site({ '/': revalidated(body) }), tempFolder()];
    const save = () => openWeb().save(docs.origin, dir);
    await save();
    const [{ text, hash }] = readCrawlFolder(dir).pages;
    const oldHash = createHash('sha1')
      .update(`Front\n${text.replace('](https://example.com/guide', '')}`)
      .digest('base64url');
    const manifest = join(dir, 'manifest.json');
    writeFileSync(manifest, readFileSync(manifest, 'utf8').replace(hash, oldHash));
    expect([oldHash === hash, await save()]).toMatchObject([false, { total: 1, unchanged: 1, written: 0 }]);
  });
});

describe('a damaged manifest', () => {
  it('is rebuilt once it is moved away, as the message advises, and at once if it is empty', async () => {
    const { docs, dir, web, save, write } = await saved(['/Case', '/case', '/Dir/a', '/dir/b']);
    const files = markdownIn(dir);
    write('manifest.json', '{"version": 1, "pa');
    expect((await failureOf(save())).message).toContain('Move it away');
    rmSync(join(dir, 'manifest.json'));
    expect((await failureOf(web.save(`${docs.origin}/Case`, dir))).message).toContain('holds a crawl of');
    expect(await save()).toMatchObject({ unchanged: 5, written: 0 });
    write('manifest.json', '');
    expect([(await save()).notices, markdownIn(dir)]).toEqual([[], files]);
  });

  it("does not make someone else's llms.txt ours", async () => {
    const dir = tempFolder();
    writeFileSync(join(dir, 'llms.txt'), '# My project\n');
    const { message } = await failureOf(openWeb().save((await site({ '/': page('Front') })).origin, dir));
    expect([message, readdirSync(dir)]).toEqual([expect.stringContaining("is not webtrawl's"), ['llms.txt']]);
  });
});

describe('a folder', () => {
  it('has one writer at a time', async () => {
    const [docs, dir] = [await site({ '/': page('Front', '', ['/slow']) }), tempFolder()];
    const held = new Promise((resolve) => {
      docs.routes['/slow'] = (...parts) => resolve(parts);
    });
    const args = ['crawl', docs.origin, '--out', dir];
    const first = start(args);
    const exchange = await held;
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('Another crawl is writing') });
    html(page('Slow'))(...exchange);
    expect([await first.exited, readdirSync(dir).sort()]).toEqual([
      0,
      ['index.md', 'llms.txt', 'manifest.json', 'slow.md'],
    ]);
  });

  it.each([
    ['once', 1, 0, ['a.md', 'b.md', 'index.md']],
    ['for good', 99, 2, ['b.md', 'index.md']],
  ])('outlasts a rename that fails %s', async (_name, times, code, files) => {
    const busy = tempFile(
      'busy.mjs',
      `import fs from 'node:fs';
      import { syncBuiltinESMExports } from 'node:module';
      const { renameSync } = fs;
      let left = ${times};
      fs.renameSync = (from, to) => {
        if (to.endsWith('a.md') && left-- > 0) throw Object.assign(new Error('held'), { code: 'EPERM' });
        renameSync(from, to);
      };
      syncBuiltinESMExports();`,
    );
    const [docs, dir] = [
      await site({ '/': page('Front', '', ['/a']), '/a': page('A', '', ['/b']), '/b': page('B') }),
      tempFolder(),
    ];
    const args = ['crawl', docs.origin, '--out', dir];
    const result = await run(args, { env: { NODE_OPTIONS: `--import=${pathToFileURL(busy)}` } });
    expect([result.code, markdownIn(dir)]).toEqual([code, files]);
    await run(args);
    expect(readdirSync(dir)).toHaveLength(5);
  });

  it('has no two paths that macOS and Windows would merge', async () => {
    const { dir } = await saved(['/Dir/Sub/a', '/dir/sub/b', '/DIR/c', '/dir/C', '/caf%C3%A9/a', '/cafe%CC%81/b']);
    const paths = readdirSync(dir, { recursive: true });
    expect(markdownIn(dir)).toHaveLength(7);
    expect(new Set(paths.map((path) => path.normalize().toLowerCase())).size).toBe(paths.length);
  });

  it('has no file that a coding agent would take for its instructions', async () => {
    const names = [
      'CLAUDE.md',
      'AGENTS',
      'gemini',
      'a/Claude.local.html',
      'a/SKILL.md',
      'x.instructions.md',
      'agents-guide',
    ];
    const { dir, save, read, write } = await saved(names.map((name) => `/${name}`));
    const files = [
      '_AGENTS.md',
      '_CLAUDE.md',
      '_gemini.md',
      '_x_instructions.md',
      'a/_Claude_local.md',
      'a/_SKILL.md',
      'agents-guide.md',
      'index.md',
    ];
    expect(markdownIn(dir)).toEqual(files);
    // As an earlier release left it.
    renameSync(join(dir, '_CLAUDE.md'), join(dir, 'CLAUDE.md'));
    write('manifest.json', read('manifest.json').replace('_CLAUDE.md', 'CLAUDE.md'));
    expect([await save(), markdownIn(dir)]).toMatchObject([{ unchanged: 8, written: 0 }, files]);
  });

  it('has facts as text in front matter, and can be read back', async () => {
    const product = {
      '@type': 'Product',
      name: 'Kettle',
      sku: '007',
      offers: { price: '19.99', priceCurrency: 'EUR' },
    };
    const head = `<meta name="description" content="yes: #1"><meta property="og:site_name" content="Shop">
<script type="application/ld+json">${JSON.stringify(product)}</script></head>`;
    const [docs, dir] = [
      await site({ '/': html(page('Kettle').replace('</head>', head), { etag: '"1"' }) }),
      tempFolder(),
    ];
    await openWeb().save(docs.origin, dir);
    expect(readFileSync(join(dir, 'index.md'), 'utf8')).toMatch(
      /\nsiteName: "Shop"\ndescription: "yes: #1"\nproduct: "Kettle \| price 19.99 EUR \| SKU 007"\n---\n/,
    );
    expect([...readCrawlFolder(dir).pages]).toMatchObject([
      { title: 'Kettle', etag: '"1"', text: expect.stringMatching(/^# Kettle/), metadata: { description: 'yes: #1' } },
    ]);
    mkdirSync(join(dir, 'other'));
    expect(() => readCrawlFolder(join(dir, 'other'))).toThrow('holds no crawl');
    expect(existsSync(join(dir, '.webtrawl-lock'))).toBe(false);
  });
});

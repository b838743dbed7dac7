import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { environment, MAIN, run, runProcess } from '../support/program.js';
import { failureOf, tempFile, until } from '../support/web.js';
import { filesHolding, largeSite, manual, marker, pathsOf, textOf, user } from './support.js';

const LIBRARY = new URL('../../dist/index.js', import.meta.url).href;
const SQLITE = createRequire(import.meta.url).resolve('@photostructure/sqlite');

/** Runs `code` in a process of its own, with `web` open on the user's folders. */
function script(code, env) {
  const source = `import { createWeb } from '${LIBRARY}'; const web = createWeb(); ${code}`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', source], { env: environment(env) });
  const running = { child, output: '', exited: once(child, 'close') };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      running.output += chunk;
    });
  }
  onTestFinished(() => void child.kill('SIGKILL'));
  return running;
}

async function sql(file, statements) {
  const code = 'new (require(process.argv[1]).DatabaseSync)(process.argv[2]).exec(process.argv[3])';
  await promisify(execFile)(process.execPath, [
    '-e',
    code,
    SQLITE,
    file,
    `${statements}; PRAGMA wal_checkpoint(TRUNCATE)`,
  ]);
}

/** Runs the command line, with no write allowed past `blocks` of any file. */
function runWithin(blocks, args, env) {
  const command = ['-c', `ulimit -f ${blocks}; exec "$@"`, 'sh', process.execPath, MAIN, ...args];
  return promisify(execFile)('sh', command, { env: environment(env) });
}

async function userWithManual() {
  const [own, site] = [user(), await manual()];
  const web = own.open();
  await web.index.add(`${site.origin}/docs/`);
  await web.close();
  return { ...own, site, url: `${site.origin}/docs/kettle.html` };
}

test('SQLite is 3.51.3 or later, since older ones can corrupt a WAL that processes share', () => {
  const { DatabaseSync } = createRequire(import.meta.url)(SQLITE);
  const { version } = new DatabaseSync(':memory:').prepare('SELECT sqlite_version() AS version').get();
  expect(version.localeCompare('3.51.3', 'en', { numeric: true })).toBeGreaterThanOrEqual(0);
});

test('several processes create the index and write to it at once', async () => {
  const { open, env } = user();
  const sites = await Promise.all([1, 2, 3, 4].map(() => largeSite(15, 1)));
  const commands = sites.map(({ origin }, index) => [...(index % 2 ? ['index', 'add'] : ['crawl']), `${origin}/docs/`]);
  const results = await Promise.all(commands.map((command) => runProcess([...command, '--max-pages', '99'], { env })));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  const web = open();
  for (const { host } of sites) {
    expect(await web.recall(marker(14), { site: host })).toMatchObject({ pagesIndexed: 64, weakMatch: false });
  }
  expect((await run(['doctor'], { env })).stdout).toMatch(/ok +index .*64 pages/);
});

test('a kill loses nothing that add reported, and the next add goes on from there', async () => {
  const [{ open, env }, site] = [user(), await largeSite(90, 1)];
  const url = `${site.origin}/docs/`;
  let kept = 0;
  for (const target of [1, 15]) {
    const onProgress = `({ pages }) => pages === ${target} && process.kill(process.pid, 'SIGKILL')`;
    expect(await script(`await web.index.add('${url}', { onProgress: ${onProgress} })`, env).exited).toEqual([
      null,
      'SIGKILL',
    ]);
    const web = open();
    const { pagesSearched } = await web.recall('password');
    expect(pagesSearched).toBeGreaterThanOrEqual(kept + target);
    kept = pagesSearched;
    await web.close();
  }
  expect(await open().index.add(url)).toMatchObject({ pages: 91, resumed: kept, added: 91 - kept });
  expect(site.pagePaths().filter((path) => path === '/docs/')).toHaveLength(1);
});

test('a program that never closes its Web ends by itself, with its page indexed', async () => {
  const [{ open, env }, { origin }] = [user(), await manual()];
  expect(await script(`await web.fetch('${origin}/docs/kettle.html')`, env).exited).toEqual([0, null]);
  expect(textOf(await open().recall('descale'))).toContain('citric');
});

test('process.exit() in the middle of a write does not abort the process', async () => {
  const { origin } = await largeSite(30, 60);
  const exits = [8, 14, 20].map((target) => {
    const onProgress = `({ pages }) => pages === ${target} && setTimeout(() => process.exit(0), 2)`;
    return script(`await web.index.add('${origin}/docs/', { onProgress: ${onProgress} })`, user().env);
  });
  for (const running of exits) expect([await running.exited, running.output]).toEqual([[0, null], '']);
});

test("another process's lock delays neither a fetch nor a search, and loses no page", async () => {
  const [{ open, env, file }, { origin }] = [await userWithManual(), await largeSite(1)];
  const lock = `globalThis.held = new (await import('${SQLITE}')).DatabaseSync(${JSON.stringify(file)}); held.exec('BEGIN IMMEDIATE');`;
  const holder = script(`${lock} console.log('held'); process.stdin.resume();`, env);
  await until(() => expect(holder.output).toContain('held'));
  const web = open();
  await web.fetch(`${origin}/docs/0.html`);
  expect(await web.recall('descale')).toMatchObject({ weakMatch: false, notices: [{ code: 'index_pending' }] });
  holder.child.kill('SIGKILL');
  await holder.exited;
  expect(pathsOf(await web.recall(marker(0)))).toEqual(['/docs/0.html']);
});

test('a running Web notices that the folder was deleted', async () => {
  const { open, dir, url } = await userWithManual();
  const web = open();
  expect((await web.recall('descale')).pagesIndexed).toBe(4);
  rmSync(dir, { recursive: true });
  await web.fetch(url);
  await web.recall('descale');
  expect((await open().recall('descale')).pagesIndexed).toBe(1);
});

describe('an index that cannot be used', () => {
  const edit = (change) => (file) => writeFileSync(file, change(readFileSync(file)));
  const DAMAGE = [
    ['is no database', edit((bytes) => bytes.fill('junk')), /is corrupt.*index clear/],
    ['is cut short', edit((bytes) => bytes.subarray(0, 20_000)), /is corrupt/],
    ['has damaged pages', edit((bytes) => bytes.fill(0xa5, 8192)), /is corrupt/],
    ['has damaged rows', (file) => sql(file, "UPDATE excerpts SET excerpt = '{'"), /is corrupt/],
    [
      'has bytes that are no UTF-8',
      (file) =>
        sql(file, "UPDATE sources SET scope = CAST(x'ff' AS TEXT); UPDATE pages SET hash = CAST(x'ff' AS TEXT)"),
      /is corrupt/,
    ],
    // Permissions do not bind root, but SQLite opens a file read-only if its header has an unknown write version.
    ['is read-only', edit((bytes) => bytes.fill(3, 18, 19)), /is read-only/],
    ['is from a newer release', (file) => sql(file, 'PRAGMA user_version = 99'), /newer webtrawl\. Upgrade/],
    ["is another program's", (file) => sql(file, 'PRAGMA application_id = 7'), /not webtrawl's/],
  ];

  test.for(DAMAGE)('because it %s breaks no fetch, says why, and stays', async ([name, damage, message]) => {
    const { open, file, url } = await userWithManual();
    await damage(file);
    const before = readFileSync(file);
    const web = open();
    expect((await web.fetch(url, { startIndex: 3 })).content).toContain('citric');
    expect((await failureOf(web.recall('descale'))).message).toMatch(message);
    await web.close();
    // SQLite's header counts each attempt to write.
    if (!/rows|UTF-8/.test(name)) expect(readFileSync(file).subarray(100).equals(before.subarray(100))).toBe(true);
  });

  test.for(DAMAGE.slice(0, 4))('because it %s is replaced by clear', async ([, damage]) => {
    const { open, file, url } = await userWithManual();
    await damage(file);
    const web = open();
    await web.fetch(url);
    await web.index.clear();
    await web.fetch(url);
    expect(await web.recall('descale')).toMatchObject({ pagesIndexed: 1, weakMatch: false });
  });

  test('because its folder cannot be made says so', async () => {
    const { origin } = await manual();
    const web = user({ dir: join(tempFile('file', ''), 'index') }).open();
    expect((await web.fetch(`${origin}/docs/`)).title).toBe('Manual');
    expect(await failureOf(web.recall('manual'))).toMatchObject({
      code: 'storage',
      message: expect.stringContaining('index.dir'),
    });
  });

  test.skipIf(process.platform === 'win32')('because the disk is full says so, and keeps what it had', async () => {
    const [{ open, env }, { origin }] = [await userWithManual(), await largeSite(60, 30)];
    const limited = (...args) => runWithin(400, args, env);
    expect((await limited('crawl', `${origin}/docs/`, '--max-pages', '99')).stderr).toContain('Read 61 pages');
    const full = { code: 2, stderr: expect.stringContaining('the disk is full') };
    await expect(limited('index', 'add', `${origin}/docs/`)).rejects.toMatchObject(full);
    await expect(limited('recall', marker(0))).rejects.toMatchObject(full);
    expect(textOf(await open().recall('descale'))).toContain('citric');
  });

  test('because SQLite has no binary here says so', async () => {
    const { env, url } = await userWithManual();
    const hide = `const Module = require('module'); const { _load } = Module;
      Module._load = (name, ...rest) => _load(name.replace(/prebuilds/, 'absent'), ...rest);`;
    const options = { env: { ...env, NODE_OPTIONS: `--require ${tempFile('hide.cjs', hide)}` } };
    expect(await run(['fetch', url], options)).toMatchObject({ code: 0, stderr: '' });
    expect(await run(['recall', 'descale'], options)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('needs SQLite'),
    });
    expect((await run(['doctor'], options)).stdout).toMatch(/broken +index/);
  });
});

test.skipIf(process.platform === 'win32')(
  'a disk with no room at all serves kept pages, and can be cleared',
  async () => {
    const { env, site, url, dir, cacheDir } = await userWithManual();
    await site.close();
    rmSync(join(cacheDir, 'v1'), { recursive: true, force: true });
    const full = (...args) => runWithin(0, args, env).catch((failure) => failure);
    expect(await full('fetch', url)).toMatchObject({ stdout: expect.stringContaining('citric') });
    expect((await full('doctor')).stdout).toMatch(/broken +index .* is full/);
    expect((await full('index', 'remove', url)).stderr).toMatch(/^Nothing was removed.*the disk is full/);
    expect((await full('index', 'clear')).stdout).toContain('are empty');
    expect(filesHolding('citric', dir, cacheDir)).toEqual([]);
  },
);

test.for(['index', 'cache'])('pages can be removed while the %s is off', async (setting) => {
  const { env, url, dir, cacheDir } = await userWithManual();
  const off = async (...args) => (await run([...args, `--no-${setting}`], { env })).stdout;
  expect(await off('index', 'remove', url)).toContain('Removed 1 page');
  expect(filesHolding('citric', dir, cacheDir)).toEqual([]);
  expect((await run(['cache', 'clear'], { env })).stdout).toContain('still has the text');
  expect(await off('index', 'clear')).toContain('are empty');
  expect(filesHolding('silicone', dir, cacheDir)).toEqual([]);
  expect((await run(['cache', 'clear'], { env })).stdout).not.toContain('index');
});

describe('the stored format', () => {
  test('version 1 opens whole', async () => {
    const { open, file } = user();
    copyFileSync(new URL('../fixtures/index-v1/index.sqlite', import.meta.url), file);
    const web = open({ cache: false });
    expect(await web.index.list()).toMatchObject([
      { site: 'http://127.0.0.1:47161/docs/', kept: true, pages: 4 },
      { site: 'http://127.0.0.1:47161/', kept: false, pages: 1 },
    ]);
    expect(textOf(await web.recall('権限'))).toContain('プリンターの権限');
    const [{ url, passages }] = (await web.recall('descale the kettle')).pages;
    expect((await web.fetch(url, { startIndex: passages[0].startIndex })).content).toContain('citric acid');
  });

  test('is rebuilt from the stored text when the tokenizer has changed', async () => {
    const { open, file } = await userWithManual();
    await sql(file, "UPDATE pages SET tokenizer = 9999; UPDATE excerpts SET excerpt = '[]'");
    expect(await open().recall('descale')).toMatchObject({ pagesSearched: 4, weakMatch: false });
  });
});

test('pages that one-shot commands fetched are all found by the next recall', async () => {
  const [{ env }, { origin }] = [user(), await manual()];
  for (const name of ['kettle', 'toaster']) await runProcess(['fetch', `${origin}/docs/${name}.html`], { env });
  const { stdout } = await runProcess(['recall', 'descale the kettle | crumb tray', '--json'], { env });
  const result = JSON.parse(stdout);
  expect(pathsOf(result).sort()).toEqual(['/docs/kettle.html', '/docs/toaster.html']);
  expect(result).toMatchObject({ pagesSearched: 2, warnings: [] });
});

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeDocx } from '../support/documents.js';
import { run, runProcess, start } from '../support/program.js';
import { startBrave } from '../support/providers.js';
import { page, site, tempFile, tempFolder, text, until } from '../support/web.js';

describe('the command line', () => {
  it.each(['serve', 'search', 'fetch', 'extract', 'grep', 'crawl', 'recall', 'index', 'cache', 'worker', 'doctor'])(
    'explains %s',
    async (name) => {
      expect(await run([name, '--help'])).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(`webtrawl ${name}`),
      });
    },
  );

  it.each([
    [['fecth', 'x'], /Unknown command "fecth"/],
    [['fetch'], /missing required argument 'urls'/],
    [['fetch', 'x.test', '--max-length', 'many'], /^--max-length is not valid/],
    [['extract', 'absent.html'], /^Cannot read absent.html \(ENOENT\)/],
    [['search', 'x'], /BRAVE_API_KEY/],
    [['worker'], /Set --redis-url/],
  ])('fails with 2 on %j', async (args, message) => {
    expect(await runProcess(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  it('searches, and exits 1 when nothing is found', async () => {
    const results = (query) =>
      query === 'sea otters'
        ? [{ title: 'Otters', url: 'https://o.test/', snippet: '<strong>A</strong> &amp; B' }]
        : [];
    const env = { WEBTRAWL_SEARCH: JSON.stringify((await startBrave({ results })).options) };
    expect(await run(['search', 'sea', 'otters'], { env })).toMatchObject({
      code: 0,
      stdout: '1. Otters\nhttps://o.test/\nA & B\n',
    });
    expect(JSON.parse((await run(['search', 'sea otters', '--json'], { env })).stdout).provider).toBe('brave');
    expect(await run(['search', 'unicorns'], { env })).toMatchObject({ code: 1, stdout: '' });
  });

  it('prints a page uncut, or a part with the way on in stderr', async () => {
    const body = 'A line of plain text.\n'.repeat(20_000);
    const { origin } = await site({ '/': text(body) });
    expect((await runProcess(['fetch', origin])).stdout.trimEnd()).toBe(body.trimEnd());
    expect((await run(['fetch', origin, '--max-length', '100'])).stderr).toMatch(/--start-index \d+\n$/);
    expect(JSON.parse((await run(['fetch', origin, '--json'])).stdout)).toMatchObject({
      url: `${origin}/`,
      warnings: [],
    });
  });

  it('stops quietly when its reader has had enough', async () => {
    const { origin } = await site({ '/': text('A line of plain text.\n'.repeat(200_000)) });
    const fetching = start(['fetch', origin]);
    await until(() => expect(fetching.stdout).not.toBe(''));
    fetching.child.stdout.destroy();
    expect([await fetching.exited, fetching.stderr]).toEqual([0, '']);
  });

  it('extracts from a file or stdin', async () => {
    const source = page('Local', '<p>See <a href="b.html">the other page</a> for the rest of this story.</p>');
    const piped = await run(['extract', '-', '--url', 'https://x.test/a/'], { input: source });
    expect(piped.stdout).toContain('[the other page](https://x.test/a/b.html)');
    expect(JSON.parse((await run(['extract', tempFile('A.HTML', source), '--json'])).stdout).title).toBe('Local');
    expect((await run(['extract', tempFile('a.docx', makeDocx('Plan', 'Step one.'))])).stdout).toContain('# Plan');
  });

  it('greps like ripgrep', async () => {
    const { origin } = await site({ '/': text('one\nfoo(bar) \x1b[2J\nthree\nFOO(BAR)\n') });
    const grep = async (...args) => (await run(['grep', ...args, origin])).stdout;
    expect(await grep('foo(bar)')).toMatch(/^2:foo\(bar\) \n4:FOO\(BAR\)\n$/);
    expect(await grep('FOO')).toBe('4:FOO(BAR)\n');
    expect(await grep('-i', 'ONE', '-C', '1')).toMatch(/^1:one\n.-foo/);
    expect(await grep('-E', 'thr+e', '--color', 'always')).toContain('\x1b[1;31mthre\x1b[0me');
    expect((await run(['grep', 'absent', origin])).code).toBe(1);
  });

  it('crawls to a map, or to one page a line', async () => {
    const { origin } = await site({ '/': page('Front', '', ['/a']), '/a': page('A') });
    expect((await run(['crawl', origin])).stdout).toContain(`${origin}/a | A |`);
    const lines = (await run(['crawl', origin, '--json'])).stdout.trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line).title)).toEqual(['Front', 'A']);
  });

  it('clears the cache, and leaves other files in its folder', async () => {
    const docs = await site({ '/': page('Front') });
    const env = { WEBTRAWL_CACHE_DIR: tempFolder() };
    writeFileSync(join(env.WEBTRAWL_CACHE_DIR, 'mine.txt'), 'keep');
    await run(['fetch', docs.origin], { env });
    expect((await run(['cache', 'clear'], { env })).stdout).toMatch(/^Removed [1-9]/);
    await run(['fetch', docs.origin], { env });
    expect(docs.requests).toHaveLength(2);
    expect(readFileSync(join(env.WEBTRAWL_CACHE_DIR, 'mine.txt'), 'utf8')).toBe('keep');
  });

  it('warns in doctor of settings that an MCP client will not pass on', async () => {
    const home = tempFolder();
    mkdirSync(join(home, 'webtrawl'));
    writeFileSync(join(home, 'webtrawl/config.json'), '{ "allowDomains": ["example.com"] }');
    const { stdout } = await run(['doctor'], { env: { XDG_CONFIG_HOME: home } });
    expect(stdout).toMatch(/warning +clients .*WEBTRAWL_ALLOW_PRIVATE/);
    if (process.platform === 'linux') expect(stdout).toContain(`--config ${join(home, 'webtrawl/config.json')}`);
  });

  it('has a doctor that says what is missing, and shows no secret', async () => {
    const plain = await run(['doctor'], { env: { WEBTRAWL_TIMOUT: '5' } });
    expect(plain).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/WEBTRAWL_TIMOUT.*\nmissing +search .*BRAVE_API_KEY/),
    });
    const env = { BRAVE_API_KEY: 'secret-key', WEBTRAWL_RENDER: 'auto', WEBTRAWL_BROWSER_PATH: '/absent/chrome' };
    const broken = await run(['doctor', '--proxy', 'http://me:secret-word@127.0.0.1:9'], { env });
    expect(broken).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/ok +search +brave.*broken +browser .*install Chrome/s),
    });
    expect(broken.stdout).not.toContain('secret');
  });
});

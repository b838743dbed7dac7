import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { connectHttp, run, startService } from '../support/program.js';
import { openWeb, page, site, tempFolder, text, until } from '../support/web.js';

const long = (word) => page('Otters', `<p>${`The ${word} otter swims. `.repeat(200)}</p>`);
const entriesIn = (dir) => readdirSync(join(dir, 'v1')).filter((name) => /^[\da-f]{40}$/.test(name));
const openShared = (dir) => openWeb({ cache: { dir } }, { hasManyUsers: true });

/** Stops the timer that ends a batch, so that only a shutdown or a full queue writes it. */
function holdBatches() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

describe("the service's cache", () => {
  it('keeps responses, offsets and earlier copies for the next process at a shutdown', async () => {
    const [dir, docs] = [tempFolder(), await site({ '/': long('old') })];
    const service = await startService({ WEBTRAWL_CACHE_DIR: dir });
    const { client } = await connectHttp(service.url);
    const { content } = await client.callTool({ name: 'web_fetch', arguments: { url: docs.origin, max_length: 500 } });
    service.child.kill('SIGTERM');
    expect(await service.exited).toBe(0);

    docs.routes['/'] = long('new');
    const command = async (...flags) =>
      (await run(['fetch', docs.origin, ...flags], { env: { WEBTRAWL_CACHE_DIR: dir } })).stdout;
    expect(await command()).toContain('old otter');
    expect(await command('--changes', '--max-age', '0')).toContain('new');
    const [, offset] = /start_index\D+(\d+)/.exec(content[0].text);
    expect(await command('--start-index', offset)).toContain('old otter');
  });

  it('reaches the disk while the service runs', async () => {
    const [dir, docs] = [tempFolder(), await site({ '/': page('Otters') })];
    await openShared(dir).fetch(docs.origin);
    await until(() => expect(readdirSync(join(dir, 'v1')).join()).not.toContain('.tmp'));
    await openWeb({ cache: { dir } }).fetch(docs.origin);
    expect(docs.pagePaths()).toEqual(['/']);
  });

  it.each(['cache', 'logout'])('does not undo the %s command with a late write', async (name) => {
    const [dir, docs] = [tempFolder(), await site({ '/': page('Otters') })];
    holdBatches();
    const web = openShared(dir);
    await web.fetch(docs.origin);
    expect(entriesIn(dir)).toEqual([]);
    await run([name, name === 'cache' ? 'clear' : docs.origin], { env: { WEBTRAWL_CACHE_DIR: dir } });
    await web.close();
    expect(entriesIn(dir)).toEqual([]);
  });

  it('serves what is unwritten, and writes before too much is', async () => {
    const [dir, docs] = [
      tempFolder(),
      await site({ '/': page('Otters'), '*': text(`${'otters'.repeat(150)}\n`.repeat(900)) }),
    ];
    holdBatches();
    const web = openShared(dir);
    // A crawl's pages are not kept in memory.
    for (const _ of [1, 2]) await web.survey(docs.origin, { maxPages: 1 });
    expect([docs.pagePaths(), entriesIn(dir)]).toEqual([['/'], []]);
    for (let number = 0; number < 8; number++) await web.fetch(`${docs.origin}/${number}`, { maxLength: 100 });
    expect(entriesIn(dir)).not.toEqual([]);
  });
});

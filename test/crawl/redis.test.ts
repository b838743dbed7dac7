import { describe, expect, it } from 'vitest';
import { filesHolding } from '../recall/support.js';
import { connectHttp, hasProgram, startService, startServiceHere } from '../support/program.js';
import { startBrave } from '../support/providers.js';
import { startRedis, startWorker, startWorkerHere } from '../support/redis.js';
import { collect, failureOf, html, openWeb, page, site, tempFolder, text, until } from '../support/web.js';

const PATHS = Array.from({ length: 60 }, (_, index) => `/p${index}`);

/** A site whose pages take a moment, and which notes the most that it served at once. */
async function slowSite(milliseconds = 40) {
  let open = 0;
  const slowly = (path) => (request, response) => {
    server.busiest = Math.max(server.busiest, ++open);
    setTimeout(() => {
      open--;
      html(page(path))(request, response);
    }, milliseconds);
  };
  const routes = Object.fromEntries(PATHS.map((path) => [path, slowly(path)]));
  const server = Object.assign(await site({ '/': page('Front', '', PATHS), ...routes }), { busiest: 0 });
  return server;
}

async function crawlThrough(redisUrl, origin, mishap) {
  const delivered = [];
  let happening = Promise.resolve();
  for await (const { url } of openWeb({ redisUrl }).crawl(origin, { maxPages: 100 })) {
    if (delivered.push(new URL(url).pathname) === 15) happening = mishap();
  }
  await happening;
  expect(delivered.sort()).toEqual(['/', ...PATHS].sort());
}

describe.skipIf(!hasProgram('redis-server'))('on several machines', () => {
  it('every page is delivered once though a worker is killed', async () => {
    const [redis, docs] = [await startRedis(), await slowSite()];
    const doomed = await startWorker(redis.url);
    await crawlThrough(redis.url, docs.origin, async () => {
      doomed.child.kill('SIGKILL');
      await startWorkerHere(redis.url);
    });
  });

  it.for(['yes', 'no'])(
    'every page is delivered once though Redis restarts, with appendonly %s',
    async (appendonly) => {
      const [redis, docs] = [await startRedis({ appendonly }), await slowSite()];
      await Promise.all([startWorkerHere(redis.url), startWorkerHere(redis.url)]);
      await crawlThrough(redis.url, docs.origin, () => redis.kill().then(redis.revive));
    },
  );

  it('three workers are as polite as one, and nothing stays in Redis for good', async () => {
    const [redis, docs] = [await startRedis(), await slowSite()];
    const workers = await Promise.all([1, 2, 3].map(() => startWorker(redis.url, { WEBTRAWL_CRAWL_CONCURRENCY: '2' })));
    expect((await openWeb({ redisUrl: redis.url }).survey(docs.origin, { maxPages: 40 })).pages).toHaveLength(40);
    expect(docs.busiest).toBe(2);
    for (const { child } of workers) child.kill('SIGTERM');
    expect(await Promise.all(workers.map(({ exited }) => exited))).toEqual([0, 0, 0]);
    const lasting = [];
    for (const key of await redis.client.keys('*')) if ((await redis.client.ttl(key)) === -1) lasting.push(key);
    expect(lasting.filter((key) => !/^webtrawl:crawl-v\d+:(meta|id|events|marker)$/.test(key))).toEqual([]);
  });

  it('any replica continues a cursor or a page', async () => {
    const [redis, docs] = [await startRedis(), await slowSite(0)];
    docs.routes['/long'] = text('An old line.\n'.repeat(2000), { 'cache-control': 'no-cache' });
    await startWorkerHere(redis.url);
    const replicas = [startServiceHere({ redisUrl: redis.url }), startService({ WEBTRAWL_REDIS_URL: redis.url })];
    const [one, other] = await Promise.all(replicas.map(async (replica) => connectHttp((await replica).url)));

    const [, cursor] = /cursor=([\da-f]{32})$/.exec(
      (await one.call('web_crawl', { url: docs.origin, max_pages: 31 })).text,
    );
    expect((await other.call('web_crawl', { url: docs.origin, cursor, max_pages: 40 })).text).toMatch(
      /Read 30 pages.*Finished/,
    );

    const url = `${docs.origin}/long`;
    const [, next] = /start_index=(\d+)$/.exec((await one.call('web_fetch', { url })).text);
    docs.routes['/long'] = text('A new line.\n'.repeat(2000));
    expect((await other.call('web_fetch', { url, start_index: next })).text).toContain('An old line');
    expect(new Set(docs.pagePaths()).size).toBe(docs.pagePaths().length);
  });

  it.for(['yes', 'no'])('no-store and signed-in pages stay off its disk, with appendonly %s', async (appendonly) => {
    const redis = await startRedis({ appendonly });
    const body = 'The zqsalary is high.\n'.repeat(2000);
    const [open, signedIn] = [
      await site({ '/': text(body, { 'cache-control': 'no-store' }) }),
      await site({ '/': text(body) }),
    ];
    const headers = { [signedIn.origin]: { cookie: 'a=b' } };
    const worker = await startWorker(redis.url, { WEBTRAWL_HEADERS: JSON.stringify(headers) });
    const web = openWeb({ redisUrl: redis.url, headers });
    for (const { origin } of [open, signedIn]) {
      expect((await web.survey(origin)).pages).toHaveLength(1);
      expect((await web.fetch(origin, { maxLength: 1000 })).content).toContain('zqsalary');
    }
    await web.close();
    expect((await redis.client.keys('*snapshot*')).length > 0).toBe(appendonly === 'no');
    expect(filesHolding('zqsalary', redis.dir)).toEqual([]);
    expect(worker.stderr.includes('saves to its disk')).toBe(appendonly === 'yes');
  });

  it("a worker's pages reach the caller's index", async () => {
    const [redis, docs] = [await startRedis(), await site({ '/': page('Front', '', ['/a']), '/a': page('Otters') })];
    await startWorkerHere(redis.url, { index: false });
    const web = openWeb({ redisUrl: redis.url, index: { dir: tempFolder() } });
    await web.grep(docs.origin, 'absent', { maxPages: 5 });
    await until(async () => expect((await web.recall('otters')).pages).toMatchObject([{ url: `${docs.origin}/a` }]));
  });

  it("replicas share a search provider's pace", async () => {
    const [redis, brave] = [await startRedis(), await startBrave({ perSecond: 1 })];
    const replicas = [1, 2, 3].map(() => openWeb({ redisUrl: redis.url, search: brave.options }));
    const responses = await Promise.all(replicas.map((web, index) => web.search(`query ${index}`)));
    expect(responses.map(({ results }) => results.length)).toEqual([8, 8, 8]);
    expect(brave.refused).toBeLessThanOrEqual(2);
  });

  it("a job passes the worker's guard and the caller's, and carries no secret", async () => {
    const redis = await startRedis();
    const monitor = await redis.client.monitor();
    const commands = [];
    monitor.on('error', () => {}).on('monitor', (_time, parts) => commands.push(parts.join(' ')));
    const [notForWorker, notForCaller] = [await site({}), await site({})];
    const front = await site({ '/': page('Front', '', [notForWorker.origin, notForCaller.origin]) });
    const worker = await startWorker(redis.url, { WEBTRAWL_ALLOW_PRIVATE: `${front.host},${notForCaller.host}` });
    const web = openWeb({
      redisUrl: redis.url,
      allowPrivate: [front.host, notForWorker.host],
      headers: { [front.origin]: { authorization: 'secret-header' } },
      search: { provider: 'brave', apiKey: 'secret-key', baseUrl: front.origin },
    });
    const { report } = await collect(web.crawl(front.origin, { include: ['http://**'] }));
    monitor.disconnect();
    expect(report.failures.map(({ code }) => code)).toEqual(['blocked', 'blocked']);
    expect([notForWorker.connections, notForCaller.connections]).toEqual([0, 0]);
    expect(commands.join()).toContain(notForWorker.origin);
    expect(commands.join()).not.toContain('secret-');
    await until(() => expect(worker.stderr).toContain('"refusals"'));
  });

  it('a worker logs the loss of Redis', async () => {
    const redis = await startRedis();
    const worker = await startWorker(redis.url);
    await redis.kill();
    await until(() => expect(worker.stderr).toMatch(/"event":"redis","message":"\w/));
  });

  it('says so when no worker runs or Redis is away, and still fetches', async () => {
    const [redis, docs] = [await startRedis(), await slowSite(0)];
    expect((await failureOf(openWeb({ redisUrl: redis.url }).survey(docs.origin))).message).toMatch(
      /^No worker is running/,
    );
    await redis.kill();
    const web = openWeb({ redisUrl: redis.url.replace('//', '//:secret-word@') });
    expect((await failureOf(web.survey(docs.origin))).message).toMatch(
      /^Redis at 127.0.0.1:\d+ cannot be reached \(ECONNREFUSED\)/,
    );
    expect((await web.fetch(docs.origin)).title).toBe('Front');
  });
});

import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import Firecrawl from 'firecrawl';
import { describe, expect, it, onTestFinished } from 'vitest';
import { MemoryJobStore } from '../../src/api/jobs/memory-store.js';
import { JobRunner } from '../../src/api/jobs/runner.js';
import { JOB_LIMITS } from '../../src/api/jobs/store.js';
import { RedisConnection } from '../../src/api/redis/connection.js';
import { RedisJobStore } from '../../src/api/redis/job-store.js';
import { hasProgram, startService, startServiceHere } from '../support/program.js';
import { startRedis, startWorkerHere } from '../support/redis.js';
import { times } from '../support/sites.js';
import { html, page, reply, site, text, until } from '../support/web.js';

const hasRedis = hasProgram('redis-server');
const paths = ({ data }) => data.map(({ metadata }) => new URL(metadata.sourceURL).pathname).sort();
const hang = () => {};

function manual() {
  const links = ['/docs/a', '/docs/b', '/docs/old/c', '/docs/broken', '/docs/secret', '/blog/post'];
  return site({
    '/robots.txt': text('User-agent: *\nDisallow: /docs/secret'),
    '/sitemap.xml': (request, response) =>
      reply(
        200,
        { 'content-type': 'application/xml' },
        `<urlset><url><loc>http://${request.headers.host}/docs/listed</loc></url></urlset>`,
      )(request, response),
    '/docs/': html(page('Manual', '', links)),
    ...Object.fromEntries(
      [...links, '/docs/listed'].map((path) => [path, html(page(`Page ${path}`, `<p>Quokka at ${path}.</p>`))]),
    ),
    '/docs/broken': reply(400),
    '/slow/': html(page('Slow', '', ['/slow/never'])),
    '/slow/never': hang,
  });
}

function clientOf({ origin }) {
  const send = async (method, path, body, headers = {}) => {
    const sent = request(new URL(path, origin), { method, headers }).end(body && JSON.stringify(body));
    const [response] = await once(sent, 'response');
    return { code: response.statusCode, body: await json(response) };
  };
  const waitFor = (url, wanted) =>
    until(async () => {
      const { body } = await send('GET', new URL(url, origin).pathname);
      expect(body).toMatchObject(wanted);
      return body;
    });
  const finish = async (path, body, status = 'completed') => {
    const started = await send('POST', path, body);
    expect(started.body).toMatchObject({ success: true });
    return { ...started.body, ...(await waitFor(started.body.url, { status })) };
  };
  return { sdk: new Firecrawl({ apiKey: 'none', apiUrl: origin }), send, waitFor, finish };
}

async function setUp(settings) {
  const [service, docs] = [await startServiceHere(settings), await manual()];
  return { service, docs, url: `${docs.origin}/docs/`, ...clientOf(service) };
}

describe('crawl and batch jobs', () => {
  it('the SDK crawls a folder, and lists the pages that failed or are disallowed', async () => {
    const { sdk, send, docs, url, service } = await setUp();
    const job = await sdk.crawl(url, { limit: 20, pollInterval: 1, scrapeOptions: { formats: ['markdown', 'links'] } });
    expect(job).toMatchObject({ status: 'completed', total: 5, completed: 5 });
    expect(paths(job)).toEqual(['/docs/', '/docs/a', '/docs/b', '/docs/listed', '/docs/old/c']);
    expect(job.data[0].links).toContain(`${url}a`);
    expect(await sdk.getCrawlErrors(job.id)).toMatchObject({
      errors: [{ url: `${url}broken`, code: 'http_status' }],
      robotsBlocked: [`${url}secret`],
    });
    expect(docs.requests.map(({ url }) => url)).not.toContain('/docs/secret');
    expect((await send('GET', `/v2/crawl/${job.id}`)).body.warning).toMatch(/1 link outside.*2 URLs could not be read/);
    expect(await sdk.cancelCrawl(job.id)).toBe(false);
    const metrics = await (await fetch(`${service.origin}/metrics`)).text();
    expect(metrics).toContain('webtrawl_jobs_total{kind="crawl",status="completed"} 1');
    expect(metrics).toContain('webtrawl_jobs_running 0');
    expect(metrics + service.stderr).not.toContain(job.id);
  });

  it("obeys Dify's and Hermes's options, and names the others", async () => {
    const { finish, url } = await setUp();
    const crawl = (options) => finish('/v2/crawl', { url, ...options });
    const dify = {
      includePaths: [],
      excludePaths: ['old/*', ''],
      limit: 10,
      scrapeOptions: { onlyMainContent: true },
      integration: 'dify',
    };
    expect(paths(await crawl(dify))).toEqual(['/docs/', '/docs/a', '/docs/b', '/docs/listed']);
    const hermes = await crawl({ limit: 20, scrapeOptions: { formats: ['markdown'] }, origin: 'python-sdk' });
    expect(hermes.data.map(({ warning }) => warning)).toEqual(times(5, () => undefined));
    expect(paths(await crawl({ includePaths: ['^/blog/'], crawlEntireDomain: true, limit: 1 }))).toEqual([
      '/blog/post',
    ]);
    expect(paths(await crawl({ sitemap: 'skip' }))).not.toContain('/docs/listed');
    expect(paths(await crawl({ maxDiscoveryDepth: 0 }))).toEqual(['/docs/']);
    const limited = await crawl({ limit: 2, webhook: 'x', allowSubdomains: true, allowExternalLinks: false });
    expect(limited).toMatchObject({ total: 2, completed: 2, warning: expect.stringContaining('Stopped at limit') });
    expect(limited.data[0].warning).toBe('These options were not obeyed: webhook, allowSubdomains.');
  });

  it('a pattern that would backtrack for ever is harmless', async () => {
    const { finish } = await setUp();
    const long = `/${'a'.repeat(80)}b`;
    const { origin } = await site({ '/': html(page('Home', '', [long])), [long]: html(page('Long')) });
    expect(paths(await finish('/v2/crawl', { url: origin, excludePaths: ['^/(a+)+$'] }))).toEqual(['/', long]);
  });

  it('fails a crawl whose patterns keep the service busy', async () => {
    const { finish, sdk } = await setUp();
    const links = times(500, (n) => `/${times(60, (m) => ((n * m * 2654435761) >>> 0).toString(2)).join('')}2/`);
    const { origin } = await site({ '/': html(page('Home', '', links)) });
    const { id } = await finish('/v2/crawl', { url: origin, includePaths: ['(?:[01]?){1000}1[01]{900}2$'] }, 'failed');
    expect((await sdk.getCrawlErrors(id)).errors).toMatchObject([{ error: expect.stringContaining('took too long') }]);
  });

  it('refuses what it cannot do, and fails a crawl whose start page fails', async () => {
    const { send, finish, url, docs } = await setUp({ denyDomains: ['localhost'] });
    for (const [path, body, code, words] of [
      ['/v2/crawl', { url, limit: 10_001 }, 400, '10000'],
      ['/v2/crawl', { url, includePaths: ['(?!a)'] }, 400, 'includePaths has "(?!a)"'],
      ['/v2/crawl', { url, excludePaths: times(6, () => 'a{1000}') }, 400, 'too large'],
      ['/v2/crawl', { url, scrapeOptions: { lockdown: true } }, 400, 'lockdown'],
      ['/v2/crawl', { url: `http://localhost:${docs.port}/` }, 403, 'denyDomains'],
      ['/v2/batch/scrape', { urls: times(1001, (n) => `${url}${n}`) }, 400, '1000'],
      ['/v2/batch/scrape', { urls: [url], formats: ['screenshot'] }, 400, '/v2/scrape'],
      ['/v2/batch/scrape', { urls: [url, 'http://'], ignoreInvalidURLs: false }, 400, 'urls has'],
    ]) {
      expect(await send('POST', path, body)).toMatchObject({ code, body: { error: expect.stringContaining(words) } });
    }
    expect(docs.requests).toEqual([]);
    expect((await send('GET', '/v2/crawl/unknown')).code).toBe(404);
    expect((await finish('/v2/crawl', { url: `${url}broken` }, 'failed')).error).toContain('400');
  });

  it('a batch accounts for every URL, under the guard and robots.txt', async () => {
    const { sdk, url, docs, service } = await setUp({ denyDomains: ['localhost'] });
    const urls = [`${url}a`, `${url}b`, `${url}broken`, `${url}secret`, `http://localhost:${docs.port}/`, 'http://'];
    const options = { formats: ['markdown', 'html', { type: 'highlights', query: 'quokka' }] };
    const job = await sdk.batchScrape(urls, { pollInterval: 1, options });
    expect(job).toMatchObject({ status: 'completed', total: 6, completed: 2 });
    expect(job.data[0].highlights).toContain('Quokka');
    expect(job.data[0].warning).toContain('A job gives no html');
    const { errors, robotsBlocked } = await sdk.getBatchScrapeErrors(job.id);
    expect(
      [...job.data.map(({ metadata }) => metadata.sourceURL), ...errors.map(({ url }) => url), ...robotsBlocked].sort(),
    ).toEqual(urls.sort());
    expect(await (await fetch(`${service.origin}/metrics`)).text()).toContain('webtrawl_guard_refusals_total 1');
  });

  it('pages its documents, with a next that only an accepted host can be in', async () => {
    const { sdk, send, finish } = await setUp({ publicHosts: ['web.example.com'] });
    const { origin } = await site(
      Object.fromEntries(times(5, (n) => [`/${n}`, text(`Line ${n} of many.\n`.repeat(50_000))])),
    );
    const { id, data } = await finish('/v2/batch/scrape', { urls: times(5, (n) => `${origin}/${n}`) });
    expect(data).toHaveLength(2);
    expect(paths(await sdk.getBatchScrapeStatus(id))).toEqual(times(5, (n) => `/${n}`));
    const path = `/v2/batch/scrape/${id}`;
    const next = async (headers) => (await send('GET', path, undefined, headers)).body.next;
    const proxy = {
      'x-forwarded-host': 'web.example.com',
      'x-forwarded-proto': 'https',
      'x-forwarded-prefix': '/trawl',
    };
    expect(await next(proxy)).toBe(`https://web.example.com/trawl${path}?skip=2`);
    const forged = {
      host: 'web.example.com',
      'x-forwarded-host': 'other.example',
      'x-forwarded-prefix': '@other.example',
    };
    expect(await next(forged)).toBe(`http://web.example.com${path}?skip=2`);
    expect((await send('GET', path, undefined, { host: 'other.example' })).code).toBe(403);
  });

  it('runs sixteen jobs at most, and cancelling one keeps its pages and frees its place', async () => {
    const { sdk, send, waitFor, docs } = await setUp();
    const { id, url } = await sdk.startCrawl(`${docs.origin}/slow/`);
    await waitFor(url, { status: 'scraping', completed: 1 });
    const startBatch = () => send('POST', '/v2/batch/scrape', { urls: [`${docs.origin}/slow/never`] });
    const started = await Promise.all(times(16, startBatch));
    expect(started.map(({ code }) => code).sort()).toEqual([...times(15, () => 200), 429]);
    expect(await sdk.cancelCrawl(id)).toBe(true);
    expect(await sdk.getCrawlStatus(id)).toMatchObject({
      status: 'cancelled',
      data: [{ metadata: { title: 'Slow' } }],
    });
    await until(async () => expect((await startBatch()).code).toBe(200));
  });
});

describe.skipIf(!hasRedis)('jobs on two replicas and a worker', () => {
  it('any replica answers and cancels, Redis holds no text, and a job fails with its replica', async () => {
    const [redis, docs] = [await startRedis(), await manual()];
    await startWorkerHere(redis.url, { userAgent: 'the-worker' });
    const env = { WEBTRAWL_REDIS_URL: redis.url };
    const [doomed, drained] = await Promise.all([startService(env), startService(env)]);
    const [first, second] = [clientOf(doomed), clientOf(await startServiceHere({ redisUrl: redis.url }))];
    const crawl = await first.sdk.startCrawl(`${docs.origin}/docs/`);
    const batch = await first.sdk.startBatchScrape([`${docs.origin}/blog/post`]);
    await second.waitFor(crawl.url, { status: 'completed', completed: 5 });
    expect((await second.waitFor(batch.url, { status: 'completed' })).data[0].markdown).toContain('Quokka');
    expect((await second.send('GET', `/v2/crawl/${crawl.id}?skip=3`)).body.data).toHaveLength(2);
    expect((await second.sdk.getCrawlErrors(crawl.id)).errors).toHaveLength(1);
    expect(new Set(docs.requests.map(({ headers }) => headers['user-agent']))).toEqual(new Set(['the-worker']));
    const files = readdirSync(redis.dir, { recursive: true }).filter((name) => name.endsWith('.aof'));
    const disk = files.map((name) => readFileSync(join(redis.dir, name), 'latin1')).join('');
    expect(disk).toContain('jobs-v1');
    expect(disk).not.toMatch(new RegExp(`Quokka|${crawl.id}`));

    const startSlow = async ({ sdk }) => {
      const job = await sdk.startCrawl(`${docs.origin}/slow/`);
      await second.waitFor(job.url, { status: 'scraping', completed: 1 });
      return job;
    };
    expect(await second.sdk.cancelCrawl((await startSlow(first)).id)).toBe(true);
    await until(() =>
      expect(doomed.logs()).toContainEqual(expect.objectContaining({ event: 'job', status: 'cancelled' })),
    );

    const [killed, stopped] = [await startSlow(first), await startSlow(clientOf(drained))];
    drained.child.kill('SIGTERM');
    doomed.child.kill('SIGKILL');
    const [[exitCode]] = await Promise.all([once(drained.child, 'exit'), once(doomed.child, 'exit')]);
    expect(exitCode).toBe(0);
    await second.waitFor(stopped.url, { status: 'failed', completed: 1, error: expect.stringContaining('shut down') });
    // Brings forward the expiry of the leases, and leaves alone one that has none.
    for (const lease of await redis.client.keys('*:lease')) await redis.client.pexpire(lease, 1, 'XX');
    await second.waitFor(killed.url, { status: 'failed', completed: 1, error: expect.stringContaining('replica') });

    await redis.kill();
    expect((await second.send('GET', `/v2/crawl/${crawl.id}`)).code).toBe(503);
  });
});

describe.each(['memory', 'Redis'])('the limits of the store in %s', (kind) => {
  async function runnerWith(limits) {
    const usual = { ...JOB_LIMITS };
    Object.assign(JOB_LIMITS, limits);
    onTestFinished(() => void Object.assign(JOB_LIMITS, usual));
    const connection = kind === 'Redis' ? new RedisConnection((await startRedis()).url) : undefined;
    onTestFinished(() => connection?.close());
    const runner = new JobRunner(connection ? new RedisJobStore(connection) : new MemoryJobStore(), {
      onStart() {},
      onEnd() {},
    });
    const run = async (pages) => {
      async function* items() {
        yield* times(pages, () => ({ list: 'pages', value: 'x'.repeat(500_000) }));
      }
      const id = await runner.start({ kind: 'batch', items, total: () => pages, warnings: () => [] });
      await until(async () => expect((await runner.read(id)).ending).toEqual({ status: 'completed' }));
      return { id, ...(await runner.read(id)) };
    };
    return { runner, run };
  }

  it.skipIf(kind === 'Redis' && !hasRedis)(
    'stops jobs with a warning, and has room again when they expire',
    async () => {
      const { runner, run } = await runnerWith({
        bytesEach: 1_600_000,
        bytesInAll: 2_800_000,
        kept: 2,
        milliseconds: 2000,
      });
      expect(await run(9)).toMatchObject({ pages: 3, warnings: [expect.stringContaining('for one job')] });
      const { id, ...second } = await run(9);
      expect(second).toMatchObject({ pages: 2, warnings: [expect.stringContaining('for all jobs')] });
      await expect(run(0)).rejects.toMatchObject({ code: 'rate_limited' });
      await until(async () => expect(await runner.read(id)).toBeUndefined());
      expect(await until(() => run(3))).toMatchObject({ pages: 3, warnings: [] });
      await run(0);
      await expect(run(0)).rejects.toThrow('2 jobs');
    },
  );
});

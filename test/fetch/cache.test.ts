import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { run, runProcess } from '../support/program.js';
import { collect, failureOf, html, openWeb, page, reply, site, tempFolder } from '../support/web.js';
import { moveClock } from './clock.js';

const paragraphs = (word, amount) =>
  Array.from(
    { length: amount },
    (_, index) => `<p>Paragraph ${index} is ${word}, and it runs on for a good few words.</p>`,
  ).join('');

function entriesIn(dir) {
  const files = readdirSync(dir, { recursive: true }).map((file) => join(dir, file));
  return files.filter((file) => statSync(file).isFile() && !file.endsWith('ledger'));
}

/** A page that differs every time it is asked for. */
function changing(headers) {
  let version = 0;
  return (...call) => html(page('Long', paragraphs(`version${++version}`, 100)), headers)(...call);
}

describe('a follow-up', () => {
  const NO_STORE = { 'cache-control': 'no-store' };

  it('reuses a no-store page for some minutes, from memory, while a plain fetch and maxAge 0 ask', async () => {
    const [server, dir] = [await site({ '/': changing(NO_STORE) }), tempFolder()];
    const web = openWeb({ cache: { dir } });
    const ask = (options) => web.fetch(server.origin, { query: 'paragraph 7', ...options });
    await web.fetch(server.origin);
    expect(await ask()).toMatchObject({ content: expect.stringContaining('version1'), cacheAge: expect.any(Number) });
    expect(await web.grep(server.origin, 'version1')).toMatchObject({ totalMatches: 100 });
    expect(server.requests).toHaveLength(1);
    await web.fetch(server.origin);
    expect((await ask()).content).toContain('version2');
    expect((await ask({ maxAge: 0 })).content).toContain('version3');
    moveClock(301);
    expect((await ask()).content).toContain('version4');
    await web.close();
    expect(entriesIn(dir)).toEqual([]);
  });

  it('replays a redirect that sets a cookie, but not once the page has failed', async () => {
    const server = await site({
      '/': reply(302, { location: '/in', 'set-cookie': 'session=1', ...NO_STORE }),
      '/in': changing({}),
    });
    const web = openWeb();
    await web.fetch(server.origin);
    await web.fetch(server.origin, { outline: true });
    expect(server.paths()).toEqual(['/', '/in']);
    server.routes['/in'] = reply(404);
    await failureOf(web.fetch(server.origin));
    expect(await failureOf(web.fetch(server.origin, { outline: true }))).toMatchObject({ status: 404 });
  });

  it("reads a forum's long thread once", async () => {
    const post = (id) => ({ id, post_number: id, username: 'ann', cooked: `<p>Reply word${id}x.</p>` });
    const stream = Array.from({ length: 600 }, (_, at) => at + 1);
    const server = await site({
      '*': (request, response) => {
        const { pathname, searchParams } = new URL(request.url, 'http://forum');
        const headers = { ...NO_STORE, 'x-discourse-route': 'topics/show' };
        if (!pathname.endsWith('.json')) return html(page('Topic'), headers)(request, response);
        const ids = searchParams.has('post_ids[]') ? searchParams.getAll('post_ids[]') : stream.slice(0, 20);
        const posts = ids.map(Number).map(post);
        const topic = { id: 7, title: 'Topic', posts_count: 600, post_stream: { stream, posts } };
        reply(200, { ...headers, 'content-type': 'application/json' }, JSON.stringify(topic))(request, response);
      },
    });
    const [web, url] = [openWeb(), `${server.origin}/t/topic/7`];
    await web.fetch(url);
    const { length } = server.requests;
    expect((await web.fetch(url, { query: 'word590x' })).content).toContain('word590x');
    expect(await web.grep(url, 'word599x')).toMatchObject({ totalMatches: 1, cacheAge: expect.any(Number) });
    expect(server.requests).toHaveLength(length);
  });
});

describe('freshness', () => {
  it.each([
    ['no TTL of its own', {}, 1],
    ['max-age', { 'cache-control': 'private, Max-Age=60' }, 1],
    ['a spent max-age', { 'cache-control': 'max-age=60', age: '61' }, 2],
    [
      'a max-age spent since its Date',
      { 'cache-control': 'max-age=3600', date: new Date(Date.now() - 7.2e6).toUTCString() },
      2,
    ],
    ['no-cache', { 'cache-control': 'no-cache' }, 2],
    ['no-store', { 'cache-control': 'no-store' }, 2],
    ['a past Expires', { expires: '0' }, 2],
    ['Vary: *', { vary: '*' }, 2],
  ])('%s', async (_name, headers, downloads) => {
    const [server, web] = [await site({ '/': changing(headers) }), openWeb()];
    expect((await web.fetch(server.origin)).cacheAge).toBeUndefined();
    expect((await web.fetch(server.origin)).cacheAge === undefined).toBe(downloads === 2);
    expect(server.requests).toHaveLength(downloads);
  });

  it('revalidates a stale page from another process', async () => {
    const headers = { etag: '"one"', 'cache-control': 'max-age=0' };
    const route = (request, response) =>
      (request.headers['if-none-match'] === '"one"' ? reply(304, headers) : html(page('Kept'), headers))(
        request,
        response,
      );
    const [server, cache] = [await site({ '/': route }), { dir: tempFolder() }];
    await openWeb({ cache }).fetch(server.origin);
    expect((await openWeb({ cache }).fetch(server.origin)).title).toBe('Kept');
    expect(server.requests.map(({ headers }) => headers['if-none-match'])).toEqual([undefined, '"one"']);
  });

  it('follows maxAge in place of the headers', async () => {
    const server = await site({
      '/fresh': changing({ 'cache-control': 'max-age=3600' }),
      '/stale': changing({ 'cache-control': 'max-age=0' }),
    });
    const web = openWeb();
    const version = async (path, maxAge) =>
      /version(\d)/.exec((await web.fetch(server.origin + path, { maxAge })).content)[1];
    expect([await version('/fresh'), await version('/fresh', 0), await version('/fresh')]).toEqual(['1', '2', '2']);
    expect([await version('/stale'), await version('/stale', 60), await version('/stale')]).toEqual(['1', '1', '2']);
    moveClock(100);
    expect([await version('/fresh', 200), await version('/fresh', 50)]).toEqual(['2', '3']);
  });

  it('keeps no error and no challenge', async () => {
    const [server, web] = [await site({ '/': reply(500) }), openWeb()];
    await failureOf(web.fetch(server.origin));
    server.routes['/'] = html('', { 'cf-mitigated': 'challenge' });
    await failureOf(web.fetch(server.origin));
    server.routes['/'] = page('Fixed');
    expect((await web.fetch(server.origin)).title).toBe('Fixed');
  });

  it('merges identical fetches, and one caller leaving harms no other', async () => {
    const server = await site({
      '/': (...call) => setTimeout(changing({ 'cache-control': 'no-store' }), 500, ...call),
    });
    const web = openWeb();
    const leaving = failureOf(web.fetch(server.origin, { signal: AbortSignal.timeout(300) }));
    const results = await Promise.all([
      web.fetch(server.origin),
      web.fetch(server.origin),
      web.grep(server.origin, 'version1'),
    ]);
    expect((await leaving).code).toBe('cancelled');
    expect([server.requests.length, results[2].totalMatches]).toEqual([1, 100]);
  });
});

describe('a site that negotiates by Accept', () => {
  const negotiating = (type, headers) => (request, response) =>
    (request.headers.accept.startsWith('text/markdown')
      ? reply(200, { 'content-type': type, ...headers }, `# Own\n\n${'Own words.\n\n'.repeat(30)}The needle is here.`)
      : html(page('Built', `${paragraphs('filler', 30)}<p>The needle is here.</p>`, ['/a', '/b']), headers))(
      request,
      response,
    );

  it.each([
    ['text/markdown', { vary: 'Accept', 'cache-control': 'max-age=0' }],
    ['text/plain', { vary: 'Accept-Encoding, accept' }],
    ['text/plain', {}],
  ])('gives a fetch its %s and a crawl its HTML, with %j', async (type, headers) => {
    const server = await site({ '/': negotiating(type, headers), '/a': page('Otters'), '/b': page('Beavers') });
    const web = openWeb();
    expect((await web.fetch(server.origin)).content).toContain('Own words');
    expect((await collect(web.crawl(server.origin))).paths).toEqual(['/', '/a', '/b']);
    const [{ startIndex }] = (await web.grep(server.origin, 'needle', { maxPages: 3 })).matches;
    await web.fetch(server.origin);
    expect((await web.fetch(server.origin, { startIndex })).content).toMatch(/^The needle/);
  });
});

describe('snapshots', () => {
  it('keep two readers on their own versions, though both would break at one offset', async () => {
    const [server, cache] = [await site({ '/': changing({ 'cache-control': 'no-cache' }) }), { dir: tempFolder() }];
    const web = openWeb({ cache });
    const firsts = [
      await web.fetch(server.origin, { maxLength: 1000 }),
      await web.fetch(server.origin, { maxLength: 1000 }),
    ];
    for (const reader of [web, openWeb({ cache })]) {
      for (const [index, { content, nextIndex, totalLength }] of firsts.entries()) {
        const whole = content + (await reader.fetch(server.origin, { startIndex: nextIndex })).content;
        expect([whole.length, [...new Set(whole.match(/version\d/g))]]).toEqual([totalLength, [`version${index + 1}`]]);
      }
    }
  });

  it('warn when an offset could belong to either of two versions', async () => {
    const [server, web] = [await site({ '/': changing({ 'cache-control': 'no-cache' }) }), openWeb()];
    for (const _version of [1, 2]) await web.fetch(server.origin);
    expect((await web.fetch(server.origin, { startIndex: 777 })).notices).toMatchObject([{ code: 'page_changed' }]);
  });

  it.each([
    ['with the cache on', {}],
    ['with the cache off', { cache: false }],
  ])('give later parts of a changing no-store page %s', async (_name, settings) => {
    const [server, web] = [await site({ '/': changing({ 'cache-control': 'no-store' }) }), openWeb(settings)];
    const parts = [await web.fetch(server.origin, { maxLength: 1000 })];
    while (parts.at(-1).nextIndex)
      parts.push(await web.fetch(server.origin, { maxLength: 1000, startIndex: parts.at(-1).nextIndex }));
    const joined = parts.map(({ content }) => content).join('');
    expect([server.requests.length, joined.length, joined.match(/version1\b/g).length]).toEqual([
      1,
      parts[0].totalLength,
      100,
    ]);
  });

  it('say so when there was none', async () => {
    const server = await site({ '/': changing() });
    expect((await openWeb().fetch(server.origin, { startIndex: 500 })).warnings.join()).toContain('offsets have moved');
  });
});

describe('on disk', () => {
  it('is private, and holds no secret and no no-store page', async () => {
    const dir = join(tempFolder(), 'cache');
    const server = await site({
      '/': html(page('Public'), { 'set-cookie': 'id=sesame' }),
      '/once': html(page('Fleeting'), { 'cache-control': 'no-store' }),
    });
    const web = openWeb({ cache: { dir }, headers: { [server.origin]: { authorization: 'sesame' } } });
    for (const path of ['/', '/once']) await web.fetch(server.origin + path);
    const entries = entriesIn(dir);
    const stored = entries.map((entry) => readFileSync(entry, 'utf8')).join();
    expect([/Public/.test(stored), /sesame|Fleeting/.test(stored)]).toEqual([true, false]);
    expect([...new Set([dir, ...entries].map((path) => statSync(path).mode & 0o777))]).toEqual([0o700, 0o600]);
  });

  it('never serves an entry under another policy or other headers', async () => {
    const [server, cache] = [await site({ '/': changing() }), { dir: tempFolder() }];
    const named = `http://localhost:${server.port}`;
    await openWeb({ cache, allowPrivate: ['localhost'] }).fetch(named);
    expect((await failureOf(openWeb({ cache, allowPrivate: [] }).fetch(named, { startIndex: 5 }))).code).toBe(
      'blocked',
    );
    for (const user of ['ann', 'bob', 'ann'])
      await openWeb({ cache, headers: { [server.origin]: { user } } }).fetch(server.origin);
    await openWeb({ cache }).fetch(server.origin);
    expect(server.requests.map(({ headers }) => headers.user)).toEqual([undefined, 'ann', 'bob', undefined]);
  });

  it.each([
    ['emptied', () => ''],
    ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
    ['altered', (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('version1', 'version7'), 'latin1')],
  ])('takes an entry that was %s for a miss', async (_name, damage) => {
    const [server, cache] = [await site({ '/': changing() }), { dir: tempFolder() }];
    await openWeb({ cache }).fetch(server.origin);
    for (const file of entriesIn(cache.dir)) writeFileSync(file, damage(readFileSync(file)));
    expect((await openWeb({ cache }).fetch(server.origin)).content).toContain('version2');
  });

  it('works on when the folder cannot be written', async () => {
    const file = join(tempFolder(), 'file');
    writeFileSync(file, '');
    const server = await site({ '/': page('Read') });
    expect((await openWeb({ cache: { dir: join(file, 'cache') } }).fetch(server.origin)).title).toBe('Read');
  });

  it('stays within its size when shared, dropping the oldest', async () => {
    const [server, cache] = [await site({ '*': changing() }), { dir: tempFolder(), maxBytes: 200_000 }];
    const webs = [openWeb({ cache }), openWeb({ cache })];
    for (let index = 0; index < 40; index++) await webs[index % 2].fetch(`${server.origin}/${index}`);
    expect(entriesIn(cache.dir).reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThanOrEqual(200_000);
    const later = openWeb({ cache });
    expect((await later.fetch(`${server.origin}/39`)).cacheAge).toBeDefined();
    expect((await later.fetch(`${server.origin}/0`)).cacheAge).toBeUndefined();
  });

  it('is shared by commands, says its age, and is skipped by --no-cache', async () => {
    const [server, env] = [await site({ '/': changing() }), { WEBTRAWL_CACHE_DIR: tempFolder() }];
    await runProcess(['fetch', server.origin], { env });
    expect((await run(['fetch', server.origin], { env })).stderr).toMatch(/From the cache, \d+ s old/);
    expect((await run(['fetch', server.origin, '--no-cache'], { env })).stdout).toContain('version2');
  });
});

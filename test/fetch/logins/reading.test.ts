import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { textOf, user } from '../../recall/support.js';
import { hasProgram, run } from '../../support/program.js';
import { startRedis, startWorkerHere } from '../../support/redis.js';
import {
  collect,
  failureOf,
  html,
  openWeb,
  page,
  redirect,
  reply,
  resolveWith,
  site,
  tempFile,
  tempFolder,
} from '../../support/web.js';
import { ALICE, BOB, cookiesAt, line, loginsFor, RENEWED, saveLogin, sidOf, wiki } from './support.js';

const textAt = async (web, url, options = {}) => (await web.fetch(url, options)).content;

function bytesIn(...folders) {
  const paths = folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)));
  return paths.flatMap((path) => (statSync(path).isFile() ? readFileSync(path, 'latin1') : [])).join();
}

describe('cookies', () => {
  it("of a whole browser's file, an origin gets its own, and nobody else gets any", async () => {
    resolveWith(() => ['127.0.0.1']);
    const other = await site({ '*': page('Other') });
    const server = await site({ '*': page('Page') });
    const at = (host, { origin } = server) => origin.replace('127.0.0.1', host);
    const domain = 'wiki.corp.test';
    const file = [
      line('own', '1', { domain }),
      line('parent', '2', { domain: '.corp.test' }),
      line('deep', '3', { domain, path: '/docs' }),
      line('parentOnly', 'x', { domain: 'corp.test' }),
      line('lookalike', 'x', { domain: '.iki.corp.test' }),
      line('otherPath', 'x', { domain, path: '/doc' }),
      line('secure', 'x', { domain, secure: true }),
      line('old', 'x', { domain, expires: 1e9 }),
    ];
    const web = openWeb({ logins: loginsFor(at(domain), file.join('')) });
    await web.fetch(`${at(domain)}/docs/a`);
    expect(cookiesAt(server)).toEqual(['deep=3; parent=2; own=1']);

    for (const [index, target] of [
      at(domain, other),
      at(`sub.${domain}`, other),
      at('mail.corp.test', other),
    ].entries()) {
      server.routes[`/go${index}`] = redirect(target, { 'set-cookie': `parent=${RENEWED}; Domain=corp.test` });
      await web.fetch(`${at(domain)}/go${index}`);
    }
    expect([other.requests.length, cookiesAt(other)]).toEqual([3, []]);
    expect((await failureOf(web.fetch(at(domain), { archived: true }))).code).toBe('blocked');
  });

  it('a renewed cookie is used from then on, also by a redirect to the same URL', async () => {
    const renew = redirect('/renew', { 'set-cookie': `sid=${RENEWED}; Path=/; HttpOnly` });
    const server = await wiki({
      '/renew': (request, response) => (sidOf(request) === ALICE ? renew : html(page('Renewed')))(request, response),
    });
    const web = openWeb({ logins: loginsFor(server.origin) });
    expect(await textAt(web, `${server.origin}/renew`)).toContain('Renewed');
    expect(await textAt(web, `${server.origin}/rota`)).toContain('Alice changes on Monday. Session REDACTED');
    expect(cookiesAt(server).at(-1)).toBe(`sid=${RENEWED}`);
  });

  it("a stranger's API description cannot have a signed-in file read", async () => {
    const server = await wiki();
    const paths = { '/a': { $ref: `${server.origin}/rota` } };
    const description = JSON.stringify({ openapi: '3.0.0', info: { title: 'API', version: '1' }, paths });
    const stranger = await site({ '/api.json': reply(200, { 'content-type': 'application/json' }, description) });
    await openWeb({ logins: loginsFor(server.origin) }).fetch(`${stranger.origin}/api.json`);
    expect(cookiesAt(server)).toEqual([]);
  });

  it('a path in the settings file is relative to that file, and doctor checks it', async () => {
    const { origin } = await wiki();
    const config = join(dirname(tempFile('cookies.txt', line('sid', ALICE))), 'config.json');
    const logins = { [`${origin}/`]: { cookies: 'cookies.txt' } };
    writeFileSync(config, JSON.stringify({ allowPrivate: ['127.0.0.1'], logins }));
    expect((await run(['fetch', origin, '--config', config])).stdout).toContain('The rota of Alice');
    writeFileSync(join(dirname(config), 'cookies.txt'), line('sid', ALICE, { expires: 1e9 }));
    const { stdout } = await run(['doctor', '--config', config]);
    expect(stdout).toContain(`The login for ${origin} has expired`);
    expect(stdout).not.toContain(ALICE);
  });
});

describe('stored pages', () => {
  it('the cache follows a login that is added, changed and removed while a server runs', async () => {
    const greet = (request, response) =>
      html(page('Home', `<p>For ${server.users[sidOf(request)] ?? 'guests'}.</p>`))(request, response);
    const server = await wiki({ '/': greet });
    const [web, { origin }] = [openWeb(), server];
    expect(await textAt(web, origin)).toContain('For guests');
    await saveLogin(origin, ALICE);
    expect(await textAt(web, origin)).toContain('For Alice');
    expect(await textAt(web, origin)).toContain('For Alice');
    expect(server.requests).toHaveLength(2);
    const remove = await saveLogin(origin, BOB);
    expect(await textAt(web, origin, { startIndex: 1 })).toContain('For Bob');
    await remove();
    expect(JSON.stringify(await web.grep(origin, 'For', { maxPages: 1 }))).toContain('guests');
    expect(await textAt(web, origin, { startIndex: 1 })).toContain('For guests');
  });

  it('an added site outlasts a new export, is hidden from others, and holds no cookie', async () => {
    const server = await wiki({ '/broken': reply(500, { 'content-type': 'text/plain' }, `Bad session ${ALICE}`) });
    const [me, { origin }, out] = [user(), server, join(tempFolder(), 'out')];
    const logins = loginsFor(origin);
    const web = me.open({ logins });
    await web.index.add(origin);
    await web.save(origin, out);
    expect((await failureOf(web.fetch(`${origin}/broken`))).quote).toContain('Bad session REDACTED');
    expect(server.paths()).not.toContain('/logout');
    const recalled = (each) => each.recall('rota Monday').then(textOf, () => '');

    writeFileSync(logins[origin].cookies, line('sid', RENEWED));
    expect(await recalled(web)).toContain('Alice');
    expect(await recalled(me.open())).toBe('');
    expect(await recalled(me.open({ logins: loginsFor(origin, line('sid', BOB)) }))).toBe('');
    rmSync(logins[origin].cookies);
    expect(await recalled(web)).toBe('');
    await web.close();
    expect(bytesIn(out)).toContain('The rota of Alice');
    expect(bytesIn(me.dir, me.cacheDir, out)).not.toContain(ALICE);
  });

  it('a cursor does not outlast its login', async () => {
    const [{ origin }, web] = [await wiki(), openWeb()];
    const remove = await saveLogin(origin, ALICE);
    const { cursor } = await web.survey(origin, { maxPages: 1 });
    expect((await web.survey(origin, { cursor })).pages).toHaveLength(1);
    await remove();
    expect((await failureOf(web.survey(origin, { cursor }))).message).toContain('cursor is unknown');
  });

  it('a shared service takes a saved login only for an origin in its settings', async () => {
    const { origin } = await wiki();
    await saveLogin(origin, ALICE);
    const refused = await failureOf(openWeb({}, { hasManyUsers: true }).fetch(origin));
    expect(refused.message).toContain(`"webtrawl login ${origin}" and name that origin in the logins setting`);
    expect(await textAt(openWeb({ logins: { [origin]: {} } }, { hasManyUsers: true }), origin)).toContain('Alice');
  });
});

it('each sign of an expired login gives `login`, with the command that mends it', async () => {
  const provider = await site({ '/signin': reply(403) });
  const server = await wiki({
    '/api': reply(401),
    '/sso': redirect(`${provider.origin}/authorize?client_id=a&redirect_uri=b`),
    '/portal': redirect(`${provider.origin}/signin`),
  });
  const [web, { origin }] = [openWeb(), server];
  const shortLink = await site({ '/': redirect(`${origin}/rota`) });
  expect((await failureOf(web.fetch(shortLink.origin))).message).toContain(
    `To sign in, the operator can run "webtrawl login ${origin}"`,
  );
  await saveLogin(origin, 'expired0session1');
  for (const path of ['/rota', '/api', '/sso', '/portal']) {
    const message = expect.stringContaining(`expired. The operator can run "webtrawl login ${origin}"`);
    expect(await failureOf(web.fetch(origin + path)), path).toMatchObject({ code: 'login', message });
    expect(await failureOf(web.download(origin + path)), path).toMatchObject({ code: 'login', message });
    expect(await failureOf(web.survey(origin + path)), path).toMatchObject({ code: 'login', message });
  }
});

it.skipIf(!hasProgram('redis-server'))('a worker uses its own login, and says so if it has none', async () => {
  const [redis, known, unknown] = [await startRedis(), await wiki(), await wiki()];
  const logins = loginsFor(known.origin);
  await saveLogin(unknown.origin, ALICE);
  await startWorkerHere(redis.url, { logins });
  const web = openWeb({ redisUrl: redis.url, logins });
  expect((await collect(web.crawl(known.origin))).paths).toEqual(['/', '/rota']);
  expect((await failureOf(web.survey(unknown.origin))).message).toContain(`has no login for ${unknown.origin}`);
  expect(unknown.requests).toEqual([]);
});

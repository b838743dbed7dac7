import dns from 'node:dns';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Runtime, resolveSettings } from '../../dist/internals.js';
import { listen } from '../support/server.js';
import { collect, failureOf, openWeb, page, redirect, resolveWith, site, text } from '../support/web.js';

const crawl = (web, url, options) => collect(web.crawl(url, options));

describe('each way out', () => {
  const ways = {
    'a literal': { go: (web, _front, target) => web.fetch(target) },
    'a decimal literal': { go: (web, _front, target) => web.fetch(target.replace('127.0.0.1', '2130706433')) },
    'an IPv4-mapped literal': {
      go: (web, _front, target) => web.fetch(target.replace('127.0.0.1', '[::ffff:7f00:1]')),
    },
    'a name': { go: (web, _front, target) => web.fetch(target.replace('127.0.0.1', 'inside.test')) },
    grep: { go: (web, _front, target) => web.grep(target, 'secret') },
    'a redirect': { routes: (target) => ({ '/': redirect(target) }), go: (web, front) => web.fetch(front) },
    'a redirect to a name': {
      routes: (target) => ({ '/': redirect(target.replace('127.0.0.1', 'inside.test')) }),
      go: (web, front) => web.fetch(front),
    },
    'a meta refresh': {
      routes: (target) => ({ '/': `<meta http-equiv="refresh" content="0; url=${target}">` }),
      go: (web, front) => web.fetch(front),
    },
    "robots.txt's redirect": {
      routes: (target) => ({ '/robots.txt': redirect(target) }),
      go: (web, front) => crawl(web, front),
    },
    'a sitemap': {
      routes: (target) => ({ '/robots.txt': text(`Sitemap: ${target}sitemap.xml`) }),
      go: (web, front) => crawl(web, front),
    },
    "a sitemap's redirect": {
      routes: (target) => ({ '/sitemap.xml': redirect(target) }),
      go: (web, front) => crawl(web, front),
    },
    'a crawled link': {
      routes: (target) => ({ '/': page('Front', '', [target]) }),
      go: (web, front) => crawl(web, front, { include: ['http://**'] }),
    },
    'a search result that is read': {
      go: async (web) => (await web.search('secret', { read: 1 })).results[0],
    },
  };

  it.each(Object.entries(ways))('%s reaches a barred listener only when allowed', async (_name, { routes, go }) => {
    resolveWith(() => ['127.0.0.1']);
    const barred = await site({ '/': page('Secret') });
    const target = `${barred.origin}/`;
    const front = await site({ '/': page('Front'), ...routes?.(target) });
    const search = {
      name: 'own',
      isConfigured: () => true,
      search: async () => [{ title: 't', url: target, snippet: '' }],
    };

    const outcome = await go(openWeb({ allowPrivate: [front.host], search }), front.origin, target).catch(
      (error) => error,
    );
    expect(JSON.stringify(outcome)).toMatch(new RegExp(`"code":"blocked".*:${barred.port}\\\\" to allowPrivate`));
    expect(barred.connections).toBe(0);

    await go(openWeb({ allowPrivate: [front.host, barred.host], search }), front.origin, target);
    expect(barred.connections).toBeGreaterThan(0);
  });
});

describe('names', () => {
  it('refuses when any one answer is barred', async () => {
    resolveWith(() => ['127.0.0.1', '127.0.0.2']);
    const server = await site({ '/': page('Front') });
    expect((await failureOf(openWeb().fetch(`http://mixed.test:${server.port}/`))).code).toBe('blocked');
    expect(server.connections).toBe(0);
  });

  it('connects to the answer that it checked, however the name rebinds', async () => {
    const answers = [['127.0.0.1'], ['127.0.0.2']];
    const asked = resolveWith(() => answers.shift());
    const server = await site({ '/': page('Front') });
    expect((await openWeb().fetch(`http://rebind.test:${server.port}/`)).title).toBe('Front');
    expect(asked()).toEqual(['rebind.test']);
  });

  it('does not look up a denied domain, and explains one that does not exist', async () => {
    const asked = resolveWith(() => undefined);
    const web = openWeb({ denyDomains: ['*.Denied.test'] });
    expect((await failureOf(web.fetch('https://www.denied.test/'))).code).toBe('blocked');
    expect(await failureOf(web.fetch('https://absent.test/'))).toMatchObject({ code: 'dns', retryable: false });
    expect(asked()).toEqual(['absent.test']);
  });

  it.each([
    ['ENOENT', false],
    ['EAI_AGAIN', true],
  ])('reports the resolver code %s as a DNS failure', async (code, retryable) => {
    const lookup = vi
      .spyOn(dns, 'lookup')
      .mockImplementation((_host, _options, done) => done(Object.assign(new Error(), { code })));
    onTestFinished(() => lookup.mockRestore());
    expect(await failureOf(openWeb().fetch('https://absent.test/'))).toMatchObject({ code: 'dns', retryable });
  });

  it("opens nothing to fetch by trusting a provider's endpoint", async () => {
    const searx = await site({ '/search': text('{"results":[]}') });
    const web = openWeb({ allowPrivate: [], search: { provider: 'searxng', baseUrl: searx.origin } });
    expect((await web.search('anything')).results).toEqual([]);
    expect((await failureOf(web.fetch(`${searx.origin}/search`))).code).toBe('blocked');
    expect(searx.requests).toHaveLength(1);
  });
});

it("a worker closes the connections of a caller's guard that it no longer keeps", async () => {
  let closed = 0;
  const server = await site({
    '/': (request, response) => {
      request.socket.on('close', () => closed++);
      // With no Keep-Alive hint, only the client's own close ends the connection soon.
      request.socket.server.keepAliveTimeout = 0;
      text('Words.')(request, response);
    },
  });
  const allowPrivate = ['127.0.0.1'];
  const worker = new Runtime(resolveSettings({ allowPrivate, cache: false, robots: 'never' }));
  onTestFinished(() => worker.close());
  for (let id = 0; id < 20; id++) {
    const rules = { allowPrivate, allowDomains: [], denyDomains: [`${id}.test`], trustProxy: false };
    const job = { id, url: `${server.origin}/`, kind: 'start', task: { view: 'main', snapshot: false }, rules };
    expect((await worker.processJob(job, new AbortController().signal)).kind).toBe('page');
  }
  await vi.waitFor(() => expect(closed).toBe(4), { timeout: 5000 });
});

describe('an upstream proxy', () => {
  /** Whatever it is asked for, it connects to `server` alone. */
  async function proxyTo(server, credentials) {
    const tunnels = [];
    const proxy = createServer().on('connect', (request, client) => {
      client.on('error', () => {});
      if (credentials && request.headers['proxy-authorization'] !== `Basic ${btoa(credentials)}`) {
        return client.end('HTTP/1.1 407 No\r\n\r\n');
      }
      tunnels.push(request.url);
      const upstream = connect(server.port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      upstream
        .on('error', () => {})
        .pipe(client)
        .pipe(upstream);
    });
    const started = await listen(proxy);
    onTestFinished(started.close);
    return Object.assign(started, { tunnels });
  }

  it('is given the checked address, and never a barred one', async () => {
    resolveWith((host) => [host === 'good.test' ? '127.0.0.1' : '127.0.0.2']);
    const server = await site({ '/': page('Front') });
    const proxy = await proxyTo(server, 'me:p@ss');
    const web = openWeb({ proxy: `http://me:p%40ss@${proxy.host}` });
    expect((await failureOf(web.fetch(`http://bad.test:${server.port}/`))).code).toBe('blocked');
    expect(proxy.connections).toBe(0);
    await web.fetch(`http://good.test:${server.port}/`);
    expect(proxy.tunnels).toEqual([server.host]);
    expect(server.requests[0].headers).toMatchObject({ host: `good.test:${server.port}` });
    expect(server.requests[0].headers).not.toHaveProperty('proxy-authorization');
  });

  it('is given the name under trustProxy, while literals and localhost stay barred', async () => {
    const asked = resolveWith(() => undefined);
    const server = await site({ '/': page('Front') });
    const proxy = await proxyTo(server);
    const web = openWeb({ allowPrivate: [], proxy: proxy.host, trustProxy: true });
    for (const url of [server.origin, `http://localhost:${server.port}`]) {
      expect((await failureOf(web.fetch(url))).code).toBe('blocked');
    }
    await web.fetch('http://only-the-proxy-knows.test/');
    expect(proxy.tunnels).toEqual(['only-the-proxy-knows.test:80']);
    expect(asked()).toEqual([]);
  });

  it.each([
    ['', 'wiki.corp.test', true],
    ['corp.test', 'wiki.corp.test', false],
    ['other.test, .CORP.test', 'corp.test', false],
    ['*.corp.test', 'wiki.corp.test', false],
    ['corp.test', 'notcorp.test', true],
    ['corp.test:PORT', 'corp.test', false],
    ['corp.test:8', 'corp.test', true],
    ['localhost,*', 'corp.test', false],
    ['127.0.0.0/8', 'corp.test', false],
    ['10.0.0.0/8,::1', 'corp.test', true],
    ['', '127.0.0.1', false],
    ['', 'localhost', false],
  ])('in the environment, with NO_PROXY=%j, is used for %s: %s', async (noProxy, host, isUsed) => {
    resolveWith(() => ['127.0.0.1']);
    const server = await site({ '/': page('Front') });
    const proxy = await proxyTo(server);
    vi.stubEnv('HTTP_PROXY', proxy.host);
    vi.stubEnv('NO_PROXY', noProxy.replace('PORT', server.port));
    onTestFinished(() => vi.unstubAllEnvs());
    await openWeb().fetch(`http://${host}:${server.port}`);
    await openWeb({ proxy: false }).fetch(`http://${host}:${server.port}`);
    expect([proxy.tunnels.length, server.requests.length]).toEqual([Number(isUsed), 2]);
  });

  it('leaves the guard on for a name that goes around it, even when it is trusted', async () => {
    resolveWith(() => ['127.0.0.1']);
    const server = await site({ '/': page('Front') });
    vi.stubEnv('http_proxy', (await proxyTo(server)).origin);
    vi.stubEnv('no_proxy', 'inside.test');
    onTestFinished(() => vi.unstubAllEnvs());
    for (const proxy of [undefined, false]) {
      const trusting = openWeb({ allowPrivate: [], proxy, trustProxy: true });
      expect((await failureOf(trusting.fetch(`http://wiki.inside.test:${server.port}`))).code).toBe('blocked');
    }
    expect(server.connections).toBe(0);
  });

  it('advises NO_PROXY, and not trustProxy, when it refuses a private host', async () => {
    resolveWith(() => ['127.0.0.1']);
    const proxy = await listen(
      createServer().on('connect', (_request, client) => client.end('HTTP/1.1 403 No\r\n\r\n')),
    );
    onTestFinished(proxy.close);
    const { message } = await failureOf(openWeb({ proxy: proxy.origin }).fetch(`http://wiki.corp.test:${proxy.port}`));
    expect([message.includes('NO_PROXY'), message.includes('trustProxy')]).toEqual([true, false]);
  });

  it('is named, without its password, when it refuses', async () => {
    const server = await site({});
    const proxy = await proxyTo(server, 'me:right');
    const { message } = await failureOf(
      openWeb({ proxy: `http://me:wrong-secret@${proxy.host}` }).fetch(server.origin),
    );
    expect(message).toContain(`The proxy ${proxy.host} wants credentials`);
    expect(message).not.toContain('wrong-secret');
  });
});

import { once } from 'node:events';
import { request } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connectHttp, run, startService, startServiceHere } from '../../support/program.js';
import { html, page, site, until } from '../../support/web.js';

const TOKEN = 'a-secret-token';
const LIST = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });

/** `fetch` would not let us choose the Host header. */
async function ask(url, { headers = {}, body = undefined } = {}) {
  const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const sent = request(url, { method: body ? 'POST' : 'GET', headers: { ...usual, ...headers }, agent: false });
  const [response] = await once(sent.on('error', () => {}).end(body), 'response');
  return { status: response.statusCode, text: await readText(response) };
}

/** A site that answers only once `release` is called. */
async function heldSite() {
  const held = [];
  const server = await site({ '*': (...parts) => held.push(parts) });
  const release = () => held.map((parts) => html(page('Held'))(...parts));
  return Object.assign(server, { held, release });
}

describe('the HTTP service', () => {
  it('serves 2026 and 2025 clients', async () => {
    const docs = await site({ '/': page('Otters') });
    const { url } = await startServiceHere();
    const legacy = new Client({ name: 'test', version: '1' });
    await legacy.connect(new StreamableHTTPClientTransport(new URL(url)));
    onTestFinished(() => legacy.close());
    for (const client of [legacy, (await connectHttp(url)).client, (await connectHttp(url, { options: {} })).client]) {
      const { content } = await client.callTool({ name: 'web_fetch', arguments: { url: docs.origin } });
      expect(content[0].text).toContain('about Otters');
    }
    expect(docs.requests).toHaveLength(1);
  });

  it('stops the work of a client that hangs up, even after a garbage collection', async () => {
    const docs = await heldSite();
    const collectOften = '--expose-gc --import=data:text/javascript,setInterval(gc,50).unref()';
    const service = await startService({ NODE_OPTIONS: collectOften });
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const params = { name: 'web_fetch', arguments: { url: docs.origin } };
    const sent = request(service.url, { method: 'POST', headers, agent: false }).on('error', () => {});
    sent.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }));
    await until(() => expect(docs.held).toHaveLength(1));
    await setTimeout(300);
    sent.destroy();
    await until(() => expect(service.logs().at(-1)).toMatchObject({ tool: 'web_fetch', outcome: 'cancelled' }));
  });

  it("honours a 2025 client's cancellation, for that client's call alone", async () => {
    const docs = await heldSite();
    const service = await startServiceHere();
    const startCall = async (path, signal = undefined) => {
      const client = new Client({ name: 'test', version: '1' });
      await client.connect(new StreamableHTTPClientTransport(new URL(service.url)));
      onTestFinished(() => client.close());
      return client.callTool({ name: 'web_fetch', arguments: { url: docs.origin + path } }, undefined, { signal });
    };
    const controller = new AbortController();
    const [cancelled, kept] = [startCall('/a', controller.signal).catch(() => 'cancelled'), startCall('/b')];
    await until(() => expect(docs.held).toHaveLength(2));
    controller.abort();
    await until(() => expect(service.logs().at(-1)).toMatchObject({ outcome: 'cancelled' }));
    docs.release();
    expect([await cancelled, (await kept).content[0].text]).toEqual(['cancelled', expect.stringContaining('Held')]);
  });

  it("tells a client that probes for OAuth what to send, in OAuth's error shape", async () => {
    const { origin } = await startServiceHere({ token: TOKEN });
    const { status, text } = await ask(`${origin}/register`, { body: '{}' });
    expect([status, JSON.parse(text)]).toEqual([
      401,
      { error: 'invalid_token', error_description: expect.stringContaining('Bearer') },
    ]);
  });

  it('checks Host and Origin', async () => {
    const { url } = await startService({ WEBTRAWL_PUBLIC_HOSTS: 'Web.Example.com' });
    const statusWith = async (headers) => (await ask(url, { headers, body: LIST })).status;
    for (const headers of [
      { host: 'evil.test' },
      { origin: 'https://evil.test' },
      { origin: 'null' },
      { host: 'a.web.example.com' },
    ]) {
      expect(await statusWith(headers)).toBe(403);
    }
    for (const headers of [{}, { host: 'web.example.com:443' }, { origin: 'http://localhost:3000' }]) {
      expect(await statusWith(headers)).toBe(200);
    }
  });

  it('will not start beyond loopback without a token', async () => {
    const { code, stderr } = await run(['serve', '--http', '--port', '0', '--host', '0.0.0.0']);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/^Refusing to listen.*WEBTRAWL_TOKEN/)]);
  });

  it('keeps the tools and the metrics behind the token, and logs no secret or page text', async () => {
    const docs = await site({ '/': page('Otters') });
    const barred = await site({});
    const service = await startService({ WEBTRAWL_TOKEN: TOKEN, WEBTRAWL_ALLOW_PRIVATE: docs.host });
    expect((await ask(service.url, { body: LIST, headers: { authorization: 'Bearer wrong' } })).status).toBe(401);
    expect((await ask(`${service.origin}/metrics`)).status).toBe(401);
    expect(await ask(`${service.origin}/healthz`)).toEqual({ status: 200, text: 'ok\n' });

    const { call } = await connectHttp(service.url, { token: TOKEN });
    await call('web_fetch', { url: `${docs.origin}/?signature=${TOKEN}` });
    await call('web_fetch', { url: barred.origin });
    const metrics = await ask(`${service.origin}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } });
    expect(metrics.text).toContain('webtrawl_calls_total{tool="web_fetch",outcome="ok"} 1');
    expect(metrics.text).toContain('webtrawl_guard_refusals_total 1');
    await until(() =>
      expect(service.logs().filter(({ tool }) => tool)).toMatchObject([
        { host: docs.host, outcome: 'ok' },
        { outcome: 'blocked', refusals: [expect.stringContaining('loopback')] },
      ]),
    );
    expect(service.stderr).not.toMatch(/secret|Otters/);
  });

  it('refuses a large body, and calls beyond its limit', async () => {
    const slow = await heldSite();
    const { url } = await startServiceHere({ maxCalls: 2 });
    expect((await ask(url, { body: LIST.padEnd(300_000) })).status).toBe(413);
    const { call } = await connectHttp(url);
    const running = [1, 2].map((n) => call('web_fetch', { url: `${slow.origin}/${n}` }));
    await until(() => expect(slow.held).toHaveLength(2));
    expect(await call('web_fetch', { url: slow.origin })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/busy.*Retry/),
    });
    slow.release();
    for (const { text } of await Promise.all(running)) expect(text).toContain('about Held');
  });

  it.each([
    ['2026', undefined],
    ['2025', {}],
  ])('cancels the work when a %s client disconnects', async (_era, options) => {
    const slow = await heldSite();
    const service = await startServiceHere();
    const { client, call } = await connectHttp(service.url, { options });
    call('web_fetch', { url: slow.origin }).catch(() => {});
    await until(() => expect(slow.held).toHaveLength(1));
    await client.close();
    await until(() => expect(slow.held[0][0].socket.destroyed).toBe(true));
    await until(() => expect(service.logs().at(-1).outcome).toBe('cancelled'));
  });

  it('answers running calls after SIGTERM, and then exits', async () => {
    const slow = await heldSite();
    const service = await startService();
    const running = (await connectHttp(service.url)).call('web_fetch', { url: slow.origin });
    await until(() => expect(slow.held).toHaveLength(1));
    service.child.kill('SIGTERM');
    await until(() => expect(service.stderr).toContain('draining'));
    slow.release();
    expect((await running).text).toContain('about Held');
    expect(await service.exited).toBe(0);
  });
});

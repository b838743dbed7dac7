import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { connectHttp, connectStdio, environment, MAIN, MODERN, start, startServiceHere } from '../support/program.js';
import { BRAVE_KEY, startBrave, startTavily } from '../support/providers.js';
import { hasSearx, startSearx } from '../support/searx.js';
import { page, site, tempFile, tempFolder, until } from '../support/web.js';

async function connectLegacy(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, args) => ({ text: (await client.callTool({ name, arguments: args })).content[0].text });
  return { client, call };
}

const names = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);

const CLIENTS = [
  {
    name: 'the 1.x client',
    spawnsFor: 'Brave',
    overStdio: (env) =>
      connectLegacy(
        new StdioClientTransport({ command: process.execPath, args: [MAIN], env: environment(env), stderr: 'ignore' }),
      ),
    overHttp: (url) => connectLegacy(new StreamableHTTPClientTransport(new URL(url))),
  },
  ...[
    { year: 2025, options: {}, spawnsFor: 'Tavily' },
    { year: 2026, options: MODERN, spawnsFor: 'searx' },
  ].map(({ year, options, spawnsFor }) => ({
    name: `the v2 client on the ${year} protocol`,
    spawnsFor,
    overStdio: (env) => connectStdio(env, { options }),
    overHttp: (url) => connectHttp(url, { options }),
  })),
];

let searx = null;
afterAll(() => searx?.close());

describe.each(CLIENTS)('$name', ({ spawnsFor, overStdio, overHttp }) => {
  // Each client and each provider goes over stdio once. The other pairs need no process.
  const connect = async (provider, search, env) =>
    provider === spawnsFor
      ? overStdio(env)
      : overHttp((await startServiceHere({ search, index: { dir: tempFolder() } })).url);

  it.each([
    ['Brave', startBrave],
    ['Tavily', startTavily],
  ])('searches with %s and reads the result', async (name, startProvider) => {
    const docs = await site({ '/': page('Otters', '<pre><code class="language-js">swim(  1 );</code></pre>') });
    const provider = await startProvider({
      results: () => [{ title: 'Otters', url: `${docs.origin}/`, snippet: 'Wet' }],
    });
    const mcp = await connect(name, provider.options, { WEBTRAWL_SEARCH: JSON.stringify(provider.options) });
    expect(await names(mcp)).toEqual(['web_search', 'web_fetch', 'web_grep', 'web_crawl', 'web_recall']);
    const [url] = /http:\S+/.exec((await mcp.call('web_search', { query: 'otters' })).text);
    expect((await mcp.call('web_fetch', { url })).text).toContain('```js\nswim(  1 );\n```');
  });

  it.skipIf(!hasSearx())('searches with a real searx', async () => {
    searx ??= await startSearx();
    const mcp = await connect('searx', { provider: 'searxng', baseUrl: searx.origin }, { SEARXNG_URL: searx.origin });
    expect((await mcp.call('web_search', { query: 'otters' })).text).toMatch(/About otters\n.*\nFish & café/);
  });
});

describe('the tool list', () => {
  it('is short, flat and read-only, with a search that explains itself under offerSearch "always"', async () => {
    const { client, call } = await connectStdio({ WEBTRAWL_OFFER_SEARCH: 'always' });
    const listed = await client.listTools();
    expect(JSON.stringify(listed).length).toBeLessThan(7500);
    expect(JSON.stringify(listed)).not.toMatch(/"(\$ref|\$schema|format|exclusiveMinimum|anyOf|oneOf|outputSchema)"/);
    for (const tool of listed.tools)
      expect(tool.annotations).toMatchObject({ readOnlyHint: true, openWorldHint: tool.name !== 'web_recall' });
    expect(await call('web_search', { query: 'x' })).toMatchObject({
      isError: true,
      text: expect.stringContaining('SEARXNG_URL'),
    });
  });

  it('leaves search out with no provider, and says why in one line', async () => {
    const mcp = await connectStdio();
    expect(await names(mcp)).toEqual(['web_fetch', 'web_grep', 'web_crawl', 'web_recall']);
    expect(mcp.stderr).toMatch(
      /^webtrawl: settings file: none at .*; variables: .*WEBTRAWL_ALLOW_PRIVATE.*\nwebtrawl: web_search is off\. .*BRAVE_API_KEY.*\n$/,
    );
  });
});

describe('a connection', () => {
  it('carries nothing but protocol on stdout, and ends with stdin', async () => {
    const noisy = `console.log('loaded'); export default { name: 'noisy', isConfigured: () => true,
      async search() { console.log('searching'); return []; } };`;
    const server = start([], { env: { WEBTRAWL_SEARCH: tempFile('noisy.mjs', noisy) } });
    const send = (message) => server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const clientInfo = { name: 'raw', version: '1' };
    send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
    send({ method: 'notifications/initialized' });
    server.child.stdin.write('not json\n');
    send({ id: 2, method: 'tools/call', params: { name: 'web_search', arguments: { query: 'x' } } });
    await until(() => expect(server.stdout).toContain('No results'));
    server.child.stdin.end();
    expect(await server.exited).toBe(0);
    for (const line of server.stdout.trimEnd().split('\n')) expect(JSON.parse(line).jsonrpc).toBe('2.0');
    expect(server.stderr).toMatch(/loaded\nsearching/);
  });

  it('stops the download when the client cancels, and then reports the progress of a crawl', async () => {
    let isClosed = false;
    const slow = await site({ '/': (_request, response) => response.on('close', () => (isClosed = true)) });
    const { call } = await connectStdio();
    const controller = new AbortController();
    const pending = call('web_fetch', { url: slow.origin }, { signal: controller.signal }).catch(() => 'cancelled');
    await until(() => expect(slow.requests).toHaveLength(1));
    controller.abort();
    expect(await pending).toBe('cancelled');
    await until(() => expect(isClosed).toBe(true));

    const docs = await site({ '/': page('Front', '', ['/a']), '/a': page('A') });
    const seen = [];
    await call('web_crawl', { url: docs.origin }, { onprogress: (progress) => seen.push(progress) });
    expect(seen[0]).toMatchObject({ progress: 1, total: 25 });
  });

  it('never shows a key', async () => {
    const brave = await startBrave({ key: 'another' });
    const search = JSON.stringify({ provider: 'brave', baseUrl: brave.origin });
    const mcp = await connectStdio({ WEBTRAWL_SEARCH: search, BRAVE_API_KEY: BRAVE_KEY });
    const { isError, text } = await mcp.call('web_search', { query: 'x' });
    expect([isError, text.includes('BRAVE_API_KEY')]).toEqual([true, true]);
    expect(text + mcp.stderr).not.toContain(BRAVE_KEY);
  });
});

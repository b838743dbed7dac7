import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { makeOfficeBomb } from '../support/documents.js';
import { connectStdio, start } from '../support/program.js';
import { toolsOf } from '../support/tools.js';
import { html, page, reply, site, tempFile, until } from '../support/web.js';

// The heap is capped, and what lies outside it (buffers, threads, WebAssembly) is checked against this.
const MEMORY_CAP_BYTES = 900e6;
const SMALL = page('Small');
// A gzip file may hold many members, which makes a gigabyte cheap to build.
const GIGABYTE = Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(10e6, ' '))));

/** Runs inside the server: faults that no page can cause, and a way to ask for the peak memory. */
const FAULTS = `
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import { inspect } from 'node:util';
import threads from 'node:worker_threads';
const { lookup } = dns;
dns.lookup = (host, ...rest) => (host.endsWith('.test') ? undefined : lookup(host, ...rest));
// Ends every thread as soon as one has been sent the page /fatal for the first time.
const running = new Set();
threads.Worker = class extends threads.Worker {
  constructor(...parts) { super(...parts); running.add(this); }
};
syncBuiltinESMExports();
const { postMessage } = threads.MessagePort.prototype;
let hasKilled = false;
threads.MessagePort.prototype.postMessage = function (message, ...rest) {
  postMessage.call(this, message, ...rest);
  if (hasKilled || !inspect(message?.task, { depth: 5 }).includes('/fatal')) return;
  hasKilled = true;
  for (const thread of running) thread.terminate();
};
process.on('SIGUSR2', () => console.error('peak', process.resourceUsage().maxRSS * 1024));`;

async function stressed(routes, env = {}) {
  const web = await site({ '/small': SMALL, ...routes });
  const nodeFlags = ['--max-old-space-size=512', '--import', pathToFileURL(tempFile('faults.mjs', FAULTS)).href];
  const mcp = await connectStdio({ WEBTRAWL_TIMEOUT: '25', ...env }, { nodeFlags });
  const fetch = (path, input) => mcp.call('web_fetch', { url: web.origin + path, ...input });
  let checks = 0;
  async function expectHealthy(after = undefined) {
    expect((await fetch(`/small?afterwards${++checks}`)).text, after).toContain('This page is about Small');
    process.kill(mcp.transport.pid, 'SIGUSR2');
    const peaks = () => mcp.stderr.match(/(?<=peak )\d+(?=\n)/g) ?? [];
    await until(() => expect(peaks()).toHaveLength(checks));
    expect(Number(peaks().at(-1)), after).toBeLessThan(MEMORY_CAP_BYTES);
  }
  return { web, mcp, fetch, expectHealthy };
}

function endless(_request, response) {
  const chunk = Buffer.alloc(65_536, '<p>more</p>');
  const body = new Readable({ read: () => body.push(chunk) });
  body.pipe(response.writeHead(200, { 'content-type': 'text/html' }));
}

function dripping(_request, response) {
  response.writeHead(200, { 'content-type': 'text/html' });
  const drip = setInterval(() => response.write('a'), 50);
  response.on('close', () => clearInterval(drip));
}

const paragraphs = (count) =>
  Array.from({ length: count }, (_, n) => `<p>Sentence ${n} of a <b>very</b> long page, which goes on.</p>`).join('');
const utf16 = Buffer.from(`\ufeff${page('Größe 大小')}`, 'utf16le');

describe.skipIf(process.platform === 'win32')('under stress', () => {
  const TOO_LARGE = [
    ['an endless body', endless, /^\S+ is larger than 50 MB/],
    ['a gzip that inflates to 1 GB', html(GIGABYTE, { 'content-encoding': 'gzip' }), /^\S+ is larger than 50 MB/],
    ['an Office file that does', reply(200, {}, makeOfficeBomb()), /unpack|inflate/],
  ];
  const MALFORMED = [
    ['deep nesting', page('Deep', `${'<div><b>'.repeat(50_000)}The words at the bottom.`), /words at the bottom/],
    ['a 10 MB attribute', page('Wide', `<p class="${'a '.repeat(5e6)}">The words after it.</p>`), /words after it/],
    ['UTF-16', reply(200, { 'content-type': 'text/html' }, utf16), /about Größe 大小/],
    ['no content type', reply(200, {}, page('Untyped')), /\nThis page is about Untyped/],
    ['a reply that is not HTTP', (request) => request.socket.end('SSH-2.0\r\n'), /did not answer in valid HTTP/],
  ];

  it.each([
    ['bodies that are too large', TOO_LARGE],
    ['malformed replies', MALFORMED],
  ])('%s end honestly, one after another', async (_kind, cases) => {
    const { fetch, expectHealthy } = await stressed(
      Object.fromEntries(cases.map(([, route], at) => [`/${at}`, route])),
    );
    for (const [at, [name, , expected]] of cases.entries()) {
      expect((await fetch(`/${at}`)).text, name).toMatch(expected);
      await expectHealthy(name);
    }
  });

  it('a dripping body ends at the time-out', async () => {
    const { fetch, expectHealthy } = await stressed({ '/': dripping }, { WEBTRAWL_TIMEOUT: '4' });
    expect(await fetch('/')).toMatchObject({ isError: true, text: expect.stringMatching(/^Timed out after 4 s/) });
    await expectHealthy();
  });

  it('a sitemap that inflates to 1 GB costs only the sitemap', async () => {
    const routes = { '/': page('Front', '', ['/small']), '/sitemap.xml': reply(200, {}, GIGABYTE) };
    const { web, mcp, expectHealthy } = await stressed(routes);
    expect((await mcp.call('web_crawl', { url: web.origin })).text).toMatch(/sitemap inflates.*Read 2 pages/s);
    await expectHealthy();
  });

  it('non-ASCII and spaced URLs reach their page', async () => {
    const { origin } = await site({ '/caf%C3%A9%20menu?q=%E6%97%A5%20x': page('Menu') });
    const call = toolsOf();
    for (const path of ['/café menu?q=日 x', '/caf%C3%A9%20menu?q=%E6%97%A5%20x']) {
      expect((await call('web_fetch', { url: origin + path })).text).toContain('about Menu');
    }
  });

  it('a stalled resolver holds up no other call', async () => {
    const { mcp, expectHealthy } = await stressed({});
    const stalled = mcp.call('web_fetch', { url: 'http://stalled.test/' });
    expect(await Promise.race([stalled, expectHealthy().then(() => 'other')])).toBe('other');
    expect((await stalled).text).toMatch(/^The DNS look-up for stalled.test got no answer/);
  });

  it('a killed thread costs one call', async () => {
    const { fetch, expectHealthy } = await stressed({ '/fatal': page('Long', paragraphs(25_000)) });
    await fetch('/small');
    expect(await fetch('/fatal')).toMatchObject({
      isError: true,
      text: expect.stringMatching(/^The thread at work on the page stopped. Try again/),
    });
    expect((await fetch('/fatal')).text).toContain('Sentence 0 ');
    await expectHealthy();
  });

  it('a small page is answered while six 3 MB pages convert', async () => {
    const { web, fetch, expectHealthy } = await stressed({ '/': page('Long', paragraphs(50_000)) });
    await fetch('/small?first');
    const large = [1, 2, 3, 4, 5, 6].map((n) => fetch(`/?${n}`));
    await until(() => expect(web.paths()).toContain('/?6'));
    expect((await Promise.race([...large, fetch('/small')])).text).toContain('about Small');
    for (const { text } of await Promise.all(large)) expect(text).toMatch(/of \d{7}\. Continue with start_index=\d+$/);
    await expectHealthy();
  });

  it('a closed stdout ends the server quietly', async () => {
    const server = start([]);
    server.child.stdout.destroy();
    server.child.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
    expect(await server.exited).toBe(0);
    expect(server.stderr).not.toMatch(/EPIPE|\n +at /);
  });
});

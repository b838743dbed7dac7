import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { printRow, printTable } from './support/measure.js';
import { callMany, startService } from './support/service-calls.js';
import { MAIN, Stage, said } from './support/stage.js';

const CALLER = fileURLToPath(new URL('./support/memory-caller.js', import.meta.url));

type Format = 'text' | 'html' | 'json';
type Framing = 'length' | 'chunked' | 'gzip';
type Load = [through: string, pages: number, megabytes: number, format: Format, framing: Framing];

const LOADS: Record<string, Load> = {
  fetch: ['fetch', 80, 11, 'text', 'length'],
  many: ['fetchMany', 80, 11, 'text', 'chunked'],
  grep: ['grep', 80, 11, 'text', 'gzip'],
  service: ['service', 80, 11, 'text', 'chunked'],
  html: ['service', 80, 11, 'html', 'gzip'],
  json: ['fetch', 80, 11, 'json', 'chunked'],
  largest: ['service', 200, 49, 'text', 'chunked'],
};
const TYPES = { text: 'text/plain', html: 'text/html', json: 'application/json' };
const STEADY_CALLS = 20_000;
const SAMPLE_CALLS = 100;
const ROW_CALLS = 1000;

/**
 * Peak resident memory with many large pages asked for at once, the cache and the index on. It reads Linux's /proc.
 * Then the service's memory over a long run, which `--only steady` runs alone.
 */
export async function run({ only }: { only?: string }): Promise<void> {
  const rows: (string | number)[][] = [];
  for (const [name, load] of Object.entries(LOADS)) {
    if (only && !only.split(',').includes(name)) continue;
    await Stage.use(async (stage) => void rows.push([name, load.join(' '), ...(await measure(stage, load))]));
  }
  if (rows.length > 0) printTable(['Name', 'Load', 'Peak MB', 'Seconds', 'Outcomes'], rows);
  if (!only || only.split(',').includes('steady')) await Stage.use(measureSteady);
}

/** The heap rises and falls with each collection, so a row has its least value, which is nearest to the live data. */
async function measureSteady(stage: Stage): Promise<void> {
  const { origin } = await stage.site();
  const service = await startService(stage, MAIN, origin);
  const samples: number[][] = [];
  console.log(`\n${STEADY_CALLS} calls, each for another URL.\n`);
  printTable(['Calls', 'Most resident MB', 'Least heap MB', 'Most heap MB'], []);
  const { wrong } = await callMany(service, `${origin}/small/${STEADY_CALLS}`, STEADY_CALLS, async (calls) => {
    if (calls % SAMPLE_CALLS > 0) return;
    samples.push(await service.metrics('process_resident_memory_bytes', 'nodejs_heap_size_used_bytes'));
    if (calls % ROW_CALLS > 0) return;
    const own = samples.splice(0);
    const [resident, heap] = [own.map(([bytes = 0]) => bytes / 1e6), own.map(([, bytes = 0]) => bytes / 1e6)];
    printRow([calls, Math.max(...resident), Math.min(...heap), Math.max(...heap)]);
  });
  console.log(`\nWrong answers: ${wrong}`);
}

async function measure(stage: Stage, [through, pages, megabytes, format, framing]: Load): Promise<(string | number)[]> {
  const server = await serveBody(makeBody(format, megabytes * 1e6), TYPES[format], framing);
  const { port } = server.address() as AddressInfo;
  const urls = Array.from({ length: pages }, (_, number) => `http://127.0.0.1:${port}/${number}`);
  const env = { WEBTRAWL_INDEX: 'true', WEBTRAWL_INDEX_DIR: stage.folder() };
  const args = through === 'service' ? [MAIN, 'serve', '--http', '--port', '0'] : [CALLER, through, ...urls];
  const child = stage.spawn(process.execPath, args, env);
  const started = performance.now();
  try {
    const [output] = await said(child, through === 'service' ? /http:[^"]+\/mcp/ : /\[".*"\]/);
    const outcomes: string[] = through === 'service' ? await callService(output, urls) : JSON.parse(output);
    const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]);
    const counts = [...new Set(outcomes)].map((kind) => `${outcomes.filter((each) => each === kind).length} ${kind}`);
    return [Math.round((kilobytes * 1024) / 1e6), Math.round((performance.now() - started) / 1000), counts.join(', ')];
  } finally {
    server.close().closeAllConnections();
  }
}

async function callService(endpoint: string, urls: string[]): Promise<string[]> {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(endpoint)));
  const results = await Promise.all(urls.map((url) => client.callTool({ name: 'web_fetch', arguments: { url } })));
  await client.close();
  return results.map(({ isError, content: [first] }) =>
    isError && first?.type === 'text' ? first.text.slice(0, 40) : 'read',
  );
}

function makeBody(format: Format, bytes: number): Buffer {
  const lines: string[] = [];
  for (let length = 0; length < bytes; length += (lines.at(-1)?.length ?? 0) + 1) {
    const text = `Entry ${lines.length} records the tide at station ${lines.length % 977}, which rose and fell as the almanac said it would.`;
    lines.push({ text, html: `<p>${text}</p>`, json: JSON.stringify({ id: lines.length, text }) }[format]);
  }
  return Buffer.from(format === 'json' ? `[${lines.join(',')}]` : lines.join('\n'));
}

async function serveBody(plain: Buffer, type: string, framing: Framing): Promise<Server> {
  const body = framing === 'gzip' ? gzipSync(plain) : plain;
  const headers = { length: { 'content-length': body.length }, chunked: {}, gzip: { 'content-encoding': 'gzip' } };
  const server = createServer(({ url }, response) => {
    if (url === '/robots.txt') response.writeHead(404).end();
    else response.writeHead(200, { 'content-type': type, ...headers[framing] }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

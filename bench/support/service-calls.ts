// A running HTTP service, and the mix of calls that the service and memory benchmarks send to it.
import { once } from 'node:events';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { markerOf } from './generated.js';
import { milliseconds } from './measure.js';
import { type Stage, said } from './stage.js';

const CLIENTS = 50;

type Call = [tool: string, input: Record<string, unknown>];

/** Every kind of call, each answered correctly only by the marker of its own page. */
const KINDS: ((url: string, marker: string) => Call)[] = [
  (url) => ['web_fetch', { url }],
  (url, marker) => ['web_fetch', { url, query: marker }],
  (url) => ['web_fetch', { url, whole_page: true, max_length: 2000 }],
  (url, marker) => ['web_grep', { url, pattern: marker }],
  (url) => ['web_crawl', { url, max_pages: 3 }],
  (url, marker) => ['web_search', { query: `${marker} ${url}`, read: 1 }],
];

export interface Service {
  endpoint: string;
  /** The current values of some of its metrics. */
  metrics(...names: string[]): Promise<number[]>;
  /** Shuts it down cleanly, which includes writing what it has yet to write. */
  stop(): Promise<unknown>;
}

/** Starts the program at `main`, with `searchOrigin` as its search provider. */
export async function startService(stage: Stage, main: string, searchOrigin: string): Promise<Service> {
  const child = stage.spawn(process.execPath, [main, 'serve', '--http', '--port', '0'], { SEARXNG_URL: searchOrigin });
  const [endpoint] = await said(child, /http:[^"]+\/mcp/);
  return {
    endpoint,
    async metrics(...names) {
      const text = await (await fetch(new URL('/metrics', endpoint))).text();
      return names.map((name) => Number(new RegExp(`^${name} (\\S+)`, 'm').exec(text)?.[1]));
    },
    async stop() {
      return child.kill('SIGTERM') && once(child, 'exit');
    },
  };
}

/**
 * Makes `count` calls, each for another of the generated pages under `folder`, from many clients: half on the 2026
 * protocol and half on 2025's. `onAnswer` is told how many calls have been answered.
 */
export async function callMany(
  { endpoint }: Service,
  folder: string,
  count: number,
  onAnswer?: (answered: number) => unknown,
): Promise<{ times: number[]; wrong: number }> {
  const times: number[] = [];
  let [started, wrong] = [0, 0];

  async function work(index: number): Promise<void> {
    const client = new Client(
      { name: 'bench', version: '1' },
      index % 2 ? {} : { versionNegotiation: { mode: { pin: '2026-07-28' } } },
    );
    await client.connect(new StreamableHTTPClientTransport(new URL(endpoint)));
    while (started < count) {
      const number = (started * 7919) % count;
      const kind = KINDS[started++ % KINDS.length] as (typeof KINDS)[number];
      const [name, input] = kind(`${folder}/page-${number}.html`, markerOf(number));
      const took = await milliseconds(async () => {
        const { content, isError } = await client.callTool({ name, arguments: input });
        if (isError || !JSON.stringify(content).includes(`holds the word ${markerOf(number)}`)) wrong++;
      });
      times.push(took);
      await onAnswer?.(times.length);
    }
    await client.close();
  }

  await Promise.all(Array.from({ length: CLIENTS }, (_, index) => work(index)));
  return { times, wrong };
}

import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { generatedPage } from './support/generated.js';
import { medians, milliseconds, printTable } from './support/measure.js';
import { MAIN, Stage, said } from './support/stage.js';

const ROUNDS = 5;
const BARE_SERVER = fileURLToPath(new URL('./support/bare-server.js', import.meta.url));
const BARE_DOWNLOAD = "require('node:http').get(process.argv[1], (response) => response.pipe(process.stdout))";
const MANUAL_PAGE = 'doc/postgresql-doc-15/html/sql-createindex.html';
const OPENING = [
  {
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bench', version: '1' } },
  },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
];

/** A bundle of certificates is read at each start of Node, and can take longer than the bare download itself. */
const PLAIN_NODE = { NODE_EXTRA_CA_CERTS: '' };

type Env = Record<string, string>;

/** From spawn to exit. */
function timeCommand(stage: Stage, args: string[], env?: Env): Promise<number> {
  return milliseconds(async () => {
    const child = stage.spawn(process.execPath, args, { ...PLAIN_NODE, ...env });
    child.stdout.resume();
    const [status] = await once(child, 'close');
    if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status}.`);
  });
}

/** From spawn to the list of tools or, with `url`, to the result of the `web_fetch` that is sent once the list has come. */
async function timeServer(stage: Stage, script: string, env: Env, url?: string): Promise<number> {
  const line = (message: object): string => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
  let ended: Promise<unknown> | undefined;
  const took = await milliseconds(async () => {
    const server = stage.spawn(process.execPath, [script], { ...PLAIN_NODE, ...env, BRAVE_API_KEY: 'unused' });
    server.stdin.write(OPENING.map(line).join(''));
    await said(server, /"inputSchema"/);
    if (url) {
      server.stdin.write(line({ id: 3, method: 'tools/call', params: { name: 'web_fetch', arguments: { url } } }));
      const [reply] = await said(server, /^.*"id":3\b.*\n/m);
      if (!reply.includes('"content"') || reply.includes('"isError":true')) throw new Error(reply);
    }
    server.stdin.end();
    ended = once(server, 'exit');
  });
  await ended;
  return took;
}

/** A first call in a new process, with the cache and the index on, beside `--baseline` and a bare Node download. */
export function run({ baseline, manuals }: { baseline?: string; manuals?: string }): Promise<void> {
  return Stage.use(async (stage) => {
    const folder = stage.folder();
    writeFileSync(join(folder, 'page.html'), generatedPage(1, 100, ['']));
    const { origin } = await stage.site(manuals ?? folder);
    let visits = 0;
    const newUrl = (): string => `${origin}/${manuals ? MANUAL_PAGE : 'page.html'}?visit=${visits++}`;
    const programs = [MAIN, ...(baseline ? [join(baseline, 'dist/cli/main.js')] : [])].map((main) => ({
      main,
      env: { WEBTRAWL_CACHE_DIR: stage.folder(), WEBTRAWL_INDEX_DIR: stage.folder(), WEBTRAWL_INDEX: 'true' },
    }));
    const query = manuals ? 'build an index without locking writes' : 'page';
    const recall = (main: string, env: Env): Promise<number> => timeCommand(stage, [main, 'recall', query], env);
    // The first recall of a round pays for any indexing that the fetches before it left undone.
    const calls: Record<string, (main: string, env: Env) => Promise<number>> = {
      fetch: (main, env) => timeCommand(stage, [main, 'fetch', newUrl()], env),
      'recall, with two new pages to index': recall,
      recall,
      'First MCP call': (main, env) => timeServer(stage, main, env, newUrl()),
      'tools/list': (main, env) => timeServer(stage, main, env),
    };
    const [download = 0, bareServer = 0, ...times] = await medians(
      ROUNDS,
      () => timeCommand(stage, ['-e', BARE_DOWNLOAD, newUrl()]),
      () => timeServer(stage, BARE_SERVER, {}),
      ...Object.values(calls).flatMap((time) =>
        programs.map(
          ({ main, env }) =>
            () =>
              time(main, env),
        ),
      ),
    );
    printTable(
      ['Call', 'ms', 'Baseline, ms', 'Ratio', 'Times a bare download'],
      Object.keys(calls).map((name, row) => {
        const [ours = 0, theirs] = times.slice(row * programs.length, (row + 1) * programs.length);
        return [name, ours, theirs ?? '', theirs ? ours / theirs : '', ours / download];
      }),
    );
    console.log(
      `\nA bare download takes ${Math.round(download)} ms, and a one-tool server answers tools/list in ${Math.round(bareServer)} ms.`,
    );
  });
}

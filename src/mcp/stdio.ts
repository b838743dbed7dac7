import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { prepareFetch } from '../api/prepare-fetch.js';
import type { Settings } from '../api/settings/types.js';
import type { Web } from '../api/types.js';
import { createServer, toolsToServe } from './server.js';

/** Serves until the client hangs up or `stop` fires. */
export async function serveOverStdio(web: Web, settings: Settings, stop: AbortSignal): Promise<void> {
  const tools = toolsToServe(web);
  if (process.stdin.isTTY)
    console.error('webtrawl: waiting for an MCP client on stdin. "webtrawl --help" lists the commands.');
  // A model takes seconds to make its first call, which is time enough to load what that call needs.
  const onListed = (): void => void setImmediate(() => prepareFetch(web, settings).catch(() => {}));
  const connection = serveStdio(() => createServer(tools, { onListed }));
  await new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    stop.addEventListener('abort', resolve);
    if (stop.aborted) resolve(undefined);
  });
  await connection.close();
}

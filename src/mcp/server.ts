import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import type { Web } from '../api/types.js';
import { describeWeb } from '../api/web.js';
import { oneLine } from '../core/text.js';
import { VERSION } from '../core/version.js';
import type { Canceller } from './http/cancellation.js';
import { instructionsFor } from './instructions.js';
import type { Tool } from './tools/tool.js';
import { createTools } from './tools/tools.js';

const PROGRESS_MILLISECONDS = 250;

/** The tools to serve. If search is not among them, one line on stderr says why. */
export function toolsToServe(web: Web): Tool[] {
  const { search, offerSearch } = describeWeb(web);
  if (!search.usable) {
    console.error(
      `webtrawl: web_search is ${offerSearch === 'always' ? 'listed but will fail' : 'off'}. ${search.reason}`,
    );
  }
  return createTools(web);
}

interface ServerHooks {
  canceller?: Canceller;
  /** The client has asked for the list of tools. */
  onListed?(): void;
}

/** The SDK's low-level server, since its high-level one would refuse the arguments that the tools coerce. */
export function createServer(tools: Tool[], { canceller, onListed }: ServerHooks): Server {
  const server = new Server(
    { name: 'webtrawl', version: VERSION },
    { capabilities: { tools: {} }, instructions: instructionsFor(tools) },
  );

  server.setRequestHandler('tools/list', () => {
    onListed?.();
    return { tools: tools.map(({ handler: _handler, ...listed }) => listed) };
  });

  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) {
      const names = tools.map(({ name }) => name).join(', ');
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `Unknown tool "${oneLine(params.name, 60)}". Use ${names}.`,
      );
    }
    const progressToken = mcpReq._meta?.progressToken;
    let reportedAt = Number.NEGATIVE_INFINITY;
    const onProgress = (progress: number, total: number): void => {
      if (progressToken === undefined || performance.now() < reportedAt + PROGRESS_MILLISECONDS) return;
      reportedAt = performance.now();
      mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress, total } }).catch(() => {});
    };
    return tool.handler(params.arguments, { signal: canceller?.watch(mcpReq.id) ?? mcpReq.signal, onProgress });
  });

  if (canceller) {
    server.setNotificationHandler('notifications/cancelled', ({ params: { requestId } }) => {
      if (requestId !== undefined) canceller.cancel(requestId);
    });
  }

  return server;
}

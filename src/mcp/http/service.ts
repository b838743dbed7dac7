import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { json } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import type { Settings } from '../../api/settings/types.js';
import type { Web } from '../../api/types.js';
import { systemCode, WebError } from '../../core/errors.js';
import { hostOf } from '../../core/hosts.js';
import { log } from '../../core/log.js';
import { isLocalHost } from '../../net/guard/url.js';
import { RestJobs } from '../../rest/jobs/routes.js';
import { answerRest, isRestPath, type RestService, sendRestFailure } from '../../rest/router.js';
import { createRoutes } from '../../rest/routes.js';
import { createServer, toolsToServe } from '../server.js';
import { checkRequest, type Refusal } from './auth.js';
import { baseUrlOf } from './base-url.js';
import { CallMetrics } from './call-metrics.js';
import { Cancellations, type Canceller } from './cancellation.js';
import { jobMetrics } from './job-metrics.js';

const MAX_BODY_BYTES = 256 * 1024;
const SPARE_CONNECTIONS = 2000;
/** Longer than a reverse proxy keeps an idle connection, so that it never reuses one as we close it. */
const KEEP_ALIVE_MILLISECONDS = 65_000;
const REQUEST_MILLISECONDS = 30_000;
const FLUSH_MILLISECONDS = 2000;

/** Serves Streamable HTTP and the REST endpoints until `stop` fires, and then until the running calls have been answered. */
export async function serveOverHttp(
  web: Web,
  { token, publicHosts, maxCalls }: Settings,
  { host, port, sources }: { host: string; port: number; sources: string },
  stop: AbortSignal,
): Promise<void> {
  const address = bindAddress(host, token);
  const policy = { hosts: [...publicHosts, hostOf(address)], token };
  const calls = new CallMetrics(maxCalls);
  const tools = toolsToServe(web).map((tool) => calls.watch(tool));
  const cancellations = new Cancellations();
  const mcp = createMcpHandler(
    ({ authInfo }) => createServer(tools, { canceller: authInfo?.extra?.canceller as Canceller }),
    { maxRequestBodySize: MAX_BODY_BYTES },
  );
  const handleMcp = toNodeHandler(mcp, {
    maxRequestBodySize: MAX_BODY_BYTES,
    // Its message could quote the request.
    onerror: (error) => log({ event: 'failed', status: 500, error: systemCode(error) || error.name }),
  });

  const jobs = new RestJobs(web, jobMetrics(calls));
  const rest: RestService = {
    web,
    routes: createRoutes(jobs),
    baseUrlOf: (headers) => baseUrlOf(headers, policy),
    maxBodyBytes: MAX_BODY_BYTES,
    measure: (name, input, work) => calls.measure(name, input, work),
  };

  async function route(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const path = request.url?.replace(/\/?(\?.*)?$/, '');
    const isRest = isRestPath(path ?? '');
    const refuse = isRest ? refuseRest : refuseMcp;
    if (stop.aborted) {
      const headers = { 'retry-after': '1', connection: 'close' };
      return refuse(response, { status: 503, message: 'The service is shutting down. Retry in a second.', headers });
    }
    // Load balancers ask by address and without a token, and learn nothing.
    if (path === '/healthz') return response.writeHead(200, { 'content-type': 'text/plain' }).end('ok\n');
    const refusal = checkRequest(request.headers, policy);
    if (refusal) {
      log({ event: 'refused', status: refusal.status, from: request.socket.remoteAddress });
      return refuse(response, refusal);
    }
    if (isRest) return answerRest(rest, request, response);
    if (path === '/mcp') {
      // `auth` is the one value that the SDK hands from a Node request to the server factory.
      const auth = {
        token: '',
        clientId: '',
        scopes: [],
        extra: { canceller: cancellations.forRequest(request, response) },
      };
      return handleMcp(Object.assign(request, { auth }), response, await readMessage(request));
    }
    if (path !== '/metrics')
      return refuse(response, {
        status: 404,
        message: 'Nothing is here. The MCP endpoint is /mcp, and it does not use OAuth.',
        oauthError: 'invalid_request',
      });
    const metrics = await calls.registry.metrics();
    return response.writeHead(200, { 'content-type': calls.registry.contentType }).end(metrics);
  }

  const server = createHttpServer(
    {
      keepAliveTimeout: KEEP_ALIVE_MILLISECONDS,
      requestTimeout: REQUEST_MILLISECONDS,
      connectionsCheckingInterval: 5000,
    },
    (request, response) => void route(request, response).catch(() => response.destroy()),
  );
  server.maxConnections = maxCalls + SPARE_CONNECTIONS;
  address.port = String(await listen(server, hostOf(address), port));
  log({ event: 'listening', url: `${address.origin}/mcp`, sources });

  if (!stop.aborted) await once(stop, 'abort');
  log({ event: 'draining' });
  const closed = new Promise((resolve) => server.close(resolve));
  await calls.idle();
  await jobs.close();
  // Answers still have to be written, but a stream that only listens would stay open for ever.
  const sweeper = setInterval(() => server.closeIdleConnections(), 20);
  const forceClose = setTimeout(() => server.closeAllConnections(), FLUSH_MILLISECONDS);
  await closed;
  clearInterval(sweeper);
  clearTimeout(forceClose);
  await mcp.close();
}

/**
 * The JSON of a body whose declared length is within the limit. Without it, the SDK copies the body through web streams.
 * The SDK reads any other body itself, and words the refusal of one that is too long or is not JSON.
 */
async function readMessage(request: IncomingMessage): Promise<unknown> {
  return Number(request.headers['content-length']) <= MAX_BODY_BYTES ? json(request).catch(() => undefined) : undefined;
}

function bindAddress(host: string, token: string | undefined): URL {
  const address = URL.parse(`http://${isIPv6(host) ? `[${host}]` : host}`);
  if (!address || address.port)
    throw new WebError('invalid_input', '--host is not an address. Give one such as 0.0.0.0.');
  if (token || isLocalHost(address)) return address;
  throw new WebError(
    'not_configured',
    `Refusing to listen on ${address.host} with no token, as anyone there could use the service. Set WEBTRAWL_TOKEN or the token setting.`,
  );
}

async function listen(server: Server, host: string, port: number): Promise<number> {
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new WebError(
      'invalid_input',
      `Cannot listen on ${host}:${port} (${systemCode(error)}). Choose another --port or --host.`,
    );
  });
  return (server.address() as AddressInfo).port;
}

function refuseRest(response: ServerResponse, { status, message, headers = {} }: Refusal): void {
  response.setHeaders(new Map(Object.entries(headers)));
  sendRestFailure(response, status, { code: status === 503 ? 'cancelled' : 'auth', message });
}

function refuseMcp(response: ServerResponse, { status, message, headers, oauthError }: Refusal): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  const body = oauthError
    ? { error: oauthError, error_description: message }
    : { jsonrpc: '2.0', id: null, error: { code: -32000, message } };
  response.end(JSON.stringify(body));
}

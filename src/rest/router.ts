import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { Web } from '../api/types.js';
import { type Failure, toWebError } from '../core/errors.js';
import { type Fields, isFields, tryParseJson } from '../core/json.js';
import { RestError, replyStatusOf, toFailureBody } from './failure.js';
import type { RestRoute } from './route.js';

export interface RestService {
  web: Web;
  routes: RestRoute[];
  maxBodyBytes: number;
  baseUrlOf(headers: IncomingHttpHeaders): string;
  /** Runs a call under the service's limit, metrics and log. `work` gives the text of the reply. */
  measure(
    name: string,
    input: unknown,
    work: (onFailure: (failure: Failure) => void) => Promise<string>,
  ): Promise<string>;
}

export function isRestPath(path: string): boolean {
  return /^\/+(v\d+|openwebui)(\/|$)/.test(path);
}

/** Answers a request that has passed the service's Host and token checks. */
export async function answerRest(
  { web, routes, maxBodyBytes, baseUrlOf, measure }: RestService,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const hangUp = new AbortController();
  response.once('close', () => hangUp.abort());
  try {
    // A base URL that was saved with a last slash doubles it.
    const url = new URL(`http://${request.headers.host}${request.url?.replace(/\/{2,}/g, '/')}`);
    const baseUrl = baseUrlOf(request.headers);
    const { route, id } = findRoute(routes, request.method, url.pathname);
    const body = route.method === 'POST' ? await readFieldsOf(request, maxBodyBytes) : {};
    const text = await measure(`${route.method} ${route.path}`, body, async (onFailure) =>
      JSON.stringify(
        await route.run({ web, body, query: url.searchParams, baseUrl, id, signal: hangUp.signal, onFailure }),
      ),
    );
    sendJson(response, 200, text);
  } catch (thrown) {
    const error = toWebError(thrown);
    if (error.retryAfter) response.setHeader('retry-after', Math.ceil(error.retryAfter));
    sendRestFailure(response, replyStatusOf(error), error);
  }
}

export function sendRestFailure(response: ServerResponse, status: number, failure: Failure): void {
  sendJson(response, status, JSON.stringify(toFailureBody(failure)));
}

function sendJson(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8' }).end(text);
}

function findRoute(routes: RestRoute[], method: string | undefined, path: string): { route: RestRoute; id: string } {
  const matches = routes.flatMap((route) => {
    const match = new RegExp(`^${route.path.replace(':id', '([^/]+)')}/?$`).exec(path);
    return match ? { route, id: match[1] ?? '' } : [];
  });
  const found = matches.find(({ route }) => route.method === method);
  if (found) return found;
  const methods = matches.map(({ route }) => route.method).join(' or ');
  if (methods) throw new RestError(405, `This endpoint does not take ${method}. Use ${methods}.`);
  const paths = [...new Set(routes.map((route) => route.path))].join(', ');
  throw new RestError(404, `This service has no such endpoint. Check the base URL; the endpoints are ${paths}.`);
}

async function readFieldsOf(request: IncomingMessage, maxBytes: number): Promise<Fields> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // Destroying the request would close the socket before the refusal is sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > maxBytes) break;
    chunks.push(chunk);
  }
  if (bytes > maxBytes) {
    request.resume();
    throw new RestError(413, `The body is over ${maxBytes / 1024} KiB. Send less in one request.`, 'too_large');
  }
  const body = tryParseJson(new TextDecoder().decode(Buffer.concat(chunks)));
  if (isFields(body)) return body;
  throw new RestError(400, 'The body is not a JSON object. Send one, such as {"url": "https://example.com"}.');
}

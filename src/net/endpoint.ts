import { WebError } from '../core/errors.js';
import { hostOf } from '../core/hosts.js';
import { byteSize } from '../core/text.js';
import { type Headers, HttpClient, type HttpRequest } from './client.js';
import { decodeContent } from './content-encoding.js';
import { dial } from './dial.js';
import { isLocalHost } from './guard/url.js';
import { type ProxySetting, proxyFor, tunnel } from './proxy.js';

const MAX_REPLY_BYTES = 10_000_000;

/** By proxy. They are apart from the guarded clients, so a page's URL can never reuse one of their connections. */
const clients = new Map<string | undefined, HttpClient>();

/**
 * Asks an endpoint that the operator configured, such as a search provider, and keeps the connection for the next
 * request. An endpoint may be private, so there is no guard; in return no redirect is followed.
 */
export async function requestEndpoint(
  request: HttpRequest & { proxy?: ProxySetting },
): Promise<{ status: number; headers: Headers; body: Buffer }> {
  const { url, signal } = request;
  const proxy = isLocalHost(url) ? undefined : proxyFor(url, request.proxy);
  const client = clients.get(proxy?.href) ?? createClient(proxy);
  clients.set(proxy?.href, client);
  return client.send(request, async ({ status, headers, read }) => {
    const decoding = { encoding: headers['content-encoding'], host: url.host, limit: MAX_REPLY_BYTES, signal };
    const body = await decodeContent(await read(MAX_REPLY_BYTES), decoding);
    if (body) return { status, headers, body };
    throw new WebError(
      'too_large',
      `The reply from ${url.host} is over ${byteSize(MAX_REPLY_BYTES)}. Check that the provider's URL is right.`,
    );
  });
}

/** Closes the kept connections. Requests in flight finish, and a later one opens a new connection. */
export function closeEndpoints(): void {
  for (const client of clients.values()) client.close();
  clients.clear();
}

function createClient(proxy: URL | undefined): HttpClient {
  return new HttpClient((url, signal) =>
    proxy ? tunnel(proxy, url, hostOf(url), signal) : dial(url, undefined, signal),
  );
}

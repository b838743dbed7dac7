import { type ClientRequest, type IncomingMessage, request as startRequest } from 'node:http';
import { LRUCache } from 'lru-cache';
import { abortError, systemCode } from '../core/errors.js';
import { ConnectionPool } from './connection-pool.js';
import type { Connect } from './connector.js';
import { isParseError, networkFailure } from './failures.js';
import { Http2Client } from './http2.js';
import { IssuerFinder } from './issuers.js';
import { lenientOptions, MAX_HEADER_BYTES } from './lenient.js';
import {
  cutOff,
  type HttpRequest,
  type HttpResponse,
  type ReadPace,
  type Receive,
  readHeaders,
  readUpTo,
} from './message.js';
import { SecureConnector } from './secure-connector.js';
import { challengeInHeaders } from './status.js';

export type { Headers, HttpRequest, HttpResponse } from './message.js';

/** How long an origin is remembered to need HTTP/2, or to gain nothing by it. */
const PROTOCOL_MILLISECONDS = 600_000;
const VERSION_REFUSALS = [426, 505];

/**
 * One request and its response. It follows no redirect. It speaks HTTP/1.1, and HTTP/2 to a server that refuses that.
 * Pooled connections use the strict parser; a server whose reply fails it is asked again with the lenient one, on a
 * connection that is never reused.
 */
export class HttpClient {
  readonly #connector: SecureConnector;
  readonly #pool: ConnectionPool;
  readonly #http2: Http2Client;
  readonly #issuerClient: HttpClient | undefined;
  readonly #lenientOrigins = new LRUCache<string, true>({ max: 1000 });
  /** By origin. False where HTTP/2 was tried and did no better. */
  readonly #needsHttp2 = new LRUCache<string, boolean>({ max: 1000, ttl: PROTOCOL_MILLISECONDS });

  /** `fetchesIssuers` is only for a guarded `connect`, as it requests URLs that an unverified certificate names. */
  constructor(connect: Connect, { fetchesIssuers = false } = {}) {
    const client = fetchesIssuers ? new HttpClient(connect) : undefined;
    this.#issuerClient = client;
    this.#connector = new SecureConnector(connect, client && new IssuerFinder(client.send.bind(client)));
    this.#pool = new ConnectionPool(this.#connector);
    this.#http2 = new Http2Client(this.#connector);
  }

  /** Gives what `receive` makes of the response. A body that it leaves unread is dropped. */
  async send<Result>(request: HttpRequest, receive: Receive<Result>): Promise<Result> {
    const { url, method = 'GET', signal } = request;
    let isAnswered = false;
    const answer: Receive<Result> = (response) => {
      isAnswered = true;
      return receive(response);
    };
    /** Asks again over HTTP/2, and calls `otherwise` if that does no better. */
    const retry = async (otherwise: () => Promise<Result>, refusal?: number): Promise<Result> => {
      try {
        return await this.#http2.send(request, (response) => {
          if (response.status === refusal) throw new Error('Refused again.');
          this.#needsHttp2.set(url.origin, true);
          return answer(response);
        });
      } catch (error) {
        if (isAnswered || signal.aborted) throw error;
        if (!this.#needsHttp2.has(url.origin)) this.#needsHttp2.set(url.origin, false);
        return otherwise();
      }
    };
    const isSecure = url.protocol === 'https:';
    // A 403 or a dropped connection rarely means the version, so an origin gets one retry for those, and no POST does.
    const mayGuess = (): boolean => method === 'GET' && this.#needsHttp2.get(url.origin) !== false;

    try {
      if (this.#needsHttp2.get(url.origin)) return await this.#http2.send(request, answer);
      return await this.#sendHttp1(request, (response) => {
        const isRefused = VERSION_REFUSALS.includes(response.status) || (isBareRefusal(response) && mayGuess());
        return isSecure && isRefused ? retry(() => answer(response), response.status) : answer(response);
      }).catch((error: unknown) => {
        if (!isSecure || isAnswered || signal.aborted) throw error;
        const code = systemCode(error);
        if (code.endsWith('NO_APPLICATION_PROTOCOL')) {
          this.#needsHttp2.set(url.origin, true);
          return this.#http2.send(request, answer);
        }
        // A server that sends no such alert hangs up, or answers in HTTP/2's frames.
        if (!['ECONNRESET', 'HPE_INVALID_CONSTANT'].includes(code) || !mayGuess()) throw error;
        return retry(() => Promise.reject(error));
      });
    } catch (error) {
      if (signal.aborted) throw abortError(signal);
      if (!isAnswered && this.#needsHttp2.get(url.origin)) this.#needsHttp2.delete(url.origin);
      throw networkFailure(error, url.host);
    }
  }

  async #sendHttp1<Result>(request: HttpRequest, receive: Receive<Result>): Promise<Result> {
    const { url, method = 'GET', signal } = request;
    const options = { method, path: url.pathname + url.search, headers: { host: url.host, ...request.headers } };
    for (let isLenient = this.#lenientOrigins.has(url.origin); ; ) {
      let outgoing: ClientRequest | undefined;
      try {
        const transport = isLenient
          ? lenientOptions(await this.#connector.open(url, signal))
          : { agent: this.#pool, target: { url, signal }, maxHeaderSize: MAX_HEADER_BYTES, insecureHTTPParser: false };
        outgoing = startRequest({ ...options, ...transport });
        const result = await exchange(outgoing, request, receive);
        if (isLenient) this.#lenientOrigins.set(url.origin, true);
        return result;
      } catch (error) {
        if (signal.aborted) throw abortError(signal);
        // A server may close a kept-alive connection just as we reuse it.
        if (outgoing?.reusedSocket && ['ECONNRESET', 'EPIPE'].includes(systemCode(error))) continue;
        if (isLenient || method !== 'GET' || !isParseError(error)) throw error;
        isLenient = true;
      }
    }
  }

  /** Closes the idle connections, and each of the others when its request ends. */
  close(): void {
    this.#pool.close();
    this.#http2.close();
    this.#issuerClient?.close();
  }
}

/** A 403 that its headers do not explain as a bot challenge or a rate limit. */
function isBareRefusal({ status, headers }: HttpResponse): boolean {
  const isLimit = 'retry-after' in headers || 'x-ratelimit-remaining' in headers;
  return status === 403 && !isLimit && !challengeInHeaders(headers);
}

async function exchange<Result>(
  outgoing: ClientRequest,
  { url, body, signal }: HttpRequest,
  receive: Receive<Result>,
): Promise<Result> {
  const abort = (): void => void outgoing.destroy(abortError(signal));
  let incoming: IncomingMessage | undefined;
  let failure: Error | undefined;
  outgoing.maxHeadersCount = 0;
  signal.addEventListener('abort', abort);
  try {
    const message = await new Promise<IncomingMessage>((resolve, reject) => {
      outgoing.on('response', (response) => {
        incoming = response;
        resolve(response);
      });
      outgoing.on('error', (error) => {
        // Stray bytes after a complete response close the connection, but the response is still used.
        if (!incoming?.complete) failure ??= error;
        reject(error);
      });
      // An unasked-for 101 closes the request with neither a response nor an error.
      outgoing.on('close', () => incoming || reject(new Error('No response.'))).end(body);
      if (signal.aborted) abort();
    });
    const read = async (limit: number, pace?: ReadPace): Promise<Buffer> => {
      const bytes = await readUpTo(message, limit, pace);
      if (bytes.length > limit || (message.readableEnded && !failure)) return bytes;
      if (isParseError(failure)) throw failure;
      throw cutOff(url, bytes.length, failure);
    };
    return await receive({ status: message.statusCode ?? 0, ...readHeaders(message.headersDistinct), read });
  } finally {
    signal.removeEventListener('abort', abort);
    if (incoming?.complete) incoming.resume();
    else outgoing.destroy();
  }
}

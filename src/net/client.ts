import { type ClientRequest, type IncomingMessage, request as startRequest } from 'node:http';
import { LRUCache } from 'lru-cache';
import { abortError, systemCode, WebError } from '../core/errors.js';
import { byteSize } from '../core/text.js';
import { ConnectionPool } from './connection-pool.js';
import type { Connect } from './connector.js';
import { isParseError, networkFailure } from './failures.js';
import { lenientOptions, MAX_HEADER_BYTES } from './lenient.js';

export type Headers = Record<string, string>;

export interface HttpRequest {
  url: URL;
  /** A POST may be sent twice, if a kept-alive connection turns out to be closed. */
  method?: 'GET' | 'POST';
  headers: Headers;
  body?: string;
  signal: AbortSignal;
}

export interface HttpResponse {
  status: number;
  headers: Headers;
  cookies: string[];
  /** Reads the body as sent, stopping as soon as it is longer than `limit`. */
  read(limit: number, pace?: Pace): Promise<Buffer>;
}

/** Hears the size of each piece of a body. Reading pauses for a promise that it gives, and fails with it. */
type Pace = (bytes: number) => Promise<void> | undefined;

type Receive<Result> = (response: HttpResponse) => Promise<Result>;

const SINGLE_FIELDS = /^(content-(type|length)|location|etag|last-modified|date|expires|age|retry-after|refresh)$/;

/**
 * One HTTP/1.1 request and its response. It follows no redirect. Pooled connections use the strict parser; a server
 * whose reply fails it is asked again with the lenient one, on a connection that is never reused.
 */
export class HttpClient {
  readonly #pool: ConnectionPool;
  readonly #lenientOrigins = new LRUCache<string, true>({ max: 1000 });

  constructor(connect: Connect) {
    this.#pool = new ConnectionPool(connect);
  }

  /** Gives what `receive` makes of the response. A body that it leaves unread is dropped. */
  async send<Result>(request: HttpRequest, receive: Receive<Result>): Promise<Result> {
    const { url, method = 'GET', signal } = request;
    const options = { method, path: url.pathname + url.search, headers: { host: url.host, ...request.headers } };
    for (let isLenient = this.#lenientOrigins.has(url.origin); ; ) {
      let outgoing: ClientRequest | undefined;
      try {
        const transport = isLenient
          ? lenientOptions(await this.#pool.open(url, signal))
          : { agent: this.#pool, target: { url, signal }, maxHeaderSize: MAX_HEADER_BYTES, insecureHTTPParser: false };
        outgoing = startRequest({ ...options, ...transport });
        const result = await exchange(outgoing, request, receive);
        if (isLenient) this.#lenientOrigins.set(url.origin, true);
        return result;
      } catch (error) {
        if (signal.aborted) throw abortError(signal);
        // A server may close a kept-alive connection just as we reuse it.
        if (outgoing?.reusedSocket && ['ECONNRESET', 'EPIPE'].includes(systemCode(error))) continue;
        if (isLenient || method !== 'GET' || !isParseError(error)) throw networkFailure(error, url.host);
        isLenient = true;
      }
    }
  }

  /** Closes the idle connections, and each of the others when its request ends. */
  close(): void {
    this.#pool.close();
  }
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
    const read = async (limit: number, pace?: Pace): Promise<Buffer> => {
      const bytes = await readUpTo(message, limit, pace);
      if (bytes.length > limit || (message.readableEnded && !failure)) return bytes;
      if (isParseError(failure)) throw failure;
      const text = `The response from ${url.host} was cut off after ${byteSize(bytes.length)}, so it is incomplete. Try again.`;
      throw new WebError('connection', text, { cause: failure });
    };
    return await receive({ status: message.statusCode ?? 0, ...readHeaders(message), read });
  } finally {
    signal.removeEventListener('abort', abort);
    if (incoming?.complete) incoming.resume();
    else outgoing.destroy();
  }
}

function readHeaders({ headersDistinct }: IncomingMessage): Pick<HttpResponse, 'headers' | 'cookies'> {
  const { 'set-cookie': cookies = [], ...fields } = headersDistinct;
  const headers: Headers = {};
  for (const [name, values = []] of Object.entries(fields)) {
    // Servers do repeat fields that allow one value only, and browsers then take the last.
    if (SINGLE_FIELDS.test(name)) headers[name] = values.at(-1) ?? '';
    // An agent's name in an X-Robots-Tag holds to the end of that header, so the headers must stay apart.
    else headers[name] = values.join(name === 'x-robots-tag' ? '\n' : ', ');
  }
  return { headers, cookies };
}

/** The bytes that arrive before the message ends, fails or passes `limit`. */
function readUpTo(message: IncomingMessage, limit: number, pace?: Pace): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  let paused: Promise<unknown> = Promise.resolve();
  return new Promise((resolve, reject) => {
    const finish = (): void => void paused.then(() => Buffer.concat(chunks.splice(0))).then(resolve, reject);
    if (message.destroyed) return finish();
    message.on('close', finish).on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      length += chunk.length;
      if (length > limit) return void message.destroy();
      const wait = pace?.(chunk.length);
      if (!wait) return;
      message.pause();
      paused = wait.then(() => message.resume());
      paused.catch(reject);
    });
  });
}

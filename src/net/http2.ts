import type { ClientHttp2Session, ClientHttp2Stream } from 'node:http2';
import type { TLSSocket } from 'node:tls';
import { abortError, WebError } from '../core/errors.js';
import { IDLE_MILLISECONDS } from './connection-pool.js';
import { MAX_HEADER_BYTES } from './lenient.js';
import { cutOff, type HttpRequest, type ReadPace, type Receive, readHeaders, readUpTo } from './message.js';
import type { SecureConnector } from './secure-connector.js';

/** HTTP/2 forbids these. The operator's `headers` may hold them. */
const CONNECTION_FIELDS = /^(host|connection|keep-alive|proxy-connection|te|transfer-encoding|upgrade|http2-settings)$/;
/** How much a server may send ahead of a paused reader. */
const WINDOW_BYTES = 1 << 20;

/**
 * Requests over HTTP/2. A connection carries one at a time, as with HTTP/1.1, so that a body which waits for memory
 * stalls no other. Idle connections hold no process open.
 */
export class Http2Client {
  /** Each with its origin. */
  readonly #idle = new Map<ClientHttp2Session, string>();
  #isClosed = false;

  constructor(private readonly connector: SecureConnector) {}

  async send<Result>(request: HttpRequest, receive: Receive<Result>): Promise<Result> {
    const { url, signal } = request;
    for (;;) {
      const reused = [...this.#idle].find(([, origin]) => origin === url.origin)?.[0];
      const session = reused ?? (await this.#open(url, signal));
      this.#idle.delete(session);
      session.ref();
      let isAnswered = false;
      try {
        const result = await exchange(session, request, (response) => {
          isAnswered = true;
          return receive(response);
        });
        this.#keep(session, url.origin);
        return result;
      } catch (error) {
        session.destroy();
        // A server may close a kept connection just as we reuse it.
        if (!reused || isAnswered || signal.aborted) throw error;
      }
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const session of this.#idle.keys()) session.destroy();
  }

  async #open(url: URL, signal: AbortSignal): Promise<ClientHttp2Session> {
    // Few servers need HTTP/2, and its module is slow to load.
    const { connect } = await import('node:http2');
    const socket = (await this.connector.open(url, signal, 'h2')) as TLSSocket;
    if (socket.alpnProtocol !== 'h2') {
      socket.destroy();
      throw new WebError('connection', `${url.host} no longer offers HTTP/2. Try again.`);
    }
    const session = connect(url.origin, {
      createConnection: () => socket,
      maxHeaderListPairs: 10_000,
      settings: { enablePush: false, initialWindowSize: WINDOW_BYTES, maxHeaderListSize: MAX_HEADER_BYTES },
    });
    session.on('connect', () => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES));
    // A session's error also reaches its stream.
    session.on('error', () => {}).on('close', () => this.#idle.delete(session));
    session.on('timeout', () => this.#idle.has(session) && session.destroy()).setTimeout(IDLE_MILLISECONDS);
    return session;
  }

  #keep(session: ClientHttp2Session, origin: string): void {
    session.unref();
    if (this.#isClosed || session.closed || session.destroyed) session.destroy();
    else this.#idle.set(session, origin);
  }
}

async function exchange<Result>(
  session: ClientHttp2Session,
  { url, method = 'GET', headers, body, signal }: HttpRequest,
  receive: Receive<Result>,
): Promise<Result> {
  const fields = Object.entries(headers).filter(([name]) => !CONNECTION_FIELDS.test(name.toLowerCase()));
  const target = { ':method': method, ':authority': headers.host ?? url.host, ':path': url.pathname + url.search };
  const stream = session.request({ ...target, ...Object.fromEntries(fields) });
  const hasEnded = watchEnd(stream);
  const abort = (): void => void stream.destroy(abortError(signal));
  signal.addEventListener('abort', abort);
  try {
    const [status, raw] = await new Promise<[number, string[]]>((resolve, reject) => {
      stream.on('response', (head, _flags, raw?: string[]) => resolve([head[':status'] ?? 0, raw ?? []]));
      stream.on('error', reject).on('close', () => reject(new Error('No response.')));
      if (body) stream.end(body);
      if (signal.aborted) abort();
    });
    const distinct: Record<string, string[]> = Object.create(null);
    for (let at = 0; at < raw.length; at += 2) {
      const [name = '', value = ''] = raw.slice(at, at + 2);
      if (!name.startsWith(':')) distinct[name] = [...(distinct[name] ?? []), value];
    }
    const read = async (limit: number, pace?: ReadPace): Promise<Buffer> => {
      const bytes = await readUpTo(stream, limit, pace);
      if (bytes.length > limit || (hasEnded() && stream.readableEnded)) return bytes;
      throw cutOff(url, bytes.length);
    };
    return await receive({ status, ...readHeaders(distinct), read });
  } finally {
    signal.removeEventListener('abort', abort);
    stream.destroy();
  }
}

/**
 * Tells whether the server marked the body's end. Node also ends a stream that was reset or lost its connection, with
 * no error, but only after closing it; a marked end is pushed while the stream is open.
 */
function watchEnd(stream: ClientHttp2Stream): () => boolean {
  let hasEnded = false;
  const push = stream.push.bind(stream);
  stream.push = (chunk: unknown): boolean => {
    hasEnded ||= chunk === null && !stream.closed;
    return push(chunk);
  };
  return () => hasEnded;
}

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { linkedAbortController } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import { byteSize } from '../core/text.js';
import type { Connect } from './connector.js';
import { networkFailure } from './failures.js';
import { lenientOptions } from './lenient.js';
import { isSameSecret } from './secret.js';

export interface BrowserProxy {
  server: string;
  username: string;
  password: string;
  /** Why a connection failed, by `host:port`. */
  failures: Map<string, WebError>;
  /** Fires when the page has downloaded more than it may. */
  signal: AbortSignal;
  close(): void;
}

const MAX_CONNECTIONS = 2000;
const CHALLENGE = 'Basic realm="webtrawl"';

/** A loopback proxy for one page in the browser, whose only way out is `connect`. */
export async function openBrowserProxy(connect: Connect, maxBytes: number): Promise<BrowserProxy> {
  const [username, password] = ['webtrawl', randomUUID()];
  const expected = `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  const isOurs = ({ headers }: IncomingMessage): boolean =>
    isSameSecret(headers['proxy-authorization'] ?? '', expected);
  const lifetime = linkedAbortController();
  const failures = new Map<string, WebError>();
  const sockets = new Set<Duplex>();
  let connections = 0;
  let received = 0;

  function track(socket: Duplex): void {
    sockets.add(socket);
    socket.on('error', () => {}).once('close', () => sockets.delete(socket));
  }

  function meter(chunk: Buffer): void {
    received += chunk.length;
    if (received <= maxBytes) return;
    const message = `The page downloaded over ${byteSize(maxBytes)} in the browser. Use another source; the operator can raise the maxBytes setting.`;
    lifetime.end(new WebError('too_large', message));
  }

  async function reach(url: URL | null): Promise<Socket | undefined> {
    if (!url || ++connections > MAX_CONNECTIONS) return undefined;
    try {
      const socket = await connect(url, lifetime.signal);
      track(socket);
      return socket;
    } catch (error) {
      failures.set(url.host, networkFailure(error, url.host));
      return undefined;
    }
  }

  async function forward(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    if (!isOurs(incoming)) return void outgoing.writeHead(407, { 'proxy-authenticate': CHALLENGE }).end();
    const url = URL.parse(incoming.url ?? '');
    const socket = await reach(url);
    if (!url || !socket) return void outgoing.destroy();
    const { 'proxy-authorization': _secret, 'proxy-connection': _hop, ...sent } = incoming.headers;
    // Asked to close, a server that answers before a form's body has arrived resets the connection, and its answer is lost.
    const headers = { ...sent, connection: 'keep-alive' };
    const path = url.pathname + url.search;
    const upstream = request({ ...lenientOptions(socket), method: incoming.method, path, headers });
    // Node takes its own listener off a kept-alive connection once the answer has ended.
    upstream.on('socket', (connection) => connection.on('error', () => {}));
    upstream.on('response', (answer) => {
      const { connection: _connection, ...fields } = answer.headers;
      // Node throws on a status below 100, and a site's 407 would ask the browser for our password.
      const { statusCode = 0 } = answer;
      outgoing.writeHead(statusCode < 200 || statusCode === 407 ? 502 : statusCode, fields);
      pipeline(answer.on('data', meter), outgoing, () => socket.destroy());
    });
    upstream.on('error', () => {
      if (outgoing.headersSent) return;
      // Chromium sends a request again if its connection drops with no answer, which is harmless only for one that reads.
      if (incoming.method === 'GET' || incoming.method === 'HEAD') outgoing.destroy();
      else outgoing.writeHead(502).end();
    });
    outgoing.once('close', () => {
      incoming.unpipe(upstream).resume();
      socket.destroy();
    });
    // The head and a short body leave in one write. A later write to a server that has answered and closed would
    // fail, and Node would discard the answer with the socket.
    incoming.once('data', () => {
      socket.cork();
      setImmediate(() => socket.uncork());
    });
    incoming.pipe(upstream);
  }

  async function open(incoming: IncomingMessage, client: Duplex, early: Buffer): Promise<void> {
    if (!isOurs(incoming)) {
      return void client.end(`HTTP/1.1 407 Login\r\nProxy-Authenticate: ${CHALLENGE}\r\nConnection: close\r\n\r\n`);
    }
    const socket = await reach(URL.parse(`https://${incoming.url}`));
    if (!socket) return void client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.write(early);
    pipeline(client, socket.on('data', meter), client, () => {});
  }

  const server = createServer({ maxHeaderSize: 128 * 1024 }, (incoming, outgoing) => {
    forward(incoming, outgoing).catch(() => outgoing.destroy());
  });
  server.on('connection', track).on('connect', (incoming, client, early) => void open(incoming, client, early));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  lifetime.signal.addEventListener('abort', () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address() as AddressInfo;
  return {
    server: `http://127.0.0.1:${port}`,
    username,
    password,
    failures,
    signal: lifetime.signal,
    close: () => lifetime.end(),
  };
}

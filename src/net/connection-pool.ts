import { Agent, type ClientRequest, type ClientRequestArgs } from 'node:http';
import type { Duplex } from 'node:stream';
import type { SecureConnector } from './secure-connector.js';

/** Node hands a request's options on to its agent, so this is how the agent learns the URL. */
type TargetOptions = ClientRequestArgs & { target: { url: URL; signal: AbortSignal } };

export const IDLE_MILLISECONDS = 30_000;

/** Keep-alive connections by origin, for http and https, all opened by `connector`. Idle ones hold no process open. */
export class ConnectionPool extends Agent {
  readonly #connector: SecureConnector;

  constructor(connector: SecureConnector) {
    super({ keepAlive: true, timeout: IDLE_MILLISECONDS });
    this.#connector = connector;
  }

  close(): void {
    this.maxFreeSockets = 0;
    for (const socket of Object.values(this.freeSockets).flat()) socket?.destroy();
  }

  override getName({ target }: TargetOptions): string {
    return target.url.origin;
  }

  override createConnection({ target }: TargetOptions, done: (error: Error | null, socket: Duplex) => void): undefined {
    this.#connector
      .open(target.url, target.signal)
      .then((socket) => done(null, socket), done as (error: Error) => void);
  }

  /** Bytes that arrive between requests must not be read as the next response. */
  override keepSocketAlive(socket: Duplex): unknown {
    return super.keepSocketAlive(socket.on('data', destroySocket));
  }

  override reuseSocket(socket: Duplex, request: ClientRequest): void {
    super.reuseSocket(socket.off('data', destroySocket), request);
  }
}

function destroySocket(this: Duplex): void {
  this.destroy();
}

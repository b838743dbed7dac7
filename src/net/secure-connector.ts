import type { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import { type ConnectionOptions, type SecureContext, connect as startTls, type TLSSocket } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { hostOf } from '../core/hosts.js';
import type { Connect } from './connector.js';
import { isUntrusted, lacksIssuer } from './failures.js';
import { type IssuerFinder, MAX_CHAIN_LENGTH } from './issuers.js';
import { addSystemRoots, parseCertificate, rootContext } from './roots.js';

/** Opens connections through `connect`, with verified TLS for an https URL. */
export class SecureConnector {
  /** By origin, for servers that leave out an intermediate certificate. */
  readonly #completed = new LRUCache<string, SecureContext>({ max: 50 });

  constructor(
    private readonly connect: Connect,
    private readonly issuers?: IssuerFinder,
  ) {}

  /** An untrusted certificate is tried again with the system's roots, and then with the issuers that its chain lacks. */
  async open(url: URL, signal: AbortSignal, protocol: 'http/1.1' | 'h2' = 'http/1.1'): Promise<Socket> {
    if (url.protocol !== 'https:') return this.connect(url, signal);
    const ALPNProtocols = [protocol];
    const verify = (secureContext?: SecureContext): Promise<TLSSocket> =>
      this.#handshake(url, signal, { ALPNProtocols, secureContext });
    const first = this.#completed.get(url.origin) ?? rootContext();
    try {
      return await verify(first).catch((error: unknown) => {
        if (first || !isUntrusted(error)) throw error;
        addSystemRoots();
        if (!rootContext()) throw error;
        return verify(rootContext());
      });
    } catch (error) {
      const { issuers } = this;
      if (!issuers || !lacksIssuer(error)) throw error;
      const context = await this.#sentChain(url, signal, ALPNProtocols)
        .then((sent) => issuers.complete(sent, signal))
        .catch(() => undefined);
      if (!context) throw error;
      this.#completed.set(url.origin, context);
      return verify(context);
    }
  }

  /** Node shows no certificate of a refused handshake, so this makes an unverified one, and closes it with nothing sent. */
  async #sentChain(url: URL, signal: AbortSignal, ALPNProtocols: string[]): Promise<X509Certificate[]> {
    const socket = await this.#handshake(url, signal, { ALPNProtocols, rejectUnauthorized: false });
    const chain: Buffer[] = [];
    let sent = socket.getPeerCertificate(true);
    socket.destroy();
    for (; sent?.raw && chain.length < MAX_CHAIN_LENGTH; sent = sent.issuerCertificate) chain.push(sent.raw);
    return chain.flatMap(parseCertificate);
  }

  async #handshake(url: URL, signal: AbortSignal, options: ConnectionOptions): Promise<TLSSocket> {
    const socket = await this.connect(url, signal);
    const host = hostOf(url);
    const secure = startTls({ socket, host, servername: isIP(host) ? '' : host, ...options });
    try {
      await once(secure, 'secureConnect', { signal });
      return secure;
    } catch (error) {
      secure.destroy();
      throw error;
    }
  }
}

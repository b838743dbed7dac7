// Completes a chain that lacks an intermediate certificate, as browsers do, from the Authority Information Access
// (AIA) URL in the certificate that it issued.

import type { X509Certificate } from 'node:crypto';
import type { SecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { withDeadline } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import { SingleFlight } from '../core/single-flight.js';
import type { HttpResponse, Send } from './message.js';
import { contextWith, parseCertificate, pemBlocks, trustedRoots } from './roots.js';

const MAX_ISSUER_BYTES = 100_000;
const MAX_SECONDS = 10;
/** For one chain, redirects included. */
const MAX_REQUESTS = 5;
export const MAX_CHAIN_LENGTH = 8;
const MAX_BUNDLED = 50;
const HOUR = 3_600_000;

export class IssuerFinder {
  readonly #downloads = new SingleFlight<X509Certificate[] | URL>();
  /** By URL: the certificates there, or where it redirects to. */
  readonly #files = new LRUCache<string, X509Certificate[] | URL>({ max: 100, ttl: HOUR });
  /** By the fingerprints of the certificates that they add. Each holds a copy of all the roots. */
  readonly #contexts = new LRUCache<string, SecureContext>({ max: 20 });

  /** `send` must be guarded, since an unverified certificate names the URLs. */
  constructor(private readonly send: Send) {}

  /**
   * A context with the certificates that lead from the server's own to a trusted root, or undefined if there are none.
   * The handshake that uses it still checks everything: signatures, dates, constraints and the host's name.
   */
  async complete(sent: X509Certificate[], parent: AbortSignal): Promise<SecureContext | undefined> {
    const tooSlow = (): WebError => new WebError('timeout', 'The issuer took too long.');
    const found = await withDeadline(MAX_SECONDS, tooSlow, parent, (signal) => this.#findChain(sent, signal));
    if (!found?.length) return undefined;
    const key = found.map(({ fingerprint256 }) => fingerprint256).join();
    const context = this.#contexts.get(key) ?? contextWith(found);
    this.#contexts.set(key, context);
    return context;
  }

  /** The issuers above the server's certificate, each signed by the next and the last by a root. */
  async #findChain(sent: X509Certificate[], signal: AbortSignal): Promise<X509Certificate[] | undefined> {
    const chain: X509Certificate[] = [];
    const known = [...sent];
    let requests = 0;
    for (let last = sent[0]; last && chain.length < MAX_CHAIN_LENGTH; ) {
      const child = last;
      if (trustedRoots().some((root) => isSignedBy(child, root))) return chain;
      // A certificate that names itself as its issuer would become a root in the context.
      const isIssuer = (each: X509Certificate): boolean =>
        each.ca && each.subject !== each.issuer && !each.checkIssued(each) && isSignedBy(child, each);
      const urls = issuerUrls(child);
      while (!known.some(isIssuer) && requests++ < MAX_REQUESTS) {
        const url = urls.shift();
        if (!url) return undefined;
        const file = await this.#download(url, signal).catch(() => []);
        if (Array.isArray(file)) known.push(...file);
        else urls.unshift(file);
      }
      last = known.find(isIssuer);
      if (last) chain.push(last);
    }
    return undefined;
  }

  async #download(url: URL, parent: AbortSignal): Promise<X509Certificate[] | URL> {
    const receive = async ({ status, headers, read }: HttpResponse): Promise<X509Certificate[] | URL> => {
      if (status >= 300 && status < 400 && headers.location) return new URL(headers.location, url);
      const body = status === 200 ? await read(MAX_ISSUER_BYTES) : undefined;
      return body && body.length <= MAX_ISSUER_BYTES ? certificatesIn(body) : [];
    };
    if (!['http:', 'https:'].includes(url.protocol)) return [];
    const known = this.#files.get(url.href);
    if (known) return known;
    const file = await this.#downloads.run(url.href, parent, (signal) =>
      this.send({ url, headers: { accept: '*/*', 'user-agent': 'webtrawl' }, signal }, receive),
    );
    if (!Array.isArray(file) || file.length > 0) this.#files.set(url.href, file);
    return file;
  }
}

function isSignedBy(child: X509Certificate, issuer: X509Certificate): boolean {
  return child.checkIssued(issuer) && child.verify(issuer.publicKey);
}

function issuerUrls({ infoAccess = '' }: X509Certificate): URL[] {
  return [...infoAccess.matchAll(/^CA Issuers - URI:"?(http[^"\s]+)/gim)].flatMap(
    ([, url = '']) => URL.parse(url) ?? [],
  );
}

/** Reads PEM, DER, or a PKCS #7 bundle, which holds its certificates as plain DER. */
function certificatesIn(body: Buffer): X509Certificate[] {
  const text = body.toString('latin1');
  const blocks = pemBlocks(text);
  // A certificate is a SEQUENCE with a two-byte length, whose first member is another.
  const starts = [...text.matchAll(/0\x82(?=..0[\x81\x82])/gs)].map(({ index }) => body.subarray(index));
  return (blocks.length > 0 ? blocks : starts).slice(0, MAX_BUNDLED).flatMap(parseCertificate);
}

import { LRUCache } from 'lru-cache';
import { WebError } from '../core/errors.js';
import { byteSize, oneLine } from '../core/text.js';
import { type Headers, HttpClient, type HttpResponse } from '../net/client.js';
import { type Connect, guardedConnect } from '../net/connector.js';
import { ACCEPT_ENCODING } from '../net/content-encoding.js';
import { type Guard, isPrivateAddress } from '../net/guard/policy.js';
import type { BodyLease } from './body-budget.js';
import { computeFreshness } from './cache/freshness.js';
import type { CachedResponse, Variant } from './cache/responses.js';
import { contentHash, NO_BODY } from './cache/store.js';
import type { LoginSession } from './logins/session.js';
import { readBody } from './read-body.js';
import { type Hop, LOGIN_RENEWED } from './redirects.js';
import { isRedirect } from './response-headers.js';
import type { LoaderSettings, Validators } from './types.js';

/** A token for one request. It is added as the request is sent, so it is in no URL, message or cache entry. */
export interface Secrets {
  headers?: Headers;
  query?: Record<string, string>;
}

export interface DownloadRequest extends Pick<Hop, 'url' | 'label' | 'cookie'> {
  /** A fetch prefers a site's own Markdown; a crawl needs the HTML, which has the navigation. */
  variant: Variant;
  /** The headers that a site reader adds. */
  headers?: Headers;
  secrets?: Secrets;
  /** The login of the URL's origin. */
  login?: LoginSession;
  pageUrl?: string;
  /** Do not download an image, an archive or the like. */
  skipsAssets?: boolean;
  /** In place of the `maxBytes` setting. */
  maxBytes?: number;
  validators?: Validators;
  /** A stale copy, which a 304 makes fresh. */
  stale?: CachedResponse;
}

export interface DownloadResult {
  response: CachedResponse;
  cookies: string[];
}

const ACCEPT: Partial<Record<Variant, string>> = {
  markdown: 'text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, text/plain;q=0.8, */*;q=0.7',
  html: 'text/html, application/xhtml+xml, text/markdown;q=0.9, text/plain;q=0.8, */*;q=0.7',
};
/** The response headers that are stored. The others are not used, and may hold a session. */
const KEPT_HEADERS =
  /^(content-(type|disposition)|location|link|etag|last-modified|cache-control|expires|date|age|pragma|vary|retry-after|refresh|x-robots-tag|cf-mitigated|x-amzn-waf-action|memento-datetime|x-ratelimit-.*|x-discourse-route)$/;
const ASSET_TYPES: [kind: string, type: RegExp][] = [
  ['an image', /^image\//i],
  ['a media file', /^(video|audio)\//i],
  ['a font', /^font\/|^application\/font/i],
  ['a script or a style sheet', /^text\/css|javascript|^application\/wasm/i],
  ['an archive', /^application\/(zip|gzip|x-tar|x-7z|x-xz)/i],
];
const ERROR_BODY_BYTES = 512_000;

export function validatorsOf({ url, headers }: CachedResponse): Validators {
  return { url, etag: headers.etag, lastModified: headers['last-modified'] };
}

/** Makes one request through the guarded connector, and reads its body within the size limit. */
export class Downloader {
  readonly connect: Connect;
  readonly #settings: LoaderSettings;
  readonly #client: HttpClient;
  /** The private addresses that each host's last connection resolved to. Public hosts have no entry. */
  readonly #privateAddresses = new LRUCache<string, string[]>({ max: 10_000 });

  constructor(settings: LoaderSettings, guard: Guard) {
    this.#settings = settings;
    this.connect = guardedConnect(guard, settings.proxy, ({ host }, addresses) => {
      const found = addresses.filter(isPrivateAddress);
      if (found.length > 0) this.#privateAddresses.set(host, found);
    });
    this.#client = new HttpClient(this.connect, { fetchesIssuers: true });
  }

  async download(request: DownloadRequest, lease: BodyLease, signal: AbortSignal): Promise<DownloadResult> {
    const { url, variant, cookie, secrets, login } = request;
    const sent = {
      url: withQuery(url, secrets),
      headers: this.#headers(request, await login?.cookieHeader(url)),
      signal,
    };
    const reply = await this.#client.send(sent, async (head) => {
      // Before the body, since a body that is refused does not undo the site's change of cookie.
      await login?.receive(head.cookies, url);
      return { ...head, body: await this.#readBody(request, head, lease, signal) };
    });
    const { body } = reply;
    login?.maskBody(body);
    const confirmed = reply.status === 304 ? request.stale : undefined;
    const status = confirmed?.status ?? reply.status;
    const { age: _age, date: _date, ...headers } = confirmed?.headers ?? {};
    for (const [name, value] of Object.entries(reply.headers)) {
      if (KEPT_HEADERS.test(name) && !(confirmed && name === 'content-type'))
        headers[name] = login?.mask(value) ?? value;
    }
    const { cache } = this.#settings;
    const { storable, seconds } = computeFreshness(status, headers, cache ? cache.ttl : 0);
    // Cookies live for one call, so a response that depends on them cannot serve another.
    const dependsOnCookie = Boolean(cookie) || (isRedirect(reply) && reply.cookies.length > 0);
    // Location and Link headers repeat the query, token included.
    const echoesSecret = Boolean(secrets?.query && (headers.location || headers.link));
    const checkedAt = Date.now();
    const response: CachedResponse = {
      url: url.href,
      status,
      headers,
      variant,
      pageUrl: request.pageUrl,
      checkedAt,
      freshUntil: checkedAt + seconds * 1000,
      storable: storable && !dependsOnCookie && !echoesSecret,
      privateAddresses: this.#privateAddresses.get(url.host) ?? [],
      login: login?.mark,
      bodyHash: confirmed?.bodyHash ?? contentHash(body),
      body: confirmed?.body ?? body,
    };
    // A login's cookies stay in its session: the jar of a redirect chain would give them to other ports and subdomains.
    return { response, cookies: login && reply.cookies.length > 0 ? [LOGIN_RENEWED] : reply.cookies };
  }

  /** Whether the host's last connection was to an address that only `allowPrivate` opened. */
  reachedPrivately({ host }: URL): boolean {
    return this.#privateAddresses.has(host);
  }

  close(): void {
    this.#client.close();
  }

  #headers(request: DownloadRequest, loginCookie: string | undefined): Headers {
    const { url, variant, cookie, stale, validators = stale && validatorsOf(stale) } = request;
    const headers: Headers = {
      'user-agent': this.#settings.userAgent,
      accept: ACCEPT[variant] ?? '*/*',
      'accept-encoding': ACCEPT_ENCODING,
    };
    for (const added of [request.headers, request.secrets?.headers, this.#settings.headers[url.origin]]) {
      for (const [name, value] of Object.entries(added ?? {})) headers[name.toLowerCase()] = value;
    }
    const cookies = [headers.cookie, loginCookie, cookie].filter(Boolean);
    if (cookies.length > 0) headers.cookie = cookies.join('; ');
    if (validators?.etag) headers['if-none-match'] = validators.etag;
    if (validators?.lastModified) headers['if-modified-since'] = validators.lastModified;
    return headers;
  }

  async #readBody(
    request: DownloadRequest,
    reply: HttpResponse,
    lease: BodyLease,
    signal: AbortSignal,
  ): Promise<Buffer> {
    const { url, label, skipsAssets, maxBytes = this.#settings.maxBytes } = request;
    const { status, headers } = reply;
    const read = (limit: number): Promise<Buffer | undefined> =>
      readBody(reply, { host: url.host, limit, lease, signal });
    if (isRedirect(reply) || status === 304) return NO_BODY;
    // An error's body only supplies a quote, so failing to read it is no failure.
    if (status >= 300) return (await read(ERROR_BODY_BYTES).catch(() => undefined)) ?? NO_BODY;

    if (status === 206 && !isWholeRange(headers['content-range'])) {
      const message = `${label} answered with only part of the document (HTTP 206). Try again, or use another source.`;
      throw new WebError('bad_response', message, { status, retryable: true });
    }
    const type = headers['content-type'] ?? '';
    const asset = skipsAssets && ASSET_TYPES.find(([, pattern]) => pattern.test(type))?.[0];
    if (asset) {
      const message = `${label} is ${asset}, which is not a page. Start from a page instead.`;
      throw new WebError('unsupported', message, { status, quote: oneLine(type, 60) });
    }
    const isDeclaredTooLarge = Number(headers['content-length']) > maxBytes;
    const body = isDeclaredTooLarge ? undefined : await read(maxBytes);
    if (body) return body;
    throw new WebError(
      'too_large',
      `${label} is larger than ${byteSize(maxBytes)}. Look for a smaller version; the operator can raise the maxBytes setting.`,
    );
  }
}

function isWholeRange(contentRange = ''): boolean {
  const [, last, total] = /^bytes 0-(\d+)\/(\d+)$/i.exec(contentRange) ?? [];
  return Number(last) + 1 === Number(total);
}

function withQuery(url: URL, secrets: Secrets | undefined): URL {
  if (!secrets?.query) return url;
  const sent = new URL(url);
  sent.search += `${url.search ? '&' : ''}${new URLSearchParams(secrets.query)}`;
  return sent;
}

import { setTimeout as delay } from 'node:timers/promises';
import type { Page, Response } from 'playwright-core';
import { guardedConnect } from '../../net/connector.js';
import { type Guard, isPrivateAddress } from '../../net/guard/policy.js';
import type { ProxySetting } from '../../net/proxy.js';
import type { BrowserLogin } from '../logins/browser-login.js';
import type { LoginMark } from '../logins/login.js';
import { forbidsStoring } from '../response-headers.js';

/** A URL that reading a page asked for. Only its origin counts. */
export interface Contact {
  url: string;
  /** The addresses of its host that only `allowPrivate` opened. Undefined in an old cache entry. */
  privateAddresses?: string[];
  /** The headers that are configured for its origin were not sent. */
  isAnonymous?: boolean;
  /** The login that was sent. */
  login?: LoginMark;
}

/** What a rendering was made of. */
export interface RenderingSources {
  contacts: Contact[];
  /** False if a document or data came with `no-store`, over a WebSocket, or for a cookie. */
  storable: boolean;
  /** The first JSON and YAML files that its scripts asked for. Undefined in an old cache entry. */
  dataUrls?: string[];
}

const DATA_REQUESTS = new Set(['document', 'xhr', 'fetch', 'eventsource']);
const MAX_PIXEL_BYTES = 100;
const MAX_DATA_URLS = 10;
const HEADER_MILLISECONDS = 1000;

/** Records where one rendering's content came from, by watching its connections and its tab. */
export class Traffic {
  /** The rendering's only way out. */
  readonly connect: ReturnType<typeof guardedConnect>;
  /** The operator's headers that the tab sends, by origin. */
  readonly #headers: Record<string, Record<string, string>>;
  readonly #login: BrowserLogin;
  /** The private addresses of each origin that counts. */
  readonly #origins = new Map<string, string[]>();
  readonly #cookieChecks: Promise<boolean>[] = [];
  readonly #dataUrls = new Set<string>();
  #storable = true;

  constructor(guard: Guard, proxy: ProxySetting, headers: Record<string, Record<string, string>>, login: BrowserLogin) {
    this.#headers = headers;
    this.#login = login;
    const connect = guardedConnect(guard, proxy, ({ origin }, addresses) => {
      const found = addresses.filter(isPrivateAddress);
      if (found.length > 0) this.#add(origin, found);
    });
    this.connect = login.confine(connect);
  }

  /** Call before navigating. */
  watch(page: Page): void {
    page.on('response', (response) => this.#record(response));
    page.on('websocket', (socket) =>
      socket.once('framereceived', () => {
        this.#storable = false;
      }),
    );
  }

  async sources(): Promise<RenderingSources> {
    const usedCookie = (await Promise.all(this.#cookieChecks)).includes(true);
    const contacts = [...this.#origins].map(([url, privateAddresses]) => ({
      url,
      privateAddresses,
      isAnonymous: !this.#hasCredentials(url),
      login: this.#login.markOf(url),
    }));
    return { contacts, storable: this.#storable && !usedCookie, dataUrls: [...this.#dataUrls] };
  }

  #record(response: Response): void {
    const url = URL.parse(response.url());
    if (!url || !/^https?:$/.test(url.protocol)) return;
    const request = response.request();
    const isData = (DATA_REQUESTS.has(request.resourceType()) && !isBeacon(response)) || isDrawnImage(response);
    if (isData || this.#hasCredentials(url.origin)) this.#add(url.origin, []);
    if (!isData) return;
    if (isDataFile(response, url) && this.#dataUrls.size < MAX_DATA_URLS) this.#dataUrls.add(url.href);
    if (forbidsStoring(response.headers())) this.#storable = false;
    if (this.#login.markOf(url.origin)) return;
    // A login's or a configured cookie is a credential, which the scope covers. Headers that cannot be had may have held a cookie.
    const configured = this.#headers[url.origin]?.cookie;
    const sent = request.headerValue('cookie').then(
      (cookie) => Boolean(cookie) && cookie !== configured,
      () => true,
    );
    this.#cookieChecks.push(Promise.race([sent, delay(HEADER_MILLISECONDS, true, { ref: false })]));
  }

  #hasCredentials(origin: string): boolean {
    return origin in this.#headers || this.#login.markOf(origin) !== undefined;
  }

  #add(origin: string, addresses: string[]): void {
    this.#origins.set(origin, [...new Set([...(this.#origins.get(origin) ?? []), ...addresses])]);
  }
}

function isDataFile(response: Response, { pathname }: URL): boolean {
  const isData =
    /json|yaml|openapi/i.test(response.headers()['content-type'] ?? '') || /\.(?:json|ya?ml)$/i.test(pathname);
  return isData && response.status() === 200 && response.request().method() === 'GET';
}

/** Images load only for a screenshot, whose content they are. A tracking pixel shows nothing. */
function isDrawnImage(response: Response): boolean {
  const isPixel = Number(response.headers()['content-length']) <= MAX_PIXEL_BYTES;
  return response.request().resourceType() === 'image' && response.status() === 200 && !isPixel;
}

/** Analytics answer with nothing or with a pixel, so their `no-store` protects no text. */
function isBeacon(response: Response): boolean {
  const [status, headers] = [response.status(), response.headers()];
  const isEmpty = status === 204 || (status < 300 && headers['content-length'] === '0');
  return isEmpty || /^image\/(gif|png)/i.test(headers['content-type'] ?? '');
}

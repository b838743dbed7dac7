import type { Rendering } from '../browser/load.js';
import { type RenderSteps, renderingKey } from '../browser/steps.js';
import type { LoginMark } from '../logins/login.js';
import type { Logins } from '../logins/logins.js';
import type { Cache, CacheRead } from './cache.js';
import { type CacheEntry, contentHash, digest, NO_BODY } from './store.js';

/** What one URL answered. Times are epoch milliseconds. */
export interface CachedResponse extends CacheEntry {
  url: string;
  status: number;
  headers: Record<string, string>;
  bodyHash: string;
  /** The `variant` of the request that it answered. */
  variant: string;
  /** For a site reader's request, the URL of the page being read, so that purging a site removes its API's replies too. */
  pageUrl?: string;
  /** When the server last sent or confirmed it. */
  checkedAt: number;
  freshUntil: number;
  /** False for `no-store`, and for responses that depend on a cookie. */
  storable: boolean;
  /** The addresses of its host that only `allowPrivate` opened. Release 0.1.0 did not record them. */
  privateAddresses?: string[];
  /** The login that the request was sent with. */
  login?: LoginMark;
}

/** The HTML that a browser built from a response. */
export interface CachedRendering extends Rendering {
  at: number;
}

/** Names a request's headers: `html` and `markdown` prefer that type, and a site reader's is a digest of its own. */
export type Variant = 'html' | 'markdown' | 'file' | `reader:${string}`;

interface ResponseKey {
  url: string;
  variant: Variant;
  isAnonymous?: boolean;
}

/**
 * The HTTP cache, under one scope of settings. A response is stored by its URL, or by URL and variant
 * if another Accept header could have got another body.
 */
export class ResponseCache {
  constructor(
    private readonly cache: Cache,
    private readonly scope: string,
    private readonly logins: Logins,
  ) {}

  /** The newest response that suits the request, fresh or stale. By default the request has its origin's login, if any. */
  async get({ url, variant, isAnonymous }: ResponseKey, read: CacheRead): Promise<CachedResponse | undefined> {
    const loginId = isAnonymous ? undefined : this.logins.idOf(url);
    const entries = await Promise.all(
      this.#keys(url, variant, loginId).map((key) => this.cache.get<StoredResponse>(key, read)),
    );
    return entries
      .flatMap((entry) => (entry ? upgrade(entry) : []))
      .filter((response) => response.storable && (response.variant === variant || !variesByAccept(response)))
      .sort((a, b) => b.checkedAt - a.checkedAt)[0];
  }

  put(response: CachedResponse, memory: boolean): Promise<void> {
    const [byUrl, byVariant = byUrl] = this.#keys(response.url, response.variant, response.login?.id);
    return this.cache.put(variesByAccept(response) ? byVariant : byUrl, response, { memory, disk: true });
  }

  async delete({ url, variant, login }: CachedResponse): Promise<void> {
    await Promise.all(this.#keys(url, variant, login?.id).map((key) => this.cache.delete(key)));
  }

  /** `url` has the fragment of a client-side route, since each route of one response renders differently. */
  async getRendering(url: string, steps: RenderSteps, read: CacheRead): Promise<CachedRendering | undefined> {
    type Entry = CacheEntry & { rendering?: CachedRendering };
    return (await this.cache.get<Entry>(this.#renderingKey(url, steps, this.logins.idOf(url)), read))?.rendering;
  }

  putRendering(url: string, steps: RenderSteps, rendering: CachedRendering): Promise<void> {
    const { origin } = new URL(url);
    const login = rendering.sources.contacts.find((contact) => contact.url === origin)?.login;
    return this.cache.put(this.#renderingKey(url, steps, login?.id), { rendering, body: NO_BODY }, { disk: true });
  }

  #renderingKey(url: string, steps: RenderSteps, loginId: string | undefined): string {
    return digest(this.#scopeWith(loginId), renderingKey(url, steps), 'rendered page');
  }

  #scopeWith(loginId: string | undefined): string {
    return this.scope + (loginId ?? '');
  }

  /** The HTML variant always takes the URL's own key, so that a crawl looks in one place. */
  #keys(url: string, variant: string, loginId: string | undefined): [string] | [string, string] {
    const scope = this.#scopeWith(loginId);
    if (variant === 'html') return [digest(scope, url)];
    const byVariant = digest(scope, url, variant);
    return variant.startsWith('reader:') ? [byVariant] : [digest(scope, url), byVariant];
  }
}

type StoredResponse = Omit<CachedResponse, 'bodyHash' | 'variant'> & Partial<CachedResponse> & { pages?: object };

/** Fills in the two fields that an entry of release 0.1.0 lacks. */
function upgrade(entry: StoredResponse): CachedResponse {
  if (entry.bodyHash) return entry as CachedResponse;
  // Plain text that was never converted to a page is a robots.txt, an llms.txt or a sitemap.
  const textVariant = Object.keys(entry.pages ?? {}).length > 0 ? 'markdown' : 'file';
  return { ...entry, bodyHash: contentHash(entry.body), variant: isPlainText(entry) ? textVariant : 'html' };
}

/** Some servers negotiate without sending Vary, so text that answered a request for Markdown counts as varying. */
export function variesByAccept(response: CachedResponse): boolean {
  const isDeclared = /(^|,)\s*(accept|\*)\s*(,|$)/i.test(response.headers.vary ?? '');
  return isDeclared || (response.variant === 'markdown' && isPlainText(response));
}

function isPlainText({ headers }: Pick<CachedResponse, 'headers'>): boolean {
  return /markdown|text\/plain/i.test(headers['content-type'] ?? '');
}

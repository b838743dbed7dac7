import { LRUCache } from 'lru-cache';
import type { Logins } from '../logins/logins.js';
import { isFresh } from './freshness.js';
import type { CachedResponse } from './responses.js';
import { NO_BODY } from './store.js';

const MAX_FILES = 1000;
const MAX_SECONDS = 300;

/**
 * Remembers, in memory, the sitemaps and llms.txt files that answered 404. Each crawl guesses at four or more, most
 * sites have none of them, and an agent crawls one site again and again.
 */
export class MissingFiles {
  readonly #responses = new LRUCache<string, CachedResponse>({ max: MAX_FILES });

  /** `ttl` is the cache's, in seconds. */
  constructor(
    private readonly ttl: number,
    private readonly logins: Logins,
  ) {}

  async load(url: URL, maxAge: number | undefined, request: () => Promise<CachedResponse>): Promise<CachedResponse> {
    const key = `${this.logins.idOf(url.href)} ${url.href}`;
    const known = this.#responses.get(key);
    const seconds = Math.min(maxAge ?? this.ttl, MAX_SECONDS);
    if (known && isFresh(known.checkedAt, 0, seconds)) return known;
    const response = await request();
    if (response.status === 404 && response.storable) this.#responses.set(key, { ...response, body: NO_BODY });
    else this.#responses.delete(key);
    return response;
  }
}

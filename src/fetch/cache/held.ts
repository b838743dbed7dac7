// What recent loads downloaded, held in memory alone, so that a follow-up on a page need not download it again.

import { LRUCache } from 'lru-cache';
import { type RenderSteps, renderingKey } from '../browser/steps.js';
import { isFresh } from './freshness.js';
import { type CachedRendering, type CachedResponse, variesByAccept } from './responses.js';
import { type CacheEntry, digest, NO_BODY } from './store.js';

const HELD_SECONDS = 300;
const HELD_BYTES = 64_000_000;

interface HeldEntry extends CacheEntry {
  /** `purge` finds an entry by these two. */
  url: string;
  pageUrl?: string;
  /** When the server last sent or confirmed it, and until when it is held, in epoch milliseconds. */
  checkedAt: number;
  heldUntil: number;
  reply?: Reply;
  rendering?: CachedRendering;
}

interface Reply {
  response: CachedResponse;
  cookies: string[];
}

interface HeldRequest {
  url: URL | string;
  variant: string;
  cookie?: string;
}

/** The entries of all loads. It has no other tier, so it may hold what must never reach a disk. */
export class HeldStore {
  readonly entries = new LRUCache<string, HeldEntry>({
    maxSize: HELD_BYTES,
    sizeCalculation: ({ body, reply, rendering }) =>
      body.length +
      (rendering?.screenshot?.image.base64.length ?? 0) +
      2 * (rendering?.html ?? JSON.stringify([reply?.response.headers, reply?.cookies])).length +
      2000,
    ttl: HELD_SECONDS * 1000,
    ttlAutopurge: true,
  });

  purgeMemory(matches: (entry: CacheEntry) => boolean): void {
    for (const [key, entry] of [...this.entries]) if (matches(entry)) this.entries.delete(key);
  }

  close(): void {
    this.entries.clear();
  }
}

/**
 * One load's use of the store. What it downloads is held only once it has given a page, since a follow-up must not
 * replay the way to a failure, such as a redirect with a spent token.
 */
export class HeldLoad {
  /** Undefined for an entry that is to be removed. */
  readonly #touched = new Map<string, HeldEntry | undefined>();

  constructor(
    private readonly store: HeldStore,
    private readonly scope: string,
    private readonly options: { followUp?: boolean; maxAge?: number },
  ) {}

  reply(request: HeldRequest): Reply | undefined {
    const reply = this.#get(this.#key(request))?.reply;
    return reply && (reply.response.variant === request.variant || !variesByAccept(reply.response)) ? reply : undefined;
  }

  holdReply(request: HeldRequest, reply: Reply): void {
    const { url, pageUrl, checkedAt, body } = reply.response;
    this.#hold(this.#key(request), { url, pageUrl, checkedAt, body, reply });
  }

  dropReply(request: HeldRequest): void {
    this.#touched.set(this.#key(request), undefined);
  }

  rendering(url: string, steps: RenderSteps): CachedRendering | undefined {
    return this.#get(digest(this.scope, renderingKey(url, steps)))?.rendering;
  }

  holdRendering(url: string, steps: RenderSteps, rendering: CachedRendering): void {
    this.#hold(digest(this.scope, renderingKey(url, steps)), {
      url,
      checkedAt: rendering.at,
      body: NO_BODY,
      rendering,
    });
  }

  /** Ends the load. One that failed removes every entry that it used. */
  finish(gavePage: boolean): void {
    const { entries } = this.store;
    for (const [key, entry] of this.#touched) {
      if (!gavePage || !entry) entries.delete(key);
      // A load that ran beside this one may have held a newer reply.
      else if (entry.checkedAt >= (entries.peek(key)?.checkedAt ?? 0)) entries.set(key, entry);
    }
    this.#touched.clear();
  }

  #get(key: string): HeldEntry | undefined {
    const { followUp, maxAge } = this.options;
    const entry = followUp ? this.store.entries.get(key) : undefined;
    if (!entry || Date.now() >= entry.heldUntil || !isFresh(entry.checkedAt, entry.heldUntil, maxAge)) return undefined;
    this.#touched.set(key, entry);
    return entry;
  }

  #hold(key: string, entry: Omit<HeldEntry, 'heldUntil'>): void {
    this.#touched.set(key, { ...entry, heldUntil: Date.now() + HELD_SECONDS * 1000 });
  }

  #key({ url, variant, cookie }: HeldRequest): string {
    return digest(this.scope, String(url), variant.startsWith('reader:') ? variant : 'page', cookie || '');
  }
}

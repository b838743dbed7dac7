import { LRUCache } from 'lru-cache';
import { untilAborted } from '../core/abort.js';
import type { CachedResponse } from './cache/responses.js';
import { NO_BODY } from './cache/store.js';

export interface KeepOptions<Value> {
  /** In bytes. */
  sizeOf(value: Value): number;
  /** Make it again, for this read and for those that follow. */
  renew?: boolean;
}

/** A value, with the responses that it was made of and the redirects that led to them. */
interface Kept<Value> {
  value: Value;
  responses: CachedResponse[];
  redirects: CachedResponse[];
}

const MAX_BYTES = 100_000_000;
const ENTRY_BYTES = 4000;
const IDLE_MILLISECONDS = 300_000;

/** What site readers have unpacked lately, so that the pages of one archive cost one download and one unpacking. */
export class ReaderMemory {
  readonly #kept = new LRUCache<string, Kept<unknown>>({
    maxSize: MAX_BYTES,
    ttl: IDLE_MILLISECONDS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  readonly #making = new Map<string, Promise<unknown>>();

  async get<Value>(
    key: string,
    make: () => Promise<Kept<Value>>,
    { sizeOf, renew }: KeepOptions<Value>,
    signal: AbortSignal,
  ): Promise<Kept<Value>> {
    // Work runs under its own caller's signal and timeout, so its failure is not passed on: the next in line tries.
    for (let other = this.#making.get(key); other; other = this.#making.get(key)) await untilAborted(other, signal);
    const known = renew ? undefined : this.#kept.get(key);
    if (known) return known as Kept<Value>;

    const making = make().then(({ value, responses, redirects }) => {
      const kept = { value, responses: responses.map((response) => ({ ...response, body: NO_BODY })), redirects };
      this.#kept.set(key, kept, { size: sizeOf(value) + ENTRY_BYTES });
      return kept;
    });
    const finish = (): boolean => this.#making.delete(key);
    this.#making.set(key, making.then(finish, finish));
    return making;
  }
}

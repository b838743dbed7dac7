import { LRUCache } from 'lru-cache';
import type { BodyLease } from '../body-budget.js';
import type { DiskStore } from './disk.js';
import { type CacheEntry, decodeEntry, encodeEntry, type Store } from './store.js';

/** How long memory and Redis keep an entry, and so how long an offset or a cursor can rely on an earlier call. */
export const SNAPSHOT_SECONDS = 3600;

/** One entry counts for at most this share of memory, so that a huge page does not evict what was stored with it. */
const MAX_ENTRY_SHARE = 0.4;

/** For entries that the disk has too. A service fills this within a minute, and from then on its memory stays level. */
const COPY_BYTES = 16_000_000;
/** For entries that have no other home. */
const SOLE_BYTES = 96_000_000;

interface Tiers {
  disk?: DiskStore;
  /** The store that replicas share. */
  shared?: Store;
}

export interface CachePlacement {
  /** True by default. A crawl passes false, as its pages would evict everything else. */
  memory?: boolean;
  disk?: boolean;
  /** Redis takes a confidential entry only if Redis itself saves nothing to a disk. */
  isConfidential?: boolean;
}

export interface CacheRead extends Pick<CachePlacement, 'memory'> {
  /** With it, a large entry on the disk waits for room as a download does, and may be refused as busy. */
  lease?: BodyLease;
}

/** Entries in up to three tiers: Redis, memory and the disk. Callers share the objects in memory, and never mutate them. */
export class Cache {
  readonly #copies = inMemory(COPY_BYTES);
  readonly #sole = inMemory(SOLE_BYTES);
  readonly #disk: DiskStore | undefined;
  readonly #shared: Store | undefined;

  constructor({ disk, shared }: Tiers) {
    this.#disk = disk;
    this.#shared = shared;
  }

  /** The shared store comes first, so that every replica sees the same version. */
  async get<Entry extends CacheEntry>(
    key: string,
    { memory = true, lease }: CacheRead = {},
  ): Promise<Entry | undefined> {
    const sharedBytes = this.#shared && (await this.#shared.get(key));
    if (sharedBytes) return decodeEntry(sharedBytes) as Entry | undefined;
    const held = this.#copies.get(key) ?? this.#sole.get(key);
    if (held) return held as Entry;
    const bytes = await this.#disk?.get(key, lease);
    const entry = bytes && decodeEntry(bytes);
    // A write during the read is newer than the file.
    if (entry && memory && !this.isInMemory(key)) hold(this.#copies, key, entry, bytes.length);
    return entry as Entry | undefined;
  }

  get isShared(): boolean {
    return this.#shared !== undefined;
  }

  isInMemory(key: string): boolean {
    return this.#copies.has(key) || this.#sole.has(key);
  }

  /** Replaces the entry. A tier that `placement` leaves out loses its old one. */
  async put<Entry extends CacheEntry>(
    key: string,
    entry: Entry,
    { memory = true, disk, isConfidential }: CachePlacement,
  ): Promise<void> {
    this.#forget(key);
    if (!memory && !this.#disk && !this.#shared) return;
    const bytes = encodeEntry(entry);
    if (memory) hold(disk && this.#disk?.takes(bytes) ? this.#copies : this.#sole, key, entry, bytes.length);
    await Promise.all([
      this.#shared?.put(key, bytes, isConfidential),
      disk ? this.#disk?.put(key, bytes) : this.#disk?.delete(key),
    ]);
  }

  /** Removes the entry from memory and the disk. Entries in Redis only expire. */
  async delete(key: string): Promise<void> {
    this.#forget(key);
    await this.#disk?.delete(key);
  }

  /** Removes from memory the entries that `matches` accepts. */
  purgeMemory(matches: (entry: CacheEntry) => boolean): void {
    for (const [key, entry] of [...this.#copies, ...this.#sole]) if (matches(entry)) this.#forget(key);
  }

  async close(): Promise<void> {
    this.#copies.clear();
    this.#sole.clear();
    await this.#disk?.close();
  }

  #forget(key: string): void {
    this.#copies.delete(key);
    this.#sole.delete(key);
  }
}

function inMemory(maxSize: number): LRUCache<string, CacheEntry> {
  return new LRUCache({ maxSize, ttl: SNAPSHOT_SECONDS * 1000 });
}

/** As objects, an entry takes about twice its encoded size. */
function hold(memory: LRUCache<string, CacheEntry>, key: string, entry: CacheEntry, encodedBytes: number): void {
  memory.set(key, entry, { size: Math.min(2 * encodedBytes + 1000, Math.floor(memory.maxSize * MAX_ENTRY_SHARE)) });
}

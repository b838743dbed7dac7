import { LRUCache } from 'lru-cache';
import type { BodyLease } from '../body-budget.js';
import type { DiskStore } from './disk.js';
import { type CacheEntry, decodeEntry, encodeEntry, type Store } from './store.js';

/** How long memory and Redis keep an entry, and so how long an offset or a cursor can rely on an earlier call. */
export const SNAPSHOT_SECONDS = 3600;

/** One entry counts for at most this share of memory, so that a huge page does not evict what was stored with it. */
const MAX_ENTRY_SHARE = 0.4;

interface Tiers {
  memoryBytes: number;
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
  readonly #memory: LRUCache<string, CacheEntry>;
  readonly #disk: DiskStore | undefined;
  readonly #shared: Store | undefined;

  constructor({ memoryBytes, disk, shared }: Tiers) {
    this.#memory = new LRUCache({ maxSize: memoryBytes, ttl: SNAPSHOT_SECONDS * 1000 });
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
    const held = this.#memory.get(key);
    if (held) return held as Entry;
    const bytes = await this.#disk?.get(key, lease);
    const entry = bytes && decodeEntry(bytes);
    // A write during the read is newer than the file.
    if (entry && memory && !this.#memory.has(key)) this.#putInMemory(key, entry, bytes.length);
    return entry as Entry | undefined;
  }

  get isShared(): boolean {
    return this.#shared !== undefined;
  }

  isInMemory(key: string): boolean {
    return this.#memory.has(key);
  }

  /** Replaces the entry. A tier that `placement` leaves out loses its old one. */
  async put<Entry extends CacheEntry>(
    key: string,
    entry: Entry,
    { memory = true, disk, isConfidential }: CachePlacement,
  ): Promise<void> {
    if (!memory) this.#memory.delete(key);
    if (!memory && !this.#disk && !this.#shared) return;
    const bytes = encodeEntry(entry);
    if (memory) this.#putInMemory(key, entry, bytes.length);
    await Promise.all([
      this.#shared?.put(key, bytes, isConfidential),
      disk ? this.#disk?.put(key, bytes) : this.#disk?.delete(key),
    ]);
  }

  /** Removes the entry from memory and the disk. Entries in Redis only expire. */
  async delete(key: string): Promise<void> {
    this.#memory.delete(key);
    await this.#disk?.delete(key);
  }

  /** Removes from memory the entries that `matches` accepts. */
  purgeMemory(matches: (entry: CacheEntry) => boolean): void {
    for (const [key, entry] of [...this.#memory]) if (matches(entry)) this.#memory.delete(key);
  }

  async close(): Promise<void> {
    this.#memory.clear();
    await this.#disk?.close();
  }

  /** As objects, an entry takes about twice its encoded size. */
  #putInMemory(key: string, entry: CacheEntry, encodedBytes: number): void {
    const size = Math.min(2 * encodedBytes + 1000, Math.floor(this.#memory.maxSize * MAX_ENTRY_SHARE));
    this.#memory.set(key, entry, { size });
  }
}

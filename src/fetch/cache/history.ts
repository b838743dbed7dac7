import { withoutAnchor } from '../../core/hosts.js';
import type { Page } from '../../core/page.js';
import type { AccessScope, PageOptions } from '../types.js';
import type { Cache, CacheRead } from './cache.js';
import { optionsKey, placementOf, snapshotKey } from './snapshots.js';
import { type CacheEntry, digest, NO_BODY } from './store.js';

/** A text that was read. The page is stored apart, in the same entry as its snapshot. */
export interface ReadCopy {
  /** The URL that answered. */
  url: string;
  hash: string;
  /** How the text was made. Texts of different forms differ even if the page has not changed. */
  form: string;
  /** When the server last sent or confirmed it, in epoch milliseconds. */
  fetchedAt: number;
  /** When a fetch first gave a newer text. */
  replacedAt?: number;
  storable: boolean;
  scope: AccessScope;
  /** It came from the index, which masks secrets. */
  isMasked?: boolean;
  /** Some of its posts or items could not be read. */
  isPartial?: boolean;
}

export interface History {
  /** The copy read last, then the different one that was read before it. */
  versions: ReadCopy[];
  /** When `changes` first gave the difference between the two, and for which section. */
  shown?: { at: number; section?: string };
}

/** The last two texts that fetches gave for a URL, in one view. They last until the cache evicts them. */
export class HistoryStore {
  constructor(
    private readonly cache: Cache,
    private readonly scope: string,
  ) {}

  async get(url: string, options: PageOptions): Promise<History> {
    const { versions = [], shown } = (await this.cache.get<CacheEntry & History>(this.#key(url, options))) ?? {};
    return { versions, shown };
  }

  put(url: string, options: PageOptions, history: History): Promise<void> {
    return this.cache.put(this.#key(url, options), { ...history, body: NO_BODY }, placementOf(history.versions));
  }

  async page(copy: ReadCopy, read: CacheRead): Promise<Page | undefined> {
    return (await this.cache.get<CacheEntry & { page: Page }>(snapshotKey(this.scope, copy), read))?.page;
  }

  putPage(copy: ReadCopy, page: Page): Promise<void> {
    const entry = { page: { ...page, main: undefined }, body: NO_BODY };
    return this.cache.put(snapshotKey(this.scope, copy), entry, placementOf([copy]));
  }

  #key(url: string, options: PageOptions): string {
    return digest('history', this.scope, withoutAnchor(url), ...optionsKey(options));
  }
}

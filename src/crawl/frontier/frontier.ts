import type { Trail } from '../../fetch/types.js';
import type { Job } from '../job.js';
import type { LinkPriority, LinkRating } from '../link-priority.js';

export interface FrontierEntry {
  url: string;
  kind: Job['kind'];
  depth: number;
  rating: LinkRating;
  redirects?: number;
  /** The access that those redirects took, which passes to the page. */
  trail?: Trail;
  /** It goes after all other entries, whatever its rating. */
  isDeferred?: boolean;
  /** No link led to it in this crawl, so its absence is no failure: a guessed sitemap, or a page saved earlier. */
  isOptional?: boolean;
  /** It may be the Markdown twin of an HTML page. */
  isTwin?: boolean;
  /** The URL pattern of the page that linked to it, unless a page with no pattern did too. */
  sourcePattern?: string;
}

export type KeyedEntry = [key: string, entry: FrontierEntry];

/** Entries with one score, first in, first out. */
interface Bucket {
  sample: FrontierEntry;
  keys: string[];
  next: number;
}

const DEFERRAL = 1e6;

/**
 * The URLs that a crawl has yet to visit, as a priority queue; equals keep their order. Scores change as more links
 * are seen, so entries that always score the same share a bucket, and only buckets are scored.
 */
export class Frontier {
  readonly #priority: LinkPriority;
  readonly #entries = new Map<string, FrontierEntry>();
  readonly #buckets = new Map<string, Bucket>();
  #sitemapCount = 0;

  constructor(priority: LinkPriority) {
    this.#priority = priority;
  }

  /** How many pages wait, sitemaps aside. */
  get pageCount(): number {
    return this.#entries.size - this.#sitemapCount;
  }

  get(key: string): FrontierEntry | undefined {
    return this.#entries.get(key);
  }

  /** Adds an entry, or replaces the one with its key. */
  set(key: string, entry: FrontierEntry): void {
    const before = this.#entries.get(key);
    if (!before && entry.kind === 'sitemap') this.#sitemapCount++;
    this.#entries.set(key, entry);
    const name = this.#bucketName(entry);
    if (before && this.#bucketName(before) === name) return;
    const bucket = this.#buckets.get(name) ?? { sample: entry, keys: [], next: 0 };
    this.#buckets.set(name, bucket);
    bucket.keys.push(key);
  }

  delete(key: string): void {
    if (this.#entries.get(key)?.kind === 'sitemap') this.#sitemapCount--;
    this.#entries.delete(key);
  }

  first(): KeyedEntry | undefined {
    let first: KeyedEntry | undefined;
    let highest = Number.NEGATIVE_INFINITY;
    for (const [name, bucket] of this.#buckets) {
      const { rating, isDeferred } = bucket.sample;
      const score = this.#priority.score(rating) - (isDeferred ? DEFERRAL : 0);
      const head = score > highest && this.#head(name, bucket);
      if (head) [first, highest] = [head, score];
    }
    return first;
  }

  entries(): KeyedEntry[] {
    return [...this.#entries];
  }

  /** Keys that have left a bucket stay in its list until they are reached. */
  #head(name: string, bucket: Bucket): KeyedEntry | undefined {
    for (; bucket.next < bucket.keys.length; bucket.next++) {
      const key = bucket.keys[bucket.next] as string;
      const entry = this.#entries.get(key);
      if (entry && this.#bucketName(entry) === name) return [key, entry];
    }
    this.#buckets.delete(name);
    return undefined;
  }

  #bucketName({ rating, isDeferred }: FrontierEntry): string {
    return `${isDeferred ? 'deferred ' : ''}${this.#priority.groupKey(rating)}`;
  }
}

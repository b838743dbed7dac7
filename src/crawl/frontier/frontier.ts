import { lastAtOrBefore } from '../../core/page-text.js';
import type { Trail } from '../../fetch/types.js';
import type { Job } from '../job.js';
import type { LinkPriority, LinkRating } from '../link-priority.js';

export interface FrontierEntry {
  url: string;
  kind: Job['kind'];
  depth: number;
  rating: LinkRating;
  /** What the site's search data or the index calls the page. */
  title?: string;
  /** The entry stands for a manual's search data. */
  searchData?: Job['searchData'];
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
  score: number;
  keys: string[];
  next: number;
}

const DEFERRAL = 1e6;

/**
 * The URLs that a crawl has yet to visit, as a priority queue. Scores are rounded and so are few: the entries with one
 * score share a bucket, in which they keep their order.
 */
export class Frontier {
  readonly #entries = new Map<string, FrontierEntry>();
  /** Sorted by score, the highest last. */
  readonly #buckets: Bucket[] = [];
  #sitemapCount = 0;

  constructor(private readonly priority: LinkPriority) {}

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
    const score = this.#score(entry);
    if (before && this.#score(before) === score) return;
    const at = lastAtOrBefore(this.#buckets, score, (bucket) => bucket.score);
    const bucket = this.#buckets[at];
    if (bucket?.score === score) bucket.keys.push(key);
    else this.#buckets.splice(at + 1, 0, { score, keys: [key], next: 0 });
  }

  delete(key: string): void {
    if (this.#entries.get(key)?.kind === 'sitemap') this.#sitemapCount--;
    this.#entries.delete(key);
  }

  /** A key that was deleted or rescored stays in its old bucket, and is passed over here. */
  first(): KeyedEntry | undefined {
    for (let bucket = this.#buckets.at(-1); bucket; bucket = this.#buckets.at(-1)) {
      for (; bucket.next < bucket.keys.length; bucket.next++) {
        const key = bucket.keys[bucket.next] as string;
        const entry = this.#entries.get(key);
        if (entry && this.#score(entry) === bucket.score) return [key, entry];
      }
      this.#buckets.pop();
    }
    return undefined;
  }

  entries(): KeyedEntry[] {
    return [...this.#entries];
  }

  #score({ rating, isDeferred }: FrontierEntry): number {
    return this.priority.score(rating) - (isDeferred ? DEFERRAL : 0);
  }
}

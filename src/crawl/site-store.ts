import type { KnownUrl, SavedCopy, SiteChanges } from '../core/kept-site.js';
import type { CrawledPage } from './crawler.js';
import type { EarlierCrawl } from './resume.js';

/** A page that answered, on its way into a store. */
export interface Visit extends Pick<CrawledPage, 'url' | 'depth'> {
  /** The crawl's scope, for the next `EarlierCrawl`. */
  root: string;
  found: KnownUrl[];
  /** Absent if the site confirmed the saved copy. */
  result?: NonNullable<CrawledPage['result']> & { copy: SavedCopy };
}

/** Where a site is kept: a crawl folder, or the index. `recrawl` decides what to write and remove. */
export interface SiteStore {
  /** What it held when it was opened. */
  readonly earlier: EarlierCrawl;
  savedText(url: string): Promise<string | undefined>;
  /** Calls `onSaved` once the page would survive a kill. */
  record(visit: Visit, onSaved: () => void): Promise<void>;
  /** Drops pages that the site no longer has. Their URLs stay known, in case they come back. */
  remove(urls: string[]): Promise<void>;
}

/** Gathers a store's `SiteChanges`. */
export class ChangeLog {
  readonly #byUrl = new Map<string, keyof SiteChanges>();

  note(url: string, change: keyof SiteChanges): void {
    this.#byUrl.set(url, change);
  }

  list(): SiteChanges {
    const changes: SiteChanges = { added: [], changed: [], removed: [] };
    for (const [url, change] of this.#byUrl) changes[change].push(url);
    for (const urls of Object.values(changes)) urls.sort();
    return changes;
  }
}

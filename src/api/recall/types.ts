import type { Failure } from '../../core/errors.js';
import type { Warnings } from '../../core/notice.js';
import type { CrawlReport } from '../../crawl/report.js';
import type { Passage } from '../../read/rank/passages.js';
import type { IndexedSite } from '../../recall/indexed-site.js';
import type { CallOptions, LongCallOptions } from '../call-options.js';
import type { SaveOptions, SiteUpdate } from '../crawl/types.js';

export type { IndexedSite };

export interface RecallOptions extends CallOptions {
  /** A host, with its subdomains, a URL prefix, or a package such as `pypi:requests@2`. Every site by default. */
  site?: string;
  /** Most characters of passages, URLs and titles. The `maxLength` setting by default. */
  maxLength?: number;
  /** The same in bytes of UTF-8. No limit by default. */
  byteLimit?: number;
}

export interface RecalledPage {
  url: string;
  title: string;
  /** When the server last sent or confirmed this text, in ISO 8601. */
  fetchedAt: string;
  /** For a page of an added site: when a later read found it changed or gone. The passages are the added text. */
  changedAt?: string;
  /** Best first. `fetch` opens each `startIndex` at the passage, even if the site has changed or is down. */
  passages: Passage[];
}

export interface RecallResult extends Warnings {
  /** The pages with the best passages, best first. */
  pages: RecalledPage[];
  /** The pages in the index that these settings may see. */
  pagesIndexed: number;
  /** Those of them that `site` stands for. */
  pagesSearched: number;
  /** Nothing that was found is likely to answer the query. */
  weakMatch: boolean;
  /** The query's words that the pages searched never use. */
  unusedWords: string[];
  /** With a weak match, what the index holds. */
  sites?: IndexedSite[];
}

export type IndexAddOptions = SaveOptions;
export type IndexRefreshOptions = LongCallOptions & Pick<SaveOptions, 'forceRemove'>;

/** What adding or refreshing did to one site. */
export interface IndexUpdate extends SiteUpdate {
  /** The URL under which its pages lie. */
  site: string;
  /** The pages that it has in the index now. */
  pages: number;
  added: number;
  changed: number;
}

export interface IndexCrawl extends IndexUpdate {
  report: CrawlReport;
}

/** One site's refresh, or why it failed. */
export type IndexRefresh = (IndexCrawl & { error?: undefined }) | { site: string; error: Failure };

/** The sites that `recall` searches. With the index off, each call throws `not_configured`. */
export interface WebIndex {
  /** Crawls a site and keeps it. The same call again resumes an interrupted crawl, or refreshes a finished one. */
  add(url: string | URL, options?: IndexAddOptions): Promise<IndexCrawl>;
  /** Keeps the site in a folder that `webtrawl crawl --out` wrote, with no network. */
  addFolder(dir: string, options?: CallOptions): Promise<IndexUpdate>;
  /** Added sites first, then the origins of pages that were merely read. */
  list(options?: CallOptions): Promise<IndexedSite[]>;
  /** Revalidates the added sites under `site`, or all of them. One site's failure does not stop the rest. */
  refresh(site?: string | URL, options?: IndexRefreshOptions): Promise<IndexRefresh[]>;
  /**
   * Deletes the pages of a host, a URL prefix or an added site from the index and the cache, leaving no text on disk.
   * `stayed` counts a removed site's pages that another added site holds.
   */
  remove(site: string | URL): Promise<{ removed: number; stayed?: number }>;
  /** Empties the index, even a corrupt one, and the cache. */
  clear(): Promise<{ removed: number }>;
}

import type { CrawlReport } from '../crawl/report.js';
import type { CallOptions } from './call-options.js';
import type { CrawlOptions, SavedCrawl, SaveOptions, SiteMap, Survey, SurveyOptions } from './crawl/types.js';
import type { Download, FetchManyOptions, FetchOptions, FetchOutcome, FetchResult } from './fetch/types.js';
import type { GrepOptions, GrepResult } from './grep/types.js';
import type { RecallOptions, RecallResult, WebIndex } from './recall/types.js';
import type { WebSearchOptions, WebSearchResponse } from './search/types.js';

/** Every method fails with a `WebError`. */
export interface Web {
  /** Searches with the configured provider. */
  search(query: string, options?: WebSearchOptions): Promise<WebSearchResponse>;
  /** Reads a page or document as Markdown: all of it, a part, a section, its outline or its best passages. */
  fetch(url: string | URL, options?: FetchOptions): Promise<FetchResult>;
  /** Reads up to 200 pages, rate-limited by host. They come in the order given, and one failure does not fail the rest. */
  fetchMany(urls: readonly (string | URL)[], options?: FetchManyOptions): Promise<FetchOutcome[]>;
  /** Gives a URL's bytes as they came, up to the `maxBytes` setting. It uses no site reader, browser or cache. */
  download(url: string | URL, options?: CallOptions): Promise<Download>;
  /** Finds the lines that match, in a page or across a site. */
  grep(url: string | URL, pattern: string, options?: GrepOptions): Promise<GrepResult>;
  /** Yields pages as they arrive, no faster than they are taken, and returns the report. */
  crawl(url: string | URL, options?: CrawlOptions): AsyncGenerator<FetchResult, CrawlReport>;
  /** A crawl in one value, as `web_crawl` gives it: a map of the site, or its best passages for a query. */
  survey(url: string | URL, options?: SurveyOptions): Promise<Survey>;
  /** Lists a site's URLs from its sitemaps, search data and links, reading as few pages as it can. */
  map(url: string | URL, options?: SurveyOptions): Promise<SiteMap>;
  /** Keeps a site in a folder, as Markdown files. The same call again resumes an interrupted crawl, or refreshes a finished one. */
  save(url: string | URL, dir: string, options?: SaveOptions): Promise<SavedCrawl>;
  /** The best passages of the pages read or added before, with no network. */
  recall(query: string, options?: RecallOptions): Promise<RecallResult>;
  /** Adds, lists, refreshes and removes the sites that `recall` searches. */
  index: WebIndex;
  /** Cancels running calls, and lets go of connections, threads and the browser. */
  close(): Promise<void>;
}

/**
 * The library: `createWeb`, and the wiring of everything below it.
 *
 * - web.ts checks a call's arguments, and loads that call's code, which operations.ts lists.
 * - runtime.ts builds the long-lived parts from the settings: the loader, the caches, the thread pool, the index.
 * - `fetch/`, `grep/`, `crawl/`, `search/` and `recall/` each hold one call: its options, its types and its steps.
 * - `settings/` declares the settings, and merges flags, the file and variables.
 * - `jobs/` runs and keeps the service's crawl and batch jobs.
 * - `redis/` lets several machines share crawl jobs, rate limits and snapshots.
 */
export type { CallOptions, LongCallOptions } from './call-options.js';
export type {
  CrawlOptions,
  MappedUrl,
  SavedCrawl,
  SaveOptions,
  SiteChanges,
  SiteMap,
  SiteUpdate,
  Survey,
  SurveyedPage,
  SurveyOptions,
} from './crawl/types.js';
export type { Download, FetchManyOptions, FetchOptions, FetchOutcome, FetchResult } from './fetch/types.js';
export type { GrepOptions, GrepResult, Match, MatchingPage } from './grep/types.js';
export type {
  IndexAddOptions,
  IndexCrawl,
  IndexedSite,
  IndexRefresh,
  IndexRefreshOptions,
  IndexUpdate,
  RecalledPage,
  RecallOptions,
  RecallResult,
  WebIndex,
} from './recall/types.js';
export type { WebSearchOptions, WebSearchResponse, WebSearchResult } from './search/types.js';
export type {
  CacheSettings,
  CrawlSettings,
  IndexSettings,
  LoginSettings,
  Settings,
  SiteName,
  SiteSettings,
  WebSettings,
} from './settings/types.js';
export type { Web } from './types.js';
export { createWeb } from './web.js';

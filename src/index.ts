// The public surface. docs/architecture.md explains the folders.
export * from './api/index.js';
export * from './core/index.js';
export type { CrawlReport, SkipReason, UnreadLink } from './crawl/report.js';
export * from './html/index.js';
export * from './mcp/index.js';
export type { OutlineEntry, Passage } from './read/index.js';
export {
  BraveProvider,
  type Freshness,
  type ProviderChoice,
  type ProviderOptions,
  type ProviderReply,
  resolveProvider,
  runSearch,
  type SearchContext,
  type SearchNotice,
  type SearchOptions,
  type SearchOutcome,
  type SearchProvider,
  type SearchResponse,
  type SearchResult,
  type SearchSetting,
  SearxngProvider,
  TavilyProvider,
  type TimedSearchOptions,
} from './search/index.js';

import type { Notice } from '../core/notice.js';
import type { RateLimiter } from '../core/rate-limiter.js';

export type Freshness = 'day' | 'week' | 'month' | 'year';

export interface SearchOptions {
  /** 8 by default. */
  maxResults?: number;
  /** Counted from 1, which is the default. */
  page?: number;
  /** Only pages this recent. Any age by default. */
  freshness?: Freshness;
  /** Only these domains and their subdomains. All by default. */
  includeDomains?: string[];
  /** Never these domains or their subdomains. None by default. */
  excludeDomains?: string[];
  /** Stops the search. */
  signal?: AbortSignal;
}

export interface TimedSearchOptions extends SearchOptions {
  /** Seconds for the whole search, with its waits and failovers. No limit by default. */
  timeLimit?: number;
}

/** What the operator's other settings mean for a search. */
export interface SearchContext {
  rateLimiter: RateLimiter;
  proxy?: string | false;
  userAgent: string;
  /** Seconds that a provider has to answer. */
  timeout: number;
}

export interface SearchResult {
  title: string;
  url: string;
  snippet: string;
  /** A date, or words such as "2 days ago". */
  age?: string;
}

/** The code of a custom provider's warning. Its text may come from remote data, so it is untrusted. */
export const CUSTOM_WARNING = 'provider_warning';

export interface SearchNotice extends Notice {
  /** The provider's own words, such as its corrected query. Untrusted. */
  quote?: string;
}

export interface SearchResponse {
  /** The name of the provider that answered. */
  provider: string;
  results: SearchResult[];
  /** Direct answers that name no page, such as SearXNG's unit conversions. Untrusted. */
  answers?: string[];
  /** The text of each notice. */
  warnings: string[];
  /** Each warning with its stable code. */
  notices: SearchNotice[];
}

/** Warn of any option that could not be applied. Domains and count are enforced afterwards, so they may be ignored. */
export type ProviderReply = SearchResult[] | { results: SearchResult[]; warnings?: string[]; provider?: string };

export interface SearchProvider {
  name: string;
  /** Asked before every search, so it must be quick. */
  isConfigured(): boolean;
  /** One line that says what to set, for when `isConfigured` is false. */
  whyNotConfigured?(): string | undefined;
  search(query: string, options: SearchOptions & { context?: SearchContext }): Promise<ProviderReply>;
}

export interface ProviderOptions {
  /** The key. By default it is read from a variable. */
  apiKey?: string;
  /** The variable to read when `apiKey` is empty. By default the provider's own, such as `BRAVE_API_KEY`. */
  apiKeyEnv?: string;
  /** The provider's own path is appended. */
  baseUrl?: string;
  /** The whole endpoint. It wins over `baseUrl`. */
  apiUrl?: string;
  /** A two-letter code, such as `DE`. */
  country?: string;
  /** A language tag, such as `de` or `pt-BR`. */
  language?: string;
  /** The provider's own default, if unset. */
  safesearch?: 'off' | 'moderate' | 'strict';
  /** Seconds. The general `timeout` setting by default. */
  timeout?: number;
  /** Sent with every request. `${NAME}` in a value reads a variable. */
  headers?: Record<string, string>;
  /** With no key, use the free, rate-limited endpoint of Parallel, Keenable, Exa or Tavily. */
  keyless?: boolean;
}

/** A string is a provider's name, `free`, or a module's path. */
export type ProviderChoice = string | SearchProvider | ({ provider: string | SearchProvider } & ProviderOptions);

/** A list fails over in order. */
export type SearchSetting = ProviderChoice | readonly ProviderChoice[];

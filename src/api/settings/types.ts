import type { SearchSetting } from '../../search/types.js';

export interface CacheSettings {
  /** `webtrawl` in the user's cache folder by default. */
  dir: string;
  /** The most that it takes on disk. 500 MB by default. */
  maxBytes: number;
  /** The TTL of a response with no Cache-Control or Expires. 300 by default. */
  ttl: number;
}

export interface IndexSettings {
  /** `webtrawl` in the user's data folder by default. */
  dir: string;
  /** The size past which pages that were merely read are evicted, oldest first. 1 GB by default. */
  maxBytes: number;
  /** On the HTTP service, also index what clients read, for all of them to recall. False by default: added sites only. */
  shareReads: boolean;
}

export interface CrawlSettings {
  /** Requests at once to one host, across all calls. 4 by default. */
  concurrency: number;
  /** Seconds between requests to one host. 0 by default; a Crawl-delay in robots.txt overrides it. */
  delay: number;
}

export interface LoginSettings {
  /** The path of a cookies.txt file. Without it, the origin has the login that `webtrawl login` saved, if any. */
  cookies?: string;
  /** Let a call press controls on this origin, though it has credentials. `false` by default. */
  allowClicks?: boolean;
}

export interface SiteSettings {
  /** A further origin that the reader serves, such as a GitHub Enterprise server. */
  url?: string;
  /** The base of its API. */
  apiUrl?: string;
  /** For `crates` and `go`: a server in place of docs.rs or pkg.go.dev. */
  docsUrl?: string;
  /** The variable that holds a token for the API. None is read by default. */
  tokenEnv?: string;
}

export type SiteName =
  'github' | 'stackexchange' | 'hackernews' | 'discourse' | 'googledocs' | 'wayback' | 'npm' | 'pypi' | 'crates' | 'go';

/** The operator's choices, complete and checked. Times are in seconds. */
export interface Settings {
  /** A provider, `free`, or a list to fail over in order. By default, the first provider whose variable is set. */
  search?: SearchSetting;
  /** `always` lists web_search even with no provider. `when-usable` by default. */
  offerSearch: 'when-usable' | 'always';
  /** The private addresses that may be opened: `host`, `host:port` or a CIDR range. None by default. */
  allowPrivate: string[];
  /** If not empty, only these domains and their subdomains are opened. Empty by default. */
  allowDomains: string[];
  /** These domains and their subdomains are never opened. Empty by default. */
  denyDomains: string[];
  /** Request headers by origin. None by default. */
  headers: Record<string, Record<string, string>>;
  /** Signed-in reading, by origin. None by default. */
  logins: Record<string, LoginSettings>;
  /** An HTTP proxy, or `false` for none. By default from HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
  proxy?: string | false;
  /** Let the proxy resolve names, which makes it the guard. `false` by default. */
  trustProxy: boolean;
  /** For one page or search, redirects and conversion included. 30 by default. */
  timeout: number;
  /** The largest body, after decompression. 50 MB by default. */
  maxBytes: number;
  /** Characters in a tool's result, unless the call gives `max_length`. 9,000 by default. */
  maxLength: number;
  /** Its first word is the robots.txt token. `webtrawl/VERSION` by default. */
  userAgent: string;
  /** A URL or e-mail address to add to the user agent. None by default. */
  contact?: string;
  /** When robots.txt is obeyed. `crawl` by default. */
  robots: 'crawl' | 'always' | 'never';
  /** The HTTP cache, or `false` for none. */
  cache: CacheSettings | false;
  /** The index of pages read, or `false` for none. */
  index: IndexSettings | false;
  /** The cache and the index as they would be if on, so that what they kept can be removed; and the saved logins. */
  stores: { cache: CacheSettings; index: IndexSettings; logins: { dir: string } };
  /** Site readers: `false` turns one off. All are on by default. */
  sites: Partial<Record<SiteName, SiteSettings | boolean>>;
  /** `auto`, the default, loads an empty single-page app in a browser. */
  render: 'auto' | 'never';
  /** Chrome, Chromium or Edge. By default it is looked for in the usual places. */
  browserPath?: string;
  /** `auto`, the default, reads scanned PDF pages with `tesseract`, if that is installed. */
  ocr: 'auto' | 'never';
  /** Tesseract's codes, such as `deu`. By default the document's language, or else English. */
  ocrLanguages: string[];
  /** The rate limit for each host. */
  crawl: CrawlSettings;
  /** The bearer token that the HTTP service requires. None by default. */
  token?: string;
  /** Host names that the HTTP service accepts besides loopback. None by default. */
  publicHosts: string[];
  /** Calls that the HTTP service works on at once. 200 by default. */
  maxCalls: number;
  /** Redis, for crawls on workers and for state shared by replicas. None by default. */
  redisUrl?: string;
}

/** What `createWeb` takes. Whatever is left out comes from a `WEBTRAWL_*` variable, or else from the default. */
export interface WebSettings extends Partial<Omit<Settings, 'cache' | 'index' | 'crawl' | 'stores'>> {
  /** The HTTP cache on disk. On by default. */
  cache?: Partial<CacheSettings> | boolean;
  /** The index that `recall` searches. On by default, unless `cache` is `false`. */
  index?: Partial<IndexSettings> | boolean;
  /** The rate limit for each host. */
  crawl?: Partial<CrawlSettings>;
}

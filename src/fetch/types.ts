import type { Notice } from '../core/notice.js';
import type { ConvertOptions, Page } from '../core/page.js';
import type { PageRange } from '../core/page-numbers.js';
import type { ProxySetting } from '../net/proxy.js';
import type { Screenshot, ScreenshotRequest } from './browser/screenshot.js';
import type { PageActions } from './browser/steps.js';

/** The operator's settings that loading depends on. Times are in seconds. */
export interface LoaderSettings {
  userAgent: string;
  /** By origin. */
  headers: Record<string, Record<string, string>>;
  /** By origin. `cookies` is a file's path. */
  logins: Record<string, { cookies?: string; allowClicks?: boolean }>;
  proxy?: ProxySetting;
  timeout: number;
  maxBytes: number;
  robots: 'crawl' | 'always' | 'never';
  render: 'auto' | 'never';
  ocr: 'auto' | 'never';
  ocrLanguages: string[];
  cache: { ttl: number } | false;
  crawl: { concurrency: number; delay: number };
}

/** All that decides which text a URL gives. */
export interface PageOptions extends ConvertOptions {
  /** Use a browser even if the page has text without one. */
  render?: boolean;
  /** Read an archive's copy instead of the site. */
  archived?: boolean;
  /** What to do to the page in a browser before it is read. It needs `render`. */
  actions?: PageActions;
  /** Also take a picture, which leaves the text as it is. It needs `render`. */
  screenshot?: ScreenshotRequest;
}

export interface LoadOptions extends PageOptions {
  signal: AbortSignal;
  /** Accept a cached copy up to this many seconds old, whatever its headers say. 0 asks the site. */
  maxAge?: number;
  /** Fail in place of any download or rendering. */
  cacheOnly?: boolean;
  /** An offset that an earlier call gave. The page comes from the snapshot that it belongs to. */
  startIndex?: number;
  /** Keep to the host's rate limit, however long the wait for a turn. A crawl's loads always do. */
  paced?: boolean;
  /** The URL came from a page or a search provider and not from the caller, so messages name only its origin. */
  linked?: boolean;
  /** The call looks into a page that may just have been read, so what that load downloaded will do, even if `no-store`. */
  followUp?: boolean;
  /** The pages of a PDF that the caller will look at, which OCR reads in place of the first unread ones. */
  pdfPages?: PageRange;
  /** Record the page as read, and set `earlier` on it. */
  tracking?: Tracking;
}

export interface Tracking {
  /** The caller will show the differences, of `section` alone if that is set, so it needs the earlier text. */
  compares: boolean;
  section?: string;
}

/** How a loaded page relates to the copy read before. Times are epoch milliseconds. */
export interface EarlierCopy {
  outcome: 'same' | 'changed' | 'none' | 'evicted' | 'incomparable';
  readAt?: number;
  /** When these same differences were first shown, if they have been. */
  shownAt?: number;
  /** For a caller that compares, if the page has changed. The index's copy has its secrets masked. */
  copy?: { page: Page; storable: boolean; scope: AccessScope; isMasked?: boolean };
}

export interface DownloadedPage {
  bytes: number;
  /** How long the host took, not counting any wait for its rate limit. */
  seconds: number;
}

/** Hears that a page has arrived. Its conversion waits for the promise, and that wait is not part of its timeout. */
export type OnDownloaded = (page: DownloadedPage) => Promise<void>;

export interface CrawlLoadOptions {
  /** Save a snapshot, because offsets into the page will be handed out. */
  snapshot: boolean;
  /** OCR reads as many pages of a scan as the time allows, and not just a few. */
  readsAllScans?: boolean;
  skipsCache?: boolean;
  /** Whether to follow a redirect here, or hand it back to the crawl, which may have seen its target. */
  follows(target: URL, hasCookies: boolean): boolean;
  /** From the redirect that was handed back for this URL. */
  trail?: Trail;
  validators?: Validators;
  onDownloaded?: OnDownloaded;
}

/** What a conditional request sends. */
export interface Validators {
  /** The one URL that they hold for. */
  url: string;
  etag?: string;
  lastModified?: string;
}

/** The redirects that led to a URL. Plain data with no secret in it, as a crawl's jobs carry it. */
export interface Trail {
  via: OriginAccess[];
  /** False if one of the redirects was `no-store` or depended on a cookie. */
  storable: boolean;
}

/** The permissions that reading a page took. It is empty for a public page of one origin. Never show it to a model. */
export interface AccessScope extends Permissions {
  /** The other origins that led to the page or supplied its content. Public ones too, as they may come to be denied. */
  via?: OriginAccess[];
}

export interface OriginAccess extends Permissions {
  origin: string;
}

/** The operator's settings that reaching one origin depended on. */
export interface Permissions {
  /** The addresses of its host that only `allowPrivate` opened. */
  privateAddresses?: string[];
  /** A digest of the configured headers and the token that were sent, and of where the login is kept. */
  credentials?: string;
  /** A digest of the whole `allowPrivate` setting, for an old cache entry that did not record its addresses. */
  allowPrivate?: string;
}

/** How a page was read. Plain data with no secret in it, so it can cross Redis and be stored. */
export interface Provenance {
  /** Before redirects. */
  requestedUrl: string;
  options: PageOptions;
  /** False for `no-store`, and for a page that depends on a cookie: it must not reach the disk. */
  storable: boolean;
  scope: AccessScope;
  /** A digest of the sign-ins that the origins in `scope` had, if any had one. */
  signIns?: string;
  validators: Validators;
  /** When the server last sent or confirmed it, in epoch milliseconds. */
  fetchedAt: number;
  /** Until when it may be reused without asking the server. */
  freshUntil?: number;
  rendered: boolean;
}

/** What a site's robots.txt says besides its rules. */
export interface Robots {
  /** Crawl-delay, in seconds. */
  delay?: number;
  sitemaps: string[];
  /** A site reader stands in for the host, so there is no sitemap or llms.txt to look for. */
  hasNoLists?: boolean;
}

export interface LoadedPage {
  kind: 'page';
  /** The URL that answered. The page's own differs if its scripts moved on. */
  url: string;
  page: Page;
  fragment: string;
  rendered: boolean;
  /** Seconds since `provenance.fetchedAt`, if the server was not asked in this call. */
  cacheAge?: number;
  validators: Validators;
  provenance: Provenance;
  /** Set when `startIndex` may belong to another version of the page. */
  offsetNotice?: Notice;
  earlier?: EarlierCopy;
  /** It stays apart from `page`, so that no snapshot or index keeps it. */
  screenshot?: Screenshot;
  robots?: Robots;
}

export type CrawlLoadResult =
  | LoadedPage
  | { kind: 'redirect'; url: string; isPermanent: boolean; trail: Trail }
  | { kind: 'unchanged'; robots?: Robots };

import type { KnownUrl, SavedCopy } from '../core/kept-site.js';
import type { Page } from '../core/page.js';
import type { AccessScope, Validators } from '../fetch/types.js';

/** The main view of a page, on its way into the index. */
export interface PageRecord {
  page: Page;
  /** The URL that was asked for, which may have redirected. */
  requestedUrl: string;
  scope: AccessScope;
  /** In epoch milliseconds. */
  fetchedAt: number;
  /** False for `no-store`, and for a page that depends on a cookie. Only an added site keeps such a page. */
  storable: boolean;
}

/** A page that a fetch, a grep or a crawl read, with what tells whether an added copy of it is out of date. */
export interface ReadRecord extends PageRecord {
  validators: Validators;
  /** A page that was read with a selector is compared, but not stored. */
  selector?: string;
  /** The caller asked for a browser, so the text may differ though the page has not changed. */
  isRendered?: boolean;
}

/** An origin, with the permissions that reading it took. The privacy rules show or hide all of a source's pages. */
export interface IndexSource {
  id: number;
  origin: string;
  scope: AccessScope;
}

export interface StoredPage {
  page: Page;
  source: IndexSource;
  /** A hash of all that the page's excerpts are made from. */
  hash: string;
  fetchedAt: number;
  /** The bytes that the page takes without its excerpts. */
  bytes: number;
  storable: boolean;
  /** The page belongs to added sites, so no read changes it and it is never evicted. */
  isKept: boolean;
  /** It is only what a selector matched. */
  isSelection: boolean;
}

/** The pages of `sources` whose `pageKey` is `prefix` or lies under it. An added page hides the copy that was read. */
export interface PageFilter {
  sources: number[];
  /** Empty for every page of `sources`. */
  prefix: string;
  /** The prefix may end within a path segment. */
  isPartial?: boolean;
  /** Leave out the pages that were merely read. */
  addedOnly?: boolean;
  /** Also the pages of `sources` that these added sites hold, wherever they lie. */
  held?: { sites: number[]; sources: number[] };
  /** Also the pages of these filters. */
  others?: PageFilter[];
}

/** The options of a crawl that decide which pages a site has. */
interface SiteOptions {
  include?: string[];
  exclude?: string[];
  maxDepth?: number;
  selector?: string;
}

export interface AddedSite {
  id: number;
  /** Where the site's crawl starts. */
  url: string;
  /** The crawl's scope. */
  root: string;
  options: SiteOptions;
  maxPages: number;
}

export type CrawledSite = Pick<AddedSite, 'id' | 'root' | 'options'>;

/** A URL in an added site's frontier. */
export interface FrontierUrl extends KnownUrl {
  /** The current crawl has dealt with the URL. */
  isDone: boolean;
  saved?: SavedCopy & { source: IndexSource };
}

/** One answer in the crawl of an added site. */
export interface SiteVisit extends KnownUrl {
  found: KnownUrl[];
  /** An `unstorable` page has no text, and loses its stored copy. An `unread` one keeps it, unconfirmed. */
  change: { record: PageRecord; saved: SavedCopy } | 'unchanged' | 'unstorable' | 'unread';
}

export type SaveOutcome = 'added' | 'changed' | 'unchanged' | 'unstorable' | 'unread';

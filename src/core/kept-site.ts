// What a crawl folder and the index both record of a site's URLs.

/** A URL that a crawl found. */
export interface KnownUrl {
  url: string;
  depth: number;
  /** It may be the Markdown twin of an HTML page. */
  isTwin?: boolean;
  /** It was saved once and then removed, so its absence is no failure. */
  isGone?: boolean;
}

/** What identifies the saved copy of a page. With no validators, the page is downloaded again. */
export interface SavedCopy {
  /** Where its URL led, if it redirected. */
  finalUrl?: string;
  hash: string;
  etag?: string;
  lastModified?: string;
  /** The version of the converter that made its text. */
  converter?: string;
}

/** What a run did to a kept site. Each list holds URLs, sorted. */
export interface SiteChanges {
  added: string[];
  changed: string[];
  removed: string[];
}

import type { Warnings } from '../../core/notice.js';
import type { CrawlReport } from '../../crawl/report.js';
import type { Match } from '../../read/grep/match.js';
import type { LongCallOptions } from '../call-options.js';

export interface GrepOptions extends LongCallOptions {
  /** Read the pattern as an RE2 regular expression. False by default. */
  regex?: boolean;
  /** Match letter case. False by default. */
  caseSensitive?: boolean;
  /** No letter, digit or underscore may touch a hit. False by default. */
  wholeWord?: boolean;
  /** Lines around each match. 1 by default. */
  context?: number;
  /** Most matches in one result. 30 by default. */
  maxMatches?: number;
  /** 1 by default; more follows links as a crawl does. */
  maxPages?: number;
  /** With `maxPages`, path globs to search. By default, the URL's folder. */
  include?: string[];
  /** With `maxPages`, path globs to skip. None by default. */
  exclude?: string[];
  /** Search the source instead of the visible text. False by default. */
  raw?: boolean;
  /** A CSS selector: search only what matches. By default, all visible text. */
  selector?: string;
  /** Up to 10 visible labels or CSS selectors, pressed in order in a browser before the page is read. None by default. */
  click?: string[];
  /** Scroll to the end, or press the page's "load more" control, up to this many times (at most 50). None by default. */
  loadMore?: number;
  /** Accept a cached copy up to this many seconds old; 0 asks the site. By default, HTTP's freshness rules decide. */
  maxAge?: number;
  /** Most characters of matches, with their context, headings and URLs. One match is always given. Uncut by default. */
  maxLength?: number;
  /** The same in bytes of UTF-8. No limit by default. */
  byteLimit?: number;
  /** Continues an earlier result, under the pattern, scope and context of its first call. */
  cursor?: string;
}

export type { Match };

export interface MatchingPage {
  url: string;
  /** How many matches it has, repeated lines included. */
  matches: number;
  /** How many of them are left for the cursor. */
  remaining: number;
}

/** With a cursor, the counts and `pages` cover the earlier calls too. */
export interface GrepResult extends Warnings {
  /** Those in main content first, then those in indexes and tables of contents, then those in navigation. */
  matches: Match[];
  /** All that were found, a repeated line counting once. */
  totalMatches: number;
  /** How many of them are left for the cursor. */
  remainingMatches: number;
  /** Every page that matches, in the order of its first match. */
  pages: MatchingPage[];
  pagesSearched: number;
  /** Seconds since the server was last asked, if it was not asked now. Of several pages, the oldest's. */
  cacheAge?: number;
  /** How much of the site was covered, when `maxPages` is above 1. */
  report?: CrawlReport;
  /** For an hour, gives the remaining matches, and after them searches the pages not yet read. */
  cursor?: string;
}

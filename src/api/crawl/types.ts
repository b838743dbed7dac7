import type { SiteChanges } from '../../core/kept-site.js';
import type { Warnings } from '../../core/notice.js';
import type { MappedUrl } from '../../crawl/mapped-url.js';
import type { CrawlReport, UnreadLink } from '../../crawl/report.js';
import type { Passage } from '../../read/rank/passages.js';
import type { LongCallOptions } from '../call-options.js';

export type { MappedUrl, SiteChanges };

export interface CrawlOptions extends LongCallOptions {
  /** Visit the pages that are likely to answer this first. ` | ` separates up to four wordings. Breadth-first by default. */
  query?: string;
  /** Most pages to read. 25 by default; a `survey` with a query reads 15 to 100, until it is sure of its answer. */
  maxPages?: number;
  /** Most links away from the start page. No limit by default. */
  maxDepth?: number;
  /** Path globs to visit, such as `/docs/**`. By default, the start page's folder. */
  include?: string[];
  /** Path globs to skip. None by default. */
  exclude?: string[];
  /** Most characters: for `crawl`, of each page; for `survey`, of all that it gives. Uncut by default. */
  maxLength?: number;
  /** Accept a cached copy up to this many seconds old; 0 asks the site. By default, HTTP's freshness rules decide. */
  maxAge?: number;
  /** A CSS selector: convert only what matches, and skip pages where nothing does. By default, the main content. */
  selector?: string;
}

export interface SurveyOptions extends CrawlOptions {
  /** From an earlier result: continues that crawl, with its query. None by default. */
  cursor?: string;
  /** Most bytes of UTF-8 for the pages' text, for a client that cuts results by bytes. No limit by default. */
  byteLimit?: number;
}

export interface SurveyedPage {
  /** After redirects. */
  url: string;
  /** Cut at 120 characters. */
  title: string;
  /** The characters in the page's main content. */
  totalLength: number;
  /** One line of the page, when there is no query. */
  summary?: string;
  /** With a query: the page's best passages, best first. */
  passages?: Passage[];
}

/** Its warnings sum up those of the pages that this call read. */
export interface Survey extends Warnings {
  /** With a query, the pages with the best passages; without, every page read. */
  pages: SurveyedPage[];
  /** The query that the passages answer, which a cursor remembers. */
  query?: string;
  /** With a query: nothing that was found is likely to answer it. */
  weakMatch?: boolean;
  /** With a query: its words that the pages read never use. */
  unusedWords?: string[];
  /** With a query: the match is doubtful and pages of the site are unread, or a likely link leaves the scope. */
  mayHaveMissed?: boolean;
  /** With `mayHaveMissed`: up to three of those pages that links describe in the query's words, best first. */
  unreadLinks?: UnreadLink[];
  /** Pages that were read, and with a query match it well, but did not fit in `maxLength`. The cursor gives them. */
  unlisted: number;
  /** What the crawl read, skipped and left. */
  report: CrawlReport;
  /** Continues the crawl, for an hour. */
  cursor?: string;
}

/** A site's URLs. Most were never requested, so one may be dead or redirect. */
export interface SiteMap extends Partial<Warnings> {
  /** The shallowest first; with a query, those whose title and path match it best. */
  urls: MappedUrl[];
  /** URLs that were found but did not fit in `maxLength`. The cursor gives them. */
  remaining: number;
  /** `stopped` says whether the list is whole: `complete` if so, `listed` if it is as whole as the site's own lists. */
  report: CrawlReport;
  /** For an hour, gives the remaining URLs, and after them reads more pages to find others. */
  cursor?: string;
}

/** Of a crawl whose pages are kept, in a folder or the index. */
export interface SaveOptions extends Omit<CrawlOptions, 'maxLength' | 'maxAge'> {
  /** 10,000 by default. */
  maxPages?: number;
  /** Take what the site gives even if that looks like an outage. False by default. */
  forceRemove?: boolean;
}

/** What a run did to a kept site, in a folder or the index. */
export interface SiteUpdate extends Warnings {
  changes: SiteChanges;
  /** URLs that keep their old text, though the site now redirects them for the time being, or seems to be down. */
  stale: string[];
  /** Pages that an interrupted run had already done. */
  resumed: number;
  unchanged: number;
  /** Pages that the site no longer has. */
  removed: number;
}

export interface SavedCrawl extends SiteUpdate {
  dir: string;
  /** Pages in the folder now. */
  total: number;
  written: number;
  /** Pages that the site no longer gives, but that stay as they were because that looks like an outage. */
  kept: number;
  /** The start page was saved earlier, and could not be read now. */
  startFailed: boolean;
  /** The files that this run touched or failed to, each list sorted. */
  files: Record<'added' | 'changed' | 'repaired' | 'removed' | 'unwritten' | 'backup', string[]>;
  report: CrawlReport;
}

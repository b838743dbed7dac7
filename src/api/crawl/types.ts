import type { SiteChanges } from '../../core/kept-site.js';
import type { Warnings } from '../../core/notice.js';
import type { CrawlReport } from '../../crawl/report.js';
import type { LongCallOptions } from '../call-options.js';

export type { Survey, SurveyOptions } from './summary-types.js';
export type { SiteChanges };

export interface CrawlOptions extends LongCallOptions {
  /** Visit the pages that are likely to answer this first. ` | ` separates up to four wordings. Breadth-first by default. */
  query?: string;
  /** Most pages to read. 25 by default. */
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

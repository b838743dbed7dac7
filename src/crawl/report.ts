import type { ErrorCode, Failure } from '../core/errors.js';

/** Each reads well after a number. */
export type SkipReason =
  | 'on other sites'
  | 'outside the folder'
  | 'redirected out of scope'
  | 'that sign out or change something'
  | 'to sign in'
  | 'not included'
  | 'excluded'
  | 'too deep'
  | 'assets'
  | 'nofollow'
  | 'disallowed by robots.txt'
  | 'duplicates'
  | 'without a match for the selector'
  | 'in endless calendars or parameters'
  | 'with a looping or overlong URL'
  | 'sitemaps beyond the limit'
  | 'beyond the limit on known URLs';

/** Skips that are our own choice and not the caller's or the site's, so a crawl with any of them is not complete. */
export const LOSSY_SKIPS: readonly SkipReason[] = [
  'in endless calendars or parameters',
  'with a looping or overlong URL',
  'sitemaps beyond the limit',
  'beyond the limit on known URLs',
];

/** How far a crawl has come, and what it left out. */
export interface CrawlReport {
  /** The origin and folder that were crawled: those of the URL given, unless it redirects out of them. */
  scope: string;
  /** The start page redirected to another folder, so the site chose the path in `scope`. */
  redirected?: boolean;
  /** Pages read. */
  pages: number;
  /** Pages found but not yet read. */
  waiting: number;
  /**
   * Why it ended; absent while it runs. `complete` means that every page in scope was read. `incomplete` means that
   * none is waiting, but some failed or were skipped at a limit. `max_depth` means that only links beyond it are left.
   * A map ends with `listed` when the site's own lists name its pages, and `no_new_links` when pages stop adding any.
   * `good_match` means that a survey with a query and no `maxPages` found a likely answer.
   */
  stopped?:
    | 'complete'
    | 'incomplete'
    | 'max_depth'
    | 'max_pages'
    | 'max_requests'
    | 'listed'
    | 'no_new_links'
    | 'good_match'
    | 'time_limit'
    | 'interrupted';
  /** How many links were left out, by reason. */
  skipped: Partial<Record<SkipReason, number>>;
  /** How many requests failed, dead links included. */
  failed: number;
  /** The same by cause: `HTTP 503`, or an error code such as `timeout`. */
  failedByCause: Record<string, number>;
  /** How many of them were for pages that may exist: no 404 or 410, and no sitemap. */
  unread: number;
  /** The first hundred. */
  failures: { url: string; code: ErrorCode; message: string; status?: number }[];
  /** A redirect of the start page, a crawl delay that slowed it, and why an interrupted crawl was. */
  notes: string[];
}

/** A link that a crawl did not follow, though it has words of the query. */
export interface UnreadLink {
  url: string;
  /** False if it is outside the folder or `include`, so that no cursor leads to it. */
  isInScope: boolean;
}

export function failureCause({ code, status }: Pick<Failure, 'code' | 'status'>): string {
  return status && (code === 'http_status' || code === 'rate_limited') ? `HTTP ${status}` : code;
}

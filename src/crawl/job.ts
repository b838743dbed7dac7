import type { Failure } from '../core/errors.js';
import type { SearchData, View } from '../core/page.js';
import type { LoadedPage, Trail, Validators } from '../fetch/types.js';
import type { GuardRules } from '../net/guard/policy.js';
import type { GrepRequest } from '../read/grep/grep.js';
import type { PageMatches } from './grep-page.js';
import type { PageRelevance } from './link-relevance.js';
import type { ListedPage } from './search-data/types.js';
import type { Sitemap } from './sitemap.js';

/** What a crawl wants from each page. */
export interface PageTask {
  view: View;
  selector?: string;
  maxAge?: number;
  /** Use a browser even if the page has text without one. */
  render?: boolean;
  /** Whether offsets into the pages will be handed out, so that they must be kept as seen. */
  snapshot: boolean;
  /** Neither the caller's cache nor a worker's may answer. */
  skipsCache?: boolean;
  /** Rates the page and its links. */
  query?: string;
  /** With no query, the manual's search data is read too, and every page that it lists joins the frontier with its title. */
  listsUrls?: boolean;
  grep?: GrepRequest;
}

/** One request of a crawl. Plain data with no secret in it, as it may cross Redis. */
export interface Job {
  id: number;
  url: string;
  /** The start page follows its redirects wherever they lead. An llms.txt counts as a sitemap, and so does search data. */
  kind: 'start' | 'page' | 'sitemap';
  /** Read this in place of `url`. */
  searchData?: SearchData;
  task: PageTask;
  validators?: Validators;
  /** The redirects that led to `url`. */
  trail?: Trail;
  /** The caller's guard. Whoever does the job applies it as well as their own. */
  rules: GuardRules;
  /** The caller has a login for the URL's origin, so whoever does the job must have one of their own. */
  needsLogin?: boolean;
}

export interface PageResult
  extends Pick<LoadedPage, 'kind' | 'page' | 'rendered' | 'cacheAge' | 'provenance' | 'robots'> {
  relevance?: PageRelevance;
  matches?: PageMatches;
}

export type JobResult =
  | PageResult
  | ({ kind: 'sitemap'; relevance?: PageRelevance } & Sitemap)
  | { kind: 'search-data'; pages: ListedPage[] }
  | { kind: 'redirect'; url: string; isPermanent: boolean; trail: Trail }
  /** A sitemap's URL, or one that it redirects to, would act in the user's name. */
  | { kind: 'withheld' }
  | ({ kind: 'unchanged' } & Pick<LoadedPage, 'robots'>)
  | { kind: 'failure'; failure: Failure };

import type { Failure } from '../core/errors.js';
import type { View } from '../core/page.js';
import type { LoadedPage, Trail, Validators } from '../fetch/types.js';
import type { GuardRules } from '../net/guard/policy.js';
import type { GrepRequest } from '../read/grep/grep.js';
import type { PageMatches } from './grep-page.js';
import type { PageRelevance } from './link-relevance.js';
import type { Sitemap } from './sitemap.js';

/** What a crawl wants from each page. */
export interface PageTask {
  view: View;
  selector?: string;
  maxAge?: number;
  /** Whether offsets into the pages will be handed out, so that they must be kept as seen. */
  snapshot: boolean;
  /** Neither the caller's cache nor a worker's may answer. */
  skipsCache?: boolean;
  /** Rates the page and its links. */
  query?: string;
  grep?: GrepRequest;
}

/** One request of a crawl. Plain data with no secret in it, as it may cross Redis. */
export interface Job {
  id: number;
  url: string;
  /** The start page follows its redirects wherever they lead. An llms.txt counts as a sitemap. */
  kind: 'start' | 'page' | 'sitemap';
  task: PageTask;
  validators?: Validators;
  /** The redirects that led to `url`. */
  trail?: Trail;
  /** The caller's guard. Whoever does the job applies it as well as their own. */
  rules: GuardRules;
}

export interface PageResult
  extends Pick<LoadedPage, 'kind' | 'page' | 'rendered' | 'cacheAge' | 'provenance' | 'robots'> {
  relevance?: PageRelevance;
  matches?: PageMatches;
}

export type JobResult =
  | PageResult
  | ({ kind: 'sitemap'; relevance?: PageRelevance } & Sitemap)
  | { kind: 'redirect'; url: string; isPermanent: boolean; trail: Trail }
  /** A sitemap's URL, or one that it redirects to, would act in the user's name. */
  | { kind: 'withheld' }
  | ({ kind: 'unchanged' } & Pick<LoadedPage, 'robots'>)
  | { kind: 'failure'; failure: Failure };

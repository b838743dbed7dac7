import type { Failure } from '../core/errors.js';
import { isSignInUrl } from '../fetch/sign-in.js';
import { isRefusal } from '../net/status.js';
import type { CrawlState } from './frontier/crawl-state.js';
import type { FrontierEntry } from './frontier/frontier.js';
import { type CrawlReport, failureCause } from './report.js';

export const SIGN_IN_REDIRECT: Failure = {
  code: 'login',
  message:
    'It redirects to a sign-in page. The operator can run "webtrawl login URL", or renew the cookies file or the headers setting.',
};
const MAX_LISTED_FAILURES = 100;

export function isDeadLink({ status }: Pick<Failure, 'status'>): boolean {
  return status === 404 || status === 410;
}

/** Sorts a crawl's failed requests: no failure at all, a skip, a dead link, or a page that stays unread. */
export class FailureLog {
  readonly tally: Pick<CrawlReport, 'failed' | 'failedByCause' | 'unread' | 'failures'> = {
    failed: 0,
    failedByCause: {},
    unread: 0,
    failures: [],
  };
  onFailure: ((url: string, failure: Failure) => void) | undefined;

  record(state: CrawlState, { url, kind, isOptional, redirects }: FrontierEntry, given: Failure): undefined {
    // robots.txt often bars the sign-in page, which must not hide that a page led there.
    const failure = given.code === 'robots' && redirects && isSignInUrl(new URL(url)) ? SIGN_IN_REDIRECT : given;
    const { code, message, status, retryable } = failure;
    const isSitemap = kind === 'sitemap';
    if (isOptional && (isDeadLink(failure) || isRefusal(failure) || (isSitemap && status && status < 500))) return;
    if (code === 'robots' && !retryable) {
      if (isSitemap) return;
      this.onFailure?.(url, failure);
      return void state.skip('disallowed by robots.txt');
    }
    // Most sites link to their sign-in page. Only a page that leads there in place of its text is a loss.
    if (code === 'login' && kind === 'page' && !redirects && isSignInUrl(new URL(url)))
      return void state.skip('to sign in');
    // A file that is no page comes with its status; an empty SPA shell or an unreadable document is a real loss.
    if (code === 'unsupported' && status) return void state.skip('assets');

    this.onFailure?.(url, failure);
    const { tally } = this;
    const cause = failureCause(failure);
    tally.failedByCause[cause] = (tally.failedByCause[cause] ?? 0) + 1;
    if (tally.failed++ < MAX_LISTED_FAILURES) tally.failures.push({ url, code, message, status });
    // A guessed sitemap that is down or too large may list pages that nothing links to.
    const mayExist = retryable || code === 'too_large' || (status ?? 0) >= 500;
    if ((isDeadLink(failure) && kind !== 'start') || (isSitemap && isOptional && !mayExist)) return;
    state.markLoss();
    if (!isSitemap) tally.unread++;
  }
}

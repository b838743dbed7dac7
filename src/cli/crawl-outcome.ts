import type { SiteUpdate } from '../api/crawl/types.js';
import type { CrawlReport } from '../crawl/report.js';
import { describeReport, formatFailures } from '../present/crawl-report.js';
import { note, noteQuote, spellFlags } from './context.js';

/** Any large site has a few pages that fail and some dead links, so these are no failure of the command. */
const TOLERATED = { unread: 1, unreadShare: 0.1, deadLinks: 10 };

const NAMED_PAGES = 10;
const FAILING_NOTICES = ['removal_withheld', 'start_failed', 'files_unwritten'];

/** Gives a kept site's warnings on stderr, and names the pages that keep their old text, unless the site is down. */
export function noteUpdate({ warnings, notices, stale }: SiteUpdate): void {
  note(...warnings);
  if (!notices.some(({ code }) => code === 'stale_pages')) return;
  noteQuote(stale.slice(0, NAMED_PAGES).join('\n'));
  note(stale.length > NAMED_PAGES && `And ${stale.length - NAMED_PAGES} more, which --json lists.`);
}

/** Whether a run left a kept site in a state that the exit status must report. */
export function needsAction({ notices }: SiteUpdate): boolean {
  return notices.some(({ code }) => FAILING_NOTICES.includes(code));
}

/** Says on stderr how a crawl ended, and sums up its failures. */
export function noteReport(report: CrawlReport): void {
  noteQuote(formatFailures(report, Number.POSITIVE_INFINITY, spellFlags));
  note(describeReport(report));
}

/** Whether so many pages failed that the exit status must say so. */
export function hasFailed({ pages, failed, unread }: CrawlReport): boolean {
  if (unread > Math.max(TOLERATED.unread, TOLERATED.unreadShare * (pages + unread))) return true;
  return failed > (pages > 0 ? Math.max(pages, TOLERATED.deadLinks) : 0);
}

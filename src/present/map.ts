import type { SiteMap } from '../api/crawl/types.js';
import { joinLines, pluralize } from '../core/text.js';
import type { CrawlReport } from '../crawl/report.js';
import { describeReport, formatFailures } from './crawl-report.js';
import { spellForModel, untrusted } from './untrusted.js';
import { formatUrlList } from './url-list.js';

/** The most of `maxLength` that goes to naming the pages that failed. */
const FAILURES_SHARE = 0.05;

export function formatSiteMap({ urls, remaining, report, cursor, warnings = [] }: SiteMap, maxLength: number): string {
  const found = joinLines(
    formatUrlList(urls, [report.scope, new URL('/', report.scope).href]),
    formatFailures(report, maxLength * FAILURES_SHARE, spellForModel),
  );
  const lead = remaining > 0 ? `${pluralize(remaining, 'more URL')} did not fit. Continue` : 'Look for more';
  return joinLines(
    found ? untrusted(found) : 'No further URL was found.',
    ...warnings,
    describeReport(report),
    describeCoverage(report),
    cursor && `${lead} with the same url, urls_only=true and cursor=${cursor}`,
  );
}

/** Whether a map has found every URL. */
export function describeCoverage({ stopped }: CrawlReport): string {
  if (stopped === 'complete') return 'No URL that links lead to is missing.';
  if (stopped === 'listed') return "A page that the site's own lists leave out may be missing.";
  return 'The list may not be whole: pages that were not read may link to more.';
}

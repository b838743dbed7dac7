import { unescape as unescapeUrl } from 'node:querystring';
import { takeWithinBudget } from '../core/budget.js';
import { joinLines, oneLine, pluralize } from '../core/text.js';
import { isDeadLink } from '../crawl/failure-log.js';
import { type CrawlReport, failureCause } from '../crawl/report.js';
import { terms } from '../read/rank/terms.js';

const STOPS = {
  complete: 'Finished: no page in scope is left',
  incomplete: 'Some pages in scope were not read',
  max_depth: 'Stopped at `maxDepth`',
  max_pages: 'Stopped at `maxPages`',
  max_requests: 'Stopped, as too many requests gave no page',
  listed: "Took the rest from the site's sitemap, llms.txt or search data",
  no_new_links: 'Stopped, as pages gave no new links',
  good_match: 'Stopped at a good match',
  time_limit: 'Stopped at the time limit',
  interrupted: 'Interrupted',
};
/** Every site has these. They are worth a word only where they explain why a crawl found few pages. */
const EXPECTED_SKIPS = ['assets', 'on other sites'];
const FEW_PAGES = 3;
const MAX_CAUSES = 4;
const URLS_PER_CAUSE = 3;

/** Why a crawl stopped and what it left out. It holds nothing that a site chose, except an origin. */
export function describeReport(report: CrawlReport): string {
  const { scope, redirected, pages, waiting, stopped, skipped, failed, failedByCause, notes } = report;
  const ranOutEarly = waiting === 0 && pages <= FEW_PAGES;
  const skips = Object.entries(skipped)
    .filter(([reason]) => ranOutEarly || !EXPECTED_SKIPS.includes(reason))
    .map(([reason, amount]) => `${amount} ${reason}`);
  const where = redirected
    ? `on ${new URL(scope).origin}, in the folder that the URL redirects to`
    : `under ${oneLine(scope, 120)}`;
  const left = waiting > 0 ? `, with ${waiting} more found but not read` : '';
  const isDeadEnd = stopped === 'complete' && pages <= 1;
  const isLeftOut = skipped['outside the folder'] || skipped['redirected out of scope'];
  const mayWiden = isLeftOut || (isDeadEnd && (skipped['on other sites'] || skipped['not included']));
  return joinLines(
    `Read ${pluralize(pages, 'page')} ${where}. ${STOPS[stopped ?? 'interrupted']}${left}.`,
    skips.length > 0 && `Links skipped: ${skips.join(', ')}.`,
    Boolean(skipped['in endless calendars or parameters']) && 'To read those too, give `include`, such as /**.',
    Boolean(skipped['too deep']) && 'A higher `maxDepth` reads the deeper pages.',
    Boolean(skipped['that sign out or change something']) &&
      'With credentials, links that seem to act are not followed. If one is only a page, `web.fetch` reads it.',
    Boolean(skipped['sitemaps beyond the limit']) && 'A higher `maxPages` reads more sitemaps.',
    failed > 0 && `${pluralize(failed, 'page')} failed (${describeCauses(report)}).`,
    Boolean(failedByCause.login) &&
      'Some pages need a login, or the one given has expired. `web.fetch` of one says how to sign in.',
    isDeadEnd && skips.length + failed === 0 && 'It has no link to follow. Start from a contents page.',
    Boolean(mayWiden) && 'To go further, start higher up, or give a crawl a wider `include`, such as /**.',
    ...notes,
  );
}

function describeCauses({ failedByCause }: CrawlReport): string {
  const causes = Object.entries(failedByCause).sort(([, a], [, b]) => b - a);
  const listed = causes
    .slice(0, MAX_CAUSES)
    .map(([cause, amount]) => (causes.length > 1 ? `${cause}: ${amount}` : cause));
  return [...listed, ...(causes.length > MAX_CAUSES ? ['…'] : [])].join(', ');
}

/**
 * The report less the dead links whose path has no word of the query. `describeReport` counts them, and only one that
 * may have held the answer is worth its URL.
 */
export function withoutIdleDeadLinks(report: CrawlReport, query: string): CrawlReport {
  const inScope = new Set(terms(report.scope));
  const asked = new Set(terms(query).filter((term) => !inScope.has(term)));
  const isLikely = (url: string): boolean =>
    terms(unescapeUrl(url.replace(/\.\w+$/, ''))).some((term) => asked.has(term));
  const failures = report.failures.filter((failure) => !isDeadLink(failure) || isLikely(failure.url));
  return { ...report, failures };
}

/** A line for each cause of failure, as many as fit. They name URLs that pages supplied, so they are untrusted. */
export function formatFailures(
  { failures, failedByCause }: CrawlReport,
  maxLength: number,
  spell: (message: string) => string,
): string {
  const byCause = new Map<string, CrawlReport['failures']>();
  for (const failure of failures) {
    byCause.set(failureCause(failure), [...(byCause.get(failureCause(failure)) ?? []), failure]);
  }
  const lines = [...byCause].map(([cause, group]) => {
    const urls = group.slice(0, URLS_PER_CAUSE).map(({ url }) => oneLine(url, 200));
    const others = (failedByCause[cause] ?? group.length) - urls.length;
    return `Failed: ${urls.join(', ')}${others > 0 ? ` and ${others} more` : ''}: ${spell(group[0]?.message ?? '')}`;
  });
  const fitting = takeWithinBudget(lines, maxLength, (line) => line.length + 1, 0);
  return fitting.length > 0 ? fitting.join('\n') : oneLine(lines[0] ?? '', Math.max(maxLength, 80));
}

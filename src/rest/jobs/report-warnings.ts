import { pluralize } from '../../core/text.js';
import { type CrawlReport, LOSSY_SKIPS } from '../../crawl/report.js';

/** What a crawl missed, other than the pages that failed and those that the request itself left out. */
export function reportWarnings(report: CrawlReport): string[] {
  const { stopped, waiting, skipped, failed, notes } = report;
  const left = `${pluralize(waiting, 'more page')} found but not read`;
  const losses = [...LOSSY_SKIPS, 'that sign out or change something', 'without a match for the selector'] as const;
  const skips = losses.flatMap((reason) => (skipped[reason] ? `${skipped[reason]} ${reason}` : []));
  const outside = (skipped['outside the folder'] ?? 0) + (skipped['redirected out of scope'] ?? 0);
  return [
    stopped === 'max_pages' && `Stopped at limit, with ${left}.`,
    stopped === 'max_requests' && `Stopped, as too many requests gave no page, with ${left}.`,
    skipped['too deep'] && `Left out ${pluralize(skipped['too deep'], 'link')} beyond maxDiscoveryDepth.`,
    stopped === 'incomplete' &&
      skips.length + failed === 0 &&
      'Some pages may be missing, as not all links could be read.',
    skips.length > 0 && `Links skipped: ${skips.join(', ')}.`,
    outside > 0 &&
      new URL(report.scope).pathname !== '/' &&
      `Left out ${pluralize(outside, 'link')} outside the start page's folder. crawlEntireDomain follows those on its site.`,
    ...notes,
  ].filter((sentence) => typeof sentence === 'string');
}

import type { IndexedSite, RecalledPage, RecallResult } from '../api/recall/types.js';
import { takeWithinBudget } from '../core/budget.js';
import { formatAge, joinLines, oneLine, pluralize } from '../core/text.js';
import { formatPages } from './survey.js';
import { untrusted } from './untrusted.js';
import { weakMatchLine } from './weak-match.js';

const MAX_SITES_LENGTH = 600;
const MAX_SITE_LENGTH = 120;
/** The most of `maxLength` that a miss spends on saying what the index holds. */
const SITES_SHARE = 0.2;

/** Ages count to `now`, so that the text which is sent is the one that was measured. */
export function formatRecallResult(result: RecallResult, maxLength: number, howToAdd: string, now: number): string {
  const { pages, sites = [], weakMatch, notices } = result;
  const found = [formatRecalled(pages, now), formatSites(sites, maxLength * SITES_SHARE)].filter(Boolean).join('\n\n');
  return joinLines(
    weakMatch && describeMiss(result),
    found && untrusted(found),
    ...notices.map(({ text }) => text),
    weakMatch && howToAdd,
  );
}

/** Each page's title, URL and age, then its passages. */
export function formatRecalled(pages: RecalledPage[], now = Date.now()): string {
  return formatPages(
    pages.map(({ url, title, fetchedAt, changedAt, passages }) => ({
      url: `${url} (read ${ageOf(fetchedAt, now)} ago${changedAt ? '; changed since' : ''})`,
      title,
      passages,
    })),
  );
}

/** The first line of a result that may not answer the query. It holds nothing that a site chose. */
export function describeMiss(result: RecallResult): string | undefined {
  const { pages, pagesIndexed, pagesSearched, notices } = result;
  if (pagesIndexed === 0) return 'No passage matches the query: the index is empty.';
  if (pagesSearched === 0 && notices.length === 0) {
    return 'No passage matches the query: the index has no page under that `site`. Give one that it holds, or none.';
  }
  return weakMatchLine(result, `the ${pluralize(pagesSearched, 'page')} searched`, pages.length === 0);
}

/** What the index holds, in about `maxLength` characters. A redirect can choose a site's URL, so this is outside text. */
export function formatSites(sites: IndexedSite[], maxLength = MAX_SITES_LENGTH): string {
  const entries = sites.map(({ site, pages }) => `${oneLine(site, MAX_SITE_LENGTH)} (${pluralize(pages, 'page')})`);
  const shown = takeWithinBudget(entries, Math.min(maxLength, MAX_SITES_LENGTH), (entry) => entry.length + 2);
  const rest = sites.length > shown.length ? `, and ${sites.length - shown.length} more` : '';
  return sites.length === 0 ? '' : `The index holds: ${shown.join(', ')}${rest}.`;
}

export function ageOf(fetchedAt: string, now = Date.now()): string {
  return formatAge(Math.max(0, (now - Date.parse(fetchedAt)) / 1000));
}

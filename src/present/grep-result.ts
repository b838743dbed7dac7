import type { GrepOptions, GrepResult, Match } from '../api/grep/types.js';
import { adviseControl } from '../core/browser-notices.js';
import { takeWithinBudget } from '../core/budget.js';
import { joinLines, oneLine, pluralize } from '../core/text.js';
import { fragmentOf } from '../read/place.js';
import { cacheNote } from './cache-age.js';
import { describeReport, formatFailures } from './crawl-report.js';
import { offsetsNeed } from './same-actions.js';
import { spellForModel, untrusted, untrustedInline } from './untrusted.js';
import { noticeLine } from './weak-match.js';

/** The most of `maxLength` that goes to naming the other pages that match, and those that failed. */
const OTHER_PAGES_SHARE = 0.15;
const FAILURES_SHARE = 0.05;
const MAX_OTHER_URLS = 3;

export function formatGrepResult(result: GrepResult, pattern: string, options: GrepOptions, maxLength: number): string {
  const { matches, notices, report } = result;
  const found = joinLines(
    ...matches.map((match, index) => formatMatch(match, matches[index - 1])),
    report && otherPages(result, report.scope, maxLength * OTHER_PAGES_SHARE),
    report && formatFailures(report, maxLength * FAILURES_SHARE, spellForModel),
  );
  const isMiddlePart = options.cursor && result.cursor && report?.stopped === 'complete';
  return joinLines(
    headline(result, pattern, options),
    found && untrusted(found),
    ...notices.map((each) => noticeLine(each, untrustedInline)),
    (!report || matches.length === 0) && cacheNote(result.cacheAge),
    report && !isMiddlePart && describeReport(report),
    matches.length > 0 && offsetsNeed(options),
    continuation(result),
  );
}

/** A URL or heading is given once for the matches under it. */
function formatMatch(match: Match, previous: Match | undefined): string {
  const { url, heading, page, line, startIndex, raw, wholePage, repeatedOn, otherUrls = [] } = match;
  const isNewPage = url !== previous?.url;
  const { tableHeader } = match;
  const isNewTable = tableHeader !== undefined && (isNewPage || tableHeader !== previous.tableHeader);
  const place = [
    (isNewPage || heading !== previous.heading) && heading,
    page && `page ${page}`,
    `line ${line}`,
    `start_index=${startIndex}${raw ? ' raw=true' : wholePage ? ' whole_page=true' : ''}`,
    (isNewPage || match.link !== previous.link) && fragmentOf(match.link),
    repeatedOn && `same on ${repeatedOn} pages`,
    repeatedOn && otherUrls.length <= MAX_OTHER_URLS && `also ${otherUrls.join(' ')}`,
  ];
  return joinLines(
    isNewPage && `${previous ? '\n' : ''}${url}`,
    `[${place.filter(Boolean).join(', ')}]`,
    isNewTable && !match.before.includes(tableHeader) && `  columns: ${tableHeader}`,
    ...match.before.map((context) => `  ${context}`),
    `> ${match.text}`,
    ...match.after.map((context) => `  ${context}`),
  );
}

function headline(
  { totalMatches, pagesSearched, matches, report, notices }: GrepResult,
  pattern: string,
  { regex, raw }: GrepOptions,
): string {
  const where = `the ${raw ? 'source' : 'visible text'} of ${pluralize(pagesSearched, 'page')}`;
  if (matches.length > 0) return `${pluralize(totalMatches, 'match', 'matches')} in ${where}:`;
  if (totalMatches > 0) return `No further match in ${where}.`;
  const isPartial = report && report.stopped !== 'complete';
  const looksLikeRegex = !regex && /\.[*+]|\||\\[bdsw]|^\^/.test(pattern);
  const advice = looksLikeRegex
    ? 'The pattern was taken literally: set `regex: true` for a regular expression.'
    : (!report && adviseControl(notices)) || 'Try a shorter pattern, or `web.fetch` with `query`.';
  return `No match in ${where}${isPartial ? ', but not every page was read' : ''}. ${advice}`;
}

/** The pages with matches that did not fit, and how many each has. */
function otherPages({ pages }: GrepResult, scope: string, maxLength: number): string {
  const cut = pages.filter(({ remaining }) => remaining > 0);
  const full = cut.map(({ url, remaining }) => `${url} (${remaining})`);
  const fit = (lines: string[], room: number): string[] => takeWithinBudget(lines, room, (line) => line.length + 1, 0);
  if (full.length === 0) return '';
  if (fit(full, maxLength).length === full.length) return joinLines('\nMore matches in:', ...full);

  const heading = `\nMore matches under ${oneLine(scope, 200)}`;
  const short = full.map((line) => (line.startsWith(scope) ? `…/${line.slice(scope.length)}` : line));
  const listed = fit(short, maxLength - heading.length);
  const unlisted = short.length - listed.length;
  return joinLines(heading, ...listed, unlisted > 0 && `and ${pluralize(unlisted, 'more page')}`);
}

function continuation({ matches, totalMatches, remainingMatches, cursor }: GrepResult): string | undefined {
  if (!cursor) return undefined;
  const earlier = totalMatches - remainingMatches - matches.length;
  const shown = earlier > 0 ? `${earlier + 1} to ${earlier + matches.length}` : matches.length;
  const lead = remainingMatches > 0 ? `Showing ${shown} of ${totalMatches} matches. Continue` : 'Search more pages';
  return `${lead} with the same url and pattern and cursor=${cursor}`;
}

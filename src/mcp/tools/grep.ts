import { formatMatch } from '../../api/grep/format.js';
import { GREP_OPTIONS } from '../../api/grep/options.js';
import type { GrepResult } from '../../api/grep/types.js';
import { takeWithinBudget } from '../../core/budget.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { joinLines, oneLine, pluralize } from '../../core/text.js';
import { cacheNote } from '../../present/cache-age.js';
import { describeReport, formatFailures } from '../../present/crawl-report.js';
import { untrusted } from '../../present/untrusted.js';
import { type Call, defineTool, longCall } from './tool.js';

/** Of a site's result, the shares that are kept for naming the other pages that match, and those that failed. */
const OTHER_PAGES_SHARE = 0.15;
const FAILURES_SHARE = 0.05;
/** What our own lines may take besides the `byteLimit`'s allowance for them. */
const REPORT_BYTES = 500;

export const webGrep = defineTool({
  name: 'web_grep',
  title: 'Find text in a page or site',
  description:
    'Find exact text, such as an identifier or error message, in all of a page or document or, with max_pages, across a site. Each match has a start_index that web_fetch opens.',
  options: GREP_OPTIONS,
  run,
});

async function run({ url, pattern, ...options }: ParsedOptions<typeof GREP_OPTIONS>, call: Call): Promise<string> {
  const { maxLength, byteLimit } = call;
  const share = options.maxPages > 1 || options.cursor ? 1 - OTHER_PAGES_SHARE - FAILURES_SHARE : 1;
  const result = await call.web.grep(url, pattern, {
    ...options,
    maxLength: Math.ceil(maxLength * share),
    byteLimit: byteLimit && Math.floor(byteLimit * share) - REPORT_BYTES,
    ...longCall(call, options.maxPages),
  });
  const { matches, report } = result;
  for (const failure of report?.failures ?? []) call.context.onFailure?.(failure);
  const found = joinLines(
    ...matches.map((match, index) => formatMatch(match, matches[index - 1])),
    report && otherPages(result, report.scope, maxLength * OTHER_PAGES_SHARE),
    report && formatFailures(report, maxLength * FAILURES_SHARE),
  );
  const isMiddlePart = options.cursor && result.cursor && report?.stopped === 'complete';
  return joinLines(
    headline(result, pattern, options),
    found && untrusted(found),
    ...result.warnings,
    (!report || matches.length === 0) && cacheNote(result.cacheAge),
    report && !isMiddlePart && describeReport(report),
    continuation(result),
  );
}

function headline(
  { totalMatches, pagesSearched, matches, report }: GrepResult,
  pattern: string,
  { regex, raw }: { regex?: boolean; raw?: boolean },
): string {
  const where = `the ${raw ? 'source' : 'visible text'} of ${pluralize(pagesSearched, 'page')}`;
  if (matches.length > 0) return `${pluralize(totalMatches, 'match', 'matches')} in ${where}:`;
  if (totalMatches > 0) return `No further match in ${where}.`;
  const isPartial = report && report.stopped !== 'complete';
  const looksLikeRegex = !regex && /\.[*+]|\||\\[bdsw]|^\^/.test(pattern);
  const advice = looksLikeRegex
    ? 'The pattern was taken literally: set `regex: true` for a regular expression.'
    : 'Try a shorter pattern, or `web.fetch` with `query`.';
  return `No match in ${where}${isPartial ? ', but not every page was read' : ''}. ${advice}`;
}

/** The pages with matches that did not fit, and how many each has. */
function otherPages({ pages = [] }: GrepResult, scope: string, maxLength: number): string {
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

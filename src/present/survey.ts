import type { Survey, SurveyedPage } from '../api/crawl/types.js';
import { takeWithinBudget } from '../core/budget.js';
import { joinLines, pluralize } from '../core/text.js';
import { formatPassages } from '../read/rank/passages.js';
import { describeUnusedWords } from '../read/weak-match.js';
import { describeReport, formatFailures, withoutIdleDeadLinks } from './crawl-report.js';
import { spellForModel, untrusted } from './untrusted.js';
import { weakMatchLine } from './weak-match.js';

/** The most of `maxLength` that goes to naming the pages that failed. */
const FAILURES_SHARE = 0.08;
/** The same for the unread links. */
const UNREAD_SHARE = 0.1;
/** Most sites have such pages, and `web_fetch` says so of the one that is opened. */
const ROUTINE_NOTICES = ['content_omitted', 'comments_omitted', 'no_main_content', 'objects_omitted'];
const MAX_NOTICES = 2;

export function formatSurvey(survey: Survey, maxLength: number, isContinued: boolean): string {
  const { pages, query, unlisted, notices, report, cursor } = survey;
  const named = query ? withoutIdleDeadLinks(report, query) : report;
  const found = joinLines(
    formatPages(pages),
    formatUnreadLinks(survey, maxLength * UNREAD_SHARE),
    formatFailures(named, maxLength * FAILURES_SHARE, spellForModel),
  );
  const isBacklog = isContinued && report.pages === 0 && pages.length > 0;
  return joinLines(
    weakMatchLine(survey, 'the pages read', pages.length === 0),
    found && untrusted(found),
    describeDoubt(survey),
    isBacklog ? 'These pages were read by an earlier call.' : describeReport(report),
    ...notices.flatMap(({ code, text }) => (ROUTINE_NOTICES.includes(code) ? [] : text)).slice(0, MAX_NOTICES),
    unlisted > 0 &&
      `${pluralize(unlisted, query ? 'more matching page' : 'page')}${query ? '' : ' already read'} did not fit in \`maxLength\`.`,
    cursor && `Continue with the same url and cursor=${cursor}`,
  );
}

/** Says that the answer may be on an unread page, and how to reach it. A weak match has named the unused words. */
export function describeDoubt(survey: Survey): string | undefined {
  const { mayHaveMissed, weakMatch, unusedWords, unreadLinks = [], report } = survey;
  if (!mayHaveMissed) return undefined;
  const sentences = [
    `The answer may be on a page ${report.stopped === 'complete' ? "outside the crawl's scope" : 'that was not read'}.`,
    !weakMatch && describeUnusedWords(unusedWords, 'the pages read'),
    unreadLinks.length > 0 && 'Fetch an unread link, or start a crawl there.',
  ];
  return sentences.filter(Boolean).join(' ');
}

/** As many of the unread links as fit. Pages supplied them, so they are untrusted. */
export function formatUnreadLinks({ unreadLinks = [] }: Survey, maxLength = Number.POSITIVE_INFINITY): string {
  const lines = unreadLinks.map(({ url, isInScope }) => `Unread${isInScope ? '' : ', out of scope'}: ${url}`);
  return takeWithinBudget(lines, maxLength, (line) => line.length + 1, 0).join('\n');
}

export function formatPages(pages: (Omit<SurveyedPage, 'totalLength'> & { totalLength?: number })[]): string {
  const entries = pages.map(({ url, title, totalLength, summary, passages }) =>
    passages
      ? joinLines(title && `# ${title}`, url, formatPassages(passages))
      : joinLines(`${url} | ${title} | ${totalLength} chars`, summary && `  ${summary}`),
  );
  return entries.join(pages[0]?.passages ? '\n\n' : '\n');
}

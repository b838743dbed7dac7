import { CRAWL_OPTIONS } from '../../api/crawl/options.js';
import type { Survey } from '../../api/crawl/summary-types.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { joinLines, pluralize } from '../../core/text.js';
import { describeReport, formatFailures } from '../../present/crawl-report.js';
import { fitPassages, formatPages } from '../../present/pages.js';
import { untrusted } from '../../present/untrusted.js';
import { weakMatchLine } from '../../present/weak-match.js';
import { type Call, defineTool, longCall } from './tool.js';

/** What the report and the tags take of `max_length`, at most. */
const MAX_REPORT_LENGTH = 650;
/** What they usually take, besides the URL. Passages can give way to a longer report, so a query reserves no more. */
const USUAL_REPORT_LENGTH = 270;
const MIN_FAILURES_LENGTH = 80;
const FAILURES_SHARE = 0.04;
/** The most that the list of failures takes, so that it fits within the byte limit too. */
const MAX_FAILURES_LENGTH = 600;
const TAGS_LENGTH = 60;
/** Most sites have such pages, and `web_fetch` says so of the one that is opened. */
const ROUTINE_NOTICES = ['content_omitted', 'no_main_content', 'objects_omitted'];
const MAX_NOTICES = 2;

export const webCrawl = defineTool({
  name: 'web_crawl',
  title: 'Explore a site',
  description:
    'Follow links from a URL. With query, it finds where a site or manual explains something. It matches words, so always give 3 wordings, in the terms that the site would use: "kill slow query | cancel statement | statement timeout". Without, it maps the pages (URL, title, size, one line).',
  options: CRAWL_OPTIONS,
  run,
});

async function run({ url, ...options }: ParsedOptions<typeof CRAWL_OPTIONS>, call: Call): Promise<string> {
  const maxLength = options.maxLength ?? call.maxLength;
  const reserved = options.query ? USUAL_REPORT_LENGTH + url.length : MAX_REPORT_LENGTH + maxLength * FAILURES_SHARE;
  const survey: Survey = await call.web.survey(url, {
    ...options,
    maxLength: Math.max(100, Math.floor(maxLength - reserved)),
    byteLimit: call.byteLimit && call.byteLimit - MAX_FAILURES_LENGTH,
    ...longCall(call, options.maxPages),
  });
  const { pages, query, unlisted, report, cursor } = survey;
  for (const failure of report.failures) call.context.onFailure?.(failure);
  const warning = weakMatchLine(survey, 'the pages read', pages.length === 0);
  const isBacklog = options.cursor && report.pages === 0 && pages.length > 0;
  const summary = joinLines(
    isBacklog ? 'These pages were read by an earlier call.' : describeReport(report),
    ...survey.notices.flatMap(({ code, text }) => (ROUTINE_NOTICES.includes(code) ? [] : text)).slice(0, MAX_NOTICES),
    unlisted > 0 &&
      `${pluralize(unlisted, query ? 'more matching page' : 'page')}${query ? '' : ' already read'} did not fit in \`maxLength\`.`,
    cursor && `Continue with the same url and cursor=${cursor}`,
  );
  const room = maxLength - joinLines(warning, summary).length - TAGS_LENGTH;
  const listed = formatPages(fitPassages(pages, room - (report.failures.length > 0 ? MIN_FAILURES_LENGTH : 0)));
  const found = joinLines(
    listed,
    formatFailures(report, Math.min(room - listed.length, call.byteLimit ? MAX_FAILURES_LENGTH : room)),
  );
  return joinLines(warning, found && untrusted(found), summary);
}

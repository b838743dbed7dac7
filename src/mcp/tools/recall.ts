import { RECALL_OPTIONS } from '../../api/recall/options.js';
import { fitByteLimit } from '../../core/budget.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { joinLines } from '../../core/text.js';
import { describeMiss, formatRecalled, formatSites } from '../../present/recalled.js';
import { untrusted } from '../../present/untrusted.js';
import { type Call, defineTool } from './tool.js';

const TAGS_LENGTH = 60;
const MIN_LENGTH = 100;
const WORDINGS = 'Try it before a crawl. It matches words, so give 3 wordings in the terms that the site would use.';
const COMMON = { name: 'web_recall', options: RECALL_OPTIONS, isOffline: true };

export const webRecall = defineTool({
  ...COMMON,
  title: 'Search pages read before',
  description: `Search all pages read or saved before, at once and offline. ${WORDINGS}`,
  run: (input, call) =>
    run(
      input,
      call,
      'To add a site, read it with `web.crawl`, or have the user run "webtrawl index add URL" to keep all of it.',
    ),
});

/** For a service whose clients' reads stay out of the index. */
export const webRecallAdded = defineTool({
  ...COMMON,
  title: 'Search saved sites',
  description: `Search the sites that this service keeps, at once and offline. ${WORDINGS}`,
  run: (input, call) =>
    run(
      input,
      call,
      'Only sites that the operator added are searched here, not pages read. Use `web.crawl` for any other site.',
    ),
});

function run(
  { query, site, ...options }: ParsedOptions<typeof RECALL_OPTIONS>,
  call: Call,
  howToAdd: string,
): Promise<string> {
  const build = async (length: number): Promise<string> => {
    const maxLength = Math.max(MIN_LENGTH, length - TAGS_LENGTH);
    const result = await call.web.recall(query, { site, maxLength, signal: call.signal });
    const [miss, advice] = result.weakMatch ? [describeMiss(result), howToAdd] : [];
    const room = maxLength - joinLines(miss, ...result.warnings, advice).length;
    const sites = formatSites(result.sites ?? [], room / 3);
    const found = [formatRecalled(result.pages, room - sites.length - 2), sites].filter(Boolean).join('\n\n');
    return joinLines(miss, found && untrusted(found), ...result.warnings, advice);
  };
  return fitByteLimit({ maxLength: options.maxLength ?? call.maxLength, byteLimit: call.byteLimit }, build, String);
}

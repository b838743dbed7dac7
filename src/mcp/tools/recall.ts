import { RECALL_OPTIONS } from '../../api/recall/options.js';
import type { RecallResult } from '../../api/recall/types.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { formatRecallResult } from '../../present/recalled.js';
import { type Call, defineTool, fitted } from './tool.js';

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

async function run(
  { query, site }: ParsedOptions<typeof RECALL_OPTIONS>,
  call: Call,
  howToAdd: string,
): Promise<string> {
  const now = Date.now();
  const format = (result: RecallResult): string => formatRecallResult(result, call.maxLength, howToAdd, now);
  return format(await call.web.recall(query, { site, ...fitted(call, format) }));
}

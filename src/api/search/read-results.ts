// Opens the top results of a search, and ranks their passages together.
import { withDeadline } from '../../core/abort.js';
import { fitByteLimit } from '../../core/budget.js';
import { abortError, toWebError, WebError } from '../../core/errors.js';
import { notice, toWarnings } from '../../core/notice.js';
import { type PageText, toPageText } from '../../core/page-text.js';
import { parseUrl } from '../../net/guard/url.js';
import { formatPassages } from '../../read/format.js';
import type { Ranking } from '../../read/rank/rank.js';
import { weakMatchNotice } from '../../read/weak-match.js';
import { rankPagesTask } from '../../read/worker-tasks.js';
import type { SearchResponse, SearchResult } from '../../search/types.js';
import type { Runtime } from '../runtime.js';
import type { WebSearchResponse, WebSearchResult } from './types.js';

const READ_SECONDS = 10;
const MAX_LENGTH_PER_PAGE = 3000;
/** A result's number, date and line breaks, and its share of the lines around the list. */
const RESULT_OVERHEAD = 60;

interface ReadResultsRequest {
  query: string;
  /** How many of the top results to open. */
  count: number;
  secondsLeft: number;
  byteLimit: number | undefined;
  signal: AbortSignal;
}

interface OpenedPage extends PageText {
  url: string;
}

export async function addPassages(
  runtime: Runtime,
  response: SearchResponse,
  request: ReadResultsRequest,
): Promise<WebSearchResponse> {
  const { count, signal } = request;
  const results: WebSearchResult[] = response.results.map((result) => ({ ...result }));
  const attempts = await Promise.all(
    results.slice(0, count).map(async (result) => {
      try {
        return [{ result, page: await loadPage(runtime, result.url, request) }];
      } catch (error) {
        result.failure = toWebError(error).toJSON();
        return [];
      }
    }),
  );
  if (signal.aborted) throw abortError(signal);
  const opened = attempts.flat();
  if (opened.length === 0) return { ...response, results };

  const pages = opened.map(({ page }) => page);
  const { weakMatch, unusedWords, ...ranking } = await rankWithinBudget(runtime, pages, results, request);
  const crowdedOut: number[] = [];
  for (const [index, { result }] of opened.entries()) {
    if (!weakMatch && ranking.unlisted.includes(index)) crowdedOut.push(results.indexOf(result) + 1);
    else result.passages = ranking.pages.find((page) => page.index === index)?.passages ?? [];
  }
  const weak = weakMatchNotice(
    { weakMatch, unusedWords },
    { searched: 'the pages read', isEmpty: ranking.pages.length === 0 },
  );
  const notices = [...(weak ? [weak] : []), ...response.notices];
  if (crowdedOut.length > 0) {
    const text = `Matching passages of result ${crowdedOut.join(', ')} did not fit. \`web.fetch\` with \`query\` gives them.`;
    notices.push(notice('passages_omitted', text));
  }
  return { ...response, results, weakMatch, unusedWords, ...toWarnings(notices) };
}

function loadPage(runtime: Runtime, url: string, { secondsLeft, signal }: ReadResultsRequest): Promise<OpenedPage> {
  const seconds = Math.max(1, Math.min(READ_SECONDS, Math.floor(secondsLeft)));
  const tooSlow = (): WebError => new WebError('timeout', `Not read within ${seconds} s. \`web.fetch\` waits longer.`);
  return withDeadline(seconds, tooSlow, signal, async (stop) => {
    const { page } = await runtime.loader.load(parseUrl(url), { view: 'main', linked: true, signal: stop });
    return toPageText(page);
  });
}

/** Passages get what the list of results leaves, and at least half: the tool can shorten snippets to make room. */
function rankWithinBudget(
  { pool, settings }: Runtime,
  pages: OpenedPage[],
  results: SearchResult[],
  { query, byteLimit, signal }: ReadResultsRequest,
): Promise<Ranking> {
  const listed = results.map(({ title, url, snippet }) => title + url + snippet).join('');
  const remainder = (limit: number, used: number): number =>
    Math.ceil(Math.max(limit - used - results.length * RESULT_OVERHEAD, limit / 2));
  return fitByteLimit(
    {
      maxLength: Math.min(remainder(settings.maxLength, listed.length), pages.length * MAX_LENGTH_PER_PAGE),
      byteLimit: byteLimit && remainder(byteLimit, Buffer.byteLength(listed)),
    },
    (maxLength) => pool.run(rankPagesTask, [pages, query, { maxLength, pageOverhead: false }], { signal }),
    (ranking) => formatPassages(ranking.pages.flatMap(({ passages }) => passages)),
  );
}

// A search, which may open its top results and rank their passages together.

import { withDeadline } from '../../core/abort.js';
import { fit, type Print, textIn } from '../../core/budget.js';
import { abortError, toWebError, WebError } from '../../core/errors.js';
import { notice, toWarnings } from '../../core/notice.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { toPageText } from '../../core/page-text.js';
import { parseUrl } from '../../net/guard/url.js';
import { Places } from '../../read/place.js';
import { linkedRanking } from '../../read/rank/linked-ranking.js';
import { formatPassages } from '../../read/rank/passages.js';
import { splitWordings } from '../../read/rank/query.js';
import { passageLengths, type Ranking, toRanking } from '../../read/rank/rank.js';
import { weakMatchNotice } from '../../read/weak-match.js';
import { scorePagesTask } from '../../read/worker-tasks.js';
import type { Runtime } from '../runtime.js';
import type { SEARCH_OPTIONS } from './options.js';
import type { WebSearchResponse, WebSearchResult } from './types.js';

const READ_SECONDS = 10;
const MAX_LENGTH_PER_PAGE = 3000;

export async function search(
  runtime: Runtime,
  { query, read = 0, byteLimit, ...options }: ParsedOptions<typeof SEARCH_OPTIONS>,
  signal: AbortSignal,
  print: Print<WebSearchResponse> = ({ results }) => textIn(results),
): Promise<WebSearchResponse> {
  const searcher = await runtime.searcher();
  if (read === 0) return searcher.search(query, { ...options, signal });
  const started = performance.now();
  // The other wordings are for ranking passages. Joined, they would make a query that few pages match.
  const [firstWording = query] = splitWordings(query);
  const found = await searcher.search(firstWording, { ...options, signal });
  const secondsLeft = (options.timeLimit || Number.POSITIVE_INFINITY) - (performance.now() - started) / 1000;
  const seconds = Math.max(1, Math.min(READ_SECONDS, Math.floor(secondsLeft)));
  const tooSlow = (): WebError => new WebError('timeout', `Not read within ${seconds} s. \`web.fetch\` waits longer.`);
  const loads = await Promise.all(
    found.results
      .slice(0, read)
      .map(({ url }) =>
        withDeadline(seconds, tooSlow, signal, (stop) =>
          runtime.loader.load(parseUrl(url), { view: 'main', linked: true, signal: stop }),
        ).catch(toWebError),
      ),
  );
  if (signal.aborted) throw abortError(signal);
  const results = found.results.map((result, at): WebSearchResult => {
    const load = loads[at];
    return load instanceof WebError ? { ...result, failure: load.toJSON() } : result;
  });
  const opened = loads.flatMap((load, at) => (load instanceof WebError ? [] : { at, text: toPageText(load.page) }));
  if (opened.length === 0) return { ...found, results };

  const { maxLength } = runtime.settings;
  const lengths = passageLengths(Math.min(maxLength, opened.length * MAX_LENGTH_PER_PAGE));
  const scores = await runtime.pool.run(scorePagesTask, [opened.map(({ text }) => text), query, lengths.most], {
    isQuick: true,
    signal,
  });
  const places = opened.map(({ text }) => new Places(text));
  const rank = (length: number): Ranking => linkedRanking((each) => toRanking(scores, each), places, length);
  // Passages get what the list of results leaves, and at least half: a front end can shorten snippets to make room.
  const printTwice = (length: number): string =>
    formatPassages(rank(length).pages.flatMap(({ passages }) => passages)).repeat(2);
  const half = await fit({ maxLength, byteLimit, print: printTwice }, lengths, (length) => length);
  return fit({ maxLength, byteLimit, print }, { ...lengths, least: half }, (length) =>
    withPassages(
      { ...found, results },
      opened.map(({ at }) => at),
      rank(length),
    ),
  );
}

/** `opened` gives the place among the results of each page that was ranked. */
function withPassages(response: WebSearchResponse, opened: number[], ranking: Ranking): WebSearchResponse {
  const { pages, unlisted, weakMatch, unusedWords } = ranking;
  const results = response.results.map((result) => ({ ...result }));
  const crowdedOut: number[] = [];
  for (const [index, at] of opened.entries()) {
    if (unlisted.includes(index)) crowdedOut.push(at + 1);
    else (results[at] as WebSearchResult).passages = pages.find((page) => page.index === index)?.passages ?? [];
  }
  const weak = weakMatchNotice(ranking, { searched: 'the pages read', isEmpty: pages.length === 0 });
  const notices = [...(weak ? [weak] : []), ...response.notices];
  if (crowdedOut.length > 0) {
    const text = `Matching passages of result ${crowdedOut.join(', ')} did not fit. \`web.fetch\` with \`query\` gives them.`;
    notices.push(notice('passages_omitted', text));
  }
  return { ...response, results, weakMatch, unusedWords, ...toWarnings(notices) };
}

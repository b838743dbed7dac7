import type { ParsedOptions } from '../../core/options/parse.js';
import { splitWordings } from '../../read/rank/query.js';
import type { Runtime } from '../runtime.js';
import type { SEARCH_OPTIONS } from './options.js';
import { addPassages } from './read-results.js';
import type { WebSearchResponse } from './types.js';

export async function search(
  runtime: Runtime,
  { query, read = 0, byteLimit, ...options }: ParsedOptions<typeof SEARCH_OPTIONS>,
  signal: AbortSignal,
): Promise<WebSearchResponse> {
  const searcher = await runtime.searcher();
  if (read === 0) return searcher.search(query, { ...options, signal });
  const started = performance.now();
  // The other wordings are for ranking passages. Joined, they would make a query that few pages match.
  const [firstWording = query] = splitWordings(query);
  const response = await searcher.search(firstWording, { ...options, signal });
  const secondsLeft = (options.timeLimit || Number.POSITIVE_INFINITY) - (performance.now() - started) / 1000;
  return addPassages(runtime, response, { query, count: read, secondsLeft, byteLimit, signal });
}

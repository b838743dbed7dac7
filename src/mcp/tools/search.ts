import { SEARCH_OPTIONS } from '../../api/search/options.js';
import type { WebSearchResult } from '../../api/search/types.js';
import { fitByteLimit, takeWithinBudget } from '../../core/budget.js';
import { GATHER_SECONDS } from '../../core/deadline.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { joinLines, oneLine, pluralize } from '../../core/text.js';
import { formatAnswers, formatNoResults, formatNotices, formatResult } from '../../present/search-results.js';
import { untrusted } from '../../present/untrusted.js';
import type { Call } from './tool.js';
import { defineTool } from './tool.js';

const SNIPPET_LENGTHS = [500, 300, 200, 120, 60];
const SEPARATOR = '\n\n';

export const webSearch = defineTool({
  name: 'web_search',
  title: 'Search the web',
  description:
    'Search the web for titles, URLs and snippets. With read, it also gives the top results\' best passages, which often saves a fetch; then add wordings after " | ".',
  options: SEARCH_OPTIONS,
  run,
});

async function run(
  { query, ...options }: ParsedOptions<typeof SEARCH_OPTIONS>,
  { web, maxLength, byteLimit, signal, context }: Call,
): Promise<string> {
  const response = await web.search(query, { ...options, timeLimit: GATHER_SECONDS, byteLimit, signal });
  const { provider, results } = response;
  for (const { failure } of results) if (failure) context.onFailure?.(failure);
  const answers = formatAnswers(response);
  const notices = formatNotices(response.notices, untrusted);
  // The notice of a weak match comes first in the list, and opens the result.
  const weakMatchLine = response.weakMatch && notices.shift();
  const format = (entries: string[], isCut: boolean): string =>
    joinLines(
      weakMatchLine,
      results.length > 0 ? `${pluralize(results.length, 'result')} from ${provider}:` : formatNoResults(response),
      results.length + answers.length > 0 && untrusted([...answers, ...entries].join(SEPARATOR)),
      ...notices,
      isCut && `Only the first ${entries.length} fit. Page with a smaller \`maxResults\`, or leave out \`read\`.`,
    );
  const ownLength = format([], true).length + SEPARATOR.length;
  const build = (length: number): string => {
    const entries = fitResults(results, length - ownLength);
    return format(entries, entries.length < results.length);
  };
  return fitByteLimit({ maxLength, byteLimit }, build, String);
}

/** Snippets are shortened before any result is dropped. */
function fitResults(results: WebSearchResult[], budget: number): string[] {
  const fitWith = (length: number): string[] => {
    const entries = results.map((result, index) =>
      formatResult({ ...result, snippet: length > 0 ? oneLine(result.snippet, length) : '' }, index),
    );
    return takeWithinBudget(entries, budget, (entry) => entry.length + SEPARATOR.length);
  };
  const isWhole = (entries: string[]): boolean =>
    entries.length === results.length && entries.join(SEPARATOR).length <= budget;
  return fitWith(SNIPPET_LENGTHS.find((length) => isWhole(fitWith(length))) ?? 0);
}

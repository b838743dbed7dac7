import { SEARCH_OPTIONS } from '../../api/search/options.js';
import { GATHER_SECONDS } from '../../core/deadline.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import { fitSearchResponse, formatSearchResponse } from '../../present/search-results.js';
import { type Call, defineTool, fitted } from './tool.js';

export const webSearch = defineTool({
  name: 'web_search',
  title: 'Search the web',
  description:
    'Search the web for titles, URLs and snippets. With read, it also gives the top results\' best passages, which often saves a fetch; then add wordings after " | ".',
  options: SEARCH_OPTIONS,
  run,
});

async function run({ query, ...options }: ParsedOptions<typeof SEARCH_OPTIONS>, call: Call): Promise<string> {
  const { maxLength, ...limits } = fitted(call, formatSearchResponse);
  const response = await call.web.search(query, { ...options, ...limits, timeLimit: GATHER_SECONDS });
  for (const { failure } of response.results) if (failure) call.context.onFailure?.(failure);
  return fitSearchResponse(response, { maxLength, byteLimit: call.byteLimit });
}

import { tryParseJson } from '../../core/json.js';
import { SERVICES } from '../catalog.js';
import { at, listAt, textAt, toIsoDate, unlessEmpty } from '../json.js';
import { earliestDate, withSites } from '../query.js';
import type { ProviderDefinition } from '../search-call.js';
import type { SearchResult } from '../types.js';
import { readToolResult, toolCall } from './hosted-mcp.js';
import { EXCERPT_LENGTH, excerptsToText } from './snippets.js';

function toResult(result: unknown): SearchResult {
  return {
    title: textAt(result, 'title'),
    url: textAt(result, 'url'),
    snippet: excerptsToText(listAt(result, 'excerpts')),
    age: toIsoDate(textAt(result, 'publish_date')),
  };
}

export const PARALLEL: ProviderDefinition = {
  ...SERVICES.parallel,
  paging: { kind: 'list', maxCount: 20 },
  lacks: ['language', 'safesearch'],

  request: (query, call) => ({
    json: {
      objective: query.text,
      search_queries: [query.text],
      // The default mode costs five times as much.
      mode: 'fast',
      advanced_settings: {
        max_results: query.maxResults,
        excerpt_settings: { max_chars_per_result: EXCERPT_LENGTH },
        location: call.countryCode()?.toLowerCase(),
        source_policy: {
          include_domains: unlessEmpty(query.includeDomains),
          // An include list overrides the excludes, and both together may pass the limit of 200 domains.
          exclude_domains: query.includeDomains.length > 0 ? undefined : unlessEmpty(query.excludeDomains),
          after_date: earliestDate(query),
        },
      },
    },
  }),

  results(reply, call) {
    const quote = reply.quote(
      listAt(reply.json, 'warnings')
        .map((each) => textAt(each) || textAt(each, 'message'))
        .join(' '),
    );
    if (quote) call.warn('provider_remark', 'Parallel warned about this search.', quote);
    return reply.list('results').map(toResult);
  },

  keylessApi: {
    paging: { kind: 'list', maxCount: 10 },
    lacks: ['freshness', 'country', 'language', 'safesearch'],
    request: (query) =>
      toolCall('web_search', { objective: query.text, search_queries: [withSites(query.text, query)] }),
    results(reply) {
      const { result, text } = readToolResult(reply);
      const results = at(result, 'structuredContent', 'results') ?? at(tryParseJson(text), 'results');
      if (!Array.isArray(results)) throw reply.unreadable(text || undefined);
      return results.map(toResult);
    },
  },
};

import { defineProvider } from '../api-provider.js';
import { SERVICES } from '../catalog.js';
import { at, textAt, toIsoDate, unlessEmpty } from '../json.js';
import type { SearchQuery } from '../query.js';
import type { ApiRequest, SearchCall } from '../search-call.js';
import { excerptsToText } from './snippets.js';
import { tavilyCountry } from './tavily-countries.js';

const DASHBOARD = 'app.tavily.com';

function request(query: SearchQuery, call: SearchCall): ApiRequest {
  const { language, safesearch } = call;
  if (safesearch === 'moderate') call.notApplied('safesearch');
  return {
    json: {
      query: query.text,
      max_results: query.maxResults,
      search_depth: 'basic',
      include_published_date: true,
      time_range: query.freshness,
      // Without this, pages with no date pass the filter.
      filter_by_published_date: query.freshness && true,
      include_domains: unlessEmpty(query.includeDomains),
      exclude_domains: unlessEmpty(query.excludeDomains),
      country: tavilyCountry(call.country) ?? call.notApplied('country'),
      language: language === 'zh-cn' ? language : call.languageCode(),
      safe_search: safesearch === 'strict' || undefined,
    },
  };
}

export class TavilyProvider extends defineProvider({
  ...SERVICES.tavily,
  paging: { kind: 'list', maxCount: 20 },
  advice: {
    auth: `Get or check the key at ${DASHBOARD}.`,
    quota: `Credits return on the 1st, or raise the limit at ${DASHBOARD}.`,
    rate_limited: 'The limit is by the minute: wait, then search again.',
    invalid_input: 'A query may have 2 to 1500 characters; fix the query or the option named.',
  },
  request,
  keylessApi: {
    request: (query, call) => ({ ...request(query, call), headers: { 'x-tavily-access-mode': 'keyless' } }),
  },

  results(reply) {
    if (at(reply.json, 'error', 'retry_after_seconds')) throw reply.error('rate_limited');
    return reply.list('results').map((result) => ({
      title: textAt(result, 'title'),
      url: textAt(result, 'url'),
      snippet: excerptsToText([at(result, 'content')]),
      age: toIsoDate(textAt(result, 'published_date')),
    }));
  },

  error(reply) {
    // The keyless limit comes in a body of its own, under a status that is not documented.
    if (at(reply.json, 'error', 'retry_after_seconds')) return reply.error('rate_limited');
    if (reply.status === 432 || reply.status === 433) return reply.error('quota');
    return reply.status === 434 ? reply.error('unavailable') : undefined;
  },
}) {}

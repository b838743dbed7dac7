import { SERVICES } from '../catalog.js';
import { at, textAt } from '../json.js';
import { withSites } from '../query.js';
import type { ProviderDefinition } from '../search-call.js';

export const SERPER: ProviderDefinition = {
  ...SERVICES.serper,
  // Google serves ten results a page, and a free account is refused if it asks for more.
  paging: { kind: 'pages', maxCount: 10, maxPage: 100 },
  lacks: ['safesearch'],
  advice: { auth: 'Get or check the key at serper.dev.', quota: 'Add credit at serper.dev.' },

  request: (query, call) => ({
    json: {
      q: withSites(query.text, query),
      num: query.maxResults,
      page: query.page > 1 ? query.page : undefined,
      tbs: query.freshness && `qdr:${query.freshness[0]}`,
      gl: call.countryCode()?.toLowerCase(),
      hl: /^(?:zh-(?:cn|tw)|pt-(?:br|pt))$/.test(call.language) ? call.language : call.languageCode(),
    },
  }),

  results(reply) {
    if (at(reply.json, 'searchParameters') && at(reply.json, 'organic') === undefined) return [];
    return reply.list('organic').map((result) => ({
      title: textAt(result, 'title'),
      url: textAt(result, 'link'),
      snippet: textAt(result, 'snippet'),
      age: textAt(result, 'date'),
    }));
  },

  // Spent credit comes as a 400, like a bad query.
  error: (reply) => (reply.status === 400 && /credit/i.test(reply.reason) ? reply.error('quota') : undefined),
};

import { SERVICES } from '../catalog.js';
import { at, listAt, textAt, toIsoDate, unlessEmpty } from '../json.js';
import { earliestDate } from '../query.js';
import type { ProviderDefinition } from '../search-call.js';
import { htmlToText, titleToText } from './snippets.js';

const MAX_LIMIT = 1024;

export const KAGI: ProviderDefinition = {
  ...SERVICES.kagi,
  paging: { kind: 'fixed-pages', maxPage: 10 },
  lacks: ['language'],
  advice: {
    auth: "Check the key, and the addresses that it is allowed from, in Kagi's settings.",
    // Both come as a 429.
    rate_limited: "Wait, then search again. If it lasts, the account's allowance is spent.",
  },

  request(query, call) {
    const filters = { region: call.countryCode()?.toLowerCase(), after: earliestDate(query) };
    const lens = {
      sites_included: unlessEmpty(query.includeDomains),
      sites_excluded: unlessEmpty(query.excludeDomains),
    };
    return {
      json: {
        query: query.text,
        // It only cuts a page short, and does not set the page size.
        limit: Math.min(query.maxResults, MAX_LIMIT),
        page: query.page,
        safe_search: call.safesearch && call.safesearch !== 'off',
        filters: Object.values(filters).some(Boolean) ? filters : undefined,
        lens: Object.values(lens).some(Boolean) ? lens : undefined,
      },
    };
  },

  results(reply) {
    if (listAt(reply.json, 'error').length > 0 && !at(reply.json, 'data', 'search'))
      throw reply.unreadable(reply.reason);
    // With no results, `data` has no `search` list.
    const data = at(reply.json, 'data');
    if (data && typeof data === 'object' && !Array.isArray(data) && !at(data, 'search')) return [];
    return reply.list('data', 'search').map((result) => ({
      title: titleToText(textAt(result, 'title')),
      url: textAt(result, 'url'),
      snippet: htmlToText(textAt(result, 'snippet')),
      age: toIsoDate(textAt(result, 'time')),
    }));
  },
};

import { oneLine } from '../../core/text.js';
import { SERVICES } from '../catalog.js';
import { at, textAt } from '../json.js';
import { type SearchQuery, withSites } from '../query.js';
import type { Api, ApiRequest, ProviderDefinition, SearchCall } from '../search-call.js';

const WITH_OPERATORS: Api = {
  // Google serves ten results a page, and a free account is refused if it asks for more.
  paging: { kind: 'pages', maxCount: 10, maxPage: 100 },
  lacks: ['safesearch'],
  request: (query, call) => search(withSites(query.text, query), query, call),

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

export const SERPER: ProviderDefinition = {
  ...SERVICES.serper,
  ...WITH_OPERATORS,
  advice: { auth: 'Get or check the key at serper.dev.', quota: 'Add credit at serper.dev.' },
  // A free account may be refused for any operator or quotation mark.
  fallsBack: (query, { code }) => code === 'invalid_input' && plainWords(query) !== withSites(query.text, query),
  fallback: {
    ...WITH_OPERATORS,
    request(query, call) {
      const text =
        'Serper refused the operators or quotes, as it may on a free account, so plain words were searched. Domain filters were applied to its results, which may leave few.';
      call.warn('filter_not_applied', text);
      return search(plainWords(query), query, call);
    },
  },
};

/** The query with no quotes or operators. What it excludes is dropped, and included domains become words. */
function plainWords({ text, includeDomains }: SearchQuery): string {
  const words = text
    .replace(/(?<!\S)-(?:\w+:)?(?:"[^"]*"|[^\s-]\S*)/g, ' ')
    .replace(/\b(?:site|filetype|ext|(?:all)?in(?:title|url|text)):|["“”]|\b(?:OR|AND)\b/g, ' ');
  return oneLine([words, ...includeDomains].join(' '));
}

function search(q: string, query: SearchQuery, call: SearchCall): ApiRequest {
  return {
    json: {
      q,
      num: query.maxResults,
      page: query.page > 1 ? query.page : undefined,
      tbs: query.freshness && `qdr:${query.freshness[0]}`,
      gl: call.countryCode()?.toLowerCase(),
      hl: /^(?:zh-(?:cn|tw)|pt-(?:br|pt))$/.test(call.language) ? call.language : call.languageCode(),
    },
  };
}

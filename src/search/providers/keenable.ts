import { isIP } from 'node:net';
import { SERVICES } from '../catalog.js';
import { at, textAt, toIsoDate, unlessEmpty } from '../json.js';
import { earliestDate } from '../query.js';
import type { ProviderDefinition } from '../search-call.js';
import { EXCERPT_LENGTH, excerptsToText } from './snippets.js';

const MAX_COUNT = 50;

export const KEENABLE: ProviderDefinition = {
  ...SERVICES.keenable,
  paging: { kind: 'list', maxCount: MAX_COUNT },
  lacks: ['country', 'language'],
  interval: 0.11,

  request(query, call) {
    const [site, ...otherSites] = query.includeDomains;
    const hasSeveralSites = otherSites.length > 0;
    if (hasSeveralSites) {
      const text =
        'Keenable takes only one of `includeDomains`, so they were applied to its results only. Search each on its own.';
      call.warn('filter_not_applied', text);
    }
    return {
      // The keyless endpoint refuses an application that does not name itself.
      headers: { 'x-keenable-title': 'webtrawl' },
      json: {
        query: query.text,
        max_results: hasSeveralSites ? MAX_COUNT : query.maxResults,
        site: hasSeveralSites ? undefined : site,
        // An address in this list fails the whole search.
        exclude_domains: unlessEmpty(query.excludeDomains.filter((domain) => !isIP(domain))),
        published_after: earliestDate(query),
        moderation: call.safesearch === 'off' ? undefined : call.safesearch,
        snippet_max_length: EXCERPT_LENGTH,
        // Cards are written by the vendor, and their URLs expire after a day.
        disable_cards: true,
      },
    };
  },

  results: (reply) =>
    reply.list('results').map((result) => ({
      title: textAt(result, 'title'),
      url: textAt(result, 'url'),
      snippet: excerptsToText([at(result, 'snippet') || at(result, 'description')]),
      age: toIsoDate(textAt(result, 'published_at')),
    })),
};

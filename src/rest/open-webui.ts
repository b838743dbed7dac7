// Open WebUI's "external" web loader and search engine.
import { FETCH_MANY_OPTIONS } from '../api/fetch/options.js';
import { SEARCH_OPTIONS } from '../api/search/options.js';
import { GATHER_SECONDS } from '../core/deadline.js';
import { withoutAnchor } from '../core/hosts.js';
import { pageWarnings } from './document.js';
import { readFields } from './fields.js';
import type { RestRoute } from './route.js';
import { spellForRest, toWarning } from './wording.js';

const LOAD_FIELDS = { urls: { ...FETCH_MANY_OPTIONS.urls, min: 0 } } as const;
const SEARCH_FIELDS = { query: SEARCH_OPTIONS.query, count: SEARCH_OPTIONS.maxResults } as const;

export const OPEN_WEBUI_ROUTES: RestRoute[] = [
  {
    method: 'POST',
    path: '/openwebui/load',
    async run({ web, body, signal, onFailure }) {
      const { urls } = readFields(LOAD_FIELDS, body).values;
      if (urls.length === 0) return [];
      // The library drops an empty URL, which would shift the outcomes after it.
      const wholePages = urls.map((url) => withoutAnchor(url) || url);
      const outcomes = await web.fetchMany(wholePages, { timeLimit: GATHER_SECONDS, signal });
      // An error status would lose the whole batch. A failure stays out of the text, which is embedded as the page's own.
      return outcomes.map(({ page, error }, at) => {
        if (error) onFailure(error);
        const facts = page
          ? { title: page.title, description: page.description, language: page.language }
          : { title: '', error: spellForRest(error?.message ?? '') };
        return {
          page_content: page?.content ?? '',
          metadata: { source: urls[at], ...facts, ...toWarning(page ? pageWarnings(page) : []) },
        };
      });
    },
  },
  {
    method: 'POST',
    path: '/openwebui/search',
    async run({ web, body, signal }) {
      const { query, count } = readFields(SEARCH_FIELDS, body).values;
      const { results } = await web.search(query, { maxResults: count, timeLimit: GATHER_SECONDS, signal });
      return results.map(({ url, title, snippet }) => ({ link: url, title, snippet }));
    },
  },
];

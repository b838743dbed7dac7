// Gives every provider the same pages: `maxResults` long, with no result skipped or repeated between them.
import { WebError } from '../core/errors.js';
import type { SearchQuery } from './query.js';
import type { ResultList } from './result-list.js';
import type { Paging } from './search-call.js';
import type { SearchResult } from './types.js';

export interface PageSource {
  /** The provider's name, as messages spell it. */
  label: string;
  fetchPage(query: SearchQuery): Promise<SearchResult[]>;
  warn(code: string, text: string): void;
}

/** Fills `list` from as few requests as it can, and returns the page that `query` asks for. */
export async function readResultsPage(
  paging: Paging,
  query: SearchQuery,
  source: PageSource,
  list: ResultList,
): Promise<SearchResult[]> {
  const { page, maxResults } = query;
  const { label } = source;
  if (paging.kind === 'fixed-pages') return joinPages(paging.maxPage, query, source, list);
  const { maxCount } = paging;
  if (paging.kind === 'pages') {
    if (page > paging.maxPage) {
      throw new WebError(
        'invalid_input',
        `${label} has only ${paging.maxPage} pages of results. Narrow the query instead.`,
      );
    }
    if (maxResults > maxCount) {
      source.warn('results_limit', `${label} gives at most ${maxCount} results a page. The next \`page\` has more.`);
    }
    list.add(await source.fetchPage({ ...query, maxResults: Math.min(maxResults, maxCount) }), maxResults);
    return list.results;
  }
  const end = page * maxResults;
  if (end > maxCount) {
    source.warn(
      'results_limit',
      `${label} cannot page past its first ${maxCount} results. Narrow the query to see others.`,
    );
  }
  // A request for a page past the end would cost a credit and bring nothing.
  if (end - maxResults >= maxCount) return [];
  list.add(await source.fetchPage({ ...query, page: 1, maxResults: Math.min(end, maxCount) }), end);
  return list.results.slice(end - maxResults);
}

/** Our first page is one request, even if that leaves it short. Later pages go on from where it ended. */
async function joinPages(
  maxPage: number,
  query: SearchQuery,
  source: PageSource,
  list: ResultList,
): Promise<SearchResult[]> {
  const { page, maxResults } = query;
  const fetchPage = (number: number): Promise<SearchResult[]> =>
    source.fetchPage({ ...query, page: number, maxResults: page * maxResults });
  let hasMore = list.add(await fetchPage(1), page * maxResults);
  if (page === 1) return list.results;
  const end = Math.min(list.results.length, maxResults) + (page - 1) * maxResults;
  for (let next = 2; hasMore && list.results.length < end; next++) {
    if (next > maxPage) {
      source.warn(
        'results_limit',
        `Only ${source.label}'s first ${maxPage} pages are read. Narrow the query to see others.`,
      );
      break;
    }
    hasMore = list.add(await fetchPage(next), end);
  }
  return list.results.slice(end - maxResults, end);
}

import { linkedAbortController } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import { toWarnings } from '../core/notice.js';
import { endpointError } from './choice.js';
import { DEFAULT_CONTEXT } from './context.js';
import { resolveEndpoint } from './endpoint.js';
import type { SearchQuery } from './query.js';
import { parseQuery } from './query.js';
import { ResultList } from './result-list.js';
import type { Api, Paging, ProviderDefinition } from './search-call.js';
import { SearchCall } from './search-call.js';
import type {
  ProviderOptions,
  SearchContext,
  SearchOptions,
  SearchProvider,
  SearchResponse,
  SearchResult,
} from './types.js';

/** A built-in provider: a definition, and the operator's options for it. */
export class ApiProvider<Name extends string = string> implements SearchProvider {
  readonly name: Name;
  readonly #definition: ProviderDefinition;
  // Private at run time too, so that logging a provider shows no key.
  readonly #options: ProviderOptions;

  constructor(definition: ProviderDefinition & { name: Name }, options: ProviderOptions) {
    this.name = definition.name;
    this.#definition = definition;
    this.#options = options;
  }

  isConfigured(): boolean {
    return this.whyNotConfigured() === undefined;
  }

  whyNotConfigured(): string | undefined {
    return endpointError(this.#definition, this.#options);
  }

  async search(
    text: string,
    options: SearchOptions & { context?: SearchContext } = {},
  ): Promise<Pick<SearchResponse, 'results' | 'answers' | 'warnings' | 'notices'>> {
    const { context = DEFAULT_CONTEXT, signal = linkedAbortController().signal } = options;
    const definition = this.#definition;
    const query = parseQuery(text, options);
    const endpoint = resolveEndpoint(definition, this.#options);
    const api: Api = endpoint.isKeyless ? { ...definition, ...definition.keylessApi } : definition;
    const call = new SearchCall(definition, endpoint, this.#options, { query, context, signal });
    const list = new ResultList(query, endpoint.secrets);
    const source = {
      label: definition.label,
      fetchPage: (page: SearchQuery) => fetchWithFallback(call, api, page),
      warn: call.warn.bind(call),
    };
    const results = await readResultsPage(api.paging, query, source, list);
    const omissions = results.length < query.maxResults ? list.omissions(this.name) : [];
    const { answers, notices } = call;
    return { results, ...(answers.length > 0 && { answers }), ...toWarnings([...notices, ...omissions]) };
  }
}

/** A class for a provider that the library exports, so that `new BraveProvider(options)` needs no definition. */
export function defineProvider<Name extends string>(
  definition: ProviderDefinition & { name: Name },
): new (
  options?: ProviderOptions,
) => ApiProvider<Name> {
  return class extends ApiProvider<Name> {
    constructor(options: ProviderOptions = {}) {
      super(definition, options);
    }
  };
}

async function fetchWithFallback(call: SearchCall, api: Api, query: SearchQuery): Promise<SearchResult[]> {
  try {
    return await call.fetchPage(api, query);
  } catch (error) {
    const isRefused = error instanceof WebError && (error.code === 'invalid_input' || error.code === 'bad_response');
    if (!api.fallback || !isRefused || api.fallsBack?.(query, error) === false) throw error;
    return call.fetchPage(api.fallback, query);
  }
}

interface PageSource {
  /** The provider's name, as messages spell it. */
  label: string;
  fetchPage(query: SearchQuery): Promise<SearchResult[]>;
  warn(code: string, text: string): void;
}

/**
 * Fills `list` from as few requests as it can, and returns the page that `query` asks for. Every provider gets the same
 * pages: `maxResults` long, with no result skipped or repeated between them.
 */
async function readResultsPage(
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

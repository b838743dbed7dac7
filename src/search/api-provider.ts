import { linkedAbortController } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import { toWarnings } from '../core/notice.js';
import { endpointError } from './choice.js';
import { DEFAULT_CONTEXT } from './context.js';
import { resolveEndpoint } from './endpoint.js';
import { readResultsPage } from './paging.js';
import type { SearchQuery } from './query.js';
import { parseQuery } from './query.js';
import { ResultList } from './result-list.js';
import type { Api, ProviderDefinition } from './search-call.js';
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
    if (!api.fallback || !isRefused) throw error;
    return call.fetchPage(api.fallback, query);
  }
}

import { linkedAbortController } from '../core/abort.js';
import { toWebError, type WebError } from '../core/errors.js';
import { SingleFlight } from '../core/single-flight.js';
import { DEFAULT_CONTEXT } from './context.js';
import type { FailoverProvider } from './failover.js';
import { parseQuery } from './query.js';
import { createProviders } from './resolve.js';
import type { SearchContext, SearchOptions, SearchResponse, SearchSetting, TimedSearchOptions } from './types.js';

export type SearchOutcome = ({ ok: true } & SearchResponse) | { ok: false; error: WebError };

/** Searches under one setting. Identical searches in flight share one request. */
export class Searcher {
  readonly #setting: SearchSetting | undefined;
  readonly #context: SearchContext;
  readonly #inFlight = new SingleFlight<SearchResponse>();
  #chosen?: FailoverProvider;

  constructor(setting: SearchSetting | undefined, context: SearchContext) {
    this.#setting = setting;
    this.#context = context;
  }

  async search(text: string, options: TimedSearchOptions = {}): Promise<SearchResponse> {
    const { timeLimit, signal = linkedAbortController().signal } = options;
    const query = parseQuery(text, options);
    const providers = this.#providers();
    const key = JSON.stringify([providers.name, query, timeLimit]);
    const response = await this.#inFlight.run(key, signal, (shared) =>
      providers.search(query.text, { ...query, timeLimit, context: this.#context, signal: shared }),
    );
    // Merged callers must not see each other's changes.
    return structuredClone(response);
  }

  /** The environment is read at every call. A setting cannot change, and its module should be set up only once. */
  #providers(): FailoverProvider {
    if (!this.#setting || [this.#setting].flat().length === 0) return createProviders(undefined);
    this.#chosen ??= createProviders(this.#setting);
    return this.#chosen;
  }
}

/** Searches with a provider or a setting, or else by the environment. It never throws, whatever the provider does. */
export async function runSearch(
  provider: SearchSetting | undefined,
  query: string,
  options?: SearchOptions,
): Promise<SearchOutcome> {
  try {
    return { ok: true, ...(await new Searcher(provider, DEFAULT_CONTEXT).search(query, options ?? {})) };
  } catch (error) {
    return { ok: false, error: toWebError(error) };
  }
}

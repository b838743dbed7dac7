import { toWebError, type WebError } from '../core/errors.js';
import { callProvider } from './call-provider.js';
import { providerName } from './choice.js';
import { DEFAULT_CONTEXT } from './context.js';
import { parseQuery } from './query.js';
import { createProviders } from './resolve.js';
import type { SearchContext, SearchSetting } from './types.js';

const TEST_QUERY = 'hypertext transfer protocol';

export type ProviderCheck = { provider: string } & (
  | { ok: true; results: number; milliseconds: number }
  | { ok: false; error: WebError }
);

/** Makes one real search with each chosen provider, on its own, so that a failover cannot hide a broken one. */
export function checkProviders(
  { search, proxy, userAgent, timeout }: Omit<SearchContext, 'rateLimiter'> & { search?: SearchSetting },
  signal?: AbortSignal,
): Promise<ProviderCheck[]> {
  const context = { ...DEFAULT_CONTEXT, proxy, userAgent, timeout };
  const query = parseQuery(TEST_QUERY, { maxResults: 3 });
  return Promise.all(
    createProviders(search).members.map(async (member): Promise<ProviderCheck> => {
      const started = performance.now();
      try {
        const { provider, results } = await callProvider(member, query, { context, signal });
        return { provider, ok: true, results: results.length, milliseconds: Math.round(performance.now() - started) };
      } catch (error) {
        return { provider: providerName(member.provider), ok: false, error: toWebError(error) };
      }
    }),
  );
}

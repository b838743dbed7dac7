import { withDeadline } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import { notice, toWarnings } from '../core/notice.js';
import { oneLine } from '../core/text.js';
import { ApiProvider } from './api-provider.js';
import { configError, customSecrets, providerName } from './choice.js';
import { timedOut } from './context.js';
import { customError } from './custom.js';
import { notConfigured } from './endpoint.js';
import { at, listAt, textAt } from './json.js';
import type { SearchQuery } from './query.js';
import { redact } from './redact.js';
import { ResultList } from './result-list.js';
import {
  CUSTOM_WARNING,
  type ProviderOptions,
  type SearchContext,
  type SearchNotice,
  type SearchProvider,
  type SearchResponse,
} from './types.js';

const MAX_WARNINGS = 10;
const MAX_WARNING_LENGTH = 600;

/** A provider, with the options that the setting gave beside it. */
export interface ChosenProvider {
  provider: SearchProvider;
  options: ProviderOptions;
}

interface CallScope {
  context: SearchContext;
  signal?: AbortSignal;
}

/** One provider's checked answer. Whatever the provider does, a failure is a WebError. */
export async function callProvider(
  { provider, options }: ChosenProvider,
  query: SearchQuery,
  { context, signal }: CallScope,
): Promise<SearchResponse> {
  const problem = configError(provider, options);
  if (problem) throw notConfigured(problem);
  const who = `The search provider ${providerName(provider)}`;
  const { text, ...filters } = structuredClone(query);
  const search = async (stop?: AbortSignal): Promise<unknown> =>
    provider.search(text, { ...filters, signal: stop, context });
  const seconds = options.timeout ?? context.timeout;
  try {
    // A built-in provider times each of its requests. Other code is timed from outside.
    const reply = await (provider instanceof ApiProvider
      ? search(signal)
      : withDeadline(seconds, () => timedOut(who, seconds), signal, search));
    return toResponse(reply, { provider, options }, query);
  } catch (error) {
    if (error instanceof WebError) throw error;
    throw customError('bad_response', `${who} failed. Try again, or fix that provider.`, error, options);
  }
}

function toResponse(reply: unknown, { provider, options }: ChosenProvider, query: SearchQuery): SearchResponse {
  const name = providerName(provider);
  const entries = Array.isArray(reply) ? reply : at(reply, 'results');
  if (!Array.isArray(entries)) {
    const message = `The search provider ${name} returned no list. Make it return [{ title, url, snippet }].`;
    throw new WebError('bad_response', message);
  }
  const list = new ResultList(query);
  list.add(entries, query.maxResults);
  // Only our own providers may vouch for a notice's text.
  const own = provider instanceof ApiProvider ? (reply as Partial<SearchResponse>) : {};
  const toNotice = (warning: unknown): SearchNotice =>
    own.notices?.find(({ text }) => text === warning) ??
    notice(CUSTOM_WARNING, oneLine(redact(String(warning), customSecrets(options)), MAX_WARNING_LENGTH));
  const notices = listAt(reply, 'warnings').slice(0, MAX_WARNINGS).map(toNotice);
  if (list.results.length < query.maxResults) notices.push(...list.omissions(name));
  return {
    provider: oneLine(textAt(reply, 'provider'), 60) || name,
    results: list.results,
    ...(own.answers && { answers: own.answers }),
    ...toWarnings(notices),
  };
}

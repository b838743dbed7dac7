import { SEARCH_OPTIONS } from '../api/search/options.js';
import { abortError, toWebError, WebError } from '../core/errors.js';
import type { OptionSpecs } from '../core/options/specs.js';
import { oneLine } from '../core/text.js';
import type { Freshness } from '../search/index.js';
import { type RestDocument, scrapeDocument } from './document.js';
import { isAsked, readFields, readTypedList, TIMEOUT_FIELD, timeoutSeconds, unobeyedWarnings } from './fields.js';
import type { RestCall, RestRoute } from './route.js';
import { parseScrapeOptions, type ScrapeOptions } from './scrape-options.js';
import { toWarning } from './wording.js';

interface RestSearchResult extends Partial<RestDocument> {
  url: string;
  title: string;
  description: string;
}

const SEARCH_FIELDS = {
  query: SEARCH_OPTIONS.query,
  limit: SEARCH_OPTIONS.maxResults,
  includeDomains: SEARCH_OPTIONS.includeDomains,
  excludeDomains: SEARCH_OPTIONS.excludeDomains,
  tbs: { type: 'string', description: 'Only pages this recent, such as qdr:w', max: 200 },
  timeout: TIMEOUT_FIELD,
  ignoreInvalidURLs: { type: 'boolean', description: 'A result that cannot be read never fails the search anyway' },
} as const satisfies OptionSpecs;

const FRESHNESS = new Map<string, Freshness>([
  ['qdr:d', 'day'],
  ['qdr:w', 'week'],
  ['qdr:m', 'month'],
  ['qdr:y', 'year'],
]);
const PAGES_AT_ONCE = 8;
/** Reading stops at this share of `timeout`, so that the results reach a client that gives up on the dot. */
const READING_SHARE = 0.95;

export const SEARCH_ROUTES: RestRoute[] = [
  {
    method: 'POST',
    path: '/v2/search',
    async run(call) {
      const { results, warnings } = await searchFor(call);
      return { success: true, data: { web: results }, ...toWarning(warnings) };
    },
  },
  {
    method: 'POST',
    path: '/v1/search',
    async run(call) {
      const { results, warnings } = await searchFor(call);
      return { success: true, data: results, ...toWarning(warnings) };
    },
  },
];

async function searchFor(call: RestCall): Promise<{ results: RestSearchResult[]; warnings: string[] }> {
  const { values, rest } = readFields(SEARCH_FIELDS, call.body);
  const { query, limit, includeDomains, excludeDomains, tbs, timeout } = values;
  const { sources, scrapeOptions, ...others } = rest;
  const scrape = isAsked(scrapeOptions) ? parseScrapeOptions(scrapeOptions) : undefined;
  const freshness = FRESHNESS.get(tbs?.trim().toLowerCase() ?? '');
  const warnings = [
    ...unobeyedWarnings(others),
    ...(tbs && !freshness ? [`tbs was not obeyed: it takes only ${[...FRESHNESS.keys()].join(', ')}.`] : []),
    ...sourceWarnings(sources),
    ...(scrape?.warnings ?? []),
  ];
  const timeLimit = timeoutSeconds(timeout);
  const endsAt = performance.now() + timeLimit * 1000 * READING_SHARE;
  const options = { maxResults: limit, freshness, includeDomains, excludeDomains, timeLimit, signal: call.signal };
  const found = await call.web.search(query, options);
  const results = found.results.map(({ url, title, snippet }) => ({ url, title, description: snippet }));
  if (scrape) await addDocuments(call, results, { ...scrape, warnings: [] }, endsAt);
  return { results, warnings: [...warnings, ...found.warnings] };
}

/** Only the source `web` is searched. It throws if the request leaves that one out. */
function sourceWarnings(value: unknown): string[] {
  const sources = readTypedList('sources', value);
  const [web, others] = [sources.find(({ type }) => type === 'web'), sources.filter(({ type }) => type !== 'web')];
  const { type: _type, ...webOptions } = { ...web };
  if (others.length === 0) return unobeyedWarnings(webOptions);
  const names = oneLine(others.map(({ type }) => type).join(', '), 80);
  if (web) return [`These sources were not searched: ${names}.`, ...unobeyedWarnings(webOptions)];
  throw new WebError('invalid_input', `These sources are not supported: ${names}. Use the source web.`);
}

/** Adds each result's page to it. A result that cannot be read by `endsAt` keeps its snippet, and says why. */
async function addDocuments(
  { web, signal, onFailure }: RestCall,
  results: RestSearchResult[],
  options: ScrapeOptions,
  endsAt: number,
): Promise<void> {
  const waiting = results.values();
  const readWaiting = async (): Promise<void> => {
    for (const result of waiting) {
      const seconds = Math.min(options.seconds, (endsAt - performance.now()) / 1000);
      try {
        if (seconds <= 0) throw new WebError('timeout', "The search's timeout was up. Give a longer one.");
        Object.assign(result, await scrapeDocument(web, result.url, { ...options, seconds }, signal));
      } catch (thrown) {
        if (signal.aborted) throw abortError(signal);
        const error = toWebError(thrown);
        onFailure(error);
        Object.assign(result, toWarning([`This page was not read. ${error.message}`]));
      }
    }
  };
  await Promise.all(Array.from({ length: PAGES_AT_ONCE }, readWaiting));
}

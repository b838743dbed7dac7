import { hostOf, isWithinDomain } from '../core/hosts.js';
import { type Notice, notice } from '../core/notice.js';
import { oneLine, pluralize } from '../core/text.js';
import { textAt } from './json.js';
import type { SearchQuery } from './query.js';
import { isDistinctive, redact } from './redact.js';
import type { SearchResult } from './types.js';

const MAX_LENGTH = { title: 200, url: 2000, snippet: 500, age: 40 };

/** Any provider's results as plain, bounded text: http and https only, each URL once, within the query's domains. */
export class ResultList {
  readonly results: SearchResult[] = [];
  readonly #secrets: string[];
  readonly #seen = new Set<string>();
  #withoutUrl = 0;
  #outsideDomains = 0;

  constructor(
    private readonly query: SearchQuery,
    secrets: string[] = [],
  ) {
    this.#secrets = secrets.filter(isDistinctive);
  }

  /** Adds entries until the list holds `limit`. Returns whether any had a URL not seen before. */
  add(entries: unknown[], limit: number): boolean {
    const seenBefore = this.#seen.size;
    for (const entry of entries) {
      if (this.results.length >= limit) break;
      const url = parseResultUrl(redact(textAt(entry, 'url'), this.#secrets));
      if (!url) this.#withoutUrl++;
      if (!url || this.#seen.has(url.href)) continue;
      this.#seen.add(url.href);
      if (this.#isWithinDomains(url)) this.results.push(this.#toResult(entry, url));
      else this.#outsideDomains++;
    }
    return this.#seen.size > seenBefore;
  }

  /** What was left out, which explains a page that is short. */
  omissions(provider: string): Notice[] {
    const notices: Notice[] = [];
    if (this.#outsideDomains > 0) {
      const text = `${provider} did not fully apply the domain filters: ${pluralize(this.#outsideDomains, 'result')} left out.`;
      notices.push(notice('results_filtered', text));
    }
    if (this.#withoutUrl > 0) {
      const text = `${pluralize(this.#withoutUrl, 'result')} with no usable http or https URL left out.`;
      notices.push(notice('results_unusable', text));
    }
    return notices;
  }

  #isWithinDomains(url: URL): boolean {
    const { includeDomains, excludeDomains } = this.query;
    const matches = (domain: string): boolean => isWithinDomain(hostOf(url), domain);
    return (includeDomains.length === 0 || includeDomains.some(matches)) && !excludeDomains.some(matches);
  }

  #toResult(entry: unknown, url: URL): SearchResult {
    const field = (key: keyof SearchResult): string =>
      oneLine(redact(textAt(entry, key), this.#secrets), MAX_LENGTH[key]);
    const age = field('age');
    return { title: field('title') || url.host, url: url.href, snippet: field('snippet'), ...(age && { age }) };
  }
}

function parseResultUrl(text: string): URL | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > MAX_LENGTH.url) return undefined;
  // `https://bank.example@evil.example/` is made to be misread.
  url.username = url.password = '';
  return url;
}

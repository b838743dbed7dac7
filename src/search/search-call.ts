// What a built-in provider defines, and the `SearchCall` that sends its requests. `ApiProvider` joins the two.
import { createHash } from 'node:crypto';
import { withDeadline } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import type { Service } from './catalog.js';
import { timedOut } from './context.js';
import type { Endpoint } from './endpoint.js';
import type { SearchQuery } from './query.js';
import { redact, toCause } from './redact.js';
import type { Advice } from './reply.js';
import { Reply } from './reply.js';
import type { ProviderOptions, SearchContext, SearchNotice, SearchResult } from './types.js';

export interface ApiRequest {
  /** A path relative to the endpoint, for a request that is not the search itself. */
  path?: string;
  headers?: Record<string, string>;
  /** Those left undefined are not sent. */
  parameters?: Record<string, string | number | undefined>;
  /** Makes the request a POST. */
  json?: object;
}

/** How a provider reaches past its first results. */
export type Paging =
  /** It takes a page number and a page size of up to `maxCount`. */
  | { kind: 'pages'; maxCount: number; maxPage: number }
  /** It takes a page number and chooses the size, so its pages are joined and cut again. */
  | { kind: 'fixed-pages'; maxPage: number }
  /** It has no pages, so a later one is cut from one list of up to `maxCount`. */
  | { kind: 'list'; maxCount: number };

export type Filter = 'freshness' | 'country' | 'language' | 'safesearch';

/** One way to search with a provider. */
export interface Api {
  paging: Paging;
  /** The filters that it has no parameter for. A search that gives one is warned. */
  lacks?: Filter[];
  /** Seconds between the starts of two requests. */
  interval?: number;
  /** In `query`, `page` and `maxResults` are the provider's own, after paging. */
  request(query: SearchQuery, call: SearchCall): ApiRequest;
  /** Reads a reply with the status 200. It throws if that holds no list of results. */
  results(reply: Reply, call: SearchCall): SearchResult[] | Promise<SearchResult[]>;
  /** The error for another status, where `Reply.statusError` would be wrong. */
  error?(reply: Reply): WebError | undefined;
  /** Seconds to hold the next request back, for a provider whose replies say that the limit is used up. */
  pause?(reply: Reply): number | undefined;
  /** Tried when this API refuses the request or gives an unreadable reply. */
  fallback?: Api;
  /** Narrows the failures that `fallback` is tried for. */
  fallsBack?(query: SearchQuery, error: WebError): boolean;
}

export interface ProviderDefinition extends Service, Api {
  advice?: Advice;
  /** What differs at the endpoint for callers with no key. */
  keylessApi?: Partial<Api>;
}

/** A rate limit that resets within this many seconds is waited out. */
const MAX_WAIT_SECONDS = 5;
const MAX_ATTEMPTS = 4;
/** Requests sent exactly at a rate limit arrive unevenly, and some would be refused. */
const RATE_MARGIN = 1.1;
const MAX_ANSWERS = 5;

/** One search with a built-in provider: its settings, its requests, and the notices that it gathers. */
export class SearchCall {
  readonly notices: SearchNotice[] = [];
  readonly answers: string[] = [];
  /** In upper case, from `uk` and the like. Empty if unset. */
  readonly country: string;
  /** In lower case, from `pt_BR`, `de_DE.UTF-8` and the like. Empty if unset. */
  readonly language: string;
  readonly safesearch: ProviderOptions['safesearch'];
  /** What the latest request asked for. */
  query: SearchQuery;
  readonly #definition: ProviderDefinition;
  readonly #endpoint: Endpoint;
  readonly #context: SearchContext;
  readonly #signal: AbortSignal;

  constructor(
    definition: ProviderDefinition,
    endpoint: Endpoint,
    options: ProviderOptions,
    { query, context, signal }: { query: SearchQuery; context: SearchContext; signal: AbortSignal },
  ) {
    this.country = oneLine(options.country ?? '', 60)
      .toUpperCase()
      .replace(/^UK$/, 'GB');
    this.language = oneLine(options.language ?? '', 60)
      .toLowerCase()
      .replace(/\..*/, '')
      .replaceAll('_', '-');
    this.safesearch = options.safesearch;
    this.query = query;
    this.#definition = definition;
    this.#endpoint = endpoint;
    this.#context = { ...context, timeout: options.timeout ?? context.timeout };
    this.#signal = signal;
  }

  /** `text` holds only our words and the caller's. The provider's go in `quote`. */
  warn(code: string, text: string, quote?: string): void {
    if (!this.notices.some((known) => known.text === text)) this.notices.push({ code, text, ...(quote && { quote }) });
  }

  /** Warns that `filter` was not applied, if the search gave one that restricts anything. */
  notApplied(filter: Filter): undefined {
    const value = filter === 'freshness' ? this.query.freshness : this[filter];
    if (!value || /^(?:all|off)$/i.test(value)) return;
    const what = filter === 'freshness' ? '`freshness`' : `the ${filter} "${value}"`;
    this.warn('filter_not_applied', `${this.#definition.label} does not offer ${what}, so it was not applied.`);
  }

  /** The country, for providers that take any two-letter code. */
  countryCode(): string | undefined {
    return /^[A-Z]{2}$/.test(this.country) ? this.country : this.notApplied('country');
  }

  /** The language without its region or script, for providers that take any ISO 639 code. */
  languageCode(): string | undefined {
    return /^(?!all$)[a-z]{2,3}(?=-|$)/.exec(this.language)?.[0] ?? this.notApplied('language');
  }

  /** Keeps a direct answer that names no page. */
  addAnswer(text: string): void {
    const answer = oneLine(redact(text, this.#endpoint.secrets), 500);
    if (answer && this.answers.length < MAX_ANSWERS) this.answers.push(answer);
  }

  /** One page from the provider, paced, and asked for again after a short rate limit. */
  async fetchPage(api: Api, query: SearchQuery): Promise<SearchResult[]> {
    this.query = query;
    for (const filter of api.lacks ?? []) this.notApplied(filter);
    const request = api.request(query, this);
    const { rateLimiter } = this.#context;
    const key = this.#rateLimitKey();
    // Loaded before the wait, or loading would delay the first request into the second's time.
    await import('../net/endpoint.js');
    let interval = api.interval ?? 0;
    for (let attempt = 1; ; attempt++) {
      // Only the starts are spaced: requests overlap once started.
      const release = await rateLimiter.take(key, { concurrency: 1, interval }, this.#signal);
      release();
      const reply = await this.send(request);
      const pause = api.pause?.(reply);
      if (pause && pause <= MAX_WAIT_SECONDS) await rateLimiter.pause(key, pause);
      try {
        return await this.#read(api, reply);
      } catch (error) {
        const wait = error instanceof WebError && error.code === 'rate_limited' ? error.retryAfter : undefined;
        if (wait === undefined || wait > MAX_WAIT_SECONDS || attempt === MAX_ATTEMPTS) throw error;
        // Retries are spaced by the wait too, so that a burst does not meet the limit again. 0 is a rounded fraction.
        interval = Math.max(wait, 0.5) * RATE_MARGIN;
        await rateLimiter.pause(key, interval);
      }
    }
  }

  async send(request: ApiRequest): Promise<Reply> {
    // The HTTP client is large, and importing the library should not load it.
    const { requestEndpoint } = await import('../net/endpoint.js');
    const { userAgent, proxy, timeout } = this.#context;
    const url = new URL(this.#endpoint.url);
    if (request.path) url.pathname = new URL(request.path, url).pathname;
    for (const [name, value] of Object.entries(request.parameters ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const body = request.json && JSON.stringify(request.json);
    const headers = {
      'user-agent': userAgent,
      accept: 'application/json',
      ...(body && { 'content-type': 'application/json' }),
      ...request.headers,
      ...this.#endpoint.headers,
    };
    const expired = (): WebError => timedOut(`${this.#definition.label} at ${url.host}`, timeout);
    const response = await withDeadline(timeout, expired, this.#signal, (signal) =>
      requestEndpoint({ url, method: body ? 'POST' : 'GET', headers, body, proxy, signal }),
    ).catch((error: unknown) => {
      throw this.#networkError(error);
    });
    return new Reply(this.#definition, this.#endpoint, response);
  }

  async #read(api: Api, reply: Reply): Promise<SearchResult[]> {
    if (reply.status !== 200) throw api.error?.(reply) ?? reply.statusError();
    const results = await api.results(reply, this);
    // A list in which nothing has a URL is a changed format, not an empty page.
    if (results.length > 0 && results.every(({ url }) => !url)) throw reply.unreadable();
    return results;
  }

  /** The rate limiter may live in Redis, so it gets a digest and never a key. */
  #rateLimitKey(): string {
    const account = [this.#endpoint.url.origin, ...this.#endpoint.secrets].join('\n');
    return `search:${this.#definition.name}:${createHash('sha256').update(account).digest('hex').slice(0, 16)}`;
  }

  /** The network's advice is meant for a model's URL. This one is the operator's, so the next step differs. */
  #networkError(error: unknown): unknown {
    if (!(error instanceof WebError) || (error.code !== 'dns' && error.code !== 'connection')) return error;
    const { secrets } = this.#endpoint;
    const [reason] = redact(error.message, secrets).split(/\.(?: |$)/, 1);
    const message = `The ${this.#definition.label} search failed. ${reason}. Check the provider's URL, that it is running, and any proxy; then try again.`;
    return new WebError(error.code, message, { retryable: error.retryable, cause: toCause(error, secrets) });
  }
}

import type * as z from 'zod';
import { WebError } from '../core/errors.js';
import { tryParseJson } from '../core/json.js';
import { type Notice, notice } from '../core/notice.js';
import type { GetOptions, SiteHttp, SiteResponse } from '../fetch/site-reader.js';
import type { Headers } from '../net/client.js';
import { challengeInHeaders, parseRetryAfter } from '../net/status.js';
import type { Pace } from './pace.js';

/** An API, and what has been learnt of it since start-up. */
export interface ApiEndpoint {
  /** The reader's name in the `sites` setting. */
  name: string;
  /** The bases to try, in order. With none, it is the page's own origin. */
  bases: URL[];
  headers?: Headers;
  hasToken: boolean;
  hasSmallQuota?: boolean;
  /** Whether the operator gave its address or a token. */
  isConfigured: boolean;
  /** When requests may resume, in epoch milliseconds, by API method or `*` for all. */
  pausedUntil: Map<string, number>;
  pace?: Pace;
}

interface ApiOptions extends GetOptions {
  /** For an API that reports its limit in a way of its own: the failure, if this reply does so. */
  limitIn?(response: SiteResponse): Promise<WebError | undefined>;
}

export type Query = Record<string, string | number | (string | number)[] | undefined>;

const ALL_METHODS = '*';
const DEFAULT_PAUSE_SECONDS = 60;
const LONGEST_PAUSE_SECONDS = 86_400;
/** GitHub's replies last a minute, but without a token even a 304 uses up one of the hour's 60 requests. */
const SMALL_QUOTA_TTL_SECONDS = 600;
/** GitHub's secondary limit can be a 403 that only its message tells from a refusal. */
const LIMIT_MESSAGE = /\brate.limit|\babuse detection/i;

/** The requests of one read to one site's API. No failure quotes a reply, which could repeat the token. */
export class ApiClient {
  readonly #endpoint: ApiEndpoint;
  readonly #http: SiteHttp;
  #bases: URL[];
  /** The limit for which a stale reply was used, and when the oldest of them was checked. */
  #stale: { limit: WebError; checkedAt: number } | undefined;

  constructor(endpoint: ApiEndpoint, page: URL, http: SiteHttp) {
    this.#endpoint = endpoint;
    this.#http = http;
    this.#bases = endpoint.bases.length > 0 ? endpoint.bases : [new URL(page.origin)];
  }

  get base(): URL {
    return this.#bases[0] as URL;
  }

  get isConfigured(): boolean {
    return this.#endpoint.isConfigured;
  }

  get hasToken(): boolean {
    return this.#endpoint.hasToken;
  }

  notices(): Notice[] {
    if (!this.#stale) return [];
    const { limit, checkedAt } = this.#stale;
    const age = formatWait(Math.round((Date.now() - checkedAt) / 1000));
    return [notice('stale_copy', `This is a copy from ${age} ago, so later changes are missing. ${limit.message}`)];
  }

  /** Returns any status but a rate limit's. `path` is percent-encoded. The base's own query wins over `query`. */
  async get(path: string, query: Query = {}, options: ApiOptions = {}): Promise<SiteResponse> {
    const url = new URL(this.base);
    url.pathname = url.pathname.replace(/\/+$/, '') + path;
    for (const [name, values] of Object.entries(query)) {
      if (this.base.searchParams.has(name)) continue;
      for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
    }
    const { headers, pausedUntil, pace, hasSmallQuota, hasToken } = this.#endpoint;
    const response = await this.#getOrStale(url, {
      minTtl: hasSmallQuota && !hasToken ? SMALL_QUOTA_TTL_SECONDS : undefined,
      ...options,
      headers: { accept: 'application/json', ...headers, ...options.headers },
      notBefore: Math.max(pausedUntil.get(ALL_METHODS) ?? 0, pausedUntil.get(methodOf(path)) ?? 0),
      reserve: () => pace?.reserve(url.origin),
      hasQuota: hasSmallQuota,
    });
    const { status } = response;
    const isWrongBase = this.#bases.length > 1 && (status === 404 || (status < 429 && isHtml(response)));
    this.#bases = isWrongBase ? this.#bases.slice(1) : [this.base];
    return isWrongBase ? this.get(path, query, options) : response;
  }

  /** While the API is rate-limited, a cached reply of any age will do, unless the caller gave `maxAge`. */
  async #getOrStale(url: URL, options: ApiOptions): Promise<SiteResponse> {
    try {
      const response = await this.#http.get(url, options);
      const limit = (await options.limitIn?.(response)) ?? this.limitIn(response);
      if (limit) throw limit;
      return response;
    } catch (limit) {
      if (!(limit instanceof WebError) || limit.code !== 'rate_limited') throw limit;
      const reserve = (): never => {
        throw limit;
      };
      const copy = await this.#http.get(url, { ...options, minTtl: Number.POSITIVE_INFINITY, notBefore: 0, reserve });
      this.#stale = { limit, checkedAt: Math.min(copy.checkedAt, this.#stale?.checkedAt ?? copy.checkedAt) };
      return copy;
    }
  }

  /** The failure, if the reply says that a rate limit was reached. */
  limitIn(response: SiteResponse): WebError | undefined {
    const { status, headers } = response;
    if (status !== 429 && status !== 403) return undefined;
    const isSpent = headers['x-ratelimit-remaining'] === '0';
    const untilReset = isSpent ? Math.ceil(Number(headers['x-ratelimit-reset']) - Date.now() / 1000) : undefined;
    const seconds = parseRetryAfter(headers) ?? (Number.isNaN(untilReset) ? undefined : untilReset);
    const saysSo = LIMIT_MESSAGE.test(Object(jsonBody(response)).message ?? '');
    return status === 429 || isSpent || seconds !== undefined || saysSo ? this.rateLimited(seconds, status) : undefined;
  }

  async json<T>(path: string, schema: z.ZodType<T>, query?: Query): Promise<T> {
    return this.parse(await this.get(path, query), schema);
  }

  /** Throws for an error status, and for a reply that has changed shape, which it also drops from the cache. */
  async parse<T>(response: SiteResponse, schema: z.ZodType<T>): Promise<T> {
    if (response.status >= 300) throw this.failure(response);
    const { success, data, error } = schema.safeParse(jsonBody(response));
    if (success) return data;
    await this.#http.evict(response);
    const message = `The reply from ${this.base.host} was not in the expected form. The API may have changed: try again later.`;
    throw new WebError('bad_response', message, { cause: error });
  }

  failure({ status, headers }: Pick<SiteResponse, 'status' | 'headers'>): WebError {
    const { name, hasToken } = this.#endpoint;
    const { host } = this.base;
    if (challengeInHeaders(headers)) {
      return new WebError('challenge', `${host} answered with a bot challenge. Use another source.`, { status });
    }
    if (status === 401 && hasToken) {
      const message = `${host} refused the token (HTTP 401). The operator can renew the one that sites.${name}.tokenEnv names.`;
      return new WebError('auth', message, { status });
    }
    const advice = status >= 500 ? 'Try again later.' : 'The page may be private, deleted or mistyped: check the URL.';
    const message = `${host} answered HTTP ${status}. ${advice}`;
    return new WebError('http_status', message, { status, retryable: status >= 500 });
  }

  /** The failure for a spent quota. No request is sent until it ends. */
  rateLimited(seconds = DEFAULT_PAUSE_SECONDS, status?: number): WebError {
    const { name, hasToken, bases } = this.#endpoint;
    const retryAfter = Math.max(0, Math.min(seconds, LONGEST_PAUSE_SECONDS));
    // With no base, each host is an API of its own, and the loader's rate limiter pauses that host.
    if (bases.length > 0) this.pause(Date.now(), retryAfter);
    const remedy =
      hasToken || !this.#endpoint.hasSmallQuota ? '' : `; a token raises the limit (sites.${name}.tokenEnv)`;
    const message = `The rate limit of ${this.base.host} was reached. Try again in ${formatWait(retryAfter)}${remedy}.`;
    return new WebError('rate_limited', message, { status, retryAfter });
  }

  /** Holds back requests to the method that `path` calls, or to all, for `seconds` after `from`. */
  pause(from: number, seconds: number, path?: string): void {
    const until = from + Math.min(seconds, LONGEST_PAUSE_SECONDS) * 1000;
    this.#endpoint.pausedUntil.set(path ? methodOf(path) : ALL_METHODS, until);
  }
}

export function jsonBody({ body }: SiteResponse): unknown {
  return tryParseJson(new TextDecoder().decode(body));
}

export function isHtml({ headers }: SiteResponse): boolean {
  return /html/i.test(headers['content-type'] ?? '');
}

function methodOf(path: string): string {
  return path.replace(/[\d;]+/g, 'ID');
}

function formatWait(seconds: number): string {
  return seconds < 120 ? `${seconds} s` : `${Math.ceil(seconds / 60)} minutes`;
}

import { type ErrorCode, type ErrorDetails, WebError } from '../core/errors.js';
import { tryParseJson } from '../core/json.js';
import { parseRetryAfter } from '../net/status.js';
import type { Service } from './catalog.js';
import type { Endpoint } from './endpoint.js';
import { at, listAt, textAt, validationReasons } from './json.js';
import { toQuote } from './redact.js';

const CHECK_URL = 'Check baseUrl or apiUrl in the search setting';

/** The failures that a provider may report in a way of its own. */
type FailureKind = 'auth' | 'quota' | 'rate_limited' | 'invalid_input' | 'unavailable';

/** The next step for each kind of failure, where a provider has a better one than the default. */
export type Advice = Partial<Record<FailureKind, string>>;

/** A provider's HTTP reply, and the error for it. Messages hold only our words: the provider's go in `quote`. */
export class Reply {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly text: string;
  /** Undefined if the body is not JSON. */
  readonly json: unknown;
  readonly #isGzip: boolean;
  readonly #service: Service & { advice?: Advice };
  readonly #endpoint: Endpoint;

  constructor(
    service: Service & { advice?: Advice },
    endpoint: Endpoint,
    response: { status: number; headers: Record<string, string>; body: Uint8Array },
  ) {
    this.status = response.status;
    this.headers = response.headers;
    this.#isGzip = response.body[0] === 0x1f && response.body[1] === 0x8b;
    // Compressed bytes would be quoted as noise.
    this.text = this.#isGzip ? '' : new TextDecoder().decode(response.body);
    this.json = tryParseJson(this.text);
    this.#service = service;
    this.#endpoint = endpoint;
  }

  /** The provider's explanation of a failure, from wherever APIs put it, or else the whole body. */
  get reason(): string {
    const { json } = this;
    const error = [at(json, 'error') ?? at(json, 'errors') ?? at(json, 'detail')].flat()[0];
    return (
      validationReasons([...listAt(json, 'detail'), ...listAt(error, 'meta', 'errors')]) ||
      textAt(json, 'message') ||
      textAt(error) ||
      ['message', 'detail', 'error', 'code'].map((key) => textAt(error, key)).find(Boolean) ||
      this.text
    );
  }

  /** The seconds until a rate limit resets, if the reply says. */
  get retryAfter(): number | undefined {
    const stated = at(this.json, 'retry_after_seconds') ?? at(this.json, 'error', 'retry_after_seconds');
    return parseRetryAfter(this.headers) ?? (typeof stated === 'number' && stated >= 0 ? Math.ceil(stated) : undefined);
  }

  /** The default error for each HTTP status. */
  statusError(): WebError {
    const { status } = this;
    if (status === 401 || status === 403) return this.error('auth');
    if (status === 402) return this.error('quota');
    if (status === 429) return this.error('rate_limited');
    if (status === 400 || status === 414 || status === 422) return this.error('invalid_input');
    if (status === 408 || status >= 500) return this.error('unavailable');
    if (status >= 400) return this.#create('http_status', `${this.#who()} answered HTTP ${status}. ${CHECK_URL}.`);
    if (status < 300) return this.unreadable();
    const target = URL.parse(this.headers.location ?? '', this.#endpoint.url.href);
    const message = `${this.#who()} redirected (HTTP ${status}), and a search follows no redirect. ${CHECK_URL}: it must be the final address.`;
    return this.#create('bad_response', message, { quote: target ? target.origin + target.pathname : '' });
  }

  error(kind: FailureKind, details: { quote?: string; retryAfter?: number; advice?: string } = {}): WebError {
    const { label, keyEnv } = this.#service;
    const { isKeyless, credential = 'a request with no credentials' } = this.#endpoint;
    const { quote = this.reason, retryAfter = this.retryAfter } = details;
    const status = this.status >= 300 ? ` (HTTP ${this.status})` : '';
    const advice = (usual: string, keyless?: string): string =>
      (isKeyless && keyless) || (details.advice ?? this.#service.advice?.[kind] ?? usual);
    switch (kind) {
      case 'auth': {
        const next = advice('Check the key and its plan.', `Set ${keyEnv}, or use another provider.`);
        return this.#create(kind, `${label} refused ${credential}${status}. ${next}`, { quote });
      }
      case 'quota': {
        const next = advice('Add credit, or use another provider.', `Set ${keyEnv}, or use another provider.`);
        return this.#create(kind, `${label}'s quota is spent${status}. Retrying will not help. ${next}`, { quote });
      }
      case 'rate_limited': {
        const reset = retryAfter === undefined ? 'gave no reset time' : `resets in ${retryAfter} s`;
        const next = advice('Wait, then search again.', `Wait, or set ${keyEnv} for a higher limit.`);
        const message = `${label}'s rate limit was reached${status}, and it ${reset}. ${next}`;
        return this.#create(kind, message, { quote, retryAfter });
      }
      case 'invalid_input': {
        const next = advice('Fix the query or the option named.');
        return this.#create(kind, `${label} refused the search${status}. ${next}`, { quote });
      }
      case 'unavailable': {
        const message = `${this.#who()} failed${status}. ${advice('This is transient, and it is safe to retry.')}`;
        return this.#create('http_status', message, { quote, retryAfter, retryable: true });
      }
    }
  }

  /** For a successful status whose body holds no list of results. That is never taken for "no results". */
  unreadable(quote = this.text): WebError {
    const fault = this.#isGzip
      ? 'a body that is gzip-compressed, with no Content-Encoding header to say so'
      : this.json === undefined
        ? 'a body that is not JSON search results'
        : 'JSON that is not a search reply';
    const message = `${this.#who()} sent ${fault}. ${CHECK_URL}, and any proxy; or use another provider.`;
    return this.#create('bad_response', message, { quote });
  }

  /** For a failure that the provider reports under a successful status. `predicate` follows the provider's name. */
  failure(predicate: string, details: ErrorDetails): WebError {
    return this.#create('bad_response', `${this.#service.label} ${predicate}`, details);
  }

  /** The list at `path` in the body. */
  list(...path: string[]): unknown[] {
    const list = at(this.json, ...path);
    if (Array.isArray(list)) return list;
    throw this.unreadable();
  }

  /** The provider's words, redacted and cut to length. */
  quote(text: string): string | undefined {
    return toQuote(text, this.#endpoint.secrets);
  }

  #who(): string {
    return `${this.#service.label} at ${this.#endpoint.url.host}`;
  }

  #create(code: ErrorCode, message: string, details: ErrorDetails = {}): WebError {
    const status = this.status >= 300 ? this.status : undefined;
    return new WebError(code, message, { ...details, status, quote: this.quote(details.quote ?? this.reason) });
  }
}

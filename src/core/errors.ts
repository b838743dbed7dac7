import { oneLine } from './text.js';

export type ErrorCode =
  | 'invalid_input'
  | 'blocked'
  | 'robots'
  | 'dns'
  | 'connection'
  | 'tls'
  | 'timeout'
  | 'http_status'
  | 'too_large'
  | 'unsupported'
  | 'challenge'
  | 'login'
  | 'not_configured'
  | 'auth'
  | 'rate_limited'
  | 'quota'
  | 'bad_response'
  | 'storage'
  | 'cancelled'
  | 'internal';

export interface ErrorDetails {
  /** Whether the same call may succeed later. Defaults by code. */
  retryable?: boolean;
  /** The HTTP status, where one caused the failure. */
  status?: number;
  /** Seconds to wait before a retry, where the server said. */
  retryAfter?: number;
  /** The other side's own words, such as an error page's text. Untrusted. */
  quote?: string;
}

/** A failure as plain data, for crossing threads, Redis and `--json`. */
export interface Failure extends ErrorDetails {
  code: ErrorCode;
  message: string;
}

const RETRYABLE_CODES: ReadonlySet<ErrorCode> = new Set(['connection', 'timeout', 'rate_limited']);

/** The one failure shape. Its message is one line: the cause, then the next step. Outside text goes in `quote`. */
export class WebError extends Error {
  override readonly name = 'WebError';
  readonly code: ErrorCode;
  readonly retryable: boolean;
  readonly status?: number;
  readonly retryAfter?: number;
  readonly quote?: string;

  constructor(code: ErrorCode, message: string, details: ErrorDetails & ErrorOptions = {}) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause });
    this.code = code;
    this.retryable = details.retryable ?? RETRYABLE_CODES.has(code);
    this.status = details.status;
    this.retryAfter = details.retryAfter;
    this.quote = details.quote;
  }

  toJSON(): Failure {
    const { code, message, retryable, status, retryAfter, quote } = this;
    return { code, message, retryable, status, retryAfter, quote };
  }
}

export function fromFailure(failure: Failure): WebError {
  return new WebError(failure.code, failure.message, failure);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node puts on its errors, or an empty string. */
export function systemCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** An error that nothing foresaw is a bug of ours. Its message could hold page text, so it is only quoted. */
export function toWebError(error: unknown): WebError {
  if (error instanceof WebError) return error;
  return new WebError('internal', 'Unexpected failure inside webtrawl. Try again, and report it if it recurs.', {
    quote: oneLine(messageOf(error), 300),
    cause: error,
  });
}

/** Why `signal` fired: our deadlines abort with their own error, and anything else is the caller cancelling. */
export function abortError(signal: AbortSignal): WebError {
  if (signal.reason instanceof WebError) return signal.reason;
  return new WebError('cancelled', 'The call was cancelled. Call again if the result is still needed.');
}

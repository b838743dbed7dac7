import { type ErrorCode, type Failure, WebError } from '../core/errors.js';
import { spellForRest } from './wording.js';

/** A failure of the request itself, with the status of its reply. */
export class RestError extends WebError {
  constructor(
    readonly replyStatus: number,
    message: string,
    code: ErrorCode = 'invalid_input',
  ) {
    super(code, message);
  }
}

export interface FailureBody {
  success: false;
  error: string;
  code: ErrorCode;
  /** The site's status and its own words, which are untrusted. */
  details?: { statusCode?: number; quote?: string };
}

const STATUSES: Partial<Record<ErrorCode, number>> = {
  invalid_input: 400,
  blocked: 403,
  robots: 403,
  timeout: 408,
  rate_limited: 429,
  storage: 500,
  internal: 500,
  cancelled: 503,
};
/** For any other failure of a site or a provider. Clients repeat a request after a 5xx, and blame their key for a 401. */
const UNPROCESSABLE = 422;

export function replyStatusOf(error: WebError): number {
  if (error instanceof RestError) return error.replyStatus;
  const isGone = error.code === 'http_status' && (error.status === 404 || error.status === 410);
  return isGone ? 404 : (STATUSES[error.code] ?? UNPROCESSABLE);
}

export function toFailureBody({ code, message, status, quote }: Failure): FailureBody {
  const details = status || quote ? { details: { statusCode: status, quote } } : {};
  return { success: false, error: spellForRest(message), code, ...details };
}

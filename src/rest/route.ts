import type { Web } from '../api/types.js';
import type { Failure } from '../core/errors.js';
import type { Fields } from '../core/json.js';

export interface RestCall {
  web: Web;
  /** Empty unless the method is POST. */
  body: Fields;
  query: URLSearchParams;
  /** Where the client reaches the service, with no last slash. */
  baseUrl: string;
  /** The part of the path that stands for `:id`. */
  id: string;
  /** Fires when the client hangs up, and once the reply has been sent. */
  signal: AbortSignal;
  /** Reports a page that failed within a call that succeeds, for the metrics and the log. */
  onFailure(failure: Failure): void;
}

export interface RestRoute {
  method: 'GET' | 'POST' | 'DELETE';
  /** May hold one `:id`. With the method, it names the call in the metrics and the log. */
  path: string;
  /** Gives the JSON of a reply with status 200, or throws a `WebError`. A `RestError` chooses its own status. */
  run(call: RestCall): Promise<unknown>;
}

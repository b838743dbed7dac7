// The 2xx statuses whose body is not simply the page.
import { STATUS_CODES } from 'node:http';
import { WebError } from '../core/errors.js';
import { type Notice, notice } from '../core/notice.js';
import { oneLine } from '../core/text.js';
import { parseRetryAfter } from '../net/status.js';
import type { CachedResponse } from './cache/responses.js';

/** Some servers send real pages as 202. A holding page has at most this many characters. */
const MAX_HOLDING_TEXT = 1500;

/** A 206 that reaches a page's reader covers the whole document. */
export function isPlainSuccess(status: number): boolean {
  return [200, 203, 206].includes(status);
}

function nameOf(status: number): string {
  return `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
}

/** Throws if the response, whose converted text is `text`, is empty or a holding page by its status. */
export function refuseNonPage({ status, headers }: CachedResponse, text: string, label: string): void {
  if (status === 202 && text.length <= MAX_HOLDING_TEXT) {
    const retryAfter = parseRetryAfter(headers);
    const when = retryAfter === undefined ? 'later' : `in ${retryAfter} s`;
    const message = `${nameOf(status)} from ${label}: the page is not ready. Try again ${when}, or use another source.`;
    const quote = oneLine(text, 400) || undefined;
    throw new WebError('http_status', message, { status, retryable: true, retryAfter, quote });
  }
  if (isPlainSuccess(status) || text.trim()) return;
  const message = `${nameOf(status)} from ${label}, with no page. Check the URL, or use another source.`;
  throw new WebError('http_status', message, { status });
}

export function statusNotices(status: number): Notice[] {
  const text =
    status === 404
      ? `The site answered ${nameOf(status)} with an app, and this is what its scripts built. If that is no page, check the URL.`
      : `The site answered ${nameOf(status)}, so this may not be the page itself. If it is not, try again later.`;
  return isPlainSuccess(status) ? [] : [notice('unusual_status', text)];
}

// The Wayback Machine's newest good copy of a page.

import { WebError } from '../core/errors.js';
import { notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import { withNotices } from '../fetch/loaded-page.js';
import { isRedirect } from '../fetch/response-headers.js';
import type { SiteHttp, SiteResponse } from '../fetch/site-reader.js';
import { statusFailure } from '../net/status.js';
import { jsonBody } from './api-client.js';

const MAX_CANDIDATES = 4;
const MAX_ARCHIVED_REDIRECTS = 5;
const CAPTURE_PATH = /\/web\/(\d{14})(?:[a-z]{2}_)?\/(.+)/;

/** What the archive saved of `url` at one time, which is `YYYYMMDDhhmmss`. */
interface Capture {
  timestamp: string;
  url: string;
}

/**
 * Asks for the newest capture, which is quick. That may be of an error page, a wall or a redirect to a home page; only
 * then does it search the CDX index, which can take most of the timeout.
 */
export async function readArchivedCopy(target: URL, base: string, http: SiteHttp): Promise<Page | undefined> {
  const url = target.href.replace(/#.*/, '');
  const newest = await http.get(`${base}/web/${url}`, { follows: () => false });
  if (newest.status === 404 && !isCapture(newest)) return undefined;
  if (newest.status === 429 || newest.status === 403) throw archiveFailure(newest);
  const capture = redirectTarget(newest);
  const page = capture && (await readCapture(capture, url, base, http));
  if (page && isSamePage(page.url, url)) return page;

  try {
    for (const older of await searchIndex(url, base, http)) {
      const found = older.timestamp !== capture?.timestamp && (await readCapture(older, url, base, http));
      if (found) return found;
    }
  } catch (error) {
    if (!page) throw error;
  }
  if (page || !capture) return page;
  const message =
    "The Wayback Machine's copies of this page are all of errors, walls or script shells. Use another source.";
  throw new WebError('http_status', message, { status: 404 });
}

/** The newest captures that had the status 200. The reply is JSON rows under a header, or the same as lines of text. */
async function searchIndex(url: string, base: string, http: SiteHttp): Promise<Capture[]> {
  const query = new URLSearchParams({ url, output: 'json', filter: 'statuscode:200', limit: `-${MAX_CANDIDATES}` });
  const response = await http.get(`${base}/cdx/search/cdx?${query}`);
  if (response.status >= 300) throw archiveFailure(response);
  const json = jsonBody(response);
  const lines = Array.isArray(json) ? json.map((row) => [row].flat().join(' ')) : response.body.toString().split('\n');
  return lines
    .flatMap((line) => {
      const [, timestamp, original] = /^\S+ (\d{14}) (\S+) \S+ 200\b/.exec(line) ?? [];
      return timestamp && original ? { timestamp, url: original } : [];
    })
    .sort((a, b) => b.timestamp.localeCompare(a.timestamp))
    .slice(0, MAX_CANDIDATES);
}

/** Undefined if the capture is no good. Redirects are followed only within the archive, so the live site is never asked. */
async function readCapture(first: Capture, asked: string, base: string, http: SiteHttp): Promise<Page | undefined> {
  let capture: Capture | undefined = first;
  for (let hops = 0; capture && hops <= MAX_ARCHIVED_REDIRECTS; hops++) {
    const url = URL.parse(capture.url);
    if (!url || !http.allows(url)) return undefined;
    // `id_` asks for the original bytes, with no toolbar and no rewritten links.
    const response = await http.get(`${base}/web/${capture.timestamp}id_/${capture.url}`, { follows: () => false });
    const { status, headers, body } = response;
    if (isRedirect(response)) {
      capture = redirectTarget(response);
      continue;
    }
    if (!isCapture(response) && (status === 429 || status >= 500)) throw archiveFailure(response);
    if (status >= 300) return undefined;
    const page = await http.convert({ url: url.href, contentType: headers['content-type'], bytes: body });
    if (page.challenge || (page.shell && http.options.view !== 'raw')) return undefined;
    const moved = isSamePage(url.href, asked) ? '' : ' The URL redirected to another page then, and this is that page.';
    const text = `This is the Wayback Machine's copy from ${captureDay(response, capture)}, not the live page.${moved}`;
    return withNotices(page, [notice('archived_copy', text)]);
  }
  return undefined;
}

/** Without this header, an error is the archive's own and not one that it saved. */
function isCapture({ headers }: SiteResponse): boolean {
  return 'memento-datetime' in headers;
}

function redirectTarget(response: SiteResponse): Capture | undefined {
  const [, timestamp, url] = (isRedirect(response) && CAPTURE_PATH.exec(response.headers.location ?? '')) || [];
  return timestamp && url ? { timestamp, url } : undefined;
}

function captureDay({ headers }: SiteResponse, { timestamp }: Capture): string {
  const stated: string | null = new Date(headers['memento-datetime'] ?? '').toJSON();
  return stated?.slice(0, 10) ?? timestamp.replace(/^(\d{4})(\d\d)(\d\d).*/, '$1-$2-$3');
}

/** The archive files a page under one key whatever its scheme, `www.`, letter case and final slash. */
function isSamePage(first: string, second: string): boolean {
  const key = (url: string): string => url.toLowerCase().replace(/^https?:\/\/(?:www\.)?|\/(?=\?|$)/g, '');
  return key(first) === key(second);
}

function archiveFailure({ url, status, headers }: SiteResponse): WebError {
  if (status !== 403) return statusFailure(`the Wayback Machine (${new URL(url).host})`, status, headers);
  const message =
    'The Wayback Machine withholds this page (HTTP 403), as it does when an owner asks. Use another source.';
  return new WebError('http_status', message, { status });
}

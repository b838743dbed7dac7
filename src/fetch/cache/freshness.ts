import CachePolicy from 'http-cache-semantics';
import { forbidsStoring } from '../response-headers.js';

interface CacheFreshness {
  storable: boolean;
  /** How long the response may be reused without asking. */
  seconds: number;
}

const CACHEABLE_BY_DEFAULT = new Set([200, 203, 301, 308]);

/** `maxAge`, in seconds, replaces the copy's own freshness. The times are epoch milliseconds. */
export function isFresh(checkedAt: number, freshUntil: number, maxAge: number | undefined): boolean {
  return maxAge !== 0 && Date.now() < (maxAge === undefined ? freshUntil : checkedAt + maxAge * 1000);
}

/** RFC 9111 for a private cache, except that a response with no Cache-Control or Expires gets `defaultTtl`. */
export function computeFreshness(status: number, headers: Record<string, string>, defaultTtl: number): CacheFreshness {
  const control = headers['cache-control']?.toLowerCase();
  const response = { status, headers: { ...headers, 'cache-control': control } };
  // The usual guess from Last-Modified can run to months, which is wrong for a reader who wants today's page.
  const policy = new CachePolicy({ headers: {} }, response, {
    shared: false,
    cacheHeuristic: 0,
    immutableMinTimeToLive: 0,
  });
  const hasOwnTtl =
    /max-age|no-cache|no-store|must-revalidate/.test(control ?? headers.pragma ?? '') ||
    'expires' in headers ||
    headers.vary === '*';
  const fallback = CACHEABLE_BY_DEFAULT.has(status) ? defaultTtl : 0;
  // The library counts only the Age header. RFC 9111 section 4.2.3 also counts the time since Date, which is
  // rounded down to the second.
  const apparentAge = Math.floor((Date.now() - policy.date()) / 1000);
  return {
    storable: !forbidsStoring(headers),
    seconds: hasOwnTtl ? Math.max(0, policy.maxAge() - Math.max(policy.age(), apparentAge)) : fallback,
  };
}

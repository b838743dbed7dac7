import { WebError } from '../core/errors.js';
import { MemoryRateLimiter } from '../core/memory-rate-limiter.js';
import { VERSION } from '../core/version.js';
import type { SearchContext } from './types.js';

/** For searches made outside `createWeb`. They share one rate limiter, as they share the provider's limit. */
export const DEFAULT_CONTEXT: SearchContext = {
  rateLimiter: new MemoryRateLimiter(),
  userAgent: `webtrawl/${VERSION}`,
  timeout: 30,
};

export function timedOut(who: string, seconds: number): WebError {
  return new WebError('timeout', `${who} did not answer within ${seconds} s. Try again, or raise the timeout setting.`);
}

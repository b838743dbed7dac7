// What every step of one load is told, and the politeness rules that follow from it.

import { WebError } from '../core/errors.js';
import type { RateLimit } from '../core/rate-limiter.js';
import type { BodyLease } from './body-budget.js';
import type { Screenshot } from './browser/screenshot.js';
import type { HeldLoad } from './cache/held.js';
import type { TimeBudget } from './time-budget.js';
import type { LoaderSettings, LoadOptions, PageOptions, Robots } from './types.js';

const MAX_CRAWL_DELAY_SECONDS = 3600;

/** `PageLoader` makes one for each load, and passes it to the client, the converter and the site readers. */
export interface LoadContext extends Pick<LoadOptions, 'maxAge' | 'cacheOnly' | 'paced' | 'linked' | 'pdfPages'> {
  options: PageOptions;
  /** The time that is left, with the caller's signal. */
  budget: TimeBudget;
  /** The load's share of the memory for large bodies. */
  lease: BodyLease;
  /** Holds downloads for a follow-up, and gives a follow-up the earlier ones. A crawl's load has none. */
  held?: HeldLoad;
  /** A crawl's load retries a busy host for longer, stays out of the memory cache, and uses the pool's bulk threads. */
  inCrawl?: boolean;
  /** Neither read nor store a copy, and remove an older one. It is set midway if a redirect proves private. */
  skipsCache?: boolean;
  /** The origin of the page whose linked files are being read. Unless that has a login, the files are read with none. */
  linkingOrigin?: string;
  /** OCR reads as many pages as the time allows, and not just a few. */
  readsAllScans?: boolean;
  /** Takes the picture of a PDF's page, whether a response or a site reader brought the file. */
  onPicture?(picture: Screenshot): void;
}

export function obeysRobots({ robots }: LoaderSettings, { inCrawl = false, cacheOnly }: LoadContext): boolean {
  return !cacheOnly && (robots === 'always' || (robots === 'crawl' && inCrawl));
}

/** Throws if the load may use only the cache. Each step that would reach the network calls this first. */
export function requireNetwork({ cacheOnly }: LoadContext): void {
  if (!cacheOnly) return;
  const message = 'The cache has no usable copy, and `cacheOnly` allows no request. Leave it out to ask the site.';
  throw new WebError('unsupported', message);
}

export function hostRateLimit(
  { crawl: { concurrency, delay } }: LoaderSettings,
  robots: Robots | undefined,
): RateLimit {
  const interval = robots?.delay && robots.delay > 0 ? Math.min(robots.delay, MAX_CRAWL_DELAY_SECONDS) : delay;
  return { concurrency, interval };
}

import { linkedAbortController } from '../../core/abort.js';
import { abortError, toWebError, WebError } from '../../core/errors.js';
import type { ParsedOptions } from '../../core/options/parse.js';
import type { CrawlConfig, CrawledPage, Crawler, RunOptions } from '../../crawl/crawler.js';
import { globMatcher } from '../../crawl/frontier/glob.js';
import type { PageResult, PageTask } from '../../crawl/job.js';
import { parseUrl } from '../../net/guard/url.js';
import type { LongCallOptions } from '../call-options.js';
import type { Runtime } from '../runtime.js';
import type { CRAWL_OPTIONS } from './options.js';

export type CrawlRequest = ParsedOptions<typeof CRAWL_OPTIONS>;
export type Control = LongCallOptions & { signal: AbortSignal };

/** Node fires a longer timer at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** Checks a request and completes it. `task` says what the call wants from each page. */
export function crawlConfig(
  { loader, settings }: Runtime,
  request: Partial<CrawlRequest> & { url: string },
  task: PageTask,
): CrawlConfig {
  const { include = [], exclude = [], maxDepth, query, selector, maxAge } = request;
  const url = parseUrl(request.url);
  // Refusals that need no request should not wait for one, or for a worker.
  loader.guard.checkUrl(url);
  for (const globs of [include, exclude]) globMatcher(globs);
  const scope = { include, exclude, maxDepth, obeysNofollow: settings.robots !== 'never' };
  return { url: url.href, ...scope, task: { query, selector, maxAge, skipsCache: !settings.cache, ...task } };
}

/** Runs a crawl under a caller's control. Once it has a page, running out of time is a way to stop, not a failure. */
export async function* runCrawl(
  crawler: Crawler,
  { signal, timeLimit, onProgress }: Control,
  options: Omit<RunOptions, 'signal'>,
): AsyncGenerator<CrawledPage> {
  const controller = linkedAbortController(signal);
  const outOfTime = new WebError('timeout', `No page arrived within ${timeLimit} s. Try again, or use another source.`);
  const timer = timeLimit
    ? setTimeout(() => controller.end(outOfTime), Math.min(timeLimit * 1000, LONGEST_TIMER))
    : undefined;
  try {
    for await (const crawled of crawler.run({ ...options, signal: controller.signal })) {
      onProgress?.(crawler.report);
      yield crawled;
    }
  } catch (error) {
    if (signal.aborted) throw abortError(signal);
    if (error !== outOfTime || !crawler.hasBegun) throw toWebError(error);
    crawler.stop('time_limit');
  } finally {
    clearTimeout(timer);
    controller.end();
  }
}

/** For calls that answer once: if the workers or Redis go away, they end with what they have. */
export async function collect(
  crawler: Crawler,
  control: Control,
  options: Omit<RunOptions, 'signal'>,
  take: (result: PageResult) => void,
): Promise<void> {
  try {
    for await (const { result } of runCrawl(crawler, control, options)) if (result) take(result);
  } catch (error) {
    const { code, message } = toWebError(error);
    if (control.signal.aborted || crawler.report.pages === 0 || code === 'internal') throw error;
    crawler.stop('interrupted', message);
  }
}

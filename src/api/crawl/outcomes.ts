// A crawl or a list of URLs as one stream of pages and failures, for the service's jobs.
// Both send their requests to the crawl's executor, so with Redis the workers load them.
import { type Failure, toWebError, WebError } from '../../core/errors.js';
import { type CrawlConfig, Crawler } from '../../crawl/crawler.js';
import type { JobResult, PageResult, PageTask } from '../../crawl/job.js';
import type { CrawlReport } from '../../crawl/report.js';
import type { ReadRequest } from '../../read/read.js';
import { readLoadedPage } from '../fetch/result.js';
import type { FetchResult } from '../fetch/types.js';
import type { Runtime } from '../runtime.js';
import { crawlConfig } from './crawl.js';

/** What a job wants from each page. */
export interface PageWishes
  extends Pick<PageTask, 'view' | 'selector' | 'maxAge' | 'render'>,
    Pick<ReadRequest, 'query'> {
  links?: boolean;
}

/** `url` is as it was asked for. `best` is the page's best passages, if there was a query. */
export type PageOutcome = { url: string; page: FetchResult; best?: FetchResult } | { url: string; failure: Failure };

export interface PageSource {
  outcomes(signal: AbortSignal): AsyncGenerator<PageOutcome>;
  /** How many pages it expects to give in all. */
  total(): number;
  report?(): CrawlReport;
}

export type SiteWishes = Pick<CrawlConfig, 'url' | 'maxDepth' | 'pathFilter' | 'isWholeSite' | 'skipsSitemaps'> & {
  maxPages: number;
};

const ACTION_REDIRECT: Failure = {
  code: 'unsupported',
  message: 'The URL redirects to one that signs out or changes something, which was not requested. Use another page.',
};

/** Throws at once if the guard refuses the URL. */
export function crawlSource(runtime: Runtime, { maxPages, ...site }: SiteWishes, wishes: PageWishes): PageSource {
  const { url, ...scope } = site;
  const crawler = new Crawler(
    { ...crawlConfig(runtime, { url }, taskFor(runtime, wishes)), ...scope },
    runtime.crawlDeps,
  );
  /** 1 if the start page was read for its links alone, as the path filter leaves it out. */
  let withheld = 0;

  async function* readUpTo(pages: number, signal: AbortSignal): AsyncGenerator<PageOutcome> {
    const failures: PageOutcome[] = [];
    const onFailure = (url: string, failure: Failure): void => void failures.push({ url, failure });
    try {
      for await (const crawled of crawler.run({ maxPages: pages, signal, observer: runtime.observer, onFailure })) {
        const { url, depth, result } = crawled;
        yield* failures.splice(0);
        if (result && depth === 0 && site.pathFilter?.(new URL(result.page.url))) withheld = 1;
        else if (result) yield await toOutcome(runtime, url, result, wishes, signal);
      }
    } catch (error) {
      yield* failures;
      if (!crawler.hasBegun && !signal.aborted) yield { url, failure: toWebError(error).toJSON() };
      throw error;
    }
    yield* failures;
  }

  return {
    async *outcomes(signal) {
      yield* readUpTo(maxPages, signal);
      if (withheld && crawler.report.stopped === 'max_pages') yield* readUpTo(maxPages + withheld, signal);
    },
    total: () => Math.min(maxPages, crawler.report.pages - withheld + crawler.report.waiting),
    report: () => crawler.report,
  };
}

/** Each URL is loaded as a crawl's start page is, under robots.txt and the host's rate limit. An error stands for an invalid one. */
export function batchSource(
  runtime: Runtime,
  urls: { typed: string; url: URL | WebError }[],
  wishes: PageWishes,
): PageSource {
  const { openExecutor, rules, hasLogin, hostConcurrency } = runtime.crawlDeps;
  const task = taskFor(runtime, wishes);
  return {
    async *outcomes(signal) {
      const waiting = new Map<number, URL>();
      for (const [id, { typed, url }] of urls.entries()) {
        if (url instanceof WebError) yield { url: typed, failure: url.toJSON() };
        else waiting.set(id, url);
      }
      const executor = await openExecutor(signal);
      const inFlight = new Map<number, string>();
      // More requests for one host would only wait for its rate limit, in places that other hosts could use.
      const isBusy = (host: string): boolean =>
        [...inFlight.values()].filter((other) => other === host).length >= 2 * hostConcurrency;
      try {
        while (waiting.size + inFlight.size > 0) {
          for (const [id, { href, host, origin }] of waiting) {
            if (inFlight.size >= executor.capacity()) break;
            if (isBusy(host)) continue;
            waiting.delete(id);
            inFlight.set(id, host);
            executor.add({ id, url: href, kind: 'start', task, rules, needsLogin: hasLogin(origin) || undefined });
          }
          const { id, result } = await executor.next(signal);
          inFlight.delete(id);
          const url = urls[id]?.typed ?? '';
          if (result.kind !== 'page' || result.page.unmatched) yield { url, failure: failureIn(result) };
          else {
            runtime.observer.onPage(result.page, result.provenance);
            yield await toOutcome(runtime, url, result, wishes, signal);
          }
        }
      } finally {
        await executor.close();
      }
    },
    total: () => urls.length,
  };
}

function taskFor({ settings }: Runtime, { view, selector, maxAge, render }: PageWishes): PageTask {
  return { view, selector, maxAge, render, snapshot: false, skipsCache: !settings.cache };
}

function failureIn(result: JobResult): Failure {
  if (result.kind === 'failure') return result.failure;
  return (result.kind === 'page' && result.page.unmatched) || ACTION_REDIRECT;
}

async function toOutcome(
  runtime: Runtime,
  url: string,
  result: PageResult,
  { query, links }: PageWishes,
  signal: AbortSignal,
): Promise<PageOutcome> {
  try {
    const page = await readLoadedPage(runtime, result, {}, signal);
    const best = query ? await readLoadedPage(runtime, result, { query }, signal) : undefined;
    return { url, page: links ? { ...page, links: result.page.links } : page, best };
  } catch (error) {
    if (signal.aborted) throw error;
    return { url, failure: toWebError(error).toJSON() };
  }
}

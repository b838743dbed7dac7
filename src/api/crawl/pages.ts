import { Crawler } from '../../crawl/crawler.js';
import type { CrawlReport } from '../../crawl/report.js';
import { readLoadedPage } from '../fetch/result.js';
import type { FetchResult } from '../fetch/types.js';
import type { Runtime } from '../runtime.js';
import { type Control, type CrawlRequest, crawlConfig, runCrawl } from './crawl.js';
import { DEFAULT_PAGES } from './options.js';

/** The library's `crawl`: each page as a fetch would give it, and then the report. */
export async function* crawlPages(
  runtime: Runtime,
  request: CrawlRequest,
  control: Control,
): AsyncGenerator<FetchResult, CrawlReport> {
  const { maxPages = DEFAULT_PAGES, maxLength } = request;
  const config = crawlConfig(runtime, request, { view: 'main', snapshot: maxLength !== undefined });
  const crawler = new Crawler(config, runtime.crawlDeps);
  for await (const { result } of runCrawl(crawler, control, { maxPages, observer: runtime.observer })) {
    if (result) yield await readLoadedPage(runtime, result, { maxLength }, control.signal);
  }
  control.onProgress?.(crawler.report);
  return crawler.report;
}

import { pageKey } from '../../core/normalize-url.js';
import { type CrawledPage, Crawler, type CrawlReport, type EarlierCrawl, type KnownUrl } from '../../crawl/index.js';
import { toCheckpoint } from '../../crawl/resume.js';
import type { Validators } from '../../fetch/types.js';
import type { Runtime } from '../runtime.js';
import { type Control, type CrawlRequest, crawlConfig, runCrawl } from './crawl.js';
import { OutageDetector } from './outage.js';

export interface RecrawledPage extends Omit<CrawledPage, 'found'> {
  /** The crawl's scope, for the next `EarlierCrawl`. */
  root: string;
  found: KnownUrl[];
  report: CrawlReport;
  /** What the site gave was set aside, so the saved copy stays, but is not confirmed. */
  isUnconfirmed?: boolean;
}

export interface RecrawlResult {
  report: CrawlReport;
  /** Saved URLs to remove: they answered 404 or 410, moved for good, or have no text. Never the start page. */
  gone: string[];
  /** Saved pages that stay as they were, though the site no longer gives them, because that looks like an outage. */
  kept: number;
  /** The start page was saved earlier, and could not be read now. */
  startFailed: boolean;
}

const UNCONFIRMED = { result: undefined, isUnconfirmed: true };

/**
 * A crawl for a caller who keeps the pages, in a folder or the index. It goes on with an interrupted one, or else
 * revalidates a finished one. It reads nothing from the cache, and calls no hooks. `maxPages` counts done pages too.
 */
export async function* recrawl(
  runtime: Runtime,
  request: Partial<CrawlRequest> & { url: string; maxPages: number; forceRemove?: boolean },
  control: Control,
  earlier: EarlierCrawl,
): AsyncGenerator<RecrawledPage, RecrawlResult> {
  const config = crawlConfig(runtime, request, { view: 'main', snapshot: false, skipsCache: true });
  const crawler = new Crawler(config, runtime.crawlDeps, toCheckpoint(earlier));
  const savedByKey = new Map(earlier.known.flatMap((page) => (page.saved ? [[pageKey(new URL(page.url)), page]] : [])));
  const findSaved = (url: string): EarlierCrawl['known'][number] | undefined =>
    savedByKey.size > 0 ? savedByKey.get(pageKey(new URL(url))) : undefined;
  const done = earlier.known.filter(({ isDone }) => isDone);
  const detector = new OutageDetector<RecrawledPage>(done.length);
  let hasStart = done.some(({ depth }) => depth === 0);

  function validatorsFor(url: string): Validators | undefined {
    const { finalUrl = url, etag, lastModified } = findSaved(url)?.saved ?? {};
    return etag || lastModified ? { url: finalUrl, etag, lastModified } : undefined;
  }
  function onGone(url: string): void {
    const page = findSaved(url);
    if (page && page.depth > 0) detector.gone.add(page.url);
  }
  function onReplaced(url: string): void {
    const page = findSaved(url);
    if (page) detector.replaced.add(page.url);
    hasStart ||= page?.depth === 0;
  }

  const observer = { onPage() {}, onGone };
  const options = { maxPages: request.maxPages - done.length, takesAll: true, validatorsFor, onReplaced, observer };
  for await (const { url, depth, result, found } of runCrawl(crawler, control, options)) {
    const saved = findSaved(url)?.saved;
    // A broken deploy may answer 200 with no text, which must not overwrite what was saved.
    const isEmptied = saved && result && saved.hash !== result.hash && !result.page.text.trim();
    if (isEmptied) onGone(url);
    hasStart ||= depth === 0 && !isEmptied;
    const { report } = crawler;
    const links = found.map((link) => ({ url: link.url, depth: link.depth, isTwin: link.isTwin }));
    const page = { url, depth, result, found: links, root: report.scope, report };
    if (isEmptied) yield { ...page, ...UNCONFIRMED };
    else if (!saved || detector.accept(page, saved)) yield page;
  }

  const { report } = crawler;
  // A start page that the selector does not fit is never saved, and so never answers.
  const startFailed = !hasStart && [...savedByKey.values()].some(({ depth }) => depth === 0);
  const lost = detector.lostPages();
  if (request.forceRemove && lost > 0) for (const url of detector.replaced) onGone(url);
  const kept = request.forceRemove ? 0 : lost || (startFailed ? detector.gone.size : 0);
  for (const page of detector.held) yield { ...page, report, ...(kept > 0 && lost > 0 && UNCONFIRMED) };
  return { report, gone: kept > 0 ? [] : [...detector.gone], kept, startFailed };
}

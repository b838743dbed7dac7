import type { SavedCopy } from '../../core/kept-site.js';
import { keyOfUrl } from '../../core/normalize-url.js';
import { type Notice, notice } from '../../core/notice.js';
import { pluralize } from '../../core/text.js';
import { type CrawledPage, Crawler, type Loss } from '../../crawl/crawler.js';
import { toCheckpoint } from '../../crawl/resume.js';
import type { SiteStore, Visit } from '../../crawl/site-store.js';
import { CONVERTER_VERSION } from '../../fetch/cache/conversions.js';
import type { Validators } from '../../fetch/types.js';
import type { Runtime } from '../runtime.js';
import { type Control, type CrawlRequest, crawlConfig, runCrawl } from './crawl.js';
import { type HeldPage, OutageDetector } from './outage.js';
import { TextChange } from './placeholder.js';
import type { SavedCrawl } from './types.js';

export type RecrawlRequest = Partial<CrawlRequest> & { url: string; maxPages: number; forceRemove?: boolean };

export interface RecrawlResult
  extends Pick<SavedCrawl, 'report' | 'resumed' | 'kept' | 'startFailed' | 'stale' | 'notices'> {
  /** False if time ran out, so that the next run goes on from here. */
  isFinished: boolean;
}

interface SavedUrl {
  url: string;
  depth: number;
  saved: SavedCopy;
}

const CONVERTER = CONVERTER_VERSION.slice(0, 12);
/** A site of so few pages may have no second placeholder to compare with the first. */
const TINY_SITE = 2;
const RENEW_LOGIN = 'The site asked to sign in, so renew its credentials first.';

/**
 * Crawls a site into a store. It goes on with an interrupted crawl, or else revalidates a finished one. It reads nothing
 * from the cache, and calls no hooks. `maxPages` counts done pages too.
 */
export async function recrawl(
  runtime: Runtime,
  request: RecrawlRequest,
  { onProgress, ...control }: Control,
  store: SiteStore,
): Promise<RecrawlResult> {
  const config = crawlConfig(runtime, request, { view: 'main', snapshot: false, skipsCache: true });
  const crawler = new Crawler(config, runtime.crawlDeps, toCheckpoint(store.earlier));
  const pass = new Pass(store, Boolean(request.forceRemove));
  const pages = runCrawl(crawler, control, {
    maxPages: request.maxPages - pass.resumed,
    takesAll: true,
    observer: { onPage() {}, onGone() {} },
    saved: pass,
  });
  let shown = 0;
  for await (const crawled of pages) {
    const { report } = crawler;
    await pass.take(toVisit(crawled, report.scope), () => {
      if (report.pages <= shown) return;
      shown = report.pages;
      onProgress?.(report);
    });
  }
  const ending = await pass.end();
  const { report } = crawler;
  const isFinished = report.stopped !== 'time_limit' && report.stopped !== 'interrupted';
  return { ...ending, report, isFinished, resumed: pass.resumed, notices: noticesOf(ending, report) };
}

/** One pass over a kept site: it decides, for each answer, whether the store's copy is replaced, removed or left. */
class Pass {
  readonly resumed: number;
  readonly #store: SiteStore;
  readonly #isForced: boolean;
  readonly #detector: OutageDetector;
  readonly #savedByKey = new Map<string, SavedUrl>();
  /** The saved page that first redirected to each key. */
  readonly #redirectedFrom = new Map<string, SavedUrl>();
  readonly #gone = new Set<string>();
  readonly #stale = new Set<string>();
  /** New pages that found no room to wait while the site seemed down. */
  readonly #unwritten: string[] = [];
  /** The saved start page, until it answers. */
  #awaitedStart: string | undefined;

  constructor(store: SiteStore, isForced: boolean) {
    const { known } = store.earlier;
    this.#store = store;
    this.#isForced = isForced;
    for (const { url, depth, saved } of known) if (saved) this.#savedByKey.set(keyOfUrl(url), { url, depth, saved });
    const expected = known.filter(({ saved, isDone }) => saved && !isDone);
    this.resumed = known.filter(({ isDone }) => isDone).length;
    this.#detector = new OutageDetector(expected.length, this.resumed);
    this.#awaitedStart = expected.find(({ depth }) => depth === 0)?.url;
  }

  has(url: string): boolean {
    return this.#savedByKey.has(keyOfUrl(url));
  }

  /** A 304 would confirm text that today's converter may get right, so another converter's page is downloaded again. */
  validatorsFor(url: string): Validators | undefined {
    const { finalUrl = url, etag, lastModified, converter } = this.#savedByKey.get(keyOfUrl(url))?.saved ?? {};
    return converter === CONVERTER && (etag || lastModified) ? { url: finalUrl, etag, lastModified } : undefined;
  }

  onLost(url: string, { isPermanent, target }: Loss): void {
    const page = this.#savedByKey.get(keyOfUrl(url));
    const origin = page ?? this.#redirectedFrom.get(keyOfUrl(url));
    if (origin && target && !this.#redirectedFrom.has(keyOfUrl(target)))
      this.#redirectedFrom.set(keyOfUrl(target), origin);
    if (!page || page.depth === 0) return;
    this.#detector.markLost(page.url);
    (isPermanent ? this.#gone : this.#stale).add(page.url);
  }

  /** Calls `onDone` once the page is saved, or has been set aside. */
  async take(visit: Visit, onDone: () => void): Promise<void> {
    const detector = this.#detector;
    const own = this.#savedByKey.get(keyOfUrl(visit.url));
    const { result } = visit;
    const isChanged = result !== undefined && result.hash !== own?.saved.hash;
    const hasLeft = own && result && keyOfUrl(result.page.url) !== keyOfUrl(own.saved.finalUrl ?? own.url);
    // A broken deploy may answer 200 with no text, and a redirect that sets a cookie is followed on the spot.
    if (own && isChanged && (!result.page.text.trim() || (hasLeft && own.depth > 0))) {
      this.onLost(own.url, { isPermanent: !hasLeft });
      return onDone();
    }
    if (visit.depth === 0) this.#awaitedStart = undefined;
    const origin = own ?? this.#redirectedFrom.get(keyOfUrl(visit.url));
    const isRedirected = origin !== own;
    const isDoubted = isChanged && !this.#isForced && !detector.isSettled;
    const change =
      origin && result && (isDoubted || isRedirected)
        ? new TextChange((await this.#store.savedText(origin.url)) ?? '', { ...result.page, url: origin.url })
        : undefined;
    const hasMoved = isRedirected && change?.keepsText;
    if (isDoubted && !hasMoved) {
      const isTiny = this.#savedByKey.size <= TINY_SITE;
      const isPlaceholder = own && change && ((hasLeft && !change.keepsText) || (isTiny && change.isStub));
      detector.hold({ visit: own ? { ...visit, url: own.url } : visit, savedUrl: origin?.url, isPlaceholder }, change);
      onDone();
    } else {
      if (own) detector.markAnswered(own.url);
      await this.#store.record(visit, onDone);
    }
    if (origin && hasMoved) {
      detector.markAnswered(origin.url);
      this.#stale.delete(origin.url);
      this.#gone.add(origin.url);
    }
    for (const { page, isSound } of detector.overflow()) await this.#settle(page, isSound);
  }

  async end(): Promise<Pick<RecrawlResult, 'kept' | 'startFailed' | 'stale'>> {
    const { isOutage, lostPages } = this.#detector;
    const startFailed = this.#awaitedStart !== undefined;
    const kept = this.#isForced ? 0 : isOutage ? lostPages : startFailed ? this.#gone.size : 0;
    for (const page of this.#detector.drain()) await this.#settle(page, this.#isForced || !isOutage);
    if (this.#isForced && isOutage) {
      for (const url of this.#stale) this.#gone.add(url);
      this.#stale.clear();
    }
    if (kept === 0) await this.#store.remove([...this.#gone]);
    const stale = new Set([...this.#stale, ...(kept > 0 ? this.#gone : this.#unwritten)]);
    if (this.#awaitedStart) stale.add(this.#awaitedStart);
    return { kept, startFailed, stale: [...stale].sort() };
  }

  async #settle({ visit, savedUrl, isPlaceholder }: HeldPage, isSound: boolean): Promise<void> {
    const isOwn = visit.url === savedUrl;
    // The login page that saved pages redirect to is no page of the site.
    if (isSound && (isOwn || !isPlaceholder)) await this.#store.record(visit, () => {});
    else if (isOwn) this.#stale.add(visit.url);
    else if (!isPlaceholder) this.#unwritten.push(visit.url);
  }
}

function toVisit({ url, depth, result, found }: CrawledPage, root: string): Visit {
  const links = found.map((link) => ({ url: link.url, depth: link.depth, isTwin: link.isTwin }));
  if (!result) return { url, depth, root, found: links };
  const { page, provenance, hash } = result;
  const { etag, lastModified } = provenance.validators;
  const finalUrl = page.url === url ? undefined : page.url;
  const copy = { finalUrl, hash, etag, lastModified, converter: CONVERTER };
  return { url, depth, root, found: links, result: { ...result, copy } };
}

function noticesOf(
  { kept, startFailed, stale }: Pick<RecrawlResult, 'kept' | 'startFailed' | 'stale'>,
  report: RecrawlResult['report'],
): Notice[] {
  const login = report.failures.some(({ code }) => code === 'login') ? ` ${RENEW_LOGIN}` : '';
  if (kept > 0) {
    const text = `Nothing was removed: ${pluralize(kept, 'saved page is', 'saved pages are')} gone from the site or replaced by an error or login page, which looks like an outage. Run again later, or use \`forceRemove\` if that is right.${login}`;
    return [notice('removal_withheld', text, { pages: kept })];
  }
  const others = stale.length - Number(startFailed);
  const notices = [
    startFailed &&
      notice('start_failed', 'The start page could not be read, so new pages may be missing. Run again later.'),
    others > 0 &&
      notice(
        'stale_pages',
        `Not updated: ${pluralize(others, 'page')}, as the site gave temporary redirects or error pages. Any old text stays. Run again later.${login}`,
        { pages: others },
      ),
  ];
  return notices.filter((each) => each !== false);
}

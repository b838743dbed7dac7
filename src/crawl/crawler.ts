import { type Failure, fromFailure, WebError } from '../core/errors.js';
import { cleanUrl, pageKey } from '../core/normalize-url.js';
import type { SearchData } from '../core/page.js';
import type { PageObserver } from '../fetch/page-hooks.js';
import { leadsToSignIn } from '../fetch/sign-in.js';
import type { Robots, Validators } from '../fetch/types.js';
import type { GuardRules } from '../net/guard/policy.js';
import { isRefusal } from '../net/status.js';
import type { JobExecutor } from './executor.js';
import { FailureLog, isDeadLink, SIGN_IN_REDIRECT } from './failure-log.js';
import { type CrawlCheckpoint, CrawlState, type ScopeOptions } from './frontier/crawl-state.js';
import { pageHash } from './frontier/dedup.js';
import type { FrontierEntry, KeyedEntry } from './frontier/frontier.js';
import { startFolder } from './frontier/scope.js';
import type { JobResult, PageResult, PageTask } from './job.js';
import { addListedPages, addRecalledPages, linkedSearchData } from './leads.js';
import type { CrawlReport } from './report.js';
import type { ListedPage } from './search-data/types.js';
import { SitemapDiscovery } from './sitemap-discovery.js';
import type { UrlMap } from './url-map.js';

export interface CrawlConfig extends ScopeOptions {
  url: string;
  task: PageTask;
  /** The scope is the start page's site, and not its folder. */
  isWholeSite?: boolean;
  skipsSitemaps?: boolean;
}

/** Where a crawl's jobs go, and under which limits. */
export interface CrawlDeps {
  openExecutor(signal: AbortSignal): Promise<JobExecutor>;
  rules: GuardRules;
  hostConcurrency: number;
  /** Whether requests to an origin are made in the user's name. */
  hasCredentials(origin: string): boolean;
  hasLogin(origin: string): boolean;
  /** The pages below `site` that the index has for a query, best first. It does not throw. */
  recallPages?(site: string, query: string, signal: AbortSignal): Promise<ListedPage[]>;
}

export interface CrawledPage {
  /** As it was asked for. */
  url: string;
  depth: number;
  /** Absent for a page that has not changed since the validators that were given for it. */
  result?: PageResult & { hash: string };
  /** The URLs that joined the frontier since the last page. */
  found: FrontierEntry[];
}

export interface RunOptions {
  maxPages: number;
  signal: AbortSignal;
  /** The caller will take every page, so downloads may run ahead of conversion. */
  takesAll?: boolean;
  /** Hears of each page that is read, and of each URL that answers 404 or 410 or has moved for good. */
  observer: PageObserver;
  /** Hears of every failure that the report counts, and of every page that robots.txt disallows. */
  onFailure?: FailureLog['onFailure'];
  /** With `task.listsUrls`: hears of lists and links, and says when no more pages are needed. */
  map?: UrlMap;
  /** The pages that the caller has from an earlier crawl. */
  saved?: {
    /** Such a page is given even if it has become a duplicate, as its old text would stay otherwise. */
    has(url: string): boolean;
    validatorsFor(url: string): Validators | undefined;
    /** Hears of each URL, saved or not, that gives no page of its own. */
    onLost(url: string, loss: Loss): void;
  };
}

/** Why a URL gave no page: it has gone, is refused or behind a login, has no match for the selector, or redirects to `target`. */
export interface Loss {
  isPermanent: boolean;
  target?: string;
}

/** One call of `Crawler.run`. */
interface ActiveRun extends RunOptions {
  executor: JobExecutor;
  sitemaps: SitemapDiscovery;
}

const MAX_REDIRECTS = 10;
const REDIRECT_LOOP: Failure = { code: 'bad_response', message: 'It redirects without end. Use another page.' };
const ACTION_REDIRECT =
  'The URL redirects to one that signs out or changes something, which was not requested. Start from another page.';
const LEFT_FOLDER = 'The URL redirects to a page outside its folder. To crawl around that page, start from its URL.';
/** Failures and duplicates do not count as pages, so requests have a limit of their own. */
const REQUESTS_PER_PAGE = 4;
const SPARE_REQUESTS = 50;

/** The crawl loop: it sends the frontier's best URLs to an executor, and feeds the results back. */
export class Crawler {
  readonly #config: CrawlConfig;
  readonly #deps: CrawlDeps;
  readonly #inFlight = new Map<number, KeyedEntry>();
  readonly #tally: Pick<CrawlReport, 'pages' | 'stopped' | 'notes'> = { pages: 0, notes: [] };
  readonly #failures = new FailureLog();
  #state: CrawlState | undefined;
  /** Kept between runs, so that a run with a higher `maxPages` does not guess at sitemaps again. */
  #sitemaps: SitemapDiscovery | undefined;
  #found: FrontierEntry[] = [];
  #nextJobId = 0;
  #sitemapsInFlight = 0;
  #pageRequests = 0;
  #selectorFailure: Failure | undefined;

  constructor(config: CrawlConfig, deps: CrawlDeps, checkpoint?: CrawlCheckpoint) {
    this.#config = config;
    this.#deps = deps;
    this.#state = checkpoint && this.#restore(checkpoint);
  }

  get report(): CrawlReport {
    const state = this.#state;
    const { url } = this.#config;
    const scope = state?.scope.root.href ?? url;
    return {
      scope,
      ...(!`${url.replace(/[?#].*/s, '')}/`.startsWith(scope) && { redirected: true }),
      ...this.#tally,
      ...this.#failures.tally,
      waiting: state ? state.frontier.pageCount + this.#pagesInFlight() : 1,
      skipped: { ...state?.skipped },
    };
  }

  /** Whether the start page has been read. */
  get hasBegun(): boolean {
    return this.#state !== undefined;
  }

  /** Records why a caller gave up on it. */
  stop(reason: 'good_match' | 'time_limit' | 'interrupted', note?: string): void {
    this.#tally.stopped = reason;
    if (note) this.#tally.notes.push(note);
  }

  /** What a later crawl needs to go on from here. */
  checkpoint(): CrawlCheckpoint | undefined {
    return this.#state?.checkpoint();
  }

  /** Asks for pages only as fast as they are taken. Throws if a new crawl's start page fails. */
  async *run(options: RunOptions): AsyncGenerator<CrawledPage> {
    const { signal, maxPages } = options;
    const executor = await this.#deps.openExecutor(signal);
    this.#sitemaps ??= new SitemapDiscovery(maxPages, Boolean(options.map));
    const run = { ...options, executor, sitemaps: this.#sitemaps };
    const isNew = !this.#state;
    if (options.takesAll) executor.onReadAhead = () => this.#dispatch(run);
    this.#failures.onFailure = options.onFailure;
    try {
      const url = cleanUrl(this.#config.url).href;
      if (isNew) this.#send(run, ['', { url, kind: 'start', depth: 0, rating: { prior: 0 } }]);
      this.#dispatch(run);
      // With no page waiting, only the sitemaps that are left can tell whether the crawl is complete.
      while (this.#inFlight.size > 0 && (this.#tally.pages < maxPages || this.report.waiting === 0 || run.map)) {
        const { id, result } = await executor.next(signal);
        const asked = this.#inFlight.get(id) as KeyedEntry;
        this.#inFlight.delete(id);
        if (asked[1].kind === 'sitemap') this.#sitemapsInFlight--;
        const crawled = this.#handleResult(run, asked, result);
        if (isNew && asked[1].kind === 'start') await this.#addRecalled(signal);
        if (crawled) this.#tally.pages++;
        this.#dispatch(run);
        if (crawled) yield crawled;
      }
      if (isNew && this.#tally.pages === 0 && this.#selectorFailure) throw fromFailure(this.#selectorFailure);
      this.#tally.stopped = this.#mapEnding(run) ?? this.#ending(maxPages);
    } finally {
      for (const [key, entry] of this.#inFlight.values()) this.#state?.frontier.set(key, entry);
      this.#inFlight.clear();
      this.#sitemapsInFlight = 0;
      await executor.close();
    }
  }

  #mapEnding({ map, maxPages }: ActiveRun): CrawlReport['stopped'] {
    const { waiting, failed, pages } = this.report;
    if (!map || waiting === 0) return undefined;
    if (map.isListed) return failed > 0 || this.#state?.hasLostPages ? 'incomplete' : 'listed';
    return pages < maxPages && this.#hasRoom(maxPages) ? 'no_new_links' : undefined;
  }

  /** A map reads the site's lists first, whatever the limit on pages, and then only the pages that it needs. */
  #mapWaits({ map, maxPages }: ActiveRun, { kind }: FrontierEntry): boolean {
    if (!map || kind === 'sitemap') return false;
    const canReadAll = this.#tally.pages + this.report.waiting <= maxPages;
    return this.#sitemapsInFlight > 0 || !this.#hasRoom(maxPages) || !map.wantsPages(canReadAll);
  }

  #ending(maxPages: number): CrawlReport['stopped'] {
    if (this.report.waiting > 0) return this.#tally.pages < maxPages ? 'max_requests' : 'max_pages';
    if (this.#state?.hasLostPages) return 'incomplete';
    return this.#state?.hasDeeperPages ? 'max_depth' : 'complete';
  }

  async #addRecalled(signal: AbortSignal): Promise<void> {
    const { task, maxDepth, include } = this.#config;
    const state = this.#state;
    if (!state || !task.query || maxDepth === 0) return;
    const { href, origin } = state.scope.root;
    const pages = await this.#deps.recallPages?.(include.length > 0 ? origin : href, task.query, signal);
    this.#recordFound(addRecalledPages(state, pages ?? []));
  }

  #restore(checkpoint: CrawlCheckpoint): CrawlState {
    return new CrawlState({ ...this.#config, hasCredentials: this.#deps.hasCredentials }, checkpoint);
  }

  #pagesInFlight(): number {
    return this.#inFlight.size - this.#sitemapsInFlight;
  }

  #dispatch(run: ActiveRun): void {
    const state = this.#state;
    if (!state) return;
    // Twice the host's limit keeps it busy while pages convert. A query does better by waiting for each page's links.
    const perHost = this.#deps.hostConcurrency * (this.#config.task.query ? 1 : run.takesAll ? 4 : 2);
    const { executor } = run;
    const width = Math.min(executor.capacity(), perHost * Math.max(1, state.hosts.size)) + (executor.readAhead ?? 0);
    while (this.#inFlight.size < width && (this.#hasRoom(run.maxPages) || state.frontier.pageCount === 0 || run.map)) {
      const next = state.peek();
      if (!next || this.#mustWait(next[1]) || this.#mapWaits(run, next[1])) return;
      state.frontier.delete(next[0]);
      if (next[1].kind === 'sitemap' && !run.sitemaps.tryRequest(next[1])) state.skip('sitemaps beyond the limit');
      else this.#send(run, next);
    }
  }

  #hasRoom(maxPages: number): boolean {
    const maxRequests = maxPages * REQUESTS_PER_PAGE + SPARE_REQUESTS;
    return this.#tally.pages + this.#pagesInFlight() < maxPages && this.#pageRequests < maxRequests;
  }

  /**
   * A deferred URL waits for the other requests in flight, whose links would go before it. Under a depth limit, so does
   * a URL to which a slow page may yet show a shorter path. Pages wait for search data, which may name better ones.
   */
  #mustWait({ kind, depth, isDeferred }: FrontierEntry): boolean {
    const isLimited = this.#config.maxDepth !== undefined;
    if (this.#sitemapsInFlight === 0 && !isDeferred && !isLimited) return false;
    return [...this.#inFlight.values()].some(
      ([, other]) =>
        (kind === 'page' && other.searchData) ||
        (isDeferred && !other.isDeferred) ||
        (isLimited && other.depth < depth - 1),
    );
  }

  #send({ executor, saved }: ActiveRun, asked: KeyedEntry): void {
    const { url, kind, trail, searchData } = asked[1];
    const id = this.#nextJobId++;
    if (kind === 'sitemap') this.#sitemapsInFlight++;
    else this.#pageRequests++;
    this.#inFlight.set(id, asked);
    executor.add({
      id,
      url,
      kind,
      trail,
      searchData,
      task: this.#config.task,
      rules: this.#deps.rules,
      needsLogin: this.#deps.hasLogin(new URL(url).origin) || undefined,
      validators: saved?.validatorsFor(url),
    });
  }

  #handleResult(run: ActiveRun, asked: KeyedEntry, result: JobResult): CrawledPage | undefined {
    const [key, entry] = asked;
    const { url, depth } = entry;
    if (result.kind === 'failure' && entry.kind !== 'sitemap') {
      if (isDeadLink(result.failure)) run.observer.onGone(url);
      else if (isRefusal(result.failure)) run.observer.onRefused?.(url);
    }
    const state = this.#state ?? this.#begin(result);
    switch (result.kind) {
      case 'failure':
        if (entry.searchData) return void run.sitemaps.releaseGuesses(state, false);
        if (entry.kind === 'sitemap' && (result.failure.status ?? 500) < 429)
          run.sitemaps.addAlternatives(state, entry);
        if (isDeadLink(result.failure) && entry.kind !== 'sitemap') state.requeueDuplicate(key);
        // A sign-in form, whatever its status, says that the credentials have expired and not that the page has gone.
        if (result.failure.code === 'login') run.saved?.onLost(url, { isPermanent: false });
        else if (isDeadLink(result.failure) || isRefusal(result.failure)) run.saved?.onLost(url, { isPermanent: true });
        return this.#failures.record(state, entry, result.failure);
      case 'redirect':
        state.requeueDuplicate(key);
        run.saved?.onLost(url, { isPermanent: result.isPermanent, target: result.url });
        if (result.isPermanent) run.observer.onGone(url);
        else if (!leadsToSignIn(new URL(url), new URL(result.url))) run.observer.onDiverted?.(url);
        if ((entry.redirects ?? 0) >= MAX_REDIRECTS) return this.#failures.record(state, entry, REDIRECT_LOOP);
        return this.#handleRedirect(state, entry, result);
      case 'search-data':
        run.sitemaps.releaseGuesses(state, result.pages.length > 0 && state.scope.root.href.startsWith(url));
        this.#recordFound(addListedPages(state, url, result.pages));
        return void run.map?.addList(
          state,
          result.pages.map(({ url }) => ({ url, text: '' })),
        );
      case 'sitemap':
        this.#addSearchData(run, state, linkedSearchData(result.pages));
        run.sitemaps.addNested(state, result.sitemaps);
        if (result.pages.length + result.sitemaps.length === 0) run.sitemaps.addAlternatives(state, entry);
        if (result.isTruncated) state.skip('sitemaps beyond the limit');
        this.#recordFound(state.addLinks(result.pages, { url, depth, isSitemap: true, relevance: result.relevance }));
        return void run.map?.addList(state, result.pages);
      case 'withheld':
        return void state.skip('that sign out or change something');
      case 'unchanged':
        this.#applyRobots(run, state, result.robots);
        return { url, depth, found: this.#found.splice(0) };
      case 'page':
        return this.#handlePage(run, state, asked, result);
    }
  }

  /** A sign-in page that is out of scope or already known is not asked for, so its URL has to tell what it is. */
  #handleRedirect(state: CrawlState, entry: FrontierEntry, redirect: JobResult & { kind: 'redirect' }): undefined {
    const reason = state.addRedirect(redirect.url, { ...entry, trail: redirect.trail });
    if (!reason) return;
    const asksToSignIn = leadsToSignIn(new URL(entry.url), new URL(redirect.url));
    if (asksToSignIn && !redirect.isPermanent) return this.#failures.record(state, entry, SIGN_IN_REDIRECT);
    if (entry.kind === 'start' && reason !== 'duplicates') state.markLoss();
    state.skip(reason);
  }

  /** The start page, with the URL that led to it, fixes the scope. */
  #begin(result: JobResult): CrawlState {
    if (result.kind === 'failure') throw fromFailure(result.failure);
    if (result.kind === 'redirect') throw new WebError('unsupported', ACTION_REDIRECT);
    if (result.kind !== 'page') throw new WebError('bad_response', 'The start page gave no content. Try again.');
    const url = new URL(result.page.url);
    const given = cleanUrl(this.#config.url);
    const root = `${url.origin}${this.#config.isWholeSite ? '/' : startFolder(given, url, result.page.links)}`;
    this.#state = this.#restore({ root, seen: [pageKey(given), pageKey(url)], frontier: [], pages: [] });
    const { scope } = this.#state;
    if (scope.skipReason(url) === 'outside the folder') {
      this.#tally.notes.push(LEFT_FOLDER);
      // If the page does not lead back into the folder, what the caller meant is somewhere else.
      if (result.page.links.every((link) => scope.skipReason(new URL(link.url)))) this.#state.markLoss();
    }
    return this.#state;
  }

  #handlePage(run: ActiveRun, state: CrawlState, asked: KeyedEntry, result: PageResult): CrawledPage | undefined {
    const { page, provenance, relevance, matches, rendered } = result;
    const [key, { url, depth, kind }] = asked;
    // A redirect that set a cookie was followed on the spot, and may have led anywhere.
    const landed = new URL(page.url);
    const reason = kind === 'page' && pageKey(landed) !== key && state.redirectSkipReason(landed);
    if (reason) {
      run.saved?.onLost(url, { isPermanent: false });
      const asksToSignIn = leadsToSignIn(new URL(url), landed);
      return asksToSignIn ? this.#failures.record(state, asked[1], SIGN_IN_REDIRECT) : void state.skip(reason);
    }

    const hash = pageHash(page);
    const isNew = !page.unmatched && (state.markRead(page, hash, asked) || run.saved?.has(url));
    state.traps.observe(url, page);
    state.translations.observe(page);
    if (!page.nofollow) this.#addSearchData(run, state, page.searchData ?? linkedSearchData(page.links));
    this.#applyRobots(run, state, result.robots);
    const hasMatch = matches?.groups[0]?.area === 'content';
    const source = { url: page.url, depth, relevance, hasMatch, nofollow: page.nofollow, isRendered: rendered };
    const links = page.nextPage ? [...page.links, { url: page.nextPage, text: '' }] : page.links;
    const found = state.addLinks(links, source);
    this.#recordFound(found);
    if (isNew) run.map?.addPage(state, page, found);
    this.#selectorFailure ??= page.unmatched;
    if (page.notices.some(({ code }) => code === 'links_unknown' || code === 'items_missing')) state.markLoss();
    if (page.unmatched) run.saved?.onLost(url, { isPermanent: true });
    if (!isNew) return void state.skip(page.unmatched ? 'without a match for the selector' : 'duplicates');
    run.observer.onPage(page, provenance);
    return { url, depth, result: { ...result, hash }, found: this.#found.splice(0) };
  }

  #addSearchData({ sitemaps }: ActiveRun, state: CrawlState, data: SearchData | undefined): void {
    const { task, maxDepth } = this.#config;
    if ((task.query || task.listsUrls) && maxDepth !== 0) sitemaps.addSearchData(state, data);
  }

  #recordFound(entries: FrontierEntry[]): undefined {
    for (const entry of entries) this.#found.push(entry);
  }

  #applyRobots({ sitemaps }: ActiveRun, state: CrawlState, robots: Robots | undefined): void {
    const { pages, notes } = this.#tally;
    const delay = robots?.delay && `robots.txt asks for a crawl delay of ${robots.delay} s.`;
    if (delay && pages === 0 && !notes.includes(delay)) notes.push(delay);
    const { maxDepth, skipsSitemaps, task } = this.#config;
    if (maxDepth !== 0 && !skipsSitemaps) sitemaps.seed(state, robots, Boolean(task.query));
  }
}

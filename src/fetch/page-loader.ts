import { toWebError, WebError } from '../core/errors.js';
import { withoutAnchor } from '../core/hosts.js';
import { notice } from '../core/notice.js';
import type { Page } from '../core/page.js';
import type { RateLimiter } from '../core/rate-limiter.js';
import type { WorkerPool } from '../core/workers/pool.js';
import { warmConverter } from '../formats/warm-converter.js';
import { allowingOrigin, type Guard } from '../net/guard/policy.js';
import { isRefusal } from '../net/status.js';
import { AccessRules } from './access.js';
import { took } from './access-scope.js';
import { BodyLease } from './body-budget.js';
import type { Renderer } from './browser/renderer.js';
import type { Screenshot } from './browser/screenshot.js';
import type { Cache } from './cache/cache.js';
import { ConversionCache } from './cache/conversions.js';
import { HeldLoad, type HeldStore } from './cache/held.js';
import { HistoryStore } from './cache/history.js';
import { MissingFiles } from './cache/missing-files.js';
import { type CachedResponse, ResponseCache } from './cache/responses.js';
import { SnapshotStore } from './cache/snapshots.js';
import { digest } from './cache/store.js';
import { CachingClient } from './caching-client.js';
import { ChangeTracker, withMaker } from './change-tracker.js';
import { Downloader } from './downloader.js';
import { downloadFile } from './file-download.js';
import { KeptCopy, withAdvice } from './kept-copy.js';
import { hostRateLimit, type LoadContext, obeysRobots } from './load-context.js';
import { withNotices } from './loaded-page.js';
import type { Logins } from './logins/logins.js';
import { PageConverter } from './page-converter.js';
import type { HookRunner } from './page-hooks.js';
import { PageRequest, type RequestDeps } from './page-request.js';
import { ReaderMemory } from './reader-memory.js';
import { followRedirects, Redirect } from './redirects.js';
import { isRedirect, redirectLocation } from './response-headers.js';
import { RobotsGate } from './robots/gate.js';
import { isHostReplaced, runReader, type SiteHttp, type SiteReader } from './site-reader.js';
import { TimeBudget } from './time-budget.js';
import type {
  CrawlLoadOptions,
  CrawlLoadResult,
  LoadedPage,
  LoaderSettings,
  LoadOptions,
  PageOptions,
  Tracking,
} from './types.js';

/** What loaders with different guards have in common. */
export interface LoaderDeps {
  settings: LoaderSettings;
  /** For responses and conversions. Undefined when the cache is off. */
  localCache: Cache | undefined;
  /** For snapshots, which replicas share. */
  cache: Cache;
  /** For follow-ups, in this process's memory. */
  held: HeldStore;
  rateLimiter: RateLimiter;
  pool: WorkerPool;
  renderer: Renderer;
  logins: Logins;
  /** The first that matches a URL reads it. */
  readers: SiteReader[];
  observer: HookRunner;
  /** Its callers are the clients of a service, who must not learn what each other read. */
  hasManyUsers?: boolean;
}

interface FileOptions {
  maxBytes?: number;
  /** Whether to follow a redirect. One that is not followed is the response. */
  follows?(target: URL): boolean;
}

const ACTIONS_UNUSED = notice(
  'argument_ignored',
  'This is not a web page that a browser can act on, so `click` and `loadMore` were not used.',
);
const SNAPSHOT_GONE = notice(
  'snapshot_gone',
  'No earlier copy was kept, so the page was downloaded now. If it has changed, offsets have moved.',
);
const SCAN_GROWN = notice(
  'snapshot_gone',
  'No earlier copy was kept, and OCR may since have read other pages, which moves offsets. `section` "page N" finds the place.',
);

/** Takes a URL to its page under one guard. It adds snapshots and hooks around `PageRequest`, which does the reading. */
export class PageLoader {
  readonly access: AccessRules;
  readonly snapshots: SnapshotStore;
  readonly #deps: RequestDeps;
  readonly #downloader: Downloader;
  /** By origin, for the servers that the operator chose for site readers. */
  readonly #ownRoutes = new Map<string, { downloader: Downloader; client: CachingClient }>();
  readonly #held: HeldStore;
  readonly #missingFiles: MissingFiles | undefined;
  readonly #scope: string;
  readonly #changes: ChangeTracker;

  constructor(
    readonly guard: Guard,
    {
      settings,
      localCache,
      cache,
      held,
      rateLimiter,
      pool,
      renderer,
      logins,
      readers,
      observer,
      hasManyUsers = false,
    }: LoaderDeps,
  ) {
    this.#held = held;
    this.#scope = cacheScope(guard.rules, settings);
    const responses = localCache && new ResponseCache(localCache, this.#scope, logins);
    this.#missingFiles = settings.cache ? new MissingFiles(settings.cache.ttl, logins) : undefined;
    const conversions = localCache && new ConversionCache(localCache);
    // A worker's guard ends with its caller's rules, and the caller is who reads the snapshots.
    this.snapshots = new SnapshotStore(cache, cacheScope(guard.rules.slice(-1), settings));
    this.#downloader = new Downloader(settings, guard);
    this.access = new AccessRules(guard, settings, readers, logins);
    const route = { guard, proxy: settings.proxy };
    this.#deps = {
      settings,
      guard,
      pool,
      readers,
      observer,
      logins,
      client: new CachingClient(this.#downloader, responses, rateLimiter, logins),
      clientFor: (origin) => {
        const known = this.#ownRoutes.get(origin);
        if (known) return known.client;
        const downloader = new Downloader(settings, allowingOrigin(guard, origin));
        const client = new CachingClient(downloader, responses, rateLimiter, logins);
        this.#ownRoutes.set(origin, { downloader, client });
        return client;
      },
      memory: new ReaderMemory(),
      converter: new PageConverter({
        access: this.access,
        settings,
        pool,
        renderer,
        route,
        logins,
        responses,
        conversions,
      }),
      access: this.access,
      robots: new RobotsGate(settings.userAgent, (url, options) => this.#loadFile(url, options), pool),
    };
    const store = new HistoryStore(cache, cacheScope(guard.rules.slice(-1), settings));
    const { converter, access } = this.#deps;
    this.#changes = new ChangeTracker({ store, responses, converter, access, hooks: observer, hasManyUsers });
  }

  load(url: URL, options: LoadOptions): Promise<LoadedPage> {
    const context = { ...this.#context(options), held: new HeldLoad(this.#held, this.#scope, options) };
    return context.lease.keepDuring(() => this.#load(url, context, options.startIndex, options.tracking));
  }

  /** The snapshot that gave `offset`, if today's settings may see it. */
  async restore(url: URL, options: PageOptions, offset: number, lease?: BodyLease): Promise<LoadedPage | undefined> {
    this.guard.checkUrl(url);
    const loaded = await this.snapshots.find(url, options, offset, { lease });
    return loaded && this.#mayRestore(loaded) ? loaded : undefined;
  }

  async #load(
    url: URL,
    context: LoadContext,
    startIndex: number | undefined,
    tracking?: Tracking,
  ): Promise<LoadedPage> {
    this.guard.checkUrl(url);
    const { options, maxAge } = context;
    const kept = new KeptCopy(url, context, startIndex, this.#deps.observer);
    const earlier =
      startIndex && ((await this.restore(url, options, startIndex, context.lease)) ?? (await kept.forOffset()));
    if (earlier) return earlier;
    const record = tracking && !startIndex ? await this.#changes.begin(url, context, tracking) : undefined;
    const tracked = async (loaded: LoadedPage): Promise<LoadedPage> =>
      record && !loaded.page.unmatched ? { ...loaded, earlier: await record(loaded) } : loaded;
    const shared = this.#deps.settings.cache && (await this.snapshots.findFresh(url, options, maxAge));
    if (shared && !shared.page.scans?.unread.length && this.#mayRestore(shared)) return tracked(this.#announce(shared));

    const loaded = await this.#read(url, context).then(
      (result) => {
        context.held?.finish(true);
        return tracked(this.#announce(result as LoadedPage));
      },
      (error: unknown) => {
        if (!context.budget.signal.aborted) context.held?.finish(false);
        return this.#recover(url, context, kept, toWebError(error));
      },
    );
    await this.snapshots.save(loaded);
    if (startIndex && loaded.page.scans) return { ...loaded, offsetNotice: SCAN_GROWN };
    if (!startIndex || loaded.cacheAge !== undefined) return loaded;
    const text = `${kept.unreadable} The page was downloaded now. If it has changed, offsets have moved.`;
    return { ...loaded, offsetNotice: kept.unreadable ? notice('snapshot_gone', text) : SNAPSHOT_GONE };
  }

  /**
   * Loads a page as part of a crawl: rate-limited, and obeying robots.txt. It may run on a worker, so it calls no
   * hooks: the crawl's caller does, from the result.
   */
  async loadForCrawl(url: URL, options: LoadOptions, crawl: CrawlLoadOptions): Promise<CrawlLoadResult> {
    const context = {
      ...this.#context(options),
      inCrawl: true,
      paced: true,
      linked: options.linked ?? true,
      skipsCache: crawl.skipsCache,
      readsAllScans: crawl.readsAllScans,
    };
    const result = await this.#read(url, context, crawl);
    if (result.kind === 'page' && crawl.snapshot) await this.snapshots.save(result);
    return result;
  }

  /** The bytes of a sitemap or an llms.txt: rate-limited, and obeying robots.txt. */
  loadFile(url: URL, signal: AbortSignal, options?: FileOptions & { maxAge?: number }): Promise<CachedResponse> {
    const load = (): Promise<CachedResponse> => this.#loadFile(url, { ...options, signal, paced: true });
    return this.#missingFiles?.load(url, options?.maxAge, load) ?? load();
  }

  /** A URL's response, for saving as it came. */
  download(url: URL, signal: AbortSignal): Promise<CachedResponse> {
    const context = this.#context({ view: 'raw', signal });
    return context.lease.keepDuring(() => downloadFile(url, context, this.#deps));
  }

  /** Tells whether robots.txt lets a crawl have a URL, without asking for that URL. */
  robotsFilter(signal: AbortSignal): (url: URL) => Promise<boolean> {
    const context = { ...this.#context({ view: 'raw', signal }), inCrawl: true };
    const { settings, robots, readers } = this.#deps;
    return async (url) => {
      try {
        if (isHostReplaced(url, readers)) return true;
        if (obeysRobots(settings, context)) await robots.check({ url, label: '' }, context.budget);
        return true;
      } catch (error) {
        if (signal.aborted) throw error;
        return false;
      }
    };
  }

  /** Runs one reader with no cached copy and no fallback to the page, to see whether its route works. */
  async checkReader(reader: SiteReader, url: URL, signal: AbortSignal): Promise<Page | undefined> {
    const context = { ...this.#context({ view: 'main', signal }), skipsCache: true };
    const result = await runReader(reader, url, context, this.#deps);
    return result instanceof URL ? undefined : result?.page;
  }

  /** Runs `work` with the network as `reader` has it for `url`, to learn something that is not a page. */
  async withSiteHttp<Value>(
    reader: SiteReader,
    url: URL,
    options: Pick<LoadOptions, 'signal' | 'maxAge'>,
    work: (http: SiteHttp) => Promise<Value>,
  ): Promise<Value> {
    let value: Value | undefined;
    const read: SiteReader['read'] = async (_, http) => {
      value = await work(http);
      return undefined;
    };
    const context = this.#context({ ...options, view: 'main' });
    await context.lease.keepDuring(() => runReader({ ...reader, read }, url, context, this.#deps));
    return value as Value;
  }

  /** Closes its connections. Loads in flight finish first. */
  close(): void {
    this.#downloader.close();
    for (const { downloader } of this.#ownRoutes.values()) downloader.close();
  }

  #context({
    view,
    selector,
    withMain,
    render,
    archived,
    actions,
    screenshot,
    signal,
    ...rest
  }: LoadOptions): LoadContext {
    // The whole view always brings the main one, which the index keeps.
    const options = { view, selector, withMain: withMain || view === 'whole', render, archived, actions, screenshot };
    return {
      ...rest,
      options,
      budget: new TimeBudget(this.#deps.settings.timeout, signal),
      lease: new BodyLease(signal),
    };
  }

  async #read(url: URL, context: LoadContext, crawl?: CrawlLoadOptions): Promise<CrawlLoadResult> {
    warmConverter(this.#deps.pool);
    let picture: Screenshot | undefined;
    context.onPicture = (drawn) => {
      picture = drawn;
    };
    const result = await context.lease.keepDuring(() => new PageRequest(url, context, this.#deps, crawl).run());
    if (result.kind !== 'page') return result;
    if (picture) result.screenshot = picture;
    // Without validators, a refresh reads a partly read scan again, where a 304 would confirm the part as the whole.
    if (result.page.scans?.unread.length) {
      result.validators = { url: result.validators.url };
      result.provenance = { ...result.provenance, validators: result.validators };
    }
    const isUnused = context.options.actions && !result.rendered;
    return withMaker(isUnused ? { ...result, page: withNotices(result.page, [ACTIONS_UNUSED]) } : result);
  }

  /** A file's response, whatever its status. robots.txt is not `paced`: it is neither rate-limited nor checked against itself. */
  #loadFile(url: URL, options: Omit<LoadOptions, 'view'> & FileOptions): Promise<CachedResponse> {
    const { settings, guard, client, robots } = this.#deps;
    const { paced, maxBytes, follows } = options;
    const context = { ...this.#context({ ...options, view: 'raw' }), inCrawl: true };
    return followRedirects<CachedResponse>(url, { guard, linked: true }, async (hop) => {
      const rules = paced && obeysRobots(settings, context) ? await robots.check(hop, context.budget) : undefined;
      const rateLimit = paced ? hostRateLimit(settings, rules) : undefined;
      const { response, cookies } = await client.get({ ...hop, variant: 'file', maxBytes, rateLimit }, context);
      if (!isRedirect(response)) return response;
      const location = redirectLocation(response.headers);
      const target = URL.parse(location, hop.url.href);
      return target && follows?.(target) === false ? response : new Redirect(location, response.status, cookies);
    });
  }

  /** Snapshots are shared by processes that have other tokens and logins, or none. */
  #mayRestore({ url, page, provenance }: LoadedPage): boolean {
    const { scope } = provenance;
    if (!this.access.hasSameSignIns(page.url, provenance) && !this.access.hasSameSignIns(url, provenance)) return false;
    return !took(scope, 'credentials') || this.access.mayShow(url, scope) || this.access.mayShow(page.url, scope);
  }

  #announce(loaded: LoadedPage): LoadedPage {
    this.#deps.observer.onPage(loaded.page, loaded.provenance);
    return loaded;
  }

  /** Falls back to a kept page if the site is down. Otherwise it throws, and names the copies that may help. */
  async #recover(url: URL, { options, budget }: LoadContext, kept: KeptCopy, error: WebError): Promise<LoadedPage> {
    if (options.archived || budget.signal.aborted) throw error;
    const { readers, access, observer } = this.#deps;
    const outcome = await kept.forFailure(error);
    if (!(outcome instanceof WebError)) return outcome;
    const isGone = error.code === 'http_status' && (error.status === 404 || error.status === 410);
    if (isGone || isRefusal(error)) observer.onGone(withoutAnchor(url.href));

    const isUnreachable = ['dns', 'connection', 'timeout'].includes(error.code);
    const hasArchive =
      readers.some(({ isArchive }) => isArchive) && !readers.some((reader) => reader.hasNoArchive && reader.match(url));
    const mayBeArchived = (isGone || isUnreachable) && hasArchive;
    if (!mayBeArchived || access.looksPrivate(url) || this.#downloader.reachedPrivately(url)) throw outcome;
    throw withAdvice(outcome, "`archived: true` reads the Wayback Machine's copy, if it has one.");
  }
}

/** Entries are never served under other settings than these. The parts and their order are part of the stored format. */
function cacheScope(rules: Guard['rules'], { headers, userAgent, proxy, robots, maxBytes }: LoaderSettings): string {
  // The default user agent changes with each release, which must not empty the cache.
  return digest([rules, headers, userAgent.replace(/^webtrawl\/\S+/, 'webtrawl'), proxy, robots, maxBytes]);
}

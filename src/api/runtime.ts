import { LRUCache } from 'lru-cache';
import { MemoryRateLimiter } from '../core/memory-rate-limiter.js';
import type { RateLimiter } from '../core/rate-limiter.js';
import { WorkerPool } from '../core/workers/pool.js';
import type { CrawlDeps } from '../crawl/crawler.js';
import { JOBS_AT_ONCE, LocalExecutor } from '../crawl/executor.js';
import type { Job, JobResult } from '../crawl/job.js';
import { Renderer } from '../fetch/browser/renderer.js';
import { Cache } from '../fetch/cache/cache.js';
import { DiskStore } from '../fetch/cache/disk.js';
import { HeldStore } from '../fetch/cache/held.js';
import { type PurgeFilter, purge } from '../fetch/cache/purge.js';
import { digest } from '../fetch/cache/store.js';
import { WriteBehindStore } from '../fetch/cache/write-behind.js';
import { Logins } from '../fetch/logins/logins.js';
import { HookRunner } from '../fetch/page-hooks.js';
import { type LoaderDeps, PageLoader } from '../fetch/page-loader.js';
import type { SiteReader } from '../fetch/site-reader.js';
import type { OnDownloaded } from '../fetch/types.js';
import { closeEndpoints } from '../net/endpoint.js';
import { createGuard, type GuardRules } from '../net/guard/policy.js';
import { PageIndex } from '../recall/page-index.js';
import type { Searcher } from '../search/searcher.js';
import { createReaders } from '../sites/index.js';
import { MemoryJobStore } from './jobs/memory-store.js';
import type { JobStore } from './jobs/store.js';
import { RedisBackend } from './redis/backend.js';
import type { Settings } from './settings/types.js';

const MAX_CALLER_POLICIES = 16;

export interface RuntimeOptions {
  /** Keeps the pages that are merely read out of the index. */
  addedOnly?: boolean;
  hasManyUsers?: boolean;
  /** Threads that several runtimes share, and that their owner closes. By default a runtime has its own. */
  pool?: WorkerPool;
}

/** The long-lived parts behind a `Web`, wired together. Each starts on first use. */
export class Runtime implements LoaderDeps {
  readonly settings: Settings;
  readonly hasManyUsers: boolean;
  readonly redis: RedisBackend | undefined;
  /** Responses and conversions. */
  readonly localCache: Cache | undefined;
  /** Snapshots and cursors, which replicas share. */
  readonly cache: Cache;
  readonly held = new HeldStore();
  readonly jobStore: JobStore;
  readonly rateLimiter: RateLimiter;
  readonly pool: WorkerPool;
  readonly readers: SiteReader[];
  /** Tells the index of every page that is read. */
  readonly observer = new HookRunner();
  readonly renderer: Renderer;
  readonly logins: Logins;
  readonly loader: PageLoader;
  readonly index: PageIndex | undefined;
  readonly #disk: DiskStore | undefined;
  readonly #ownPool: WorkerPool | undefined;
  readonly #rules: GuardRules;
  readonly #callerLoaders = new LRUCache<string, PageLoader>({
    max: MAX_CALLER_POLICIES,
    dispose: (loader) => loader.close(),
  });
  #jobCode: Promise<typeof import('../crawl/process-job.js')> | undefined;
  #searcher: Promise<Searcher> | undefined;

  constructor(settings: Settings, { addedOnly = false, hasManyUsers = false, pool }: RuntimeOptions = {}) {
    const { cache, redisUrl, allowPrivate, allowDomains, denyDomains, trustProxy } = settings;
    this.settings = settings;
    this.hasManyUsers = hasManyUsers;
    this.pool = pool ?? new WorkerPool();
    this.#ownPool = pool ? undefined : this.pool;
    this.redis = redisUrl ? new RedisBackend(redisUrl) : undefined;
    const disk = cache ? new (hasManyUsers ? WriteBehindStore : DiskStore)(cache.dir, cache.maxBytes) : undefined;
    this.#disk = disk;
    this.localCache = disk && new Cache({ disk });
    this.cache = new Cache({ disk, shared: this.redis?.store });
    this.jobStore = this.redis?.jobStore ?? new MemoryJobStore();
    this.rateLimiter = this.redis?.rateLimiter ?? new MemoryRateLimiter();
    this.readers = createReaders(settings.sites);
    this.renderer = new Renderer(settings);
    this.logins = new Logins(settings.logins, settings.stores.logins.dir, hasManyUsers);
    this.#rules = { allowPrivate, allowDomains, denyDomains, trustProxy };
    this.loader = new PageLoader(createGuard(this.#rules), this);
    this.index = settings.index
      ? new PageIndex({ ...settings.index, addedOnly }, (url, scope) => this.loader.access.mayShow(url, scope))
      : undefined;
    this.observer.hooks = this.index ?? {};
  }

  /** The providers' code loads with the first search. */
  searcher(): Promise<Searcher> {
    const { search, proxy, userAgent, timeout } = this.settings;
    this.#searcher ??= import('../search/searcher.js').then(
      ({ Searcher }) => new Searcher(search, { rateLimiter: this.rateLimiter, proxy, userAgent, timeout }),
    );
    return this.#searcher;
  }

  get crawlDeps(): CrawlDeps {
    const hostConcurrency = this.settings.crawl.concurrency;
    const capacity = Math.max(JOBS_AT_ONCE, 2 * hostConcurrency);
    return {
      rules: this.#rules,
      hostConcurrency,
      hasCredentials: (origin) => this.loader.access.hasCredentials(origin),
      hasLogin: (origin) => this.logins.has(origin),
      recallPages: async (site, query, signal) => {
        this.observer.flush();
        const { recalledPages } = await import('./recalled-pages.js');
        return this.index ? recalledPages(this.index, site, query, signal) : [];
      },
      openExecutor: async (signal) =>
        this.redis?.openExecutor(signal) ?? new LocalExecutor(this.processJob.bind(this), capacity),
    };
  }

  async processJob(job: Job, signal: AbortSignal, onDownloaded?: OnDownloaded): Promise<JobResult> {
    this.#jobCode ??= import('../crawl/process-job.js');
    const { processJob } = await this.#jobCode;
    const { logins, pool, settings } = this;
    const deps = { loader: this.#loaderFor(job.rules), logins, pool, maxBytes: settings.maxBytes, onDownloaded };
    return processJob(job, deps, signal);
  }

  /** Removes cached text from memory and the disk: all of it, or that of the URLs that `matches` accepts. */
  purgeCache(matches?: PurgeFilter): Promise<void> {
    const { dir, maxBytes } = this.settings.stores.cache;
    return purge([this.localCache, this.cache, this.held], this.#disk ?? new DiskStore(dir, maxBytes), matches);
  }

  async close(): Promise<void> {
    this.observer.flush();
    this.loader.close();
    this.#callerLoaders.clear();
    closeEndpoints();
    const parts = [this.#ownPool, this.renderer, this.index, this.localCache, this.cache, this.held, this.redis];
    await Promise.all(parts.map((part) => part?.close()));
  }

  /** A job's rules are applied as well as ours, so they can narrow what a worker reaches but never widen it. */
  #loaderFor(rules: GuardRules): PageLoader {
    if (rules === this.#rules || digest(rules) === digest(this.#rules)) return this.loader;
    const loader = this.#callerLoaders.get(digest(rules)) ?? new PageLoader(createGuard(this.#rules, rules), this);
    this.#callerLoaders.set(digest(rules), loader);
    return loader;
  }
}

import { type LinkedAbortController, sleep, withDeadline } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import { siteOf } from '../core/normalize-url.js';
import type { RateLimit, RateLimiter } from '../core/rate-limiter.js';
import { SingleFlight } from '../core/single-flight.js';
import { parseRetryAfter } from '../net/status.js';
import type { BodyLease } from './body-budget.js';
import { isFresh } from './cache/freshness.js';
import type { CachedResponse, ResponseCache } from './cache/responses.js';
import type { Downloader, DownloadRequest, DownloadResult } from './downloader.js';
import { type LoadContext, requireNetwork } from './load-context.js';
import type { Logins } from './logins/logins.js';
import type { LoginSession } from './logins/session.js';
import { isRedirect } from './response-headers.js';

interface ClientRequest extends DownloadRequest {
  /** The request takes a permit under this limit, which it shares with all calls to the host. */
  rateLimit?: RateLimit;
  /** A stored copy is fresh for at least this many seconds, unless the caller gave `maxAge`. */
  minTtl?: number;
  /** A 429 is retried only at the time that it gives, since the server may ban a client that keeps asking. */
  hasQuota?: boolean;
  /** Called if the cache cannot answer. It may wait, or throw to prevent the download. */
  beforeDownload?(): Promise<void>;
}

export interface ClientResult extends DownloadResult {
  /** Whether the server was not asked. */
  fromCache: boolean;
}

const SHORT_WAIT_SECONDS = 5;
const CRAWL_ATTEMPTS = 4;
const LONGEST_BACKOFF_SECONDS = 60;

/** Answers one request from the HTTP cache, or else downloads it: merged with identical ones, rate-limited, retried. */
export class CachingClient {
  readonly #downloads = new SingleFlight<DownloadResult>();
  /** The lease of each download in flight. Its waits for memory do not count against any merged caller's timeout. */
  readonly #leases = new Map<string, BodyLease>();

  constructor(
    private readonly downloader: Downloader,
    private readonly cache: ResponseCache | undefined,
    private readonly rateLimiter: RateLimiter,
    private readonly logins: Logins,
  ) {}

  get(request: ClientRequest, context: LoadContext): Promise<ClientResult> {
    return context.lease.keepDuring(() => this.#get({ ...request, login: this.#loginFor(request, context) }, context));
  }

  /** A site reader has its own token, and a stranger's page must not have files read in the user's name. */
  #loginFor({ url, variant }: ClientRequest, { linkingOrigin }: LoadContext): LoginSession | undefined {
    const isForStranger = variant === 'file' && linkingOrigin && !this.logins.has(linkingOrigin);
    if (variant.startsWith('reader:') || isForStranger) return undefined;
    const login = this.logins.open(url.origin);
    login?.checkExpiry();
    return login;
  }

  async #get(request: ClientRequest, context: LoadContext): Promise<ClientResult> {
    const { lease } = context;
    const { url, variant, cookie, validators, login, minTtl = 0 } = request;
    const mayReuse = !context.skipsCache && !cookie && !validators;
    const stored = mayReuse
      ? await this.cache?.get({ url: url.href, variant, isAnonymous: !login }, { memory: !context.inCrawl, lease })
      : undefined;
    if (
      stored &&
      isFresh(stored.checkedAt, Math.max(stored.freshUntil, stored.checkedAt + minTtl * 1000), context.maxAge)
    ) {
      this.#hold(request, { response: stored, cookies: [] }, context);
      return { response: stored, cookies: [], fromCache: true };
    }
    const held = context.held?.reply(request);
    const isOwn = held?.response.login?.id === login?.mark.id;
    if (held && isOwn && held.response.checkedAt >= (stored?.checkedAt ?? 0)) return { ...held, fromCache: true };

    requireNetwork(context);
    await request.beforeDownload?.();
    for (let attempt = 1; ; attempt++) {
      const result = await lease.request(() => this.#download({ ...request, stale: stored }, context));
      if (await this.#waitToRetry(request, result.response, attempt, context)) continue;
      if (!cookie) await this.#store(result.response, context);
      this.#hold(request, result, context);
      return { ...result, fromCache: false };
    }
  }

  /** Drops a response that turned out to be no page, such as a bot challenge, so that a retry asks the site. */
  async evict(response: CachedResponse, { held }: LoadContext): Promise<void> {
    held?.dropReply(response);
    await this.cache?.delete(response);
  }

  /** Holds for a follow-up what the cache does not keep, and a site reader's replies, which are many and soon stale. */
  #hold(request: ClientRequest, { response, cookies }: DownloadResult, { held, skipsCache }: LoadContext): void {
    const isCached = this.cache && response.storable && !skipsCache;
    // A reader may do without a part that is missing. One that was refused, or is not ready, is asked for again.
    const isSettled = [200, 203, 404, 410].includes(response.status) || isRedirect(response);
    if (!isSettled || (isCached && !request.variant.startsWith('reader:'))) held?.dropReply(request);
    else held?.holdReply(request, { response: skipsCache ? { ...response, storable: false } : response, cookies });
  }

  async #store(response: CachedResponse, { inCrawl, skipsCache }: LoadContext): Promise<void> {
    const { status, headers, variant, storable } = response;
    // A missing robots.txt or sitemap is often answered with some HTML page.
    if (variant === 'file' && (status !== 200 || /html/i.test(headers['content-type'] ?? ''))) return;
    const isSuccess = status < 300 || isRedirect(response);
    if (isSuccess && storable && !skipsCache) await this.cache?.put(response, !inCrawl);
    else if (isSuccess || status === 404 || status === 410) await this.cache?.delete(response);
  }

  async #download(request: ClientRequest, context: LoadContext): Promise<DownloadResult> {
    const { lease } = context;
    const { url, variant, label, cookie, validators, skipsAssets, login } = request;
    const release = await this.#takePermit(request, context);
    // The label is in the key because failure messages quote it, and one caller's URL path must not appear in another's message.
    const key = JSON.stringify([url.href, variant, cookie, validators, skipsAssets, label, login?.mark.id]);
    const reading = this.#leases.get(key) ?? lease;
    const download = (signal: AbortSignal, flight: LinkedAbortController): Promise<DownloadResult> => {
      this.#leases.set(key, lease);
      signal.addEventListener('abort', () => this.#leases.delete(key));
      return lease.request(() => this.downloader.download(request, lease, signal), flight);
    };
    try {
      const result = await context.budget.run(
        `waiting for ${url.host}`,
        (signal) => this.#downloads.run(key, signal, download),
        () => reading.secondsWaited,
      );
      // Pause before the permit is released, or the next request would start first.
      if (release && isBusy(result.response)) {
        const seconds = parseRetryAfter(result.response.headers) ?? 1;
        await this.rateLimiter.pause(hostKey(url), Math.min(seconds, LONGEST_BACKOFF_SECONDS));
      }
      return result;
    } finally {
      release?.();
    }
  }

  async #takePermit(
    { url, rateLimit }: ClientRequest,
    { budget, paced }: LoadContext,
  ): Promise<(() => void) | undefined> {
    if (!rateLimit) return undefined;
    const take = (signal: AbortSignal): Promise<() => void> => this.rateLimiter.take(hostKey(url), rateLimit, signal);
    if (paced) return take(budget.signal);
    const expired = (): WebError =>
      new WebError('rate_limited', `Requests to ${url.host} are being held to its rate limit. Try again in a minute.`);
    return withDeadline(budget.secondsLeft, expired, budget.signal, take);
  }

  async #waitToRetry(
    { url, rateLimit, hasQuota }: ClientRequest,
    response: CachedResponse,
    attempt: number,
    { budget, inCrawl }: LoadContext,
  ): Promise<boolean> {
    if (!isBusy(response)) return false;
    const seconds = parseRetryAfter(response.headers);
    if (hasQuota && response.status === 429 && seconds === undefined) return false;
    if (inCrawl && rateLimit) {
      if (attempt >= CRAWL_ATTEMPTS || (seconds ?? 0) > LONGEST_BACKOFF_SECONDS) return false;
      if (seconds === undefined) await this.rateLimiter.pause(hostKey(url), 2 ** (attempt - 1));
      return true;
    }
    const longestWait = Math.min(SHORT_WAIT_SECONDS, budget.secondsLeft - 1);
    if (attempt > 1 || seconds === undefined || seconds > longestWait) return false;
    await budget.run(`waiting for ${url.host}`, (signal) => sleep(seconds * 1000, signal));
    return true;
  }
}

function hostKey(url: URL): string {
  return `host:${siteOf(url)}`;
}

function isBusy({ status, headers }: CachedResponse): boolean {
  return (status === 429 || status === 503) && !headers['cf-mitigated'];
}

// A site reader gives a page by another route than its URL, such as the site's API. This file has the interface and
// the code that runs one; the readers are in sites/.

import { sleep } from '../core/abort.js';
import { abortError, toWebError, WebError } from '../core/errors.js';
import type { ConvertOptions, Page } from '../core/page.js';
import type { RateLimit } from '../core/rate-limiter.js';
import type { WorkerPool } from '../core/workers/pool.js';
import type { TaskFunction, WorkerTask } from '../core/workers/task.js';
import type { Source } from '../formats/source.js';
import type { Headers } from '../net/client.js';
import { allowingOrigin, type Guard } from '../net/guard/policy.js';
import type { CachedResponse } from './cache/responses.js';
import { digest } from './cache/store.js';
import type { CachingClient } from './caching-client.js';
import type { Secrets } from './downloader.js';
import type { LoadContext } from './load-context.js';
import type { PageConverter } from './page-converter.js';
import type { KeepOptions, ReaderMemory } from './reader-memory.js';
import { followRedirects, isPrivateRedirect, Redirect } from './redirects.js';
import { isRedirect, redirectLocation } from './response-headers.js';
import { TimeBudget } from './time-budget.js';
import type { PageOptions } from './types.js';

export interface SiteReader {
  /** As the `sites` setting spells it. Notices name the reader by it. */
  name: string;
  /** Whether it reads this URL, judged before any request. Each hop of a redirect is tried. */
  match(url: URL): boolean;
  /** For software that runs on any host: whether it reads the page that has just been downloaded. */
  matchResponse?(response: SiteResponse): boolean;
  /**
   * The page, or undefined to read the URL as usual and say nothing. If it throws, the URL is read as usual too, with
   * a notice that repeats a `WebError`'s message, so keep the site's words in the error's `quote`. A URL is taken as a redirect.
   */
  read(url: URL, http: SiteHttp): Promise<Page | URL | undefined>;
  /** For a link on a page that it has read: the URL under which a crawl reads that text, if many URLs give it. */
  crawlUrl?(link: URL): URL | undefined;
  /** It reads the web page itself, so there is nothing to fall back to: its failure is the call's. */
  hasNoFallback?: boolean;
  /** Its failure suggests no archive, as for a package, whose missing version is in none and whose name may be private. */
  hasNoArchive?: boolean;
  /** A public page that `doctor --online` reads with it. */
  sample?: URL;
  /** A token. It is sent to this origin alone, and not once a redirect has left it. */
  credentials?: Secrets & { origin: string };
  /** It gives the document itself, so `raw`, `selector` and `render` do not bypass it, and it has the whole timeout. */
  givesDocument?: boolean;
  /** It serves `archived: true`, for any public URL, and nothing else. Its failure is the call's. */
  isArchive?: boolean;
  /**
   * The URLs that it matches only name its pages: their host is never asked. So no robots.txt applies to them, and a
   * crawl looks for no sitemap there.
   */
  replacesHost?: boolean;
  /** The servers that the operator chose for it, so that pages read from one can be shown again. */
  ownServers?(): OwnServer[];
}

/** A server that the operator chose for a reader. It may be private, for the requests that name it in `ownServer` alone. */
export interface OwnServer {
  origin: string;
  secrets?: Secrets;
}

export interface SiteResponse {
  /** After redirects. */
  url: string;
  status: number;
  /** Only those that the downloader keeps, in lower case. */
  headers: Headers;
  body: Buffer;
  /** When the server last sent or confirmed it, in epoch milliseconds. */
  checkedAt: number;
}

export interface GetOptions {
  /** For a request that is not to the API, which may share its origin. */
  withoutToken?: boolean;
  /** Only for a URL that the reader built or that this server gave. It no longer holds once a redirect has left the origin. */
  ownServer?: OwnServer;
  headers?: Headers;
  /** Whether to follow a redirect, or return it. All are followed by default. */
  follows?(target: URL): boolean;
  /** When the server will take requests again, in epoch milliseconds. Until then the cache answers, or the request waits or fails. */
  notBefore?: number;
  /** Called before a download. It counts the request and gives nothing, or gives the time at which to call it again. */
  reserve?(): number | undefined;
  /** A cached copy is fresh for at least this many seconds, unless the caller gave `maxAge`. */
  minTtl?: number;
  /** A 429 is retried only at the time that it gives. */
  hasQuota?: boolean;
}

/** A reader's only way to the network and the worker threads. Its requests share one timeout. */
export interface SiteHttp extends Readonly<Pick<LoadContext, 'inCrawl' | 'linked'>> {
  /** What the caller asked for. A page with no `main` is taken to be the same in the main and whole views. */
  readonly options: PageOptions;
  /** Whether there is time for a request that the reader can do without. Waiting for the rate limit counts. */
  hasTime(): boolean;
  /** Whether the guard lets a URL through, for one whose content comes from elsewhere. */
  allows(url: URL): boolean;
  /** A GET through the guard, the cache and the host's rate limit. It follows redirects, and returns any status. */
  get(url: URL | string, options?: GetOptions): Promise<SiteResponse>;
  /** Converts a document in a thread, with the caller's options unless others are given. */
  convert(source: Source, options?: ConvertOptions): Promise<Page>;
  run<Run extends TaskFunction>(task: WorkerTask<Run>, input: Parameters<Run>): Promise<Awaited<ReturnType<Run>>>;
  /** What `make` gave for `key` in a recent read, or else now. The page counts as made of the responses that it used. */
  keep<Value>(key: string, make: () => Promise<Value>, options: KeepOptions<Value>): Promise<Value>;
  /** Drops a cached response that turned out to be an error, such as a rate limit sent as 200. */
  evict(response: SiteResponse): Promise<void>;
}

export interface ReaderDeps {
  guard: Guard;
  client: CachingClient;
  converter: PageConverter;
  pool: WorkerPool;
  memory: ReaderMemory;
  /** A client with connections of its own, which may reach `origin` even if it is private. */
  clientFor(origin: string): CachingClient;
}

interface ReaderResult {
  page: Page;
  /** The responses that the page was made of. */
  responses: CachedResponse[];
  /** The redirects that led to them. */
  redirects: CachedResponse[];
  fromCache: boolean;
}

/** Stack Exchange's usual backoff. */
const LONGEST_WAIT_SECONDS = 10;
/** A crawl sits out a limit by the minute. */
const LONGEST_CRAWL_WAIT_SECONDS = 60;

/** Whether a reader may stand in for the page. A caller who asks for its source, its elements or a browser means the page. */
export function appliesTo(reader: SiteReader, { view, selector, render, screenshot }: PageOptions): boolean {
  if (screenshot) return false;
  return !reader.isArchive && (Boolean(reader.givesDocument) || (view !== 'raw' && !selector && !render));
}

/** Whether a reader gives this URL's page without ever asking its host. */
export function isHostReplaced(url: URL, readers: SiteReader[]): boolean {
  return readers.some((reader) => reader.replacesHost && reader.match(url));
}

export async function runReader(
  reader: SiteReader,
  url: URL,
  context: LoadContext,
  { guard, client, converter, pool, memory, clientFor }: ReaderDeps,
  rateLimit?: RateLimit,
): Promise<ReaderResult | URL | undefined> {
  const { options, budget, inCrawl, linked } = context;
  const seconds = budget.secondsLeft;
  const deadline = Date.now() + seconds * 1000;
  const responses: CachedResponse[] = [];
  const redirects: CachedResponse[] = [];
  let fromCache = false;

  const waitUntil = async (time: number, isOwnPace = false): Promise<void> => {
    const wait = time - Date.now();
    if (wait <= 0) return;
    if (isOwnPace && inCrawl && wait <= LONGEST_CRAWL_WAIT_SECONDS * 1000) return sleep(wait, budget.signal);
    if (wait <= LONGEST_WAIT_SECONDS * 1000 && time < deadline) return sleep(wait, budget.signal);
    const retryAfter = Math.ceil(wait / 1000);
    throw new WebError('rate_limited', `Its API's rate limit was reached. Try again in ${retryAfter} s.`, {
      retryAfter,
    });
  };
  const get: SiteHttp['get'] = (target, getOptions = {}) => {
    const { headers, withoutToken, follows = () => true, notBefore = 0, reserve, minTtl, hasQuota } = getOptions;
    const beforeDownload = async (): Promise<void> => {
      await waitUntil(notBefore);
      for (let time = reserve?.(); time; time = reserve?.()) await waitUntil(time, true);
    };
    let { ownServer } = getOptions;
    let secrets = withoutToken ? undefined : reader.credentials;
    if (ownServer?.secrets) secrets = { ...ownServer.secrets, origin: ownServer.origin };
    const checkUrl = (each: URL): void =>
      (each.origin === ownServer?.origin ? allowingOrigin(guard, each.origin) : guard).checkUrl(each);
    let isPrivate = false;
    return followRedirects<SiteResponse>(
      new URL(target),
      { guard: { ...guard, checkUrl }, linked: true },
      async (hop) => {
        if (hop.url.origin !== secrets?.origin) secrets = undefined;
        if (hop.url.origin !== ownServer?.origin) ownServer = undefined;
        // The mark keeps an own server's replies from requests that the guard would stop only when it resolves the name.
        const variant = `reader:${ownServer ? 'own:' : ''}${digest(headers, secrets)}` as const;
        const request = {
          ...hop,
          variant,
          headers,
          secrets,
          pageUrl: url.href,
          rateLimit,
          beforeDownload,
          minTtl,
          hasQuota,
        };
        const sender = ownServer ? clientFor(ownServer.origin) : client;
        const result = await sender.get(request, isPrivate ? { ...context, skipsCache: true } : context);
        const { response, cookies } = result;
        const next = isRedirect(response) && URL.parse(redirectLocation(response.headers), hop.url.href);
        if (next && follows(next)) {
          // A redirect may repeat the query, and a URL is stored in the cache.
          for (const name of Object.keys(secrets?.query ?? {})) next.searchParams.delete(name);
          redirects.push(response);
          isPrivate ||= isPrivateRedirect(hop, response);
          return new Redirect(next.href, response.status, cookies);
        }
        if (response.status < 300) {
          responses.push(isPrivate ? { ...response, storable: false } : response);
          fromCache ||= result.fromCache;
        }
        return response;
      },
    );
  };
  const http: SiteHttp = {
    options,
    inCrawl,
    linked,
    hasTime: () => (inCrawl ? budget.secondsLeft > 0 : Date.now() < deadline),
    allows(target) {
      try {
        guard.checkUrl(target);
        return true;
      } catch {
        return false;
      }
    },
    get,
    convert: (source, own = options) => {
      const storable = responses.every((response) => response.storable);
      return converter.convert(source, { storable }, { ...context, options: own });
    },
    // A task has a fresh timeout, so that the replies already read can still be converted after a request has timed out.
    run: (task, input) =>
      pool.withPermit({ signal: budget.signal, bulk: inCrawl }, () =>
        new TimeBudget(seconds, budget.signal).run('converting the page', (signal) =>
          pool.run(task, input, { signal }),
        ),
      ),
    async keep(key, make, keepOptions) {
      const [firstResponse, firstRedirect] = [responses.length, redirects.length];
      let isMade = false;
      const makeKept = async () => {
        isMade = true;
        const value = await make();
        return { value, responses: responses.slice(firstResponse), redirects: redirects.slice(firstRedirect) };
      };
      const kept = await memory.get(`${reader.name} ${key}`, makeKept, keepOptions, budget.signal);
      if (!isMade) {
        responses.push(...kept.responses);
        redirects.push(...kept.redirects);
      }
      return kept.value;
    },
    evict: (response) => client.evict(response as CachedResponse, context),
  };

  try {
    const page = await reader.read(url, http);
    if (page instanceof URL) return page;
    return page && { page, responses, redirects, fromCache };
  } catch (error) {
    if (budget.signal.aborted) throw abortError(budget.signal);
    if (error instanceof WebError) throw error;
    // A parser's message can repeat the reply.
    const message = 'Its reply was not in the expected form. Try again later.';
    throw new WebError('bad_response', message, { cause: toWebError(error) });
  }
}

import { LRUCache } from 'lru-cache';
import { toWebError, WebError } from '../../core/errors.js';
import { SingleFlight } from '../../core/single-flight.js';
import type { WorkerPool } from '../../core/workers/pool.js';
import { parseRetryAfter } from '../../net/status.js';
import type { CachedResponse } from '../cache/responses.js';
import { type Hop, RedirectError } from '../redirects.js';
import type { TimeBudget } from '../time-budget.js';
import type { Robots } from '../types.js';
import { robotsAllowTask } from '../worker-tasks.js';
import { parseRobots, type RobotsRules } from './rules.js';

interface RobotsFile {
  text: string;
  rules: RobotsRules;
  /** When the server last answered for it, in epoch milliseconds. */
  checkedAt: number;
  /** Set when the file is unreachable, which RFC 9309 reads as "disallow everything". */
  refusal?: WebError;
}

type LoadFile = (url: URL, options: { signal: AbortSignal; maxAge?: number }) => Promise<CachedResponse>;

// RFC 9309 asks that at least this much is read.
const MAX_BYTES = 512 * 1024;
// Matching costs at most the file's length times the URL's; beyond this it goes to a thread.
const INLINE_STEPS = 4_000_000;
const TTL_SECONDS = 3600;
const UNREACHABLE_TTL_SECONDS = 5;
/** RFC 9309 allows a copy to be used for 24 hours, and the parsed one is kept for `TTL_SECONDS` more. */
const MAX_AGE_SECONDS = 24 * 3600 - TTL_SECONDS;

/** robots.txt by RFC 9309. */
export class RobotsGate {
  readonly agent: string;
  readonly #loads = new SingleFlight<RobotsFile>();
  readonly #files = new LRUCache<string, RobotsFile>({
    maxSize: 8_000_000,
    sizeCalculation: ({ text }) => text.length + 1000,
  });

  constructor(
    userAgent: string,
    private readonly loadFile: LoadFile,
    private readonly pool: WorkerPool,
  ) {
    this.agent = userAgent.split(/[\s/]/, 1)[0] ?? '';
  }

  /** Throws unless the URL may be fetched. A copy of robots.txt over `maxAge` seconds old is not used. */
  async check({ url, label }: Pick<Hop, 'url' | 'label'>, budget: TimeBudget, maxAge = Infinity): Promise<Robots> {
    const path = url.href.slice(url.origin.length);
    if (path === '/robots.txt') return { sitemaps: [] };
    const notBefore = Date.now() - maxAge * 1000;
    const known = this.#files.get(url.origin);
    const { text, rules, refusal } =
      known && known.checkedAt > notBefore
        ? known
        : await this.#loads.run(`${url.origin} ${maxAge}`, budget.signal, (signal) =>
            this.#load(url, notBefore, signal),
          );
    if (refusal) throw refusal;
    const isAllowed =
      text.length * path.length <= INLINE_STEPS
        ? rules.allows(path)
        : await budget.run('matching robots.txt', (signal) =>
            this.pool.run(robotsAllowTask, [text, this.agent, path], { signal, bulk: true }),
          );
    if (isAllowed) return { delay: rules.delay, sitemaps: rules.sitemaps };
    throw new WebError(
      'robots',
      `robots.txt disallows ${label} for ${this.agent}. Use another page; the operator can change the robots setting.`,
    );
  }

  async #load({ origin, host }: URL, notBefore: number, signal: AbortSignal): Promise<RobotsFile> {
    const remember = (text: string, refusal?: WebError, checkedAt = Date.now()): RobotsFile => {
      const file = { text, rules: parseRobots(text, this.agent), refusal, checkedAt };
      this.#files.set(origin, file, { ttl: (refusal ? UNREACHABLE_TTL_SECONDS : TTL_SECONDS) * 1000 });
      return file;
    };
    const unreachable = (what: string, details: { retryAfter?: number; cause?: unknown }): RobotsFile => {
      const message = `robots.txt of ${host} ${what}, which disallows the whole site until it can be read. Try again later.`;
      return remember('', new WebError('robots', message, { ...details, retryable: true }));
    };
    try {
      const { status, headers, body, checkedAt } = await this.#download(
        new URL('/robots.txt', origin),
        notBefore,
        signal,
      );
      // A 429 asks for fewer requests, so it cannot mean that everything is allowed.
      if (status >= 500 || status === 429) {
        return unreachable(`answered HTTP ${status}`, { retryAfter: parseRetryAfter(headers) });
      }
      return remember(status >= 300 ? '' : body.toString('utf8', 0, MAX_BYTES), undefined, checkedAt);
    } catch (error) {
      // Redirects that lead nowhere make the file unavailable, as a 404 does (section 2.3.1.2).
      if (error instanceof RedirectError) return remember('');
      const { code, message } = toWebError(error);
      // The other failures say more about the site than about its robots.txt.
      if (signal.aborted || !['connection', 'timeout', 'bad_response', 'too_large'].includes(code)) throw error;
      return unreachable(`gave no answer (${message.split('. ', 1)[0]})`, { cause: error });
    }
  }

  async #download(url: URL, notBefore: number, signal: AbortSignal): Promise<CachedResponse> {
    const response = await this.loadFile(url, { signal });
    const isTooOld = response.checkedAt < Math.max(notBefore, Date.now() - MAX_AGE_SECONDS * 1000);
    return isTooOld ? this.loadFile(url, { signal, maxAge: 0 }) : response;
  }
}

import { MemoryRateLimiter } from '../core/memory-rate-limiter.js';
import type { DownloadedPage } from '../fetch/types.js';

const MAX_PAGES = 300;
const MAX_BYTES = 16_000_000;
/** A host that can answer sooner than this is on this machine or next to it, and keeps up whenever it is asked. */
const NEAR_SECONDS = 0.005;

/**
 * Lets a crawl download on while its pages wait to be converted. A cold converter, or one long page, would otherwise leave
 * the host's few connections idle, and the limit on requests at once never gives that time back.
 */
export class ReadAhead {
  /** The size of each page that is downloaded and not yet taken, by its job's id. */
  readonly #sizes = new Map<number, number>();
  readonly #turns = new MemoryRateLimiter();
  #bytes = 0;
  #isNear = false;

  constructor(private readonly jobsAtOnce: number) {}

  /** How many jobs in flight do not count against the crawl's width. */
  get pages(): number {
    return this.#isNear || this.#bytes > MAX_BYTES ? 0 : Math.min(this.#sizes.size, MAX_PAGES);
  }

  has(id: number): boolean {
    return this.#sizes.has(id);
  }

  add(id: number, { bytes, seconds }: DownloadedPage): void {
    this.#sizes.set(id, bytes);
    this.#bytes += bytes;
    this.#isNear ||= seconds < NEAR_SECONDS;
  }

  /** Only `jobsAtOnce` pages are at work at a time, so that none spends its timeout in a queue for the browser. Gives the turn's end. */
  takeTurn(signal: AbortSignal): Promise<() => void> {
    return this.#turns.take('', { concurrency: this.jobsAtOnce, interval: 0 }, signal);
  }

  remove(id: number): void {
    this.#bytes -= this.#sizes.get(id) ?? 0;
    this.#sizes.delete(id);
  }
}

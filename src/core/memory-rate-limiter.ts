import { abortError } from './errors.js';
import type { RateLimit, RateLimiter } from './rate-limiter.js';

interface Bucket {
  held: number;
  notBefore: number;
  waiting: Set<{ limit: RateLimit; start: () => void }>;
  timer?: NodeJS.Timeout;
}

function mayStart({ held, notBefore }: Bucket, { concurrency }: RateLimit): boolean {
  return held < concurrency && performance.now() >= notBefore;
}

export class MemoryRateLimiter implements RateLimiter {
  readonly #buckets = new Map<string, Bucket>();

  take(key: string, limit: RateLimit, signal: AbortSignal): Promise<() => void> {
    if (signal.aborted) return Promise.reject(abortError(signal));
    const bucket = this.#bucket(key);
    if (bucket.waiting.size === 0 && mayStart(bucket, limit)) return Promise.resolve(this.#hold(key, bucket, limit));
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        bucket.waiting.delete(waiter);
        this.#advance(key, bucket);
        reject(abortError(signal));
      };
      const start = (): void => {
        signal.removeEventListener('abort', leave);
        resolve(this.#hold(key, bucket, limit));
      };
      const waiter = { limit, start };
      signal.addEventListener('abort', leave, { once: true });
      bucket.waiting.add(waiter);
      this.#advance(key, bucket);
    });
  }

  async pause(key: string, seconds: number): Promise<void> {
    const bucket = this.#bucket(key);
    bucket.notBefore = Math.max(bucket.notBefore, performance.now() + seconds * 1000);
    this.#advance(key, bucket);
  }

  #bucket(key: string): Bucket {
    const bucket = this.#buckets.get(key) ?? { held: 0, notBefore: 0, waiting: new Set() };
    this.#buckets.set(key, bucket);
    return bucket;
  }

  /** Takes a permit, and gives the function that returns it. */
  #hold(key: string, bucket: Bucket, { interval }: RateLimit): () => void {
    bucket.held++;
    bucket.notBefore = performance.now() + interval * 1000;
    let isHeld = true;
    return () => {
      if (!isHeld) return;
      isHeld = false;
      bucket.held--;
      this.#advance(key, bucket);
    };
  }

  /** Starts every waiter that may start, in order, and forgets the bucket once it is idle. */
  #advance(key: string, bucket: Bucket): void {
    clearTimeout(bucket.timer);
    for (const waiter of bucket.waiting) {
      if (!mayStart(bucket, waiter.limit)) break;
      bucket.waiting.delete(waiter);
      waiter.start();
    }
    const wait = bucket.notBefore - performance.now();
    if (wait <= 0 && bucket.held === 0 && bucket.waiting.size === 0) this.#buckets.delete(key);
    else if (wait > 0 || bucket.held === 0) {
      bucket.timer = setTimeout(() => this.#advance(key, bucket), Math.ceil(wait));
      if (bucket.waiting.size === 0) bucket.timer.unref();
    }
  }
}

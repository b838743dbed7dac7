import type { Queue } from 'bullmq';
import type { RateLimiter } from '../../core/rate-limiter.js';
import type { JobExecutor } from '../../crawl/executor.js';
import type { Store } from '../../fetch/cache/store.js';
import type { JobStore } from '../jobs/store.js';
import { loadBullMq, PREFIX, RedisConnection } from './connection.js';
import { type QueuedJob, RedisExecutor } from './executor.js';
import { RedisJobStore } from './job-store.js';
import { RedisRateLimiter } from './rate-limiter.js';
import { mayPersist, RedisStore } from './store.js';
import { startWorker, type WorkerOptions } from './worker.js';
import { QUEUE, runningWorkers } from './worker-registry.js';

/** All that machines share through Redis. It connects on first use. */
export class RedisBackend {
  readonly store: Store;
  readonly jobStore: JobStore;
  readonly rateLimiter: RateLimiter;
  readonly #connection: RedisConnection;
  #queue: Promise<Queue<QueuedJob>> | undefined;

  constructor(redisUrl: string) {
    this.#connection = new RedisConnection(redisUrl);
    this.store = new RedisStore(this.#connection);
    this.jobStore = new RedisJobStore(this.#connection);
    this.rateLimiter = new RedisRateLimiter(this.#connection);
  }

  async openExecutor(signal: AbortSignal): Promise<JobExecutor> {
    await loadBullMq();
    const getQueue = (): Promise<Queue<QueuedJob>> => {
      this.#queue ??= this.#openQueue();
      return this.#queue;
    };
    return RedisExecutor.open(this.#connection, getQueue, signal);
  }

  startWorker(options: WorkerOptions): Promise<() => Promise<void>> {
    return startWorker(this.#connection, options);
  }

  async countWorkers(): Promise<number> {
    await loadBullMq();
    const workers = this.#connection.shared().then(runningWorkers);
    return (await workers.catch((error: unknown) => Promise.reject(this.#connection.failure(error)))).length;
  }

  async mayPersist(): Promise<boolean> {
    return mayPersist(await this.#connection.shared());
  }

  async close(): Promise<void> {
    await this.#queue?.then((queue) => queue.close()).catch(() => {});
    this.#connection.close();
  }

  async #openQueue(): Promise<Queue<QueuedJob>> {
    const { Queue } = await loadBullMq();
    const redis = await this.#connection.shared();
    // Nobody reads BullMQ's events, and by default it keeps the last ten thousand.
    const queue = new Queue<QueuedJob>(QUEUE, {
      connection: redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 0 } },
    });
    return queue.on('error', () => {});
  }
}

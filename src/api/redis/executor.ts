import { randomUUID } from 'node:crypto';
import type { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { sleep, untilAborted } from '../../core/abort.js';
import { abortError, WebError } from '../../core/errors.js';
import type { FinishedJob, JobExecutor } from '../../crawl/executor.js';
import type { Job } from '../../crawl/job.js';
import type { RedisConnection } from './connection.js';
import { createKeyPair, unseal } from './sealing.js';
import { resultsKey, runningWorkers } from './worker-registry.js';

export interface QueuedJob {
  crawl: string;
  /** The worker seals the result with it. */
  publicKey: string;
  job: Job;
}

interface InFlightJob {
  job: Job;
  added: number;
  /** At the last check it was neither queued nor reported. */
  wasMissing?: boolean;
}

const CHECK_MILLISECONDS = 1000;
/** Long enough for Redis or a worker to restart. */
const OUTAGE_MILLISECONDS = 20_000;
const FIRST_WORKER_MILLISECONDS = 3000;
const MAX_ADDS = 4;

/**
 * Jobs on BullMQ, with results coming back on a list of this crawl's own.
 * BullMQ hands on a killed worker's jobs; whatever Redis itself loses is added again from here.
 */
export class RedisExecutor implements JobExecutor {
  readonly #id = randomUUID();
  readonly #keys = createKeyPair();
  readonly #connection: RedisConnection;
  readonly #queue: Queue<QueuedJob>;
  readonly #listener: Redis;
  readonly #inFlight = new Map<number, InFlightJob>();
  readonly #finished: FinishedJob[] = [];
  #capacity = 0;
  #checkedAt = 0;
  #failingSince: number | undefined;

  private constructor(connection: RedisConnection, queue: Queue<QueuedJob>, listener: Redis) {
    this.#connection = connection;
    this.#queue = queue;
    this.#listener = listener;
  }

  /** Fails within seconds if Redis or the workers are not there. */
  static async open(
    connection: RedisConnection,
    getQueue: () => Promise<Queue<QueuedJob>>,
    signal: AbortSignal,
  ): Promise<JobExecutor> {
    const giveUpAt = performance.now() + FIRST_WORKER_MILLISECONDS;
    for (;;) {
      try {
        const capacity = await readCapacity(await connection.shared());
        const executor = new RedisExecutor(
          connection,
          await getQueue(),
          await connection.open({ commandTimeout: 30_000 }),
        );
        executor.#capacity = capacity;
        return executor;
      } catch (error) {
        if (performance.now() > giveUpAt) throw connection.failure(error);
      }
      await sleep(200, signal);
    }
  }

  capacity(): number {
    return this.#capacity;
  }

  add(job: Job): void {
    const sent = { job, added: 0 };
    this.#inFlight.set(job.id, sent);
    // If this fails, the next checks find the job missing.
    this.#enqueue(sent).catch(() => {});
  }

  async next(signal: AbortSignal): Promise<FinishedJob> {
    for (;;) {
      if (signal.aborted) throw abortError(signal);
      const finished = this.#finished.shift();
      if (finished) return finished;
      try {
        await untilAborted(this.#receive(), signal);
        if (performance.now() > this.#checkedAt + CHECK_MILLISECONDS) await untilAborted(this.#check(), signal);
      } catch (error) {
        this.#failingSince ??= performance.now();
        if (!signal.aborted && performance.now() > this.#failingSince + OUTAGE_MILLISECONDS)
          throw this.#connection.failure(error);
        await sleep(200, signal);
      }
    }
  }

  async close(): Promise<void> {
    this.#connection.release(this.#listener);
    const redis = await this.#connection.shared();
    const removals = [...this.#inFlight.keys()].map((id) => this.#queue.remove(this.#jobId(id)));
    // Results that arrive later expire by themselves.
    await Promise.allSettled([...removals, redis.del(resultsKey(this.#id))]);
  }

  async #receive(): Promise<void> {
    const key = resultsKey(this.#id);
    const ready = await this.#listener.lpopBuffer(key, 1000);
    const results = ready ?? (await this.#listener.blpopBuffer(key, CHECK_MILLISECONDS / 1000))?.slice(1) ?? [];
    for (const sealed of results) this.#finish(JSON.parse(unseal(sealed, this.#keys.privateKey)));
  }

  /** A job that ran twice is reported the first time only. */
  #finish(finished: FinishedJob): void {
    if (this.#inFlight.delete(finished.id)) this.#finished.push(finished);
  }

  async #check(): Promise<void> {
    const redis = await this.#connection.shared();
    this.#capacity = await readCapacity(redis);
    const inFlight = [...this.#inFlight.values()];
    const queued = await Promise.all(inFlight.map(({ job }) => redis.exists(this.#queue.toKey(this.#jobId(job.id)))));
    this.#checkedAt = performance.now();
    this.#failingSince = undefined;
    for (const [index, sent] of inFlight.entries()) {
      // Missing once may only mean that its result is on the way.
      const isLost = !queued[index] && sent.wasMissing;
      sent.wasMissing = !queued[index] && !isLost;
      if (isLost && sent.added < MAX_ADDS) await this.#enqueue(sent);
      else if (isLost) {
        const message = `Workers stopped ${MAX_ADDS} times while reading this page. Check their logs and memory.`;
        this.#finish({ id: sent.job.id, result: { kind: 'failure', failure: { code: 'bad_response', message } } });
      }
    }
  }

  async #enqueue(sent: InFlightJob): Promise<void> {
    const { job } = sent;
    const options = { jobId: this.#jobId(job.id), removeOnComplete: true, removeOnFail: true };
    await this.#queue.add('job', { crawl: this.#id, publicKey: this.#keys.publicKey, job }, options);
    sent.added++;
  }

  #jobId(id: number): string {
    return `${this.#id}-${id}`;
  }
}

/** Twice what the workers do at once, so that none waits for the next job. */
async function readCapacity(redis: Redis): Promise<number> {
  const workers = await runningWorkers(redis);
  if (workers.length > 0) return 2 * workers.reduce((sum, concurrency) => sum + concurrency);
  throw new WebError(
    'not_configured',
    'No worker is running, so nothing can fetch the pages. Start "webtrawl worker", of this release, with the same redisUrl.',
    { retryable: true },
  );
}

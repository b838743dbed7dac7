import { randomUUID } from 'node:crypto';
import { linkedAbortController } from '../../core/abort.js';
import { messageOf, systemCode } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import type { FinishedJob, JobProcessor } from '../../crawl/executor.js';
import { loadBullMq, PREFIX, type RedisConnection } from './connection.js';
import type { QueuedJob } from './executor.js';
import { seal } from './sealing.js';
import { HEARTBEAT_MILLISECONDS, QUEUE, registerWorker, resultsKey, unregisterWorker } from './worker-registry.js';

/** How long a killed worker's jobs wait for another. Conversions run in threads, so a live worker renews in time. */
const LOCK_MILLISECONDS = 6000;
const STALL_CHECK_MILLISECONDS = 2000;
const RESULT_SECONDS = 600;
const DRAIN_MILLISECONDS = 35_000;
const ERROR_REPORT_MILLISECONDS = 10_000;

export interface WorkerOptions {
  processJob: JobProcessor;
  concurrency: number;
  /** Told when Redis fails or refuses a command, though not of every retry. */
  onError(message: string): void;
}

/** Takes crawl jobs until the returned function is called, which lets the running ones finish. */
export async function startWorker(
  connection: RedisConnection,
  { processJob, concurrency, onError }: WorkerOptions,
): Promise<() => Promise<void>> {
  const { Worker } = await loadBullMq();
  const redis = await connection.shared();
  await redis.ping().catch((error: unknown) => Promise.reject(connection.failure(error)));

  // BullMQ asks that a worker's commands wait out an outage instead of failing.
  const jobConnection = await connection.open({
    enableOfflineQueue: true,
    maxRetriesPerRequest: null,
    commandTimeout: undefined,
  });
  const lifetime = linkedAbortController();
  const worker = new Worker<QueuedJob>(
    QUEUE,
    async ({ data: { crawl, publicKey, job } }) => {
      const finished: FinishedJob = { id: job.id, result: await processJob(job, lifetime.signal) };
      if (lifetime.signal.aborted) throw new Error('The worker stopped first.');
      const key = resultsKey(crawl);
      const sealed = seal(JSON.stringify(finished), publicKey);
      await jobConnection.multi().rpush(key, sealed).expire(key, RESULT_SECONDS).exec();
    },
    {
      connection: jobConnection,
      prefix: PREFIX,
      concurrency,
      lockDuration: LOCK_MILLISECONDS,
      stalledInterval: STALL_CHECK_MILLISECONDS,
    },
  );
  let quietUntil = 0;
  const report = (error: Error): void => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + ERROR_REPORT_MILLISECONDS;
    onError(oneLine(messageOf(error), 200) || systemCode(error));
  };
  worker.on('error', report).on('failed', (_job, error) => report(error));
  await worker.waitUntilReady();

  const name = randomUUID();
  const beat = (): Promise<void> => registerWorker(redis, name, concurrency).catch(() => {});
  const heartbeat = setInterval(beat, HEARTBEAT_MILLISECONDS);
  await beat();

  return async () => {
    clearInterval(heartbeat);
    await unregisterWorker(redis, name, concurrency).catch(() => {});
    const drainTimer = setTimeout(() => lifetime.end(), DRAIN_MILLISECONDS);
    // With Redis down there is nowhere to report to, and waiting for it would never end.
    await worker.close(redis.status !== 'ready');
    clearTimeout(drainTimer);
    lifetime.end();
  };
}

import { randomUUID } from 'node:crypto';
import { linkedAbortController, sleep } from '../../core/abort.js';
import { toWebError, WebError } from '../../core/errors.js';
import { byteSize } from '../../core/text.js';
import { JOB_LIMITS, type JobEnding, type JobList, type JobProgress, type JobStore, type StoredJob } from './store.js';

/** What one job does. */
export interface JobWork {
  kind: JobProgress['kind'];
  /** Values to store as JSON. */
  items(signal: AbortSignal): AsyncIterable<{ list: JobList; value: unknown }>;
  /** How many pages the job expects to give. */
  total(): number;
  warnings(): string[];
}

export interface JobWatcher {
  onStart(kind: JobProgress['kind']): void;
  onEnd(kind: JobProgress['kind'], status: JobEnding['status'], stored: Record<JobList, number>): void;
}

/** In one process. */
const MAX_RUNNING = 16;
/** Leaves a quarter of a job's lifetime for collecting its pages. */
const RUN_MINUTES = 45;
const RENEW_MILLISECONDS = 1000;
/** As long as a crawl waits for Redis. */
const OUTAGE_MILLISECONDS = 20_000;

const ENDED = new WebError('cancelled', "The job's store lost some of its pages. Start the job again.");
const SHUT_DOWN = new WebError('cancelled', 'The service shut down before the job finished. Start the job again.');
const ABANDONED = 'The replica that ran the job stopped, or lost Redis. Start the job again.';
const OUT_OF_TIME = new WebError('timeout', `Stopped after ${RUN_MINUTES} minutes. Split the work into smaller jobs.`);
const JOB_FULL = new WebError(
  'too_large',
  `Stopped at the limit of ${byteSize(JOB_LIMITS.bytesEach)} for one job. Split the work into smaller jobs.`,
);
const STORE_FULL = new WebError(
  'too_large',
  `Stopped at the limit of ${byteSize(JOB_LIMITS.bytesInAll)} for all jobs. Retry when some have expired, within an hour.`,
);
/** A job that reaches one of these is `completed`, with a warning. */
const LIMITS: unknown[] = [OUT_OF_TIME, JOB_FULL, STORE_FULL];

interface RunningJob {
  stop(reason: WebError): void;
  done: Promise<void>;
}

/** Runs jobs in this process, and answers for those of every process that shares the store. */
export class JobRunner {
  readonly #running = new Map<string, RunningJob>();
  readonly #lifetime = linkedAbortController();

  constructor(
    readonly store: JobStore,
    private readonly watcher: JobWatcher,
  ) {}

  /** Gives the job's id, which is all that a client needs to read or cancel it. */
  async start(work: JobWork): Promise<string> {
    if (this.#running.size >= MAX_RUNNING) {
      const message = `${MAX_RUNNING} jobs are running, which is the limit. Retry when one has ended, or cancel one.`;
      throw new WebError('rate_limited', message, { retryAfter: 5 });
    }
    const id = randomUUID();
    const expiresAt = Date.now() + JOB_LIMITS.milliseconds;
    const progress = (): JobProgress => ({
      kind: work.kind,
      expiresAt,
      total: work.total(),
      warnings: work.warnings(),
    });
    const { signal, end: stop } = linkedAbortController(this.#lifetime.signal);
    const created = this.store.create(id, progress());
    const done = created
      .then((isCreated) => (isCreated ? this.#run(id, work, progress, signal, stop) : undefined))
      .catch(() => {})
      .finally(() => {
        this.#running.delete(id);
        stop();
      });
    this.#running.set(id, { stop, done });
    if (await created) return id;
    throw new WebError(
      'rate_limited',
      `The service keeps up to ${JOB_LIMITS.kept} jobs and ${byteSize(JOB_LIMITS.bytesInAll)} of their pages, and is full. Retry when some have expired, within an hour.`,
      { retryAfter: 60 },
    );
  }

  /** A job that has lost its replica is marked `failed` by the first process to read it. */
  async read(id: string): Promise<StoredJob | undefined> {
    const job = await this.store.read(id);
    if (!job?.isAbandoned || this.#running.has(id)) return job;
    await this.store.end(id, { status: 'failed', error: ABANDONED });
    return this.store.read(id);
  }

  /** False if the job had ended. Another replica's job stops when that replica next writes to the store. */
  async cancel(id: string): Promise<boolean> {
    const wasRunning = await this.store.end(id, { status: 'cancelled' });
    if (wasRunning) this.#running.get(id)?.stop(ENDED);
    return wasRunning;
  }

  /** Ends the running jobs as `failed`. Their pages so far stay in the store. */
  async close(): Promise<void> {
    this.#lifetime.end(SHUT_DOWN);
    await Promise.all([...this.#running.values()].map(({ done }) => done));
  }

  async #run(
    id: string,
    work: JobWork,
    progress: () => JobProgress,
    signal: AbortSignal,
    stop: RunningJob['stop'],
  ): Promise<void> {
    this.watcher.onStart(work.kind);
    const renew = async (): Promise<void> => {
      if (!(await this.store.renew(id, progress()).catch(() => true))) stop(ENDED);
    };
    const renewal = setInterval(renew, RENEW_MILLISECONDS);
    const deadline = setTimeout(stop, RUN_MINUTES * 60_000, OUT_OF_TIME);
    const stored = { pages: 0, failures: 0 };
    const cause = await this.#storeItems(id, work, stored, signal).catch((error: unknown) =>
      toWebError(signal.aborted ? signal.reason : error),
    );
    clearInterval(renewal);
    clearTimeout(deadline);

    const isFailure = cause && !LIMITS.includes(cause);
    const ending: JobEnding = isFailure
      ? { status: 'failed', error: cause.message, code: cause.code }
      : { status: 'completed' };
    const last = progress();
    if (cause && !isFailure) last.warnings.unshift(cause.message);
    const finish = async (): Promise<JobEnding['status']> => {
      await this.store.renew(id, last);
      await this.store.end(id, ending);
      return (await this.store.read(id))?.ending?.status ?? 'failed';
    };
    const status = await throughOutage(finish, this.#lifetime.signal).catch(() => 'failed' as const);
    this.watcher.onEnd(work.kind, status, stored);
  }

  async #storeItems(
    id: string,
    work: JobWork,
    stored: Record<JobList, number>,
    signal: AbortSignal,
  ): Promise<undefined> {
    let bytes = 0;
    for await (const { list, value } of work.items(signal)) {
      const item = Buffer.from(JSON.stringify(value));
      bytes += item.length;
      if (bytes > JOB_LIMITS.bytesEach) throw JOB_FULL;
      const outcome = await throughOutage(() => this.store.append(id, list, stored[list], item), signal);
      if (outcome !== 'added') throw outcome === 'full' ? STORE_FULL : ENDED;
      stored[list]++;
    }
  }
}

async function throughOutage<Value>(write: () => Promise<Value>, signal: AbortSignal): Promise<Value> {
  const giveUpAt = performance.now() + OUTAGE_MILLISECONDS;
  for (;;) {
    try {
      return await write();
    } catch (error) {
      if (performance.now() > giveUpAt) throw error;
      await sleep(200, signal);
    }
  }
}

import { setImmediate } from 'node:timers/promises';
import { linkedAbortController, untilAborted } from '../core/abort.js';
import type { OnDownloaded } from '../fetch/types.js';
import type { Job, JobResult } from './job.js';
import { ReadAhead } from './read-ahead.js';

export interface FinishedJob {
  id: number;
  result: JobResult;
}

/** The jobs that one crawl has dispatched, and what runs them. */
export interface JobExecutor {
  /** How many jobs are worth having in flight. */
  capacity(): number;
  /** How many of those in flight have their download behind them, and may be passed by further jobs. */
  readonly readAhead?: number;
  /** Set by the crawl, to hear when `readAhead` may have grown. */
  onReadAhead?: () => void;
  add(job: Job): void;
  /** The next job to finish. Each job is reported exactly once, however often it was run. */
  next(signal: AbortSignal): Promise<FinishedJob>;
  /** Abandons the jobs that are still in flight. */
  close(): Promise<void>;
}

export type JobProcessor = (job: Job, signal: AbortSignal, onDownloaded?: OnDownloaded) => Promise<JobResult>;

/** Jobs that one process does at once, whether it is the caller's or a worker. */
export const JOBS_AT_ONCE = 16;

/** Does the jobs in this process. */
export class LocalExecutor implements JobExecutor {
  onReadAhead: (() => void) | undefined;
  readonly #readAhead: ReadAhead;
  readonly #lifetime = linkedAbortController();
  readonly #finished: FinishedJob[] = [];
  #wake: (() => void) | undefined;

  constructor(
    private readonly processJob: JobProcessor,
    private readonly jobsAtOnce: number,
  ) {
    this.#readAhead = new ReadAhead(jobsAtOnce);
  }

  get readAhead(): number {
    return this.#readAhead.pages;
  }

  capacity(): number {
    return this.jobsAtOnce;
  }

  add(job: Job): void {
    const { signal } = this.#lifetime;
    let endTurn: (() => void) | undefined;
    const onDownloaded: OnDownloaded = async (page) => {
      if (!this.onReadAhead || this.#readAhead.has(job.id)) return;
      this.#readAhead.add(job.id, page);
      // The request that waits for the host goes out before any work on this page.
      await setImmediate();
      if (!signal.aborted) this.onReadAhead();
      endTurn = await this.#readAhead.takeTurn(signal);
    };
    void this.processJob(job, signal, onDownloaded).then((result) => {
      endTurn?.();
      this.#finished.push({ id: job.id, result });
      this.#wake?.();
    });
  }

  async next(signal: AbortSignal): Promise<FinishedJob> {
    const ready = new Promise<void>((resolve) => {
      this.#wake = resolve;
      if (this.#finished.length > 0) resolve();
    });
    await untilAborted(ready, signal);
    // Results come in batches, and a host's connections should not idle until all of one are saved.
    if (this.readAhead > 0) await setImmediate();
    const finished = this.#finished.shift() as FinishedJob;
    this.#readAhead.remove(finished.id);
    return finished;
  }

  async close(): Promise<void> {
    this.#lifetime.end();
  }
}

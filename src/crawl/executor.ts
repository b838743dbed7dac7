import { linkedAbortController, untilAborted } from '../core/abort.js';
import type { Job, JobResult } from './job.js';

export interface FinishedJob {
  id: number;
  result: JobResult;
}

/** The jobs that one crawl has dispatched, and what runs them. */
export interface JobExecutor {
  /** How many jobs are worth having in flight. */
  capacity(): number;
  add(job: Job): void;
  /** The next job to finish. Each job is reported exactly once, however often it was run. */
  next(signal: AbortSignal): Promise<FinishedJob>;
  /** Abandons the jobs that are still in flight. */
  close(): Promise<void>;
}

export type JobProcessor = (job: Job, signal: AbortSignal) => Promise<JobResult>;

/** Jobs that one process does at once, whether it is the caller's or a worker. */
export const JOBS_AT_ONCE = 16;

/** Does the jobs in this process. */
export class LocalExecutor implements JobExecutor {
  readonly #lifetime = linkedAbortController();
  readonly #finished: FinishedJob[] = [];
  #wake: (() => void) | undefined;

  constructor(
    private readonly processJob: JobProcessor,
    private readonly jobsAtOnce: number,
  ) {}

  capacity(): number {
    return this.jobsAtOnce;
  }

  add(job: Job): void {
    void this.processJob(job, this.#lifetime.signal).then((result) => {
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
    return this.#finished.shift() as FinishedJob;
  }

  async close(): Promise<void> {
    this.#lifetime.end();
  }
}

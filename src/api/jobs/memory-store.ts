import { takeWithinBudget } from '../../core/budget.js';
import {
  JOB_LIMITS,
  type JobEnding,
  type JobList,
  type JobProgress,
  type JobStore,
  ROOM_TO_START,
  type StoredJob,
} from './store.js';

interface HeldJob extends Record<JobList, Buffer[]> {
  progress: JobProgress;
  ending?: JobEnding;
  bytes: number;
}

/** The jobs of a service that has no Redis. They end with its process. */
export class MemoryJobStore implements JobStore {
  readonly #jobs = new Map<string, HeldJob>();
  #bytes = 0;

  async create(id: string, progress: JobProgress): Promise<boolean> {
    if (this.#jobs.size >= JOB_LIMITS.kept || this.#bytes + ROOM_TO_START > JOB_LIMITS.bytesInAll) return false;
    const job: HeldJob = { progress, pages: [], failures: [], bytes: 0 };
    this.#jobs.set(id, job);
    const remove = (): void => {
      this.#jobs.delete(id);
      this.#bytes -= job.bytes;
    };
    setTimeout(remove, progress.expiresAt - Date.now()).unref();
    return true;
  }

  async renew(id: string, progress: JobProgress): Promise<boolean> {
    const job = this.#running(id);
    if (job) job.progress = progress;
    return Boolean(job);
  }

  async append(id: string, list: JobList, index: number, item: Buffer): Promise<'added' | 'full' | 'ended'> {
    const job = this.#running(id);
    if (!job) return 'ended';
    if (index < job[list].length) return 'added';
    if (this.#bytes + item.length > JOB_LIMITS.bytesInAll) return 'full';
    job[list].push(item);
    job.bytes += item.length;
    this.#bytes += item.length;
    return 'added';
  }

  async end(id: string, ending: JobEnding): Promise<boolean> {
    const job = this.#running(id);
    if (job) job.ending = ending;
    return Boolean(job);
  }

  async read(id: string): Promise<StoredJob | undefined> {
    const job = this.#jobs.get(id);
    return job && { ...job.progress, ending: job.ending, isAbandoned: false, pages: job.pages.length };
  }

  async items(id: string, list: JobList, skip: number, bytes: number): Promise<Buffer[]> {
    return takeWithinBudget(this.#jobs.get(id)?.[list].slice(skip) ?? [], bytes, (item) => item.length, 1);
  }

  #running(id: string): HeldJob | undefined {
    const job = this.#jobs.get(id);
    return job?.ending ? undefined : job;
  }
}

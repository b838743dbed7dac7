// Where the service keeps its crawl and batch jobs. Such a job is a whole crawl, and not one request as in `crawl/job.ts`.
import type { ErrorCode } from '../../core/errors.js';

export const JOB_LIMITS = {
  /** Running and ended jobs together. */
  kept: 1000,
  bytesEach: 100_000_000,
  bytesInAll: 400_000_000,
  /** From a job's start until it is removed. */
  milliseconds: 3_600_000,
};

/** Written only by the process that runs the job. */
export interface JobProgress {
  kind: 'crawl' | 'batch';
  /** Epoch milliseconds. */
  expiresAt: number;
  /** The pages that the job expects to give. */
  total: number;
  warnings: string[];
}

export interface JobEnding {
  status: 'completed' | 'cancelled' | 'failed';
  /** Why a job failed. */
  error?: string;
  code?: ErrorCode;
}

export interface StoredJob extends JobProgress {
  ending?: JobEnding;
  /** The process that ran the job has stopped renewing it. */
  isAbandoned: boolean;
  pages: number;
}

export type JobList = 'pages' | 'failures';

export interface JobStore {
  /** False if the store is at its limit of jobs, or has no room for one more job's first pages. */
  create(id: string, progress: JobProgress): Promise<boolean>;
  /** Also tells that the job's process is alive. False if the job has ended or gone. */
  renew(id: string, progress: JobProgress): Promise<boolean>;
  /** Adds item number `index` of a list. Repeating the call adds nothing. `full` is the limit on all jobs' bytes. */
  append(id: string, list: JobList, index: number, item: Buffer): Promise<'added' | 'full' | 'ended'>;
  /** The first ending stands. False if the job already had one, or has gone. */
  end(id: string, ending: JobEnding): Promise<boolean>;
  read(id: string): Promise<StoredJob | undefined>;
  /** The items from `skip` on that fit in `bytes`, and always the first of them. */
  items(id: string, list: JobList, skip: number, bytes: number): Promise<Buffer[]>;
}

/** A new job is refused with less room than this, since it would stop at once. */
export const ROOM_TO_START = 1_000_000;

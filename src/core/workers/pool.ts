import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { linkedAbortController, NEVER_ABORTED, untilAborted } from '../abort.js';
import { sumBy } from '../collections.js';
import { abortError, fromFailure, messageOf, systemCode, WebError } from '../errors.js';
import { MemoryRateLimiter } from '../memory-rate-limiter.js';
import { threadEntry } from '../package-files.js';
import type { Stopwatch } from '../stopwatch.js';
import { oneLine } from '../text.js';
import { Batches } from './batches.js';
import { isEventLoopBusy } from './event-loop.js';
import type { TaskFunction, WorkerTask } from './task.js';
import type { TaskCall, TaskReply } from './thread.js';

export interface TaskOptions {
  signal: AbortSignal;
  /** Crawls share fewer threads than there are, so that a single page never waits behind a crawl's queue. */
  bulk?: boolean;
  /** The task takes little time on a small input, so it may join a batch when all threads are busy. */
  isQuick?: boolean;
  /** Times a huge input's wait for its turn, so that the caller can leave that out of a deadline. */
  queued?: Stopwatch;
}

/** The main thread needs a core too, and each further thread compiles the same code again. */
const BULK_THREADS = Math.max(1, Math.min(availableParallelism() - 1, 4));
const SLOW_MILLISECONDS = 500;
const MAX_WAITING = 1000;
const HEAP_MEGABYTES = 1024;
/** The young heap holds a page's whole tree. In a smaller one the tree survives a scavenge and is copied, which nearly doubles the CPU time. */
const YOUNG_MEGABYTES = 48;

/** Large inputs have threads of their own: few, to cap the memory in use, and short-lived, to give it back. */
const LARGE_INPUT_BYTES = 2_000_000;
/** Markup can take a hundred times its size as a tree, so inputs over this go one at a time. */
const HUGE_INPUT_BYTES = 5_000_000;
const GROUPS = {
  small: { minThreads: 1, maxThreads: BULK_THREADS + 3, idleTimeout: 30_000 },
  large: { minThreads: 0, maxThreads: 2, idleTimeout: 5000 },
  /** For `runOnIdleCores`, so that its extra runs take no thread from another call. */
  spare: { minThreads: 0, maxThreads: BULK_THREADS, idleTimeout: 5000 },
};
type Group = keyof typeof GROUPS;

/** Runs whatever a page could make slow in threads that can be stopped. They start on first use. */
export class WorkerPool {
  readonly #groups = new Map<Group, Piscina>();
  readonly #permits = new MemoryRateLimiter();
  readonly #batches = this.#newBatches(usefulThreads, false);
  readonly #bulkBatches = this.#newBatches(() => BULK_THREADS, true);
  #warming: Promise<unknown> | undefined;
  #unfinished = 0;

  /** Starts a thread, loads a task's code and runs it on any `sample`, so that all this happens while the network is awaited. */
  warm<Run extends TaskFunction>(task: WorkerTask<Run>, sample?: Parameters<Run>): void {
    if (this.#groups.has('small')) return;
    this.#warming = this.#threads('small')
      .run([{ ...task, input: sample }] satisfies TaskCall[])
      .catch(() => {})
      .finally(() => {
        this.#warming = undefined;
      });
  }

  /**
   * Waits for one of the permits that crawls share, if `bulk`, so that a deadline set inside `work` does not count the
   * queue. If a page proves slow, one extra permit lets the others pass it.
   */
  async withPermit<T>({ signal, bulk }: TaskOptions, work: () => Promise<T>): Promise<T> {
    if (!bulk) return work();
    const release = await this.#take('bulk', BULK_THREADS + 1, signal);
    try {
      const releaseQuick = await this.#takeUntilSlow('quick', BULK_THREADS, signal);
      return await work().finally(releaseQuick);
    } finally {
      release();
    }
  }

  async run<Run extends TaskFunction>(
    task: WorkerTask<Run>,
    input: Parameters<Run>,
    options: TaskOptions,
  ): Promise<Awaited<ReturnType<Run>>> {
    const call = { ...task, input };
    const joinsBatch = options.isQuick && !options.bulk && this.#unfinished >= usefulThreads();
    const reply = joinsBatch && (await this.#batches.run(call, batchBytes(input), options.signal));
    const replies = reply ? [reply] : await this.withPermit(options, () => this.#run([call], options));
    return resultOf(replies) as Awaited<ReturnType<Run>>;
  }

  /** Runs a crawl's small task together with others. If it gives undefined, the task has yet to be run on its own. */
  async tryInBatch<Run extends TaskFunction>(
    task: WorkerTask<Run>,
    input: Parameters<Run>,
    signal: AbortSignal,
  ): Promise<Awaited<ReturnType<Run>> | undefined> {
    const reply = await this.#bulkBatches.run({ ...task, input }, batchBytes(input), signal);
    return reply && (resultOf([reply]) as Awaited<ReturnType<Run>>);
  }

  /** How many more tasks could run now, each on a core of its own. */
  get idleCores(): number {
    return Math.max(0, Math.min(availableParallelism(), BULK_THREADS + 1) - this.#unfinished);
  }

  /**
   * Runs a task as `run` does, and at the same time on each further core that is idle, for tasks that divide their work
   * through shared memory. The extra runs wait for no permit, so they cannot deadlock. If one run fails, all are stopped.
   */
  async runOnIdleCores<Run extends TaskFunction>(
    task: WorkerTask<Run>,
    input: Parameters<Run>,
    options: Omit<TaskOptions, 'bulk'>,
  ): Promise<Awaited<ReturnType<Run>>[]> {
    const scope = linkedAbortController(options.signal);
    const each = { ...options, signal: scope.signal };
    const runs = Array.from({ length: Math.max(1, this.idleCores) }, (_, index) =>
      this.#run([{ ...task, input }], each, index > 0).then(resultOf),
    );
    return (await Promise.all(runs).finally(() => scope.end())) as Awaited<ReturnType<Run>>[];
  }

  async close(): Promise<void> {
    const groups = [...this.#groups.values()];
    this.#groups.clear();
    await Promise.all(groups.map((threads) => threads.destroy()));
  }

  async #run(calls: TaskCall[], { signal, queued }: TaskOptions, isSpare = false): Promise<TaskReply[]> {
    if (this.#unfinished >= MAX_WAITING) {
      throw new WebError('rate_limited', 'Too many pages are waiting to be converted. Try again in a few seconds.');
    }
    this.#unfinished++;
    const bytes = sumBy(calls, ({ input }) => inputBytes(input));
    const group = isSpare ? 'spare' : bytes > LARGE_INPUT_BYTES ? 'large' : 'small';
    const releases: (() => void)[] = [];
    try {
      if (this.#warming && group === 'small') await untilAborted(this.#warming, signal);
      if (bytes > HUGE_INPUT_BYTES && !isSpare) {
        const turn = this.#take('huge', 1, signal);
        releases.push(await (queued?.time(turn) ?? turn));
      }
      if (group === 'small') releases.push(await this.#takeUntilSlow('core', usefulThreads(), signal));
      // Tasks wait here, because the library starts no thread for its queue when an abort stops the ones ahead.
      releases.push(await this.#take(group, GROUPS[group].maxThreads, signal));
      return await this.#threads(group).run(calls, { signal });
    } catch (error) {
      throw signal.aborted ? abortError(signal) : threadFailure(error);
    } finally {
      this.#unfinished--;
      for (const release of releases) release();
    }
  }

  #newBatches(count: () => number, bulk: boolean): Batches {
    return new Batches({
      count,
      withPermit: (work) => this.withPermit({ signal: NEVER_ABORTED, bulk }, work),
      run: (calls, signal) => this.#run(calls, { signal }),
    });
  }

  #take(key: string, concurrency: number, signal: AbortSignal): Promise<() => void> {
    return this.#permits.take(key, { concurrency, interval: 0 }, signal);
  }

  /** A permit that frees itself once its task proves slow, so that others can pass that task on a further thread. */
  async #takeUntilSlow(key: string, concurrency: number, signal: AbortSignal): Promise<() => void> {
    const release = await this.#take(key, concurrency, signal);
    // A thread that is still starting is not a slow page, and a second would only slow it further.
    if (this.#warming) await this.#warming;
    const slow = setTimeout(release, SLOW_MILLISECONDS);
    return () => {
      clearTimeout(slow);
      release();
    };
  }

  #threads(group: Group): Piscina {
    const threads =
      this.#groups.get(group) ??
      new Piscina({
        ...GROUPS[group],
        filename: threadEntry('core/workers/thread').href,
        execArgv: [],
        recordTiming: false,
        resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES, maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
      }).on('error', () => {});
    this.#groups.set(group, threads);
    return threads;
  }
}

/** More busy threads than free cores finish no sooner, while each takes about 60 MB and compiles the same code again. */
function usefulThreads(): number {
  const freeCores = availableParallelism() - Number(isEventLoopBusy());
  return Math.max(BULK_THREADS, Math.min(BULK_THREADS + 1, freeCores));
}

/** The result of a run of one task. */
function resultOf(replies: TaskReply[]): unknown {
  const reply = replies[0] as TaskReply;
  if ('failure' in reply) throw fromFailure(reply.failure);
  return reply.value;
}

/** The size of the texts and bytes in a task's arguments and their direct fields. */
function inputBytes(value: unknown, depth = 2): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length;
  if (depth === 0 || typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, field) => sum + inputBytes(field, depth - 1), 0);
}

/** What a task weighs in a batch. It looks one level deeper, for the texts in a list of pages that are to be ranked. */
function batchBytes(input: unknown[]): number {
  return inputBytes(input, 3);
}

function threadFailure(cause: unknown): WebError {
  if (cause instanceof WebError) return cause;
  if (systemCode(cause) === 'ERR_WORKER_OUT_OF_MEMORY') {
    const message = `The page needs over ${HEAP_MEGABYTES} MB to process. Look for a smaller version.`;
    return new WebError('too_large', message, { cause });
  }
  // An uncaught error's message can repeat the page.
  const details = { retryable: true, quote: oneLine(messageOf(cause), 200), cause };
  return new WebError('internal', 'The thread at work on the page stopped. Try again.', details);
}

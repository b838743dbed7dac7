import { untilAborted, withDeadline } from '../abort.js';
import { takeWithinBudget } from '../budget.js';
import { WebError } from '../errors.js';
import type { TaskCall, TaskReply } from './thread.js';

const MAX_BYTES = 300_000;
/** A batch takes well under a second, unless one of its tasks is stuck. */
const MAX_SECONDS = 2;

interface Waiting {
  call: TaskCall;
  bytes: number;
  signal: AbortSignal;
  answer(reply: TaskReply | undefined): void;
}

interface Threads {
  /** How many batches may run at once. */
  count(): number;
  withPermit(work: () => Promise<void>): Promise<void>;
  run(calls: TaskCall[], signal: AbortSignal): Promise<TaskReply[]>;
}

/**
 * Sends the small tasks that wait for a thread in one message. The thread then does not idle between them, and the main
 * thread takes their results through each further step together, which costs it a fifth less.
 */
export class Batches {
  #waiting: Waiting[] = [];
  #running = 0;

  constructor(private readonly threads: Threads) {}

  /** Undefined for a task that is too large, and for each task of a batch that failed or got stuck, whichever was at fault. */
  async run(call: TaskCall, bytes: number, signal: AbortSignal): Promise<TaskReply | undefined> {
    if (bytes > MAX_BYTES) return undefined;
    const reply = new Promise<TaskReply | undefined>((answer) => this.#waiting.push({ call, bytes, signal, answer }));
    if (this.#running < this.threads.count()) void this.#runAll();
    return untilAborted(reply, signal);
  }

  async #runAll(): Promise<void> {
    this.#running++;
    while (this.#waiting.length > 0) await this.threads.withPermit(() => this.#runNext());
    this.#running--;
  }

  async #runNext(): Promise<void> {
    const wanted = this.#waiting.filter(({ signal }) => !signal.aborted);
    const share = wanted.slice(0, Math.ceil(wanted.length / this.threads.count()));
    const batch = takeWithinBudget(share, MAX_BYTES, ({ bytes }) => bytes);
    this.#waiting = wanted.slice(batch.length);
    if (batch.length === 0) return;
    const calls = batch.map(({ call }) => call);
    const isStuck = (): WebError => new WebError('timeout', 'A batch of tasks is stuck.');
    const replies = await withDeadline(MAX_SECONDS, isStuck, undefined, (signal) =>
      this.threads.run(calls, signal),
    ).catch(() => []);
    // The next batch leaves first, so that the thread is at work while these results are.
    setImmediate(() => {
      for (const [at, { answer }] of batch.entries()) answer(replies[at]);
    });
  }
}

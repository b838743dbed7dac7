import { existsSync, statSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type Failure, fromFailure, toWebError, WebError } from '../core/errors.js';
import { threadEntry } from '../core/package-files.js';
import type { IndexFile } from './index-file.js';
import { NativeCallLock } from './native-calls.js';
import type * as Operations from './operations.js';

export type OperationName = keyof typeof Operations;
export type OperationInput<Name extends OperationName> =
  Parameters<(typeof Operations)[Name]> extends [unknown?, ...infer Rest] ? Rest : never;
export type OperationResult<Name extends OperationName> = ReturnType<(typeof Operations)[Name]>;

export interface ThreadCall {
  id: number;
  /** The same in every call to one thread, which may start before the settings are read. */
  file: IndexFile;
  name: OperationName;
  input: unknown[];
}

/** Work that a coming search would wait for. With `search`, that includes a search of all pages for this query and length. */
export interface EarlySearch {
  catchUp: IndexFile;
  search?: [query: string, maxLength: number];
}

export type ThreadMessage = ThreadCall | EarlySearch | 'close';

export interface ThreadReply {
  id: number;
  value?: unknown;
  failure?: Failure;
  /** Another process holds the file's lock. */
  isBusy?: boolean;
  /** The thread locks other processes out until it ends. */
  isExclusive?: boolean;
}

const RETRY_MILLISECONDS = 20;

const locks = new Set<NativeCallLock>();

function closeLocks(): void {
  for (const lock of locks) lock.close();
}

/** One run of thread.ts. It is asked to close and never terminated, and it keeps the process alive only during a call. */
class IndexThread {
  /** The thread has failed or ended. A new one opens the file afresh, and so sees a repair. */
  isSpent = false;
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (reply: ThreadReply) => void>();
  readonly #exited: Promise<void>;
  #calls = 0;
  #isClosing = false;

  constructor() {
    const lock = new NativeCallLock();
    if (locks.size === 0) process.on('exit', closeLocks);
    locks.add(lock);
    this.#worker = new Worker(threadEntry('recall/thread'), { workerData: lock.buffer, execArgv: [] });
    let cause: unknown = 'The thread of the index ended.';
    this.#worker.on('message', (reply: ThreadReply) => this.#settle(reply));
    this.#worker.on('error', (error) => {
      cause = error;
    });
    this.#exited = new Promise((resolve) => {
      this.#worker.once('exit', () => {
        this.isSpent = true;
        locks.delete(lock);
        if (locks.size === 0) process.off('exit', closeLocks);
        for (const id of this.#waiting.keys()) this.#settle({ id, failure: toWebError(cause).toJSON() });
        resolve();
      });
    });
    this.#worker.unref();
  }

  send(file: IndexFile, name: OperationName, input: unknown[]): Promise<ThreadReply> {
    return new Promise((resolve) => {
      const id = this.#calls++;
      this.#worker.postMessage({ id, file, name, input } satisfies ThreadCall);
      this.#waiting.set(id, resolve);
      this.#worker.ref();
    });
  }

  prepare(early: EarlySearch): void {
    this.#worker.postMessage(early satisfies ThreadMessage);
  }

  /** Asks the thread to end. Calls that were already sent are still answered. */
  close(): Promise<void> {
    this.#isClosing = true;
    this.#worker.ref();
    this.#worker.postMessage('close');
    return this.#exited;
  }

  #settle(reply: ThreadReply): void {
    this.isSpent ||= Boolean(reply.failure) && !reply.isBusy;
    this.#waiting.get(reply.id)?.(reply);
    this.#waiting.delete(reply.id);
    if (this.#waiting.size === 0 && !this.#isClosing) this.#worker.unref();
  }
}

let spareThread: IndexThread | undefined;

/** Starts the thread that the next index will use, so that its code loads beside the caller's. It opens no file. */
export function warmIndexThread(): void {
  spareThread ??= new IndexThread();
}

/** Has the thread from `warmIndexThread` open the file, tokenize new pages and search, while the caller loads its code. */
export function searchEarly(early: EarlySearch): void {
  if (existsSync(early.catchUp.path)) spareThread?.prepare(early);
}

function takeThread(): IndexThread {
  const spare = spareThread;
  spareThread = undefined;
  return spare && !spare.isSpent ? spare : new IndexThread();
}

/** Calls the operations on a thread that starts on first use, and again after a failure or when the file was replaced. */
export class ThreadClient {
  #thread: IndexThread | undefined;
  #stopping: Promise<void> | undefined;
  #inode: number | undefined;
  #isClosed = false;

  constructor(private readonly file: IndexFile) {}

  get hasFile(): boolean {
    return this.#currentInode() !== undefined;
  }

  /** Runs an operation. While another process holds the file's lock, it tries again for as long as `isPatient` says. */
  async call<Name extends OperationName>(
    name: Name,
    input: OperationInput<Name>,
    isPatient: () => boolean,
  ): Promise<OperationResult<Name>> {
    for (;;) {
      if (this.#thread?.isSpent || (this.#inode !== undefined && this.#inode !== this.#currentInode()))
        void this.stop();
      while (this.#stopping) await this.#stopping;
      if (this.#isClosed) throw new WebError('cancelled', 'This Web was closed. Call createWeb for a new one.');
      this.#thread ??= takeThread();
      const thread = this.#thread;
      const { value, failure, isBusy, isExclusive } = await thread.send(this.file, name, input);
      if (isExclusive && thread === this.#thread) void this.stop();
      if (this.#thread) this.#inode ??= this.#currentInode();
      if (!failure) return value as OperationResult<Name>;
      if (!isBusy || !isPatient()) throw fromFailure(failure);
      await delay(RETRY_MILLISECONDS * Math.random());
    }
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.stop();
  }

  /** Closes the file and ends the thread. The next call starts another. */
  async stop(): Promise<void> {
    this.#stopping ??= this.#thread?.close().then(() => {
      this.#stopping = undefined;
    });
    this.#thread = undefined;
    this.#inode = undefined;
    await this.#stopping;
  }

  #currentInode(): number | undefined {
    try {
      return statSync(this.file.path).ino;
    } catch {
      return undefined;
    }
  }
}

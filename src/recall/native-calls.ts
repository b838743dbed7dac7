const [IDLE, IN_CALL, CLOSED] = [0, 1, 2];
const MAX_WAIT_MILLISECONDS = 10_000;

/**
 * A lock that the index's thread holds during each call into SQLite. `process.exit()` terminates all threads, and
 * terminating one in such a call aborts the process, so the main thread takes the lock first.
 */
export class NativeCallLock {
  readonly #state: Int32Array;

  constructor(readonly buffer = new SharedArrayBuffer(4)) {
    this.#state = new Int32Array(buffer);
  }

  hold<Result>(call: () => Result): Result {
    if (Atomics.or(this.#state, 0, IN_CALL) & CLOSED) {
      this.#release();
      // The process is exiting, so this thread sleeps until it is terminated.
      for (;;) Atomics.wait(this.#state, 0, CLOSED);
    }
    try {
      return call();
    } finally {
      this.#release();
    }
  }

  /** Waits for the current call, and lets no other start. */
  close(): void {
    if (Atomics.or(this.#state, 0, CLOSED) !== IDLE)
      Atomics.wait(this.#state, 0, IN_CALL | CLOSED, MAX_WAIT_MILLISECONDS);
  }

  #release(): void {
    if (Atomics.and(this.#state, 0, ~IN_CALL) & CLOSED) Atomics.notify(this.#state, 0);
  }
}

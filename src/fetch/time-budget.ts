import { linkedAbortController, untilAborted } from '../core/abort.js';
import { abortError, WebError } from '../core/errors.js';

const RECHECK_MILLISECONDS = 50;

/** One page's share of the `timeout` setting. Time inside `run` counts; waiting for a rate limit or for memory does not. */
export class TimeBudget {
  readonly signal: AbortSignal;
  readonly #seconds: number;
  #left: number;

  constructor(seconds: number, signal: AbortSignal) {
    this.signal = signal;
    this.#seconds = seconds;
    this.#left = seconds;
  }

  get secondsLeft(): number {
    return this.#left;
  }

  /** `secondsWaited` is a clock that runs while `work` is held up by us. That time is not counted. */
  async run<T>(
    activity: string,
    work: (signal: AbortSignal) => Promise<T>,
    secondsWaited = (): number => 0,
  ): Promise<T> {
    const expired = (): WebError =>
      new WebError(
        'timeout',
        `Timed out after ${this.#seconds} s while ${activity}. Try again or use another source; the operator can raise the timeout setting.`,
      );
    const clock = (): number => performance.now() / 1000 - secondsWaited();
    const [started, waitedBefore, allowed] = [clock(), secondsWaited(), Math.max(0, this.#left)];
    const scope = linkedAbortController(this.signal);
    const expire = (): void => {
      const left = allowed - (clock() - started);
      if (left > 0 && secondsWaited() > waitedBefore)
        timer = setTimeout(expire, Math.max(left * 1000, RECHECK_MILLISECONDS));
      else scope.end(expired());
    };
    let timer = setTimeout(expire, allowed * 1000);
    try {
      if (scope.signal.aborted) throw abortError(scope.signal);
      return await untilAborted(work(scope.signal), scope.signal);
    } finally {
      clearTimeout(timer);
      scope.end();
      this.#left -= clock() - started;
    }
  }
}

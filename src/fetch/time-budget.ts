import { withDeadline } from '../core/abort.js';
import { WebError } from '../core/errors.js';

const RECHECK_SECONDS = 0.05;

/** One page's share of the `timeout` setting. Time inside `run` counts; waiting for a rate limit or for memory does not. */
export class TimeBudget {
  #left: number;

  constructor(
    private readonly seconds: number,
    readonly signal: AbortSignal,
  ) {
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
        `Timed out after ${this.seconds} s while ${activity}. Try again or use another source; the operator can raise the timeout setting.`,
      );
    const clock = (): number => performance.now() / 1000 - secondsWaited();
    const [started, waitedBefore, allowed] = [clock(), secondsWaited(), Math.max(0, this.#left)];
    const extraSeconds = (): number => {
      const left = allowed - (clock() - started);
      return left > 0 && secondsWaited() > waitedBefore ? Math.max(left, RECHECK_SECONDS) : 0;
    };
    try {
      return await withDeadline(allowed, expired, this.signal, work, extraSeconds);
    } finally {
      this.#left -= clock() - started;
    }
  }
}

import { setMaxListeners } from 'node:events';
import { abortError, WebError } from './errors.js';

export const NEVER_ABORTED: AbortSignal = new AbortController().signal;
// Any number of waits may listen to it, and Node warns of a leak past ten listeners.
setMaxListeners(0, NEVER_ABORTED);

/** Settles as `work` does, or rejects as soon as `signal` fires. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(abortError(signal));
    if (signal.aborted) stop();
    else signal.addEventListener('abort', stop, { once: true });
    work.finally(() => signal.removeEventListener('abort', stop)).then(resolve, reject);
  });
}

export async function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  await untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
}

export interface LinkedAbortController {
  signal: AbortSignal;
  /** Aborts whatever still runs in the scope, and lets go of the parents. */
  end(reason?: WebError): void;
}

/** A signal that fires with any parent. Node 20's `AbortSignal.any` leaks into long-lived parents, so we unhook by hand. */
export function linkedAbortController(...parents: (AbortSignal | undefined)[]): LinkedAbortController {
  if (parents.some((parent) => parent && typeof parent.addEventListener !== 'function')) {
    throw new WebError('invalid_input', "signal is not an AbortSignal. Give a controller's signal property.");
  }
  const controller = new AbortController();
  const follow = (): void => end(abortError(parents.find((parent) => parent?.aborted) as AbortSignal));
  function end(reason?: WebError): void {
    for (const parent of parents) parent?.removeEventListener('abort', follow);
    controller.abort(reason ?? 'ended');
  }
  setMaxListeners(0, controller.signal);
  for (const parent of parents) parent?.addEventListener('abort', follow);
  if (parents.some((parent) => parent?.aborted)) follow();
  return { signal: controller.signal, end };
}

/** Runs `work` under a signal that fires with `parent`, or with `expired()` once `seconds` and any `extraSeconds()` are up. */
export async function withDeadline<T>(
  seconds: number,
  expired: () => WebError,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
  extraSeconds = (): number => 0,
): Promise<T> {
  const scope = linkedAbortController(parent);
  const expire = (): void => {
    const extra = extraSeconds();
    if (extra > 0) timer = setTimeout(expire, extra * 1000);
    else scope.end(expired());
  };
  let timer = setTimeout(expire, seconds * 1000);
  try {
    if (scope.signal.aborted) throw abortError(scope.signal);
    return await untilAborted(work(scope.signal), scope.signal);
  } finally {
    clearTimeout(timer);
    scope.end();
  }
}

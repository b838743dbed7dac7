import { type LinkedAbortController, linkedAbortController, untilAborted } from './abort.js';
import { abortError } from './errors.js';

interface Flight<T> {
  result: Promise<T>;
  scope: LinkedAbortController;
  callers: number;
}

/** Merges identical calls. The shared work stops only when its last caller has gone. */
export class SingleFlight<T> {
  readonly #flights = new Map<string, Flight<T>>();

  async run(
    key: string,
    signal: AbortSignal,
    work: (signal: AbortSignal, scope: LinkedAbortController) => Promise<T>,
  ): Promise<T> {
    if (signal.aborted) throw abortError(signal);
    let flight = this.#flights.get(key);
    if (!flight) {
      const scope = linkedAbortController();
      flight = { result: work(scope.signal, scope), scope, callers: 0 };
      this.#flights.set(key, flight);
    }
    flight.callers++;
    try {
      return await untilAborted(flight.result, signal);
    } finally {
      if (--flight.callers === 0) {
        this.#flights.delete(key);
        flight.scope.end();
      }
    }
  }
}

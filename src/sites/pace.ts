import { LRUCache } from 'lru-cache';

/** At most this many requests in any such time. */
export interface RequestWindow {
  requests: number;
  seconds: number;
}

/** Keeps the requests of all calls to each origin within a server's sliding windows, while letting a burst through. */
export class Pace {
  readonly #sent = new LRUCache<string, number[]>({ max: 1000 });

  constructor(private readonly windows: RequestWindow[]) {}

  /** Counts a request if there is room for it. Otherwise gives the time when there will be, in epoch milliseconds. */
  reserve(origin: string): number | undefined {
    const sent = this.#sent.get(origin) ?? [];
    const freeAt = Math.max(...this.windows.map(({ requests, seconds }) => (sent.at(-requests) ?? 0) + seconds * 1000));
    if (freeAt > Date.now()) return freeAt;
    this.count(origin);
    return undefined;
  }

  count(origin: string): void {
    const kept = Math.max(...this.windows.map(({ requests }) => requests));
    this.#sent.set(origin, [...(this.#sent.get(origin) ?? []), Date.now()].slice(-kept));
  }
}

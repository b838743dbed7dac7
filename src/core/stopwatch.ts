/** Adds up the time during which at least one wait is running. */
export class Stopwatch {
  #running = 0;
  #since = 0;
  #milliseconds = 0;

  get seconds(): number {
    return (this.#milliseconds + (this.#running > 0 ? performance.now() - this.#since : 0)) / 1000;
  }

  async time<T>(wait: Promise<T>): Promise<T> {
    if (this.#running++ === 0) this.#since = performance.now();
    try {
      return await wait;
    } finally {
      if (--this.#running === 0) this.#milliseconds += performance.now() - this.#since;
    }
  }
}

import { setTimeout as delay } from 'node:timers/promises';
import type { ReadRecord } from './types.js';

/** A pause before each batch, so that the reply goes out first, and a crawl's pages share transactions. */
const BATCH_PAUSE_MILLISECONDS = 40;
/** After a failure, only a search makes another attempt before this has passed. */
const BACKOFF_MILLISECONDS = 30_000;
const MAX_CHARACTERS = 64_000_000;
const MAX_BATCH = 100;
/** A batch is copied to the index's thread, so it ends with the page that takes it past this. */
const BATCH_CHARACTERS = 4_000_000;

/** Pages read but not yet written. A failed write leaves them queued; past `MAX_CHARACTERS` the oldest go. */
export class WriteQueue {
  readonly #records = new Map<string, ReadRecord>();
  #characters = 0;
  #writing: Promise<void> = Promise.resolve();
  #isDraining = false;
  #failedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly write: (records: ReadRecord[]) => Promise<void>) {}

  get size(): number {
    return this.#records.size;
  }

  add(record: ReadRecord): void {
    this.delete(record.page.url);
    this.#records.set(record.page.url, record);
    this.#characters += record.page.text.length;
    for (const url of this.#records.keys()) {
      if (this.#characters <= MAX_CHARACTERS) break;
      this.delete(url);
    }
    if (!this.#isDraining && performance.now() > this.#failedAt + BACKOFF_MILLISECONDS) void this.#drain();
  }

  delete(url: string): void {
    this.#characters -= this.#records.get(url)?.page.text.length ?? 0;
    this.#records.delete(url);
  }

  /** Drops the pages that `matches` takes, and waits for the batch that is being written. */
  async discard(matches: (url: string) => boolean): Promise<void> {
    for (const url of this.#records.keys()) if (matches(url)) this.delete(url);
    await this.#writing.catch(() => {});
  }

  /** Waits for the write in progress, then writes every page that is queued at that moment. */
  flush(): Promise<void> {
    this.#writing = this.#writing.catch(() => {}).then(() => this.#writeAll());
    return this.#writing;
  }

  async #drain(): Promise<void> {
    this.#isDraining = true;
    try {
      while (this.size > 0) {
        await delay(BATCH_PAUSE_MILLISECONDS);
        await this.flush();
      }
    } catch {
      this.#failedAt = performance.now();
    }
    this.#isDraining = false;
  }

  async #writeAll(): Promise<void> {
    const isQueued = (record: ReadRecord): boolean => this.#records.get(record.page.url) === record;
    const all = [...this.#records.values()];
    while (all.length > 0) {
      const batch = all.splice(0, batchLength(all)).filter(isQueued);
      if (batch.length > 0) await this.write(batch);
      for (const { page } of batch.filter(isQueued)) this.delete(page.url);
      this.#failedAt = Number.NEGATIVE_INFINITY;
    }
  }
}

function batchLength(records: ReadRecord[]): number {
  let [count, characters] = [0, 0];
  for (const { page } of records) {
    characters += page.text.length;
    if (++count === MAX_BATCH || characters > BATCH_CHARACTERS) break;
  }
  return count;
}

import { NEVER_ABORTED } from '../../core/abort.js';
import { WorkerPool } from '../../core/workers/pool.js';
import type { BodyLease } from '../body-budget.js';
import { writeEntriesTask } from '../worker-tasks.js';
import { DiskStore } from './disk.js';

/** How long a batch gathers entries. A call often writes one key twice, and only the last is written. */
const GATHER_MILLISECONDS = 250;
/** With more than this unwritten, a `put` waits for the disk. */
const MAX_UNWRITTEN_BYTES = 16_000_000;
/** A larger entry is written at once, so that its load's lease covers it and no thread gets a copy. */
const MAX_BATCHED_BYTES = 1_000_000;

interface Batch {
  entries: Map<string, Buffer>;
  bytes: number;
  ticket: Promise<string>;
  timer: NodeJS.Timeout;
}

/** A disk store for a busy process: entries are gathered in memory, and a thread writes them in batches, in order. */
export class WriteBehindStore extends DiskStore {
  /** Not the pool that converts pages, whose threads may all be busy for a long time. */
  readonly #writer = new WorkerPool();
  /** Newest first. */
  readonly #unwritten: Batch[] = [];
  #gathering: Batch | undefined;
  #writing: Promise<void> = Promise.resolve();
  #isClosed = false;

  override async get(key: string, lease?: BodyLease): Promise<Buffer | undefined> {
    return this.#batchWith(key)?.entries.get(key) ?? super.get(key, lease);
  }

  override async put(key: string, bytes: Buffer): Promise<void> {
    if (!this.#isClosed && bytes.length <= MAX_BATCHED_BYTES && this.takes(bytes)) return this.#gather(key, bytes);
    if (this.#batchWith(key)) await this.#write();
    await super.put(key, bytes);
  }

  override async delete(key: string): Promise<void> {
    if (this.#batchWith(key)) await this.#write();
    await super.delete(key);
  }

  override async purge(matches?: (bytes: Buffer) => boolean): Promise<void> {
    await this.#write();
    await super.purge(matches);
  }

  override async close(): Promise<void> {
    this.#isClosed = true;
    await this.#write();
    await Promise.all([this.#writer.close(), super.close()]);
  }

  #batchWith(key: string): Batch | undefined {
    return this.#unwritten.find(({ entries }) => entries.has(key));
  }

  async #gather(key: string, bytes: Buffer): Promise<void> {
    const batch = this.#gathering ?? this.#openBatch();
    batch.bytes += bytes.length - (batch.entries.get(key)?.length ?? 0);
    batch.entries.set(key, bytes);
    // The ticket is on the disk before the caller goes on, so that any later purge finds it.
    await batch.ticket;
    if (this.#unwritten.reduce((sum, each) => sum + each.bytes, 0) > MAX_UNWRITTEN_BYTES) await this.#write();
  }

  #openBatch(): Batch {
    const timer = setTimeout(() => this.#write(), GATHER_MILLISECONDS);
    this.#gathering = { entries: new Map(), bytes: 0, ticket: this.takeTicket(), timer };
    this.#unwritten.unshift(this.#gathering);
    return this.#gathering;
  }

  /** Ends the batch that is gathering, and resolves once every batch so far is written. */
  #write(): Promise<void> {
    const batch = this.#gathering;
    if (!batch) return this.#writing;
    this.#gathering = undefined;
    clearTimeout(batch.timer);
    this.#writing = this.#writing.then(async () => {
      const { entries, ticket } = batch;
      await this.#writer
        .run(writeEntriesTask, [this.folder, await ticket, entries], { signal: NEVER_ABORTED })
        .catch(() => {});
      this.#unwritten.pop();
      await this.countWritten([...entries.values()]);
    });
    return this.#writing;
  }
}

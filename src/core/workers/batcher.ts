import { SingleFlight } from '../single-flight.js';
import type { TaskCall, TaskReply } from './thread.js';

/** Waits for a thread, and only then calls `seal` for the batch's tasks, so that more can join meanwhile. */
type RunBatch = (seal: () => TaskCall[], signal: AbortSignal) => Promise<TaskReply[]>;

interface Batch {
  key: string;
  calls: TaskCall[];
  bytes: number;
}

/** The input of one batch. It converts in well under a second, even in a thread that has just started. */
export const BATCH_BYTES = 400_000;

/** Gathers the tasks that wait for a thread into one message. Sent singly, a small page takes longer to pass than to convert. */
export class Batcher {
  readonly #runBatch: RunBatch;
  readonly #running = new SingleFlight<TaskReply[]>();
  #open: Batch | undefined;
  #count = 0;

  constructor(runBatch: RunBatch) {
    this.#runBatch = runBatch;
  }

  async add(call: TaskCall, bytes: number, signal: AbortSignal): Promise<TaskReply> {
    if (!this.#open || this.#open.bytes + bytes > BATCH_BYTES) {
      this.#open = { key: String(this.#count++), calls: [], bytes: 0 };
    }
    const batch = this.#open;
    const index = batch.calls.push(call) - 1;
    batch.bytes += bytes;
    const seal = (): TaskCall[] => {
      if (this.#open === batch) this.#open = undefined;
      return batch.calls;
    };
    const replies = await this.#running.run(batch.key, signal, (shared) => this.#runBatch(seal, shared));
    return replies[index] as TaskReply;
  }
}

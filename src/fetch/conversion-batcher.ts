import { withDeadline } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import type { ConvertOptions, Page } from '../core/page.js';
import { SingleFlight } from '../core/single-flight.js';
import type { WorkerPool } from '../core/workers/pool.js';
import type { Source } from '../formats/source.js';
import { convertBatchTask } from '../formats/worker-tasks.js';

interface Batch {
  key: string;
  documents: [Source, ConvertOptions][];
  bytes: number;
}

/** A full batch takes well under a tenth of a second, so one that takes `BATCH_SECONDS` has a stuck page in it. */
const BATCH_BYTES = 150_000;
const BATCH_PAGES = 8;
const BATCH_SECONDS = 2;

/**
 * Sends the small HTML pages of crawls that wait for a thread in one message. Between two messages a thread idles until
 * the main thread gets round to it, which can take as long as converting a page. No page waits for a batch to fill.
 */
export class ConversionBatcher {
  readonly #running = new SingleFlight<(Page | undefined)[]>();
  #open: Batch | undefined;
  #count = 0;

  constructor(private readonly pool: WorkerPool) {}

  /**
   * Undefined if the document is no small HTML page, or if it or its batch failed. The caller then converts it alone,
   * under its own timeout, so that only the page at fault fails.
   */
  async convert(source: Source, options: ConvertOptions, signal: AbortSignal): Promise<Page | undefined> {
    const { length } = source.bytes;
    if (length > BATCH_BYTES || source.linked || !/html/i.test(source.contentType ?? '')) return undefined;
    const batch = this.#batchWithRoom(length);
    const index = batch.documents.push([source, options]) - 1;
    batch.bytes += length;
    const pages = await this.#running.run(batch.key, signal, (shared) => this.#run(batch, shared)).catch(() => []);
    return pages[index];
  }

  #batchWithRoom(bytes: number): Batch {
    const open = this.#open;
    if (open && open.documents.length < BATCH_PAGES && open.bytes + bytes <= BATCH_BYTES) return open;
    this.#open = { key: String(this.#count++), documents: [], bytes: 0 };
    return this.#open;
  }

  /** The batch stays open to more pages until it has a thread. */
  #run(batch: Batch, signal: AbortSignal): Promise<(Page | undefined)[]> {
    const seal = (): void => {
      if (this.#open === batch) this.#open = undefined;
    };
    const expired = (): WebError => new WebError('timeout', 'The batch took too long. Convert its pages alone.');
    const send = (limited: AbortSignal): Promise<(Page | undefined)[]> => {
      seal();
      return this.pool.run(convertBatchTask, [batch.documents], { signal: limited });
    };
    return this.pool
      .withPermit({ signal, bulk: true }, () => withDeadline(BATCH_SECONDS, expired, signal, send))
      .finally(seal);
  }
}

import { linkedAbortController } from '../core/abort.js';
import { WebError } from '../core/errors.js';
import type { SearchData } from '../core/page.js';
import type { WorkerPool } from '../core/workers/pool.js';
import { MAX_BYTES, MAX_MILLISECONDS } from './search-data/limits.js';
import type { ListedPage } from './search-data/types.js';
import { readSearchDataTask } from './worker-tasks.js';

/** Gives a file's bytes, or throws. */
type Download = (url: URL, maxBytes: number, signal: AbortSignal) => Promise<Uint8Array>;

const NO_FILE = new Uint8Array();

/** Fetches the files of a manual's search data and reads them in a thread, within the limits on size and time. */
export async function listSearchData(
  data: SearchData,
  query: string | undefined,
  { download, pool }: { download: Download; pool: WorkerPool },
  outer: AbortSignal,
): Promise<ListedPage[]> {
  const controller = linkedAbortController(outer);
  const { signal } = controller;
  const timer = setTimeout(() => controller.end(new WebError('timeout', 'The search data is slow.')), MAX_MILLISECONDS);
  const files: Record<string, Uint8Array> = {};
  let room = MAX_BYTES;
  try {
    for (;;) {
      const result = await pool.run(readSearchDataTask, [data, files, query], { signal, bulk: true });
      if ('pages' in result) return result.pages;
      for (const path of result.needs) {
        const bytes = room > 0 ? await download(new URL(path, data.root), room, signal).catch(() => NO_FILE) : NO_FILE;
        files[path] = bytes;
        room -= bytes.length;
      }
    }
  } finally {
    clearTimeout(timer);
    controller.end();
  }
}

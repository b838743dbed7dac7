import type { ConvertOptions, Page } from '../core/page.js';
import type { TaskOptions, WorkerPool } from '../core/workers/pool.js';
import type { AnydocFormat } from './anydoc/protocol.js';
import type { Source } from './source.js';
import { convertTask, readPdfShareTask } from './worker-tasks.js';

/** What a conversion leaves for the next one of the same bytes, which follows once OCR has read a PDF's scans. */
export type KeptReading = Pick<Source, 'pdfShares'>;

/**
 * Converts a document off the event loop, in a thread. A long PDF's pages are read on the idle cores too, and a format
 * that needs native code goes on to a process. `isQuick` counts only for HTML.
 */
export async function runConversion(
  pool: WorkerPool,
  source: Source,
  options: ConvertOptions,
  task: TaskOptions,
  kept: KeptReading = {},
): Promise<Page> {
  const how = { ...task, isQuick: task.isQuick && isHtml(source) };
  const convert = (): Promise<Page> =>
    pool.run(convertTask, [{ ...source, ...kept, idleCores: pool.idleCores }, options], how);
  const { pdfShare, ...page } = await convert();
  if (pdfShare) kept.pdfShares = [pdfShare];
  if (page.needsPdfShares) {
    const nextJob = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    kept.pdfShares = await pool.runOnIdleCores(readPdfShareTask, [source.bytes, source.url, nextJob], task);
    return convert();
  }
  if (!page.needsAnydoc) return page;
  const { runAnydoc } = await import('./anydoc/run.js');
  const read = await runAnydoc({ url: source.url, bytes: source.bytes, format: page.format as AnydocFormat }, task);
  return { ...read, notices: [...read.notices, ...page.notices] };
}

/** Converts a crawl's HTML page together with the others that wait. Undefined if it takes `runConversion` after all. */
export async function convertInBatch(
  pool: WorkerPool,
  source: Source,
  options: ConvertOptions,
  signal: AbortSignal,
): Promise<Page | undefined> {
  if (!isHtml(source)) return undefined;
  const page = await pool.tryInBatch(convertTask, [source, options], signal);
  return page?.format === 'html' ? page : undefined;
}

function isHtml({ contentType }: Source): boolean {
  return /html/i.test(contentType ?? '');
}

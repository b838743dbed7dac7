import type { ConvertOptions, Page } from '../core/page.js';
import type { TaskOptions, WorkerPool } from '../core/workers/pool.js';
import type { AnydocFormat } from './anydoc/protocol.js';
import type { Source } from './source.js';
import { convertTask } from './worker-tasks.js';

/** Converts a document off the event loop: in a thread, and then in a process if its format needs native code. */
export async function runConversion(
  pool: WorkerPool,
  source: Source,
  options: ConvertOptions,
  task: TaskOptions,
): Promise<Page> {
  const page = await pool.run(convertTask, [source, options], task);
  if (!page.needsAnydoc) return page;
  const { runAnydoc } = await import('./anydoc/run.js');
  const read = await runAnydoc({ url: source.url, bytes: source.bytes, format: page.format as AnydocFormat }, task);
  return { ...read, notices: [...read.notices, ...page.notices] };
}

import type { WorkerPool } from '../core/workers/pool.js';

/**
 * Starts the thread that `command` will need, so that the thread loads its code on another core while the main thread
 * loads the parser, the settings and the client. Gives the pool, if it started one. A wrong guess only wastes a thread.
 */
export async function startThreadsFor(command = 'serve'): Promise<WorkerPool | undefined> {
  if (command === 'recall') (await import('../recall/thread-client.js')).warmIndexThread();
  if (!['fetch', 'grep', 'crawl', 'serve'].includes(command)) return undefined;
  const [{ WorkerPool }, { warmConverter }] = await Promise.all([
    import('../core/workers/pool.js'),
    import('../formats/warm-converter.js'),
  ]);
  const pool = new WorkerPool();
  warmConverter(pool);
  return pool;
}

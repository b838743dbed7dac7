import { OPERATIONS } from './operations.js';
import { runtimeOf } from './runtime-of.js';
import type { Web } from './types.js';
import { describeWeb } from './web.js';

/** Loads the code of a fetch, and starts the index's thread, which a fetch asks for the page's earlier copy. */
export async function prepareFetch(web: Web): Promise<void> {
  const { warmIndexThread } = await import('../recall/thread-client.js');
  if (describeWeb(web).hasIndex) warmIndexThread();
  await Promise.all([runtimeOf(web), OPERATIONS.fetch()]);
}

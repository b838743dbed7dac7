import { existsSync } from 'node:fs';
import { OPERATIONS } from './operations.js';
import { runtimeOf } from './runtime-of.js';
import type { Settings } from './settings/types.js';
import type { Web } from './types.js';

/** Loads the code of a fetch. If there is an index, it starts that thread too, as a fetch asks it for the page's earlier copy. */
export async function prepareFetch(web: Web, { index }: Settings): Promise<void> {
  const [{ indexFileOf }, { warmIndexThread }] = await Promise.all([
    import('../recall/index-file.js'),
    import('../recall/thread-client.js'),
  ]);
  if (index && existsSync(indexFileOf(index).path)) warmIndexThread();
  await Promise.all([runtimeOf(web), OPERATIONS.fetch()]);
}

import { untilAborted } from '../../core/abort.js';
import { WebError } from '../../core/errors.js';
import { PageIndex } from '../../recall/page-index.js';
import type { Runtime } from '../runtime.js';

/** The index, once the hooks have told it of every page read so far. */
export function requireIndex({ index, observer }: Runtime): PageIndex {
  if (!index) {
    throw new WebError(
      'not_configured',
      'The index is off: the index setting is false, or the cache setting is. Set index to true to search the pages read.',
    );
  }
  observer.flush();
  return index;
}

/** Runs `work` on the index even while that is off, since turning it off does not remove what it holds. */
export async function withStoredIndex<Result>(
  runtime: Runtime,
  work: (index: PageIndex) => Promise<Result>,
): Promise<Result> {
  if (runtime.index) return work(requireIndex(runtime));
  const index = new PageIndex(runtime.settings.stores.index, () => true);
  return work(index).finally(() => index.close());
}

/** As `requireIndex`, once those pages are written. */
export async function openIndex(runtime: Runtime, signal: AbortSignal): Promise<PageIndex> {
  const index = requireIndex(runtime);
  await untilAborted(index.flush(), signal);
  return index;
}

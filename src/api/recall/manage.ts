import { pageKey } from '../../core/normalize-url.js';
import { hasUrl, type IndexedSite, parseRemoval } from '../../recall/index.js';
import type { Runtime } from '../runtime.js';
import { openIndex, requireIndex } from './open-index.js';

export async function listIndex(runtime: Runtime, signal: AbortSignal): Promise<IndexedSite[]> {
  const index = await openIndex(runtime, signal);
  return index.hasFile ? index.call('listSites', await index.visiblePages()) : [];
}

/** The cache holds the same text, so it goes from there too. */
export async function removeFromIndex(runtime: Runtime, typed: string): Promise<{ removed: number; stayed?: number }> {
  const site = parseRemoval(typed);
  const index = requireIndex(runtime);
  const { urls, stayed } = await index.remove(site);
  const removed = new Set(urls.map((url) => pageKey(new URL(url))));
  await runtime.purgeCache((url) => hasUrl(site, url) || (URL.canParse(url) && removed.has(pageKey(new URL(url)))));
  // Even with nothing removed, since an earlier removal may have been killed before this.
  await index.compact();
  return { removed: removed.size, ...(stayed > 0 && { stayed }) };
}

export async function clearIndex(runtime: Runtime): Promise<{ removed: number }> {
  const removed = await requireIndex(runtime).clear();
  await runtime.purgeCache();
  return { removed };
}

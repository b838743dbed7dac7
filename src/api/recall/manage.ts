import { WebError } from '../../core/errors.js';
import { keyOfUrl } from '../../core/normalize-url.js';
import { pluralize } from '../../core/text.js';
import { tookCredentialsOf } from '../../fetch/access-scope.js';
import { isDiskFull } from '../../recall/failures.js';
import type { IndexedSite } from '../../recall/indexed-site.js';
import type { PageIndex } from '../../recall/page-index.js';
import { hasUrl, parseRemoval, type SiteSelector } from '../../recall/site-selector.js';
import { packageNamed } from '../packages.js';
import type { Runtime } from '../runtime.js';
import { openIndex, withStoredIndex } from './open-index.js';
import { heldVersions } from './package-site.js';

export async function listIndex(runtime: Runtime, signal: AbortSignal): Promise<IndexedSite[]> {
  const index = await openIndex(runtime, signal);
  return index.hasFile ? index.call('listSites', await index.visiblePages()) : [];
}

type Removed = { removed: number; stayed?: number };

/** A package's name stands for every version in the index that fits it. */
export async function removeFromIndex(runtime: Runtime, typed: string): Promise<Removed> {
  const named = packageNamed(runtime, typed);
  if (!named) return removeSite(runtime, parseRemoval(typed));
  const { fitting, others } = await withStoredIndex(runtime, async (index) => {
    await index.flush();
    return index.hasFile ? heldVersions(index, named) : { fitting: [], others: [] };
  });
  let [removed, stayed] = [0, 0];
  for (const site of fitting.flatMap(({ sites }) => sites.toReversed())) {
    // Docs that stood in for this version's may be another's own.
    if (others.some(({ sites }) => sites.some(({ key }) => key === site.key))) continue;
    const result = await removeSite(runtime, site);
    removed += result.removed;
    stayed += result.stayed ?? 0;
  }
  return { removed, ...(stayed > 0 && { stayed }) };
}

/** The cache holds the same text, so it goes from there too. */
function removeSite(runtime: Runtime, site: SiteSelector): Promise<Removed> {
  return withStoredIndex(runtime, async (index) => {
    const { urls, stayed } = await withRoom(
      runtime,
      index,
      () => index.remove(site),
      `Nothing was removed from the index at ${index.path}`,
    );
    const removed = new Set(urls.map((url) => keyOfUrl(url)));
    await runtime.purgeCache((url) => hasUrl(site, url) || (URL.canParse(url) && removed.has(keyOfUrl(url))));
    // Even with nothing removed, since an earlier removal may have been killed before this.
    const undone = `Removed ${pluralize(removed.size, 'page')}, but traces of removed text may remain in ${index.path}`;
    await withRoom(runtime, index, () => index.compact(), undone);
    return { removed: removed.size, ...(stayed > 0 && { stayed }) };
  });
}

/**
 * Removes what was read with the credentials of `origin` from the index and the cache, and gives the number of pages.
 * A cached response does not record its credentials, so the cache loses all that it has of that origin.
 */
export function removeSignedInPages(runtime: Runtime, origin: string): Promise<number> {
  return withStoredIndex(runtime, async (index) => {
    const removed = new Set<string>();
    const isOwn = (url: string): boolean => URL.parse(url)?.origin === origin;
    let ledElsewhere = false;
    const count = (url: string): void => {
      removed.add(keyOfUrl(url));
      ledElsewhere ||= !isOwn(url);
    };
    await runtime.purgeCache((url, scope) => {
      const isSignedIn = scope !== undefined && tookCredentialsOf(origin, url, scope);
      if (isSignedIn) count(url);
      return isSignedIn || isOwn(url);
    });
    const remove = async (): Promise<string[]> => (index.hasFile ? index.call('removePagesOfLogin', origin) : []);
    for (const url of await withRoom(runtime, index, remove, `Signed-in pages are still in ${index.path}`)) count(url);
    // A signed-in redirect may have led to another origin, such as a file store, whose responses name only that one.
    if (ledElsewhere) await runtime.purgeCache((url) => URL.canParse(url) && removed.has(keyOfUrl(url)));
    await withRoom(runtime, index, () => index.compact(), `Traces of signed-in pages may remain in ${index.path}`);
    return removed.size;
  });
}

export function clearIndex(runtime: Runtime): Promise<{ removed: number }> {
  return withStoredIndex(runtime, async (index) => {
    const removed = await index.clear();
    await runtime.purgeCache();
    return { removed };
  });
}

/** Even deleting takes some room. On a full disk, this gives up the index's reserve and the cache, and tries once more. */
async function withRoom<Result>(
  runtime: Runtime,
  index: PageIndex,
  step: () => Promise<Result>,
  undone: string,
): Promise<Result> {
  try {
    return await step().catch(async (error: unknown) => {
      if (!isDiskFull(error)) throw error;
      await Promise.all([index.releaseReserve(), runtime.purgeCache()]);
      return step();
    });
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    throw new WebError(
      'storage',
      `${undone}: the disk is full, even with the cache emptied. Free some space and repeat this, or run "webtrawl index clear", which needs none.`,
    );
  }
}

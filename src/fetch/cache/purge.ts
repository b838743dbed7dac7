import type { AccessScope } from '../types.js';
import type { Cache } from './cache.js';
import type { DiskStore } from './disk.js';
import { type CacheEntry, decodeEntry } from './store.js';

/** The fields that hold a URL, over all kinds of entry. */
interface EntryUrls {
  url?: string;
  pageUrl?: string;
  page?: { url: string };
  rendering?: { url: string };
  versions?: { url: string; scope?: AccessScope; provenance?: { scope: AccessScope } }[];
}

/** `scope` is given for the entries that record how a page was read: its snapshots and its history. */
export type PurgeFilter = (url: string, scope?: AccessScope) => boolean;

/** Removes the entries for the URLs that `matches` accepts, under any settings. With no `matches`, it removes all. */
export async function purge(
  caches: (Pick<Cache, 'purgeMemory'> | undefined)[],
  disk: DiskStore | undefined,
  matches?: PurgeFilter,
): Promise<void> {
  // A damaged file may hold any page's text, so it goes too.
  const isPurged = (entry: CacheEntry | undefined): boolean => {
    if (!entry || !matches) return true;
    const { url, pageUrl, page, rendering, versions = [] } = entry as EntryUrls;
    const matching = versions.filter((version) => matches(version.url, version.scope ?? version.provenance?.scope));
    return matching.length > 0 || [url, pageUrl, page?.url, rendering?.url].some((each) => each && matches(each));
  };
  await disk?.purge(matches && ((bytes) => isPurged(decodeEntry(bytes))));
  for (const cache of caches) cache?.purgeMemory(isPurged);
}

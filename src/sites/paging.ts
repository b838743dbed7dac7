import { toWebError } from '../core/errors.js';
import { type Notice, notice } from '../core/notice.js';
import type { SiteHttp } from '../fetch/site-reader.js';

export const AT_LIMIT = 'That is the most that is read in one call.';

export interface Listing<Item> {
  items: Item[];
  /** Why there are more items than these, as a sentence. */
  cutBecause?: string;
}

interface Pager<Item> {
  /** `page` counts from 1. */
  load(page: number): Promise<{ items: Item[]; hasMore: boolean }>;
  idOf(item: Item): string | number;
  maxPages: number;
}

/** Loads a list page by page. If the first page fails, it throws; if a later one does, it keeps what it has. */
export async function loadPages<Item>(http: SiteHttp, { load, idOf, maxPages }: Pager<Item>): Promise<Listing<Item>> {
  // By id, since an item moves to the next page if another is added meanwhile.
  const found = new Map<string | number, Item>();
  const listing = (cutBecause?: string): Listing<Item> => ({ items: [...found.values()], cutBecause });
  for (let page = 1; page <= maxPages; page++) {
    if (page > 1 && !http.hasTime()) return listing('Time ran out; the operator can raise the timeout setting.');
    try {
      const { items, hasMore } = await load(page);
      const known = found.size;
      for (const item of items) found.set(idOf(item), item);
      if (!hasMore || found.size === known) return listing();
    } catch (error) {
      if (page === 1) throw error;
      return listing(toWebError(error).message);
    }
  }
  return listing(AT_LIMIT);
}

/** Says how much of a list is missing. `total` is the site's own count, if it gives one; `noun` is plural. */
export function cutNotices({ items, cutBecause }: Listing<unknown>, noun: string, total?: number): Notice[] {
  const missing = Math.max(0, (total ?? 0) - items.length);
  if (!missing && !cutBecause) return [];
  const amount = missing
    ? `${missing} of ${total} ${noun} ${missing === 1 ? 'is' : 'are'} missing: only ${items.length} could be read.`
    : items.length > 0
      ? `The ${noun} after the first ${items.length} are missing.`
      : `The ${noun} are missing.`;
  return [notice('items_missing', `${amount} ${cutBecause ?? 'The API gave no more; they may be deleted or hidden.'}`)];
}

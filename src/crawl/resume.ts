import type { KnownUrl, SavedCopy } from '../core/kept-site.js';
import { pageKey } from '../core/normalize-url.js';
import type { CrawlCheckpoint } from './frontier/crawl-state.js';

/** What a folder or the index kept of a crawl. */
export interface EarlierCrawl {
  /** Its scope. With none, the crawl starts afresh. */
  root?: string;
  /** `isDone` marks a page that an interrupted run has already read in this pass. */
  known: (KnownUrl & { isDone?: boolean; saved?: SavedCopy })[];
}

/** Saved pages are checked before new ones use up the budget. */
const SAVED_FIRST = 50;

/** The state in which a crawl goes on with, or refreshes, an earlier one. */
export function toCheckpoint({ root, known }: EarlierCrawl): CrawlCheckpoint | undefined {
  if (!root) return undefined;
  const checkpoint: CrawlCheckpoint = { root, seen: [], frontier: [], pages: [] };
  for (const { url, depth, isTwin, isGone, isDone, saved } of known) {
    const key = pageKey(new URL(url));
    const aliases = saved?.finalUrl ? [pageKey(new URL(saved.finalUrl))] : [];
    checkpoint.seen.push(key, ...aliases);
    if (saved) checkpoint.pages.push([key, saved.hash, aliases]);
    if (isDone) continue;
    const rating = { prior: (saved ? SAVED_FIRST : 0) - depth };
    const flags = { isTwin: isTwin && !saved, isOptional: depth > 0 && Boolean(saved || isGone) };
    checkpoint.frontier.push([key, { url, depth, kind: depth === 0 ? 'start' : 'page', rating, ...flags }]);
  }
  return checkpoint;
}

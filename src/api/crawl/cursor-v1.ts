// The migration of a crawl's cursor from format 1, which may still be in Redis after an upgrade.

import type { CrawlConfig } from '../../crawl/crawler.js';
import type { CrawlCheckpoint } from '../../crawl/frontier/crawl-state.js';
import type { ReadPageRecord } from '../../crawl/frontier/dedup.js';
import type { SurveyedPage } from './summary-types.js';

interface EntryV1 {
  url: string;
  kind: 'start' | 'page' | 'listing';
  depth: number;
  prior: number;
  redirects?: number;
  isGuess?: boolean;
  /** A bit for each term of the query in the best link to it. */
  best?: number;
}

export interface CursorV1 {
  plan: Omit<CrawlConfig, 'task'> & { errand: { query?: string; skipsCache?: boolean } };
  map: {
    root: string;
    seen: string[];
    agenda: [string, EntryV1][];
    /** The page key for each content hash and address. Only addresses have a slash. */
    owners: [string, string][];
    families: [string, { admitted: number; fruitful: number; barren: number; words: string[] }][];
  };
  unlisted: SurveyedPage[];
}

/** Terms are numbered differently now, so each one that matched becomes a fixed bonus. */
const TERM_BONUS = 3;

export function upgradeCursor({ plan: { errand, ...scope }, map }: CursorV1): {
  config: CrawlConfig;
  checkpoint: CrawlCheckpoint;
} {
  const pages = new Map<string, ReadPageRecord>();
  for (const [name, key] of map.owners) {
    const record = pages.get(key) ?? [key, null, []];
    if (name.includes('/')) record[2].push(name);
    else record[1] = name;
    pages.set(key, record);
  }
  const checkpoint: CrawlCheckpoint = {
    root: map.root,
    seen: map.seen,
    pages: [...pages.values()],
    frontier: map.agenda.map(([key, { url, kind, depth, prior, redirects, isGuess, best = 0 }]) => {
      const rating = { prior: prior + TERM_BONUS * best.toString(2).replaceAll('0', '').length };
      return [key, { url, kind: kind === 'listing' ? 'sitemap' : kind, depth, rating, redirects, isOptional: isGuess }];
    }),
    patterns: map.families.map(([name, { admitted, fruitful, barren, words }]) => [
      name,
      { urls: admitted, novelPages: fruitful, repetitivePages: barren, pagesWithCodes: 0, words },
    ]),
  };
  const task = { view: 'main', snapshot: true, query: errand.query, skipsCache: errand.skipsCache } as const;
  return { config: { ...scope, task }, checkpoint };
}

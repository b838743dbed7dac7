// Leads are the pages that a manual's search data or the index names for a query.

import { siteOf } from '../core/normalize-url.js';
import type { Link, SearchData } from '../core/page.js';
import type { CrawlState } from './frontier/crawl-state.js';
import type { FrontierEntry } from './frontier/frontier.js';
import type { ListedPage } from './search-data/types.js';

/** Priorities in the frontier, where a hub has about 12, the best of links 15, and a sitemap 100. */
const PRIORITY = { searchData: 200, recalled: 60, front: 40, others: 14 };
/** So many of the best go before every link. The others compete with links, and gain by what links say of them. */
const FRONT_PAGES = 4;
/** A page with the whole query scores over 1. One far below that shares a word or two, and links may know better. */
const GOOD_SCORE = 0.6;
const MAX_LEADS = 40;
/** The rank at which a lead's priority has halved. */
const HALVING_RANK = 16;
const LLMS_FULL = /(?<=\/)llms-full\.txt$/;

/** The search data among some links, which is an `llms-full.txt`. */
export function linkedSearchData(links: Link[]): SearchData | undefined {
  const link = links.find(({ url }) => LLMS_FULL.test(url));
  return link && { format: 'llms-full', root: link.url.replace(LLMS_FULL, '') };
}

/** Queues the reading of search data, unless it is on another site or an earlier call has read it. */
export function queueSearchData(state: CrawlState, searchData: SearchData): boolean {
  const { root: url } = searchData;
  if (siteOf(new URL(url)) !== siteOf(state.scope.root)) return false;
  const rating = { prior: PRIORITY.searchData };
  // The key has a space, so it is no page's.
  return state.addOnce({ url, kind: 'sitemap', depth: 0, rating, isOptional: true, searchData }, `search ${url}`);
}

/** Admits what search data lists: without scores every page, and otherwise the best, ahead of the links. */
export function addListedPages(state: CrawlState, url: string, pages: ListedPage[]): FrontierEntry[] {
  if (pages[0]?.score === undefined) return state.addTitledPages(pages, url);
  const best = pages.filter((page) => !state.scope.skipReason(new URL(page.url))).slice(0, MAX_LEADS);
  const top = best[0]?.score ?? 1;
  const leads = best.map(({ score = 0, ...page }, rank) => {
    const share = ((score / top) * Math.min(1, top) ** 2) / (1 + rank / HALVING_RANK);
    return {
      ...page,
      prior: share * PRIORITY.others + (rank < FRONT_PAGES && score >= GOOD_SCORE ? PRIORITY.front : 0),
    };
  });
  return state.addTitledPages(leads, url);
}

/** Puts the pages that recall gives at the very front, in their order. */
export function addRecalledPages(state: CrawlState, pages: ListedPage[]): FrontierEntry[] {
  const best = pages.filter(({ url }) => !state.scope.skipReason(new URL(url))).slice(0, FRONT_PAGES);
  const leads = best.map((page, rank) => ({ ...page, prior: PRIORITY.recalled - rank }));
  return state.addTitledPages(leads, state.scope.root.href);
}

import type { Manual } from '../../bench/site-questions/manual.js';
import type { Page } from '../../build/core/page.js';
import { LinkPriority, type LinkRating } from '../../build/crawl/link-priority.js';
import { assessPage } from '../../build/crawl/link-relevance.js';

export interface SimulatedCrawl {
  /** The URLs read, in order. */
  read: string[];
  /** Every page found, read or not, at a few moments. Those still waiting alone would lack the easy answers. */
  frontiers: [url: string, rating: LinkRating][][];
}

const MAX_PAGES = 25;
/** The default number of requests at once to a host. */
const WIDTH = 4;
const SNAPSHOTS = [5, 9];

const targetsOf = new WeakMap<Page, string[]>();

/** A best-first crawl from a manual's front page, with the real link priority and no network. */
export function simulateCrawl(manual: Manual, query: string): SimulatedCrawl {
  const priority = new LinkPriority(query);
  const start = `${manual.origin}/index.html`;
  const found = new Map<string, { depth: number; rating: LinkRating; score: number }>();
  const sent = new Set([start]);
  const frontiers: SimulatedCrawl['frontiers'] = [];
  let answered = 0;
  for (const url of sent) {
    if (sent.size === MAX_PAGES) break;
    const page = manual.pages.get(url) as Page;
    const source = { depth: found.get(url)?.depth ?? 0, relevance: assessPage(page, query) };
    priority.observe(source);
    for (const target of targets(manual, page).filter((each) => each !== start && each !== url)) {
      const before = found.get(target);
      const rating = priority.rate(target, source, 0, before?.rating);
      const depth = Math.min(source.depth + 1, before?.depth ?? Number.POSITIVE_INFINITY);
      found.set(target, { depth, rating, score: priority.score(rating) });
    }
    if (SNAPSHOTS.includes(answered++)) frontiers.push([...found].map(([target, { rating }]) => [target, rating]));
    const waiting = [...found].filter(([target]) => !sent.has(target)).sort((a, b) => b[1].score - a[1].score);
    for (const [target] of waiting.slice(0, Math.min(MAX_PAGES, answered + WIDTH) - sent.size)) sent.add(target);
  }
  return { read: [...sent], frontiers };
}

function targets(manual: Manual, page: Page): string[] {
  const found =
    targetsOf.get(page) ??
    [...new Set(page.links.map(({ url }) => url.split('#')[0]))].filter((url) => manual.pages.has(url));
  targetsOf.set(page, found);
  return found;
}

import type { SearchData } from '../core/page.js';
import type { Robots } from '../fetch/types.js';
import type { CrawlState } from './frontier/crawl-state.js';
import type { FrontierEntry } from './frontier/frontier.js';
import { queueSearchData } from './leads.js';

/** Priorities in the frontier, where a link of the start page has about -1. */
const BEFORE_PAGES = 100;
const AFTER_FIRST_LINKS = -1.5;
const FOLDER_NAME_BONUS = 0.25;
/** A short crawl of a large site should not read all of its sitemaps. */
const BUDGET = { least: 12, perPage: 0.2, most: 200 };

/** What Astro, Yoast, WordPress and others call theirs. */
const OTHER_NAMES = ['sitemap-index.xml', 'sitemap_index.xml', 'wp-sitemap.xml', 'sitemap.xml.gz', 'sitemap.txt'];

/** Which sitemaps, llms.txt files and search data one crawl reads, when, and how many. */
export class SitemapDiscovery {
  readonly #budget: number;
  #requests = 0;
  #isSeeded = false;
  /** Set once search data has been queued. One crawl reads one manual's. */
  #hasSearchData = false;
  /** The guesses that wait to hear whether search data makes them needless. */
  #held: string[] = [];

  /** For a map, sitemaps stand in for pages: they all go first, and have the largest budget. */
  constructor(
    maxPages: number,
    private readonly isMap = false,
  ) {
    this.#budget = isMap
      ? Math.max(BUDGET.most, maxPages)
      : Math.min(BUDGET.least + BUDGET.perPage * maxPages, BUDGET.most);
  }

  /** Queues the sitemaps that robots.txt names, or else the usual places. Only the first call does anything. */
  seed(state: CrawlState, robots: Robots | undefined, holdsGuesses = false): void {
    if (this.#isSeeded || robots?.hasNoLists) return;
    this.#isSeeded = true;
    const named = robots?.sitemaps ?? [];
    // A manual in a folder is often built apart from its site, with a sitemap that robots.txt does not know.
    const isFolderNamed = named.some((url) => URL.parse(url)?.pathname.startsWith(state.scope.root.pathname));
    const sitemaps = [...(isFolderNamed ? [] : ['sitemap.xml']), ...(named.length > 0 ? [] : ['/sitemap.xml'])];
    const guessed = [...sitemaps, 'llms.txt', '/llms.txt'];
    enqueue(state, named, BEFORE_PAGES);
    if (holdsGuesses && this.#hasSearchData && !robots?.delay) this.#held = guessed;
    // Under a Crawl-delay, guesses would use up a short crawl's time, so they wait until no link is left.
    else enqueue(state, guessed, BEFORE_PAGES, { isOptional: true, isDeferred: Boolean(robots?.delay) && !this.isMap });
  }

  /** Queues the first search data that the crawl meets. */
  addSearchData(state: CrawlState, data: SearchData | undefined): void {
    if (data && !this.#hasSearchData) this.#hasSearchData = queueSearchData(state, data);
  }

  /** Queues the guesses that were held. If search data covers the crawl's folder, they wait until no link is left. */
  releaseGuesses(state: CrawlState, isCovered: boolean): void {
    enqueue(state, this.#held.splice(0), BEFORE_PAGES, { isOptional: true, isDeferred: isCovered });
  }

  /**
   * Queues the other usual names beside a `sitemap.xml` that is missing or lists nothing. They are many and seldom
   * there, so only a map asks for them before its links run out.
   */
  addAlternatives(state: CrawlState, { url }: FrontierEntry): void {
    if (!url.endsWith('/sitemap.xml')) return;
    const urls = OTHER_NAMES.map((name) => new URL(name, url).href);
    enqueue(state, urls, BEFORE_PAGES, { isOptional: true, isDeferred: !this.isMap });
  }

  /** Queues the sitemaps that a sitemap index names. */
  addNested(state: CrawlState, urls: string[]): void {
    enqueue(state, urls, this.isMap ? BEFORE_PAGES : AFTER_FIRST_LINKS);
  }

  /** Counts one more request, if the budget allows it. Guesses are few, and do not count. */
  tryRequest({ isOptional }: FrontierEntry): boolean {
    return isOptional || this.#requests++ < this.#budget;
  }
}

function enqueue(
  state: CrawlState,
  urls: string[],
  prior: number,
  flags: { isOptional?: boolean; isDeferred?: boolean } = {},
): void {
  const { root } = state.scope;
  const [, folder] = root.pathname.split('/');
  for (const href of urls) {
    const url = URL.parse(href, root.href);
    // Of a large site's sitemaps, those named after the folder most likely list it.
    const bonus = folder && url?.pathname.includes(folder) ? FOLDER_NAME_BONUS : 0;
    if (url) state.addOnce({ url: url.href, kind: 'sitemap', depth: 0, rating: { prior: prior + bonus }, ...flags });
  }
}

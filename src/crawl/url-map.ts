import { withoutFragment } from '../core/hosts.js';
import { cleanUrl, pageKey } from '../core/normalize-url.js';
import type { Link, Page } from '../core/page.js';
import { oneLine } from '../core/text.js';
import type { CrawlState } from './frontier/crawl-state.js';
import { htmlTwinKeys } from './frontier/dedup.js';
import type { FrontierEntry, KeyedEntry } from './frontier/frontier.js';
import { isHubText } from './link-relevance.js';
import type { MappedUrl } from './mapped-url.js';

const TITLE_LENGTH = 100;
/** A site's lists are trusted if they hold this share of the pages that links lead to. A stale or partial one does not. */
const COVERED_SHARE = 0.6;
/** So many pages in a row with no new link end a map that has no room to read them all anyway. */
const BARREN_PAGES = 8;
/** Priorities in the frontier, where a link of the start page has about -1 and a sitemap 100. */
const PRIORITY = { hub: 12, folder: 6 };
const FOLDER_PAGE = /\/(?:index\.\w+)?$/;

/** What a crawl for URLs has learnt beside its frontier: titles, and whether reading more pages would add much. */
export class UrlMap {
  readonly #read = new Map<string, MappedUrl>();
  readonly #titles = new Map<string, string>();
  /** The keys of the pages that sitemaps, llms.txt and search data name, and of those that only a link had named. */
  readonly #listed = new Set<string>();
  readonly #linked = new Set<string>();
  #linkedAndListed = 0;
  #barren = 0;

  /** Whether the site's own lists seem to name its pages. */
  get isListed(): boolean {
    return this.#listed.size > 0 && this.#linkedAndListed >= COVERED_SHARE * this.#linked.size;
  }

  /** `canReadAll` says that the pages still waiting are within the limit, so reading them would make the map whole. */
  wantsPages(canReadAll: boolean): boolean {
    return !this.isListed && (canReadAll || this.#barren < BARREN_PAGES);
  }

  /** Call once a list's pages have joined the frontier. */
  addList(state: CrawlState, links: Pick<Link, 'url' | 'text'>[]): void {
    for (const link of links) {
      const key = this.#name(state, link);
      if (state.frontier.get(key)?.kind !== 'page') continue;
      const same = [key, ...htmlTwinKeys(key)].filter((each) => !this.#listed.has(each));
      for (const each of same) this.#listed.add(each);
      this.#linkedAndListed += same.filter((each) => this.#linked.has(each)).length;
    }
  }

  /** Call once a page's links have joined the frontier, `found` being the new ones. It moves hubs to the front. */
  addPage(state: CrawlState, { url, title, links }: Page, found: FrontierEntry[]): void {
    this.#read.set(pageKey(new URL(url)), toMapped(url, title));
    this.#barren = found.length > 0 ? 0 : this.#barren + 1;
    for (const entry of found) this.#linked.add(pageKey(new URL(entry.url)));
    for (const link of links) {
      const key = this.#name(state, link);
      const entry = state.frontier.get(key);
      const priority = isHubText(link.text) ? PRIORITY.hub : FOLDER_PAGE.test(link.url) ? PRIORITY.folder : undefined;
      if (entry?.kind !== 'page' || priority === undefined) continue;
      const prior = Math.max(entry.rating.prior, priority - Math.min(entry.depth, PRIORITY.folder));
      state.frontier.set(key, { ...entry, rating: { ...entry.rating, prior } });
    }
  }

  /** The pages read and those that wait, by key. A Markdown twin is left out where its HTML page is there. */
  urls(frontier: KeyedEntry[]): Map<string, MappedUrl> {
    const all = new Map(this.#read);
    const waiting = frontier.filter(([key, { kind }]) => kind === 'page' && !all.has(key));
    for (const [key, { url, title }] of waiting) all.set(key, toMapped(url, title || this.#titles.get(key)));
    for (const [key, { isTwin }] of waiting)
      if (isTwin && htmlTwinKeys(key).some((twin) => all.has(twin))) all.delete(key);
    return all;
  }

  /** Takes a link's text for its target's title, unless it names only a part of it. Gives the target's key. */
  #name({ scope, frontier }: CrawlState, { url, text }: Pick<Link, 'url' | 'text'>): string {
    const key = pageKey(scope.toCanonicalOrigin(cleanUrl(withoutFragment(url))));
    // Of several texts the longest is taken, since the short ones are "Next" and "here".
    const isBetter = text.length > (this.#titles.get(key)?.length ?? 0) && text !== url && !url.includes('#');
    if (isBetter && frontier.get(key)) this.#titles.set(key, text);
    return key;
  }
}

function toMapped(url: string, title = ''): MappedUrl {
  const shown = oneLine(title, TITLE_LENGTH);
  return shown ? { url, title: shown } : { url };
}

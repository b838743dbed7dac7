import { withoutFragment } from '../core/hosts.js';
import { isActionLink } from '../fetch/action-links.js';
import { max } from '../read/rank/bm25.js';
import type { CrawlConfig } from './crawler.js';
import type { CrawlCheckpoint } from './frontier/crawl-state.js';
import { CrawlScope } from './frontier/scope.js';
import type { PageResult } from './job.js';
import { LinkPriority, type LinkRating } from './link-priority.js';
import type { UnreadLink } from './report.js';

const MAX_LINKS = 3;
const MAX_URL_LENGTH = 200;
const MAX_RATED_LINKS = 20_000;
/** A link out of scope rivals the best one in scope from this share of its score. */
const RIVAL_SHARE = 0.8;

/** Finds the links that a crawl with a query did not follow, and whose text or path has words of the query. */
export class UnreadLinks {
  readonly #config: CrawlConfig;
  readonly #priority: LinkPriority;
  /** Links on the site but out of scope, which the frontier never holds. */
  readonly #outside = new Map<string, LinkRating>();
  readonly #inside = new Map<string, LinkRating>();
  #scope: CrawlScope | undefined;

  constructor(config: CrawlConfig) {
    this.#config = config;
    this.#priority = new LinkPriority(config.task.query);
  }

  /** Rates a page's links to its own site. `root` is the scope's folder. */
  observe({ page, relevance }: PageResult, root: string): void {
    this.#scope ??= new CrawlScope(root, this.#config.include, this.#config.exclude);
    const source = { depth: 0, relevance };
    this.#priority.observe(source);
    for (const href of new Set(page.links.map(({ url }) => withoutFragment(url)))) {
      if (!relevance?.links[href]) continue;
      const reason = this.#scope.skipReason(new URL(href));
      if (reason && reason !== 'outside the folder' && reason !== 'not included') continue;
      const links = reason ? this.#outside : this.#inside;
      const before = links.get(href);
      if (before || links.size < MAX_RATED_LINKS) links.set(href, this.#priority.rate(href, source, 0, before));
    }
  }

  /** Whether a link out of scope describes the query about as well as any link in scope. */
  get pointsOutside(): boolean {
    const best = (links: Map<string, LinkRating>): number => max([...links.values()].map((each) => this.#score(each)));
    return best(this.#outside) > RIVAL_SHARE * best(this.#inside);
  }

  /** The likeliest of the links out of scope and of the pages that wait in `frontier`, best first. */
  best(frontier: CrawlCheckpoint['frontier']): UnreadLink[] {
    const waiting = frontier.flatMap(([, { url, kind, rating }]) => (kind === 'page' ? { url, rating } : []));
    const outside = [...this.#outside].map(([url, rating]) => ({ url, rating }));
    return [...waiting, ...outside]
      .map(({ url, rating }) => ({ url, score: this.#score(rating) }))
      .filter(({ url, score }) => score > 0 && url.length <= MAX_URL_LENGTH && !isActionLink(new URL(url)))
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_LINKS)
      .map(({ url }) => ({ url, isInScope: !this.#outside.has(url) }));
  }

  /** What the links say of the query, without the bonus of a hub or the cost of depth. */
  #score(rating: LinkRating): number {
    return this.#priority.score({ ...rating, prior: 0 });
  }
}

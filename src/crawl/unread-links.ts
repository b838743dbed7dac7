import { withoutFragment } from '../core/hosts.js';
import type { CrawlConfig } from './crawler.js';
import { isActionLink } from './frontier/actions.js';
import type { CrawlCheckpoint } from './frontier/crawl-state.js';
import { CrawlScope } from './frontier/scope.js';
import type { PageResult } from './job.js';
import { LinkPriority, type LinkRating } from './link-priority.js';
import type { UnreadLink } from './report.js';

const MAX_LINKS = 3;
const MAX_URL_LENGTH = 200;
const MAX_OUTSIDE_LINKS = 20_000;

/** Finds the links that a crawl with a query did not follow, and whose text or path has words of the query. */
export class UnreadLinks {
  readonly #config: CrawlConfig;
  readonly #priority: LinkPriority;
  /** Links on the site but out of scope, which the frontier never holds. */
  readonly #outside = new Map<string, LinkRating>();
  #scope: CrawlScope | undefined;

  constructor(config: CrawlConfig) {
    this.#config = config;
    this.#priority = new LinkPriority(config.task.query);
  }

  /** Rates a page's links that leave the scope, whose folder is `root`. */
  observe({ page, relevance }: PageResult, root: string): void {
    this.#scope ??= new CrawlScope(root, this.#config.include, this.#config.exclude);
    const source = { depth: 0, relevance };
    this.#priority.observe(source);
    for (const href of new Set(page.links.map(({ url }) => withoutFragment(url)))) {
      const before = this.#outside.get(href);
      if (!relevance?.links[href] || (!before && this.#outside.size >= MAX_OUTSIDE_LINKS)) continue;
      const reason = this.#scope.skipReason(new URL(href));
      if (reason === 'outside the folder' || reason === 'not included') {
        this.#outside.set(href, this.#priority.rate(href, source, 0, before));
      }
    }
  }

  /** The likeliest of those links and of the pages that wait in `frontier`, best first. */
  best(frontier: CrawlCheckpoint['frontier']): UnreadLink[] {
    const waiting = frontier.flatMap(([, { url, kind, rating }]) => (kind === 'page' ? { url, rating } : []));
    const outside = [...this.#outside].map(([url, rating]) => ({ url, rating }));
    return [...waiting, ...outside]
      .map(({ url, rating }) => ({ url, score: this.#priority.score({ ...rating, prior: 0 }) }))
      .filter(({ url, score }) => score > 0 && url.length <= MAX_URL_LENGTH && !isActionLink(new URL(url)))
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_LINKS)
      .map(({ url }) => ({ url, isInScope: !this.#outside.has(url) }));
  }
}

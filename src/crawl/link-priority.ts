import { addCounts, type Frequencies, Scorer } from '../read/rank/bm25.js';
import { weigh } from '../read/rank/linear-model.js';
import { RankQuery } from '../read/rank/query.js';
import type { LinkMatch, PageRelevance, TermCounts } from './link-relevance.js';

/** What the crawl order knows of one URL. Plain data, kept on its frontier entry. */
export interface LinkRating {
  /** Its priority whatever the links to it say; higher goes first. */
  prior: number;
  /** With a query: what its path and the links to it have said so far. */
  evidence?: LinkEvidence;
}

interface LinkEvidence {
  features: LinkFeatures;
  /** The query's terms in all the links to it, and in the paragraphs around them. */
  names: TermCounts;
  contexts: TermCounts;
}

/** Where a link was found. */
export interface LinkSource {
  depth: number;
  /** Sitemaps list everything, so their pages wait behind those that a page links to. */
  isSitemap?: boolean;
  /** With a query: what the page and its links say of it. */
  relevance?: PageRelevance;
  /** A grep found its pattern in the page's main content. */
  hasMatch?: boolean;
}

/** What a `LinkPriority` has counted. Plain data, for a checkpoint. */
export interface LinkStatistics extends Frequencies {
  /** The URLs that got a hub's bonus. */
  hubs: string[];
}

/** What the links to a page say of a query, each from 0 to 1. Shares of the query are weighted by IDF. */
interface LinkFeatures {
  /** The share of a wording that the page's path holds. */
  path: number;
  /** The same for the best link's text together with the path. */
  bestWording: number;
  /** How well the best link says what is asked and nothing else. */
  exactName: number;
  /** BM25 of the text of all the links to it. */
  allNames: number;
  /** The share of all wordings in the best paragraph that links to it. */
  context: number;
  /** BM25 of all the links and their paragraphs. */
  allText: number;
  isFaq: number;
}

/** Fitted by training/ranking. */
export const LINK_WEIGHTS: LinkFeatures = {
  path: 3.6,
  bestWording: 2.08,
  exactName: 6.28,
  allNames: 1.23,
  context: 2.8,
  allText: 3.83,
  isFaq: 1.77,
};

const MATCH_BONUS = 2;
/** Hubs go first, since the text of their links rates every other page. A site with many must not fill the crawl. */
const HUB_BONUS = 12;
const MAX_HUBS = 8;
const QUERY_DEPTH_COST = 0.25;
/** What a word of the paragraph around a link counts for. */
const CONTEXT = 0.3;

/** The order of a crawl: breadth-first, or with a query best-first, by a linear model of what links say. */
export class LinkPriority {
  readonly #query: RankQuery;
  readonly #statistics: LinkStatistics;
  #scorer: Scorer;

  constructor(query: string | undefined, saved?: LinkStatistics) {
    this.#query = new RankQuery(query ?? '');
    this.#statistics = structuredClone(saved) ?? { total: 0, documentFrequency: [], hubs: [] };
    this.#scorer = new Scorer(this.#query, this.#statistics);
  }

  /** Call once for each page or sitemap, before its links are rated. */
  observe({ relevance }: LinkSource): void {
    if (!relevance) return;
    const { documentFrequency } = this.#statistics;
    this.#statistics.total += relevance.frequencies.total;
    for (const term of this.#query.weights.keys()) {
      documentFrequency[term] = (documentFrequency[term] ?? 0) + (relevance.frequencies.documentFrequency[term] ?? 0);
    }
    this.#scorer = new Scorer(this.#query, this.#statistics);
  }

  /**
   * Rates a link to `href`, which has no fragment. `siblingCount` is how many URLs of the same pattern came before it,
   * and `before` the rating that earlier links gave it.
   */
  rate(href: string, source: LinkSource, siblingCount: number, before?: LinkRating): LinkRating {
    const { depth, isSitemap, relevance, hasMatch } = source;
    const match = relevance?.links[href];
    const distance = (depth + (isSitemap ? 1.5 : 1)) * (relevance ? QUERY_DEPTH_COST : 1);
    const bonus =
      (relevance?.score ?? 0) + (hasMatch ? MATCH_BONUS : 0) + (match?.kind === 'hub' ? this.#hubBonus(href) : 0);
    const own = bonus - distance - 2 * Math.floor(Math.log2(1 + siblingCount / 2));
    const prior = Math.max(own, before?.prior ?? own);
    const evidence = match ? this.#addEvidence(match, before?.evidence) : before?.evidence;
    return evidence ? { prior, evidence } : { prior };
  }

  /** A rating as one number; higher goes first. It is rounded to twentieths, so that the frontier needs few buckets. */
  score({ prior, evidence }: LinkRating): number {
    return Math.round(20 * (prior + (evidence ? weigh(evidence.features, LINK_WEIGHTS) : 0))) / 20;
  }

  save(): LinkStatistics {
    return structuredClone(this.#statistics);
  }

  #hubBonus(href: string): number {
    const { hubs } = this.#statistics;
    if (hubs.length < MAX_HUBS && !hubs.includes(href)) hubs.push(href);
    return hubs.includes(href) ? HUB_BONUS : 0;
  }

  #addEvidence({ path, names, contexts, kind }: LinkMatch, before?: LinkEvidence): LinkEvidence {
    const scorer = this.#scorer;
    const allNames = new Map(before?.names ?? path);
    for (const { counts } of names) addCounts(allNames, counts);
    const allContexts = new Map(before?.contexts);
    for (const counts of contexts) addCounts(allContexts, counts);
    const withPath = [path, ...names.map(({ counts }) => addCounts(new Map(path), counts))];
    const { bestWording = 0, exactName = 0, context = 0, isFaq = 0 } = before?.features ?? {};
    const features: LinkFeatures = {
      path: scorer.coverage(path),
      bestWording: Math.max(bestWording, ...withPath.map((counts) => scorer.coverage(counts))),
      exactName: Math.max(exactName, ...names.map((name) => scorer.nameScore(name))),
      allNames: scorer.bm25(allNames),
      context: Math.max(context, ...contexts.map((counts) => scorer.joinedCoverage(counts))),
      allText: scorer.bm25(addCounts(new Map(allNames), allContexts, CONTEXT)),
      isFaq: isFaq || Number(kind === 'faq'),
    };
    return { features, names: [...allNames], contexts: [...allContexts] };
  }
}

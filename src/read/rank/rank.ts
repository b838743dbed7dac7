import type { PageText, Span } from '../../core/page-text.js';
import { Structure } from '../../markdown/structure.js';
import { type Corpus, shortlist } from './candidates.js';
import { describeMatch, findUnusedWords, type MatchFeatures, matchConfidence } from './confidence.js';
import { excerptsIn } from './excerpts.js';
import { describeChunks, type ScoredChunk } from './features.js';
import { findLinkTexts } from './link-text.js';
import { orderChunks } from './order.js';
import type { Passage } from './passages.js';
import { likelySpans } from './prefilter.js';
import { RankQuery } from './query.js';
import { selectPassages } from './selection.js';

export interface RankOptions {
  /** For the formatted passages of all pages together. */
  maxLength: number;
  /** The same in bytes of UTF-8. */
  byteLimit?: number;
  /** What a page that is shown costs besides its URL and title. `false` if those are not paid for out of `maxLength`. */
  pageOverhead?: number | false;
}

export interface PagePassages {
  /** The page's index among the pages that were given. */
  index: number;
  url: string;
  title: string;
  /** Best first. */
  passages: Passage[];
}

/** How well a query matched. */
export interface MatchQuality {
  /** Nothing that was found is likely to answer the query. */
  weakMatch: boolean;
  /** The query's words that the pages never use, as the caller spelled them. */
  unusedWords: string[];
}

export interface Ranking extends MatchQuality {
  /** The pages with a passage to show, best first. */
  pages: PagePassages[];
  /** The places of the other pages with a good passage, for which there was no room. Best first. */
  unlisted: number[];
  /** From 0 to 1, and below a half for a weak match. It compares two rankings for one query. */
  confidence: number;
}

/** The scored chunks, before passages are chosen. training/ranking fits the weights on these. */
export interface Scores {
  /** In page order. */
  chunks: ScoredChunk[];
  /** The chunks that match the query, best first. */
  ranked: ScoredChunk[];
  match: MatchFeatures;
  /** The pages that cover the query as well as the best chunk does, but did not fit in the shortlist. */
  passedOver: number[];
}

const PAGE_OVERHEAD = 6;
const MIN_CHUNK = 80;
const MIN_CANDIDATES = 60;
const MAX_CANDIDATES = 400;
const CHARACTERS_PER_CANDIDATE = 100;
/** A weak match is seldom read to its end. */
const WEAK_LENGTH = 1200;

/** The passages of whole pages that best answer `query`, ranked together. */
export function rankPages(pages: (PageText & { url: string })[], query: string, options: RankOptions): Ranking {
  const parsed = new RankQuery(query);
  return rank(toCorpus(pages, parsed), parsed, options);
}

/** As `rankPages`, for excerpts that an index found. */
export function rankExcerpts(corpus: Corpus, query: string, options: RankOptions): Ranking {
  return rank(corpus, new RankQuery(query), options);
}

/** As `rankPages`, for a part of one page. */
export function rankSpan(structure: Structure, span: Span, query: string, maxLength: number): Ranking {
  const parsed = new RankQuery(query);
  const { title, text, url = '' } = structure.page;
  const excerpts = excerptsIn(structure, likelySpans(text, span, parsed));
  const links = url ? excerpts.flatMap((excerpt) => findLinkTexts({ ...structure.page, text: excerpt.text })) : [];
  return rank({ pages: [{ url, title, excerpts }], links }, parsed, { maxLength, pageOverhead: false });
}

export function toCorpus(pages: (PageText & { url: string })[], query: RankQuery): Corpus {
  return {
    pages: pages.map((page) => {
      const spans = likelySpans(page.text, { start: 0, end: page.text.length }, query);
      return { url: page.url, title: page.title, excerpts: excerptsIn(new Structure(page), spans) };
    }),
    links: pages.flatMap((page) => findLinkTexts(page)),
  };
}

export function scoreCorpus(corpus: Corpus, query: RankQuery, maxLength: number): Scores {
  const limit = Math.min(Math.max(MIN_CANDIDATES, maxLength / CHARACTERS_PER_CANDIDATE), MAX_CANDIDATES);
  const best = shortlist(corpus, query, limit);
  // A chunk leaves room for its label and markup, so that the best one fits whole.
  const maxChunk = Math.max(MIN_CHUNK, Math.floor(maxLength * 0.6));
  const titles = corpus.pages.map(({ title }) => title);
  const chunks = query.found.size > 0 ? describeChunks(best, titles, query, maxChunk) : [];
  const ranked = orderChunks(
    chunks,
    corpus.pages.map(({ url }) => url),
  );
  const shortlisted = new Set(best.candidates.map(({ source }) => source));
  const bar = ranked[0]?.features.bestWording || Number.POSITIVE_INFINITY;
  const passedOver = best.pageCoverages.flatMap((coverage, source) =>
    coverage >= 0.99 * bar && !shortlisted.has(source) ? source : [],
  );
  return { chunks, ranked, passedOver, match: describeMatch(ranked, query, best.size) };
}

function rank(corpus: Corpus, query: RankQuery, options: RankOptions): Ranking {
  const scores = scoreCorpus(corpus, query, options.maxLength);
  return { ...toRanking(scores, corpus.pages, options), unusedWords: findUnusedWords(query) };
}

/** Judges the match and fills the budget. */
export function toRanking(
  { chunks, ranked, passedOver, match }: Scores,
  heads: { url: string; title: string }[],
  { maxLength, byteLimit = Number.POSITIVE_INFINITY, pageOverhead = PAGE_OVERHEAD }: RankOptions,
): Omit<Ranking, 'unusedWords'> {
  const confidence = ranked.length > 0 ? matchConfidence(match) : 0;
  const weakMatch = confidence < 0.5;
  const length = weakMatch ? Math.min(maxLength, WEAK_LENGTH) : maxLength;
  // Text counts by whichever limit it uses more of.
  const measure = (text: string): number => Math.max(text.length, (Buffer.byteLength(text) * length) / byteLimit);
  const { passages, crowdedOut } = selectPassages(chunks, ranked, {
    maxLength: length,
    measure,
    pageCost: (source) =>
      pageOverhead === false ? 0 : measure(`${heads[source]?.url}${heads[source]?.title}`) + pageOverhead,
  });
  return {
    pages: [...passages].map(([index, own]) => {
      const { url, title } = heads[index] as (typeof heads)[number];
      return { index, url, title, passages: own };
    }),
    unlisted: weakMatch || crowdedOut.size === 0 ? [] : [...crowdedOut, ...passedOver],
    weakMatch,
    confidence,
  };
}

import type { PageText, Span } from '../../core/page-text.js';
import { Structure } from '../../markdown/structure.js';
import { Places } from '../place.js';
import { boilerplateSpans, withoutSpans } from './boilerplate.js';
import { type Corpus, shortlist } from './candidates.js';
import { describeMatch, findUnusedWords, type MatchFeatures, matchConfidence } from './confidence.js';
import { excerptsIn } from './excerpts.js';
import { describeChunks } from './features.js';
import { findLinkTexts } from './link-text.js';
import { linkedRanking } from './linked-ranking.js';
import { withNamedEntryFirst } from './named-entries.js';
import { orderChunks } from './order.js';
import type { Passage } from './passages.js';
import { likelySpans } from './prefilter.js';
import { RankQuery } from './query.js';
import { type RankedChunks, selectPassages } from './selection.js';
import { withSurroundings } from './surroundings.js';

interface PagePassages {
  /** The page's index among the pages that were given. */
  index: number;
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
export interface Scores extends RankedChunks, Pick<MatchQuality, 'unusedWords'> {
  match: MatchFeatures;
  /** The pages that cover the query as well as the best chunk does, but did not fit in the shortlist. */
  passedOver: number[];
}

/** Room for a label and the start of one passage. */
const MIN_LENGTH = 60;
const MIN_CHUNK = 80;
const MIN_CANDIDATES = 60;
const MAX_CANDIDATES = 400;
const CHARACTERS_PER_CANDIDATE = 100;
/** A weak match is seldom read to its end. */
const WEAK_LENGTH = 1200;

/** Scores the chunks of whole pages together, for passages of up to `maxLength`. `toRanking` then chooses among them. */
export function scorePages(pages: (PageText & { url: string })[], query: string, maxLength: number): Scores {
  const parsed = new RankQuery(query);
  return scoreCorpus(toCorpus(pages, parsed), parsed, maxLength);
}

/** As `scorePages`, for excerpts that an index found. */
export function scoreExcerpts(corpus: Corpus, query: string, maxLength: number): Scores {
  return scoreCorpus(corpus, new RankQuery(query), maxLength);
}

/** The passages in a part of one page that best answer `query`. */
export function rankSpan(structure: Structure, span: Span, query: string, maxLength: number): Ranking {
  const parsed = new RankQuery(query);
  const { title, text, url = '' } = structure.page;
  const excerpts = excerptsIn(structure, likelySpans(text, span, parsed));
  const links = url ? excerpts.flatMap((excerpt) => findLinkTexts({ ...structure.page, text: excerpt.text })) : [];
  const scores = scoreCorpus({ pages: [{ url, title, excerpts }], links }, parsed, maxLength);
  return linkedRanking((length) => toRanking(scores, length), [new Places(structure)], maxLength);
}

export function toCorpus(pages: (PageText & { url: string })[], query: RankQuery): Corpus {
  const structures = pages.map((page) => new Structure(page));
  const boilerplate = boilerplateSpans(structures, query.text);
  return {
    pages: pages.map((page, at) => {
      const likely = likelySpans(page.text, { start: 0, end: page.text.length }, query);
      const spans = withoutSpans(likely, boilerplate[at] ?? []);
      return { url: page.url, title: page.title, excerpts: excerptsIn(structures[at] as Structure, spans) };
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
  const urls = corpus.pages.map(({ url }) => url);
  const ranked = withNamedEntryFirst(orderChunks(chunks, urls), query.text, urls);
  const shortlisted = new Set(best.candidates.map(({ source }) => source));
  const bar = ranked[0]?.features.bestWording || Number.POSITIVE_INFINITY;
  const passedOver = best.pageCoverages.flatMap((coverage, source) =>
    coverage >= 0.99 * bar && !shortlisted.has(source) ? source : [],
  );
  return {
    chunks: withSurroundings(corpus, chunks, ranked, maxChunk),
    ranked,
    urls,
    passedOver,
    match: describeMatch(ranked, query, best.size),
    unusedWords: findUnusedWords(query),
  };
}

/** The range of lengths worth giving to `toRanking`, for a result that must fit in `maxLength`. */
export function passageLengths(maxLength: number): { least: number; most: number } {
  return { least: MIN_LENGTH, most: maxLength };
}

/** How likely it is that the best chunks answer the query, from 0 to 1. */
export function confidenceOf({ ranked, match }: Pick<Scores, 'ranked' | 'match'>): number {
  return ranked.length > 0 ? matchConfidence(match) : 0;
}

/** Judges the match, and chooses passages of up to `maxLength` with their labels. It is quick beside the scoring. */
export function toRanking(scores: Scores, maxLength: number): Ranking {
  const { passedOver, unusedWords } = scores;
  const confidence = confidenceOf(scores);
  const weakMatch = confidence < 0.5;
  const length = weakMatch ? Math.min(maxLength, WEAK_LENGTH) : maxLength;
  const { passages, crowdedOut } = selectPassages(scores, length, weakMatch);
  return {
    pages: [...passages].map(([index, own]) => ({ index, passages: own })),
    unlisted: weakMatch || crowdedOut.size === 0 ? [] : [...crowdedOut, ...passedOver],
    weakMatch,
    unusedWords,
    confidence,
  };
}

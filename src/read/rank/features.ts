import { addCounts, max, normalize, sum } from './bm25.js';
import { type Candidate, type Shortlist, withColumns } from './candidates.js';
import { type Chunk, type Segment, splitIntoChunks } from './chunks.js';
import { excerptWords } from './excerpts.js';
import type { Counts, RankQuery } from './query.js';
import { isStopWord, type Token, tokenize } from './terms.js';

/** The inputs of the model that scores a chunk. A "relative" score is divided by the best among all chunks. */
interface ChunkFeatures {
  /** Relative BM25 of the chunk's words, its headings and the rest of its excerpt. */
  bm25: number;
  /** Relative BM25 of the chunk's own words alone. */
  ownWords: number;
  /** The share of a wording's terms that the chunk and its headings hold: for the best wording, and on average. */
  bestWording: number;
  meanWording: number;
  /** Relative BM25 of the chunk's excerpt and of its page. */
  excerpt: number;
  page: number;
  /** How well the chunk's heading or defined term, and its page's title, name what is asked. */
  heading: number;
  title: number;
  /** How well link text names what is asked: for links to the chunk, and for links to anywhere on its page. */
  linkText: number;
  pageLinkText: number;
  /** How far the chunk shares the rare words of the best chunks. */
  feedback: number;
  opensSection: number;
  opensPage: number;
  isCode: number;
  isNavigation: number;
  isReleaseNote: number;
  /** From 0 for a paragraph to 1 for a few words. */
  shortness: number;
}

/** Fitted by training/ranking. */
export const CHUNK_WEIGHTS: ChunkFeatures = {
  bm25: 2.09,
  ownWords: 1.97,
  bestWording: 2.01,
  meanWording: 0.56,
  excerpt: 1.91,
  page: 2.24,
  heading: 1.11,
  title: 0.29,
  linkText: 1.4,
  pageLinkText: 1.57,
  feedback: 0.81,
  opensSection: 0.95,
  opensPage: 1.5,
  isCode: -1.92,
  isNavigation: -0.22,
  isReleaseNote: -0.52,
  shortness: -0.02,
};

export interface ScoredChunk {
  candidate: Candidate;
  chunk: Chunk;
  features: ChunkFeatures;
  /** The weighted sum of the features: a log-odds, so only differences mean anything. */
  score: number;
}

/** What a word elsewhere in the excerpt counts for, where a word of the chunk is 1. */
const EXCERPT = 0.3;
/** A link's worth halves over this many characters from the place that it leads to. */
const LINK_REACH = 600;
const USUAL_CHUNK_WORDS = 25;
const RELEASE_NOTES = /\b(?:release (?:notes?|history|\d)|change ?log|what[’']s new|version history)/i;
const RELATIVE = ['bm25', 'ownWords', 'excerpt', 'page'] as const;

/** The second stage of ranking: the chunks of the shortlisted excerpts, in page order, for `orderChunks` to score. */
export function describeChunks(
  { candidates, scorer }: Shortlist,
  titles: string[],
  query: RankQuery,
  maxChunk: number,
): ScoredChunk[] {
  const scored = candidates.flatMap((candidate) => {
    const { excerpt, context, body, linked } = candidate;
    const heading = scorer.nameScore(candidate.heading);
    const title = scorer.nameScore(candidate.title);
    const isReleaseNote = Number(RELEASE_NOTES.test(`${titles[candidate.source]} ${excerpt.headings.join(' ')}`));
    return splitIntoChunks(excerpt, maxChunk).map((chunk, place) => {
      const words = chunk.segments.map((segment) => segment.words).join('\n');
      const json = chunk.segments[0]?.block.json;
      // The keys above a piece of JSON are its subject, as much as those that it shows.
      const keys = json && [...excerpt.headings, json.keys].join('\n');
      const tokens = tokenize(words);
      const tally = withColumns(query.tally(keys ? `${keys}\n${words}` : tokens), columnsAbove(chunk, query));
      const own = normalize(tally, USUAL_CHUNK_WORDS);
      const coverages = scorer.coverages(addCounts(new Map(context), tally.counts));
      const reached = linked.filter(({ index }) => index < chunk.end);
      const features: ChunkFeatures = {
        bm25: scorer.bm25(addCounts(addCounts(new Map(own), context), body, EXCERPT)),
        ownWords: scorer.bm25(own),
        bestWording: max(coverages),
        meanWording: sum(coverages) / (coverages.length || 1),
        excerpt: candidate.score,
        page: candidate.pageScore,
        heading,
        title,
        linkText: max(
          reached.map(({ index, score }) => score * 0.5 ** (Math.max(0, chunk.start - index) / LINK_REACH)),
        ),
        pageLinkText: candidate.pageLinked,
        feedback: 0,
        opensSection: Number(place === 0 && excerpt.nameEnd > 0),
        opensPage: 0.5 ** ((excerpt.start + chunk.start) / 1000),
        isCode: Number(chunk.segments[0]?.block.kind === 'fenced'),
        isNavigation: Number(chunk.segments.every(({ isNavigation }) => isNavigation)),
        isReleaseNote,
        shortness: Math.max(0, 1 - tally.length / USUAL_CHUNK_WORDS),
      };
      return { candidate, chunk, features, tokens };
    });
  });
  for (const name of RELATIVE) {
    const best = max(scored.map(({ features }) => features[name])) || 1;
    for (const { features } of scored) features[name] /= best;
  }
  const likeness = relevanceFeedback(
    scored.map(({ tokens, features }) => ({ tokens, score: features.bm25 * (1 - features.isNavigation) })),
    query,
  );
  return scored.map(({ candidate, chunk, features }, index) => {
    features.feedback = likeness[index] ?? 0;
    return { candidate, chunk, features, score: 0 };
  });
}

/** The query's terms in the header of the table that the chunk is a row of, unless the chunk includes the header. */
function columnsAbove({ segments }: Chunk, query: RankQuery): Counts {
  const { block, start } = segments[0] as Segment;
  if (block.kind !== 'table' || start < block.bodyStart) return new Map();
  return query.tally(excerptWords({ text: block.opening ?? '' })).counts;
}

/** How many of the best texts give feedback, and with how many words. */
const TOP_K = 4;
const FEEDBACK_WORDS = 30;

/** Pseudo-relevance feedback: how far each text shares the rare words of the best ones, from 0 to 1. */
function relevanceFeedback(texts: { tokens: Token[]; score: number }[], query: RankQuery): number[] {
  const votes = new Map<string, number>();
  for (const { tokens, score } of [...texts].sort((a, b) => b.score - a.score).slice(0, TOP_K)) {
    const words = new Set(tokens.flatMap(({ words }) => words).filter((word) => !isStopWord(word)));
    for (const word of words) {
      if (!query.terms.has(word)) votes.set(word, (votes.get(word) ?? 0) + score / Math.sqrt(words.size));
    }
  }
  const textsByWord = new Map([...votes.keys()].map((word): [string, Set<number>] => [word, new Set()]));
  for (const [index, { tokens }] of texts.entries()) {
    for (const { words } of tokens) for (const word of words) textsByWord.get(word)?.add(index);
  }
  const telling = [...textsByWord]
    .filter(([, indexes]) => indexes.size > 1)
    .map(([word, indexes]) => ({ indexes, weight: (votes.get(word) ?? 0) * Math.log(texts.length / indexes.size) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, FEEDBACK_WORDS);
  const sums = texts.map(() => 0);
  for (const { indexes, weight } of telling) for (const index of indexes) sums[index] = (sums[index] ?? 0) + weight;
  const most = max(sums) || 1;
  return sums.map((sum) => sum / most);
}

import { max } from './bm25.js';
import type { ScoredChunk } from './features.js';
import { weigh } from './linear-model.js';
import type { RankQuery } from './query.js';

/** The inputs of the model that judges whether the pages answer a query. */
export interface MatchFeatures {
  bias: number;
  /** The share of a wording's terms in one of the best chunks or a link to it: for the best wording, and on average. */
  bestWording: number;
  meanWording: number;
  /** The share of the query's words that the pages never use, even as synonyms; scaled down for a small corpus. */
  unusedShare: number;
  /** Whether a capitalised word is unused, scaled likewise. Such a word likely names the question's subject. */
  unusedName: number;
  /** The share of the other wordings that repeat an unused word, which the question then hangs on. Scaled likewise. */
  unusedInWordings: number;
  /** How well a heading or a link names what is asked. */
  named: number;
  hasWordings: number;
  /** The same, but 0 for a small corpus. In much text, one of several wordings finds some passage by chance. */
  wordingsInBulk: number;
  /** Logarithms of the words in a wording and of the excerpts that were searched. */
  queryLength: number;
  corpusSize: number;
}

/** Fitted by training/ranking; `unusedInWordings` and `wordingsInBulk` then alone, on questions near a site's subject. */
export const MATCH_WEIGHTS: MatchFeatures = {
  bias: -1.62,
  bestWording: 4.7,
  meanWording: 4.52,
  unusedShare: -4.56,
  unusedName: -1.78,
  unusedInWordings: -2.74,
  named: 2.57,
  hasWordings: -0.77,
  wordingsInBulk: -1.47,
  queryLength: 1,
  corpusSize: -4.39,
};

const TOP_K = 5;
/** From this many excerpts on, an unused word counts in full as a sign that the pages lack the answer. */
const LARGE_CORPUS = 2000;
/** A smaller corpus counts as this many excerpts, since the weights were fitted on few that were smaller. */
const SMALL_CORPUS = 45;

/** The query's words that occur in none of the texts tallied, as the caller spelled them. */
export function findUnusedWords(query: RankQuery): string[] {
  const unused = [...query.words].filter(([, [term = -1]]) => !query.used.has(term));
  return unused
    .filter(([, [term]], index) => unused.findIndex(([, [other]]) => other === term) === index)
    .map(([word]) => word);
}

/** `ranked` is best first. */
export function describeMatch(ranked: ScoredChunk[], query: RankQuery, corpusSize: number): MatchFeatures {
  const best = ranked.slice(0, TOP_K).map(({ features }) => features);
  const all = [...query.words];
  // An identifier counts as used if the pages have at least half of its terms.
  const unused = all.filter(([, terms]) => terms.filter((term) => query.found.has(term)).length < terms.length / 2);
  const size = Math.log(Math.min(Math.max(corpusSize, SMALL_CORPUS), LARGE_CORPUS)) / Math.log(LARGE_CORPUS);
  const bulk = Math.max(0, 2 * size - 1);
  const repeats = unused.map(([, [term = -1]]) =>
    query.used.has(term) ? 0 : query.wordings.filter((wording) => wording.has(term)).length - 1,
  );
  return {
    bias: 1,
    bestWording: max(best.flatMap(({ bestWording, linkText }) => [bestWording, linkText])),
    meanWording: max(best.map(({ meanWording }) => meanWording)),
    unusedShare: (size * unused.length) / (all.length || 1),
    unusedName: size * Number(unused.some(([word]) => /\p{Lu}/u.test(word))),
    unusedInWordings: (bulk * max(repeats)) / Math.max(1, query.wordings.length - 1),
    named: max(best.flatMap(({ heading, linkText }) => [heading, linkText])),
    hasWordings: Number(query.wordings.length > 1),
    wordingsInBulk: Number(query.wordings.length > 1) * Math.min(1, 2 * bulk),
    queryLength: Math.log(Math.min(12, 1 + all.length / (query.wordings.length || 1))),
    corpusSize: size,
  };
}

/** From 0 to 1, by logistic regression. Below a half, the match is weak. */
export function matchConfidence(features: MatchFeatures): number {
  return 1 / (1 + Math.exp(-weigh(features, MATCH_WEIGHTS)));
}

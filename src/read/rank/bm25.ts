import type { Counts, RankQuery, Tally } from './query.js';

/** `Counts`, or a list of their entries. */
type Entries = Iterable<[term: number, count: number]>;

/** How many texts there are, and how many of them hold each term or pair of a query, by its number. */
export interface Frequencies {
  total: number;
  documentFrequency: number[];
}

// recall/ shortlists with these numbers too. Its stored postings depend on LENGTH_EFFECT, HEADING_WEIGHT and
// TITLE_WEIGHT, so a change to one of those needs a new TOKENIZER_VERSION.
/** What a word counts for in the nearest heading, and in the page's title, where a word of the text is 1. */
export const HEADING_WEIGHT = 0.8;
export const TITLE_WEIGHT = 0.3;
/** BM25's k1 and b. */
export const SATURATION = 1.2;
const LENGTH_EFFECT = 0.6;
/** Flattens the IDF. An everyday word is rare in a manual too, and must not outweigh the rest of the question. */
const IDF_POWER = 0.6;

/** Scores counts of a query's terms by their IDF. Every score is from 0 to 1, whatever the query's length. */
export class Scorer {
  readonly #weights: number[];
  readonly #total: number;
  /** The numbers that stand for terms, not for pairs. */
  readonly #terms: Set<number>;
  /** For each wording, each term's share of it. */
  readonly #shares: Map<number, number>[];

  constructor(query: RankQuery, { total, documentFrequency }: Frequencies) {
    const idf = query.weights.map((_, term) => inverseFrequency(total, documentFrequency[term] ?? 0));
    this.#weights = query.weights.map((weight, term) => weight * (idf[term] ?? 0));
    this.#total = sum(this.#weights) || 1;
    this.#terms = new Set(query.terms.values());
    this.#shares = query.wordings.map((wording) => {
      const weights = [...wording].map(([term, weight]) => [term, weight * (idf[term] ?? 0)] as const);
      const all = sum(weights.map(([, weight]) => weight)) || 1;
      return new Map(weights.map(([term, weight]) => [term, weight / all]));
    });
  }

  /** BM25 for all the wordings joined. The counts are already normalised for length. */
  bm25(counts: Entries): number {
    let score = 0;
    for (const [term, count] of counts) score += ((this.#weights[term] ?? 0) * count) / (count + SATURATION);
    return score / this.#total;
  }

  /** For each wording, the weighted share of its terms that `counts` holds. */
  coverages(counts: Entries): number[] {
    return this.#shares.map((shares) => {
      let covered = 0;
      for (const [term, count] of counts) covered += (shares.get(term) ?? 0) * Math.min(1, count);
      return covered;
    });
  }

  /** The highest of the `coverages`. */
  coverage(counts: Entries): number {
    return max(this.coverages(counts));
  }

  /** The weighted share of all the wordings' terms that `counts` holds. */
  joinedCoverage(counts: Entries): number {
    let covered = 0;
    for (const [term, count] of counts) covered += (this.#weights[term] ?? 0) * Math.min(1, count);
    return covered / this.#total;
  }

  /** How well a short name, such as a heading or a link's text, says what the query asks and nothing else. */
  nameScore({ counts, length }: { counts: Entries; length: number }): number {
    let matched = 0;
    for (const [term, count] of counts) if (this.#terms.has(term)) matched += count;
    return matched && this.coverage(counts) * Math.sqrt(Math.min(1, (matched + 1) / (length + 1)));
  }
}

/** Counts the texts that hold each term. A text with only a synonym or an affix of it counts as a fraction. */
export function countFrequencies(all: Counts[]): Frequencies {
  const documentFrequency: number[] = [];
  for (const counts of all)
    for (const [term, count] of counts) documentFrequency[term] = (documentFrequency[term] ?? 0) + Math.min(1, count);
  return { total: all.length, documentFrequency: Array.from(documentFrequency, (held) => held ?? 0) };
}

/** BM25's IDF, flattened. A term that no text has counts as in one text, or it would weigh most and find nothing. */
export function inverseFrequency(total: number, documentFrequency: number): number {
  const held = Math.min(total, Math.max(documentFrequency, 1));
  return Math.log(1 + (total - held + 0.5) / (held + 0.5)) ** IDF_POWER;
}

/** BM25's length normalisation: what one occurrence counts for in a text of `length` words. */
export function lengthFactor(length: number, meanLength: number): number {
  return 1 / (1 + LENGTH_EFFECT * (length / (meanLength || 1) - 1));
}

export function normalize({ counts, length }: Tally, meanLength: number): Counts {
  return addCounts(new Map(), counts, lengthFactor(length, meanLength));
}

export function addCounts(to: Counts, from: Entries, factor = 1): Counts {
  for (const [term, count] of from) to.set(term, (to.get(term) ?? 0) + count * factor);
  return to;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function max(values: number[]): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

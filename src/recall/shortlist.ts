import { inverseFrequency, SATURATION } from '../read/rank/bm25.js';
import { MIN_AFFIX, type SearchTerm, STRENGTH } from '../read/rank/query.js';
import type { Database } from './database.js';
import { IDS_PER_PAGE, LEVELS, readPostings, reversedTerm } from './postings.js';
import type { SearchSpace } from './search-space.js';

/** Only this many terms, the heaviest, are looked up. Those of a longer query still count in the ranker. */
const MAX_TERMS = 60;
/** A look-up by prefix drops this many of the term's last letters, in which inflections differ. */
const ENDING = 2;
/** Once a word has given this many postings, its lower levels are skipped. That bounds the time in a large index. */
const ENOUGH = { postings: 10_000, ofSynonym: 1500 };
/**
 * By the highest level that was skipped: about how many postings were skipped for each one read. It lets a common
 * word's document frequency be estimated from its top levels alone.
 */
const SKIPPED_PER_READ = [0.2, 0.5, 1.4, 5, 20];

interface Shortlisted {
  /** The ids of the best excerpts of text and of the best lists of links, best first. */
  texts: number[];
  linkLists: number[];
  /** How many excerpts hold each term. */
  frequencies: Record<string, number>;
  /** What each term and synonym is worth, IDF included. */
  weights: Map<string, number>;
}

/** BM25, a term at a time. IDF comes from the search space alone, so other sites and hidden pages have no say. */
export function shortlistExcerpts(
  database: Database,
  space: SearchSpace,
  searchTerms: SearchTerm[],
  limits: { texts: number; linkLists: number },
): Shortlisted {
  const scores = new Accumulator(space);
  const frequencies: Record<string, number> = Object.create(null);
  const weights = new Map<string, number>();

  /** Counts a word's postings, from the highest level down until it has `enough`. Gives about how many it skipped. */
  function count(word: { term: string; isPrefix: boolean }, strength: number, enough: number, lowest = 0): number {
    let [found, level] = [0, LEVELS.length - 1];
    for (; level >= lowest && found < enough; level--) {
      found += scores.count(readPostings(database, word, level, space.range), strength * (LEVELS[level] as number));
    }
    return found * (SKIPPED_PER_READ[level] ?? 0);
  }

  for (const { term, weight, isPrefix, synonyms } of searchTerms
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, MAX_TERMS)) {
    const skipped = count({ term, isPrefix: false }, 1, ENOUGH.postings);
    // Outside English: other inflections, and the compounds that start or end with the term.
    const affixes = isPrefix ? [term.slice(0, Math.max(MIN_AFFIX, term.length - ENDING)), reversedTerm(term)] : [];
    for (const affix of affixes) count({ term: affix, isPrefix }, STRENGTH.foreignAffix, ENOUGH.postings);
    const held = Math.min(space.size, scores.documentFrequency + skipped);
    // Level 0 is not read for synonyms: it mostly means that the word is in the title alone, which says too little.
    for (const synonym of synonyms)
      count({ term: synonym.term, isPrefix: false }, synonym.strength, ENOUGH.ofSynonym, 1);

    const frequency = (held + Math.min(space.size, scores.documentFrequency + skipped)) / 2;
    const worth = weight * inverseFrequency(space.size, frequency);
    scores.endTerm(worth);
    frequencies[term] = held;
    for (const word of [...synonyms, { term, strength: 1 }]) {
      weights.set(word.term, Math.max(weights.get(word.term) ?? 0, worth * word.strength));
    }
  }
  return {
    texts: scores.best(limits.texts, false),
    linkLists: scores.best(limits.linkLists, true),
    frequencies,
    weights,
  };
}

/** The score of every excerpt in a search space. */
class Accumulator {
  /** How many excerpts hold the current term. */
  documentFrequency = 0;
  readonly #scores: Float32Array;
  /** The current term's frequency in each excerpt. */
  readonly #frequencies: Float32Array;
  readonly #matching: Int32Array;
  readonly #isLinkList: Uint8Array;

  constructor(private readonly space: SearchSpace) {
    this.#scores = new Float32Array(space.size);
    this.#frequencies = new Float32Array(space.size);
    this.#matching = new Int32Array(space.size);
    this.#isLinkList = new Uint8Array(space.size);
  }

  /** Notes that the excerpts `ids`, in order, hold the current term. Gives how many of them are in the space. */
  count(ids: number[], frequency: number): number {
    const frequencies = this.#frequencies;
    let [firstId, start, found] = [-IDS_PER_PAGE, -1, 0];
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index] as number;
      if (id - firstId >= IDS_PER_PAGE) {
        const page = Math.floor(id / IDS_PER_PAGE);
        firstId = page * IDS_PER_PAGE;
        start = this.space.starts.get(page) ?? -1;
      }
      if (start < 0) continue;
      const at = start + ((id - firstId) >> 1);
      const before = frequencies[at] as number;
      if (before === 0) this.#matching[this.documentFrequency++] = at;
      if (before < frequency) frequencies[at] = frequency;
      this.#isLinkList[at] = (id - firstId) & 1;
      found++;
    }
    return found;
  }

  endTerm(weight: number): void {
    for (let index = 0; index < this.documentFrequency; index++) {
      const at = this.#matching[index] as number;
      const frequency = this.#frequencies[at] as number;
      this.#scores[at] = (this.#scores[at] as number) + (weight * frequency) / (frequency + SATURATION);
      this.#frequencies[at] = 0;
    }
    this.documentFrequency = 0;
  }

  /** The best ids among lists of links, or among other excerpts. Cutting at twice `limit` keeps this linear. */
  best(limit: number, isLinkList: boolean): number[] {
    const scores = this.#scores;
    let best: number[] = [];
    let threshold = 0;
    const cut = (): number[] => best.sort((a, b) => (scores[b] as number) - (scores[a] as number)).slice(0, limit);
    for (let at = 0; at < scores.length; at++) {
      if ((scores[at] as number) <= threshold || this.#isLinkList[at] !== Number(isLinkList)) continue;
      if (best.push(at) < 2 * limit) continue;
      best = cut();
      threshold = scores[best.at(-1) as number] as number;
    }
    return cut().map((at) => this.space.idOf(at, isLinkList));
  }
}

import { sumBy } from '../../../core/collections.js';
import type { Container } from './containers.js';
import type { Name } from './names.js';
import type { PageStats } from './page-stats.js';
import type { Row } from './row.js';

/** Words by hash, and for each a score from -100 (only in boilerplate) to 100 (only in content). */
interface ScoredWords {
  words: number[];
  scores: number[];
}

/** What `WordScores.get` gives for a word that training did not score. */
const UNKNOWN = -128;

const EMPTY = -1;

/** A hash table with open addressing. Every word of a page is looked up, which takes a `Map` three times as long. */
class WordScores {
  readonly #words: Int32Array;
  readonly #scores: Int8Array;
  readonly #shift: number;

  constructor({ words, scores }: ScoredWords) {
    // At most half of the slots are filled.
    this.#shift = Math.clz32(words.length * 2 + 1);
    this.#words = new Int32Array(2 ** (32 - this.#shift)).fill(EMPTY);
    this.#scores = new Int8Array(this.#words.length).fill(UNKNOWN);
    words.forEach((word, at) => {
      const slot = this.#slotOf(word);
      this.#words[slot] = word;
      this.#scores[slot] = scores[at] ?? 0;
    });
  }

  get(word: number): number {
    return this.#scores[this.#slotOf(word)] as number;
  }

  #slotOf(word: number): number {
    const words = this.#words;
    let slot = Math.imul(word, 0x9e3779b1) >>> this.#shift;
    while (words[slot] !== word && words[slot] !== EMPTY) slot = (slot + 1) & (words.length - 1);
    return slot;
  }
}

/** What training learnt of words. */
export interface Lexicon {
  /** The words of classes and ids, scored by the text under such an element. */
  names: WordScores;
  /** The words of classes and ids, scored by how much the text inside the element outscores the text around it. */
  lifts: WordScores;
  /** The words of headings, by the text under them. */
  headings: WordScores;
  /** The words of short rows, such as buttons and bylines, and those of longer rows. */
  labels: WordScores;
  sentences: WordScores;
}

export type StoredLexicon = Record<keyof Lexicon, ScoredWords>;

export function loadLexicon({ names, lifts, headings, labels, sentences }: StoredLexicon): Lexicon {
  return {
    names: new WordScores(names),
    lifts: new WordScores(lifts),
    headings: new WordScores(headings),
    labels: new WordScores(labels),
    sentences: new WordScores(sentences),
  };
}

const LABEL_SIZE = 60;

export function isLabel(row: Row): boolean {
  return row.size < LABEL_SIZE;
}

function scoreName(name: Name, { names, lifts }: Lexicon): void {
  const known = name.words.filter((word) => names.get(word) !== UNKNOWN);
  const scores = known.map((word) => names.get(word));
  const knownLifts = known.map((word) => lifts.get(word));
  name.isKnown = known.length > 0;
  name.worst = Math.min(100, ...scores);
  name.best = Math.max(-100, ...scores);
  name.worstLift = Math.min(0, ...knownLifts);
  name.lift = (sumBy(knownLifts, Number) / Math.sqrt(known.length || 1)) | 0;
}

function inheritNames(container: Container, rows: number): void {
  const { parent, name } = container;
  const { isKnown } = name;
  // A wrapper of nearly the whole page is named after the layout, and says little of any one block.
  const isLocal = isKnown && (container.end - container.first) * 10 < rows * 9;
  container.nearestWorst = isKnown ? name.worst : parent.nearestWorst;
  container.nearestBest = isKnown ? name.best : parent.nearestBest;
  container.worst = isLocal ? Math.min(parent.worst, name.worst) : parent.worst;
  container.best = isLocal ? Math.max(parent.best, name.best) : parent.best;
  container.worstLift = isLocal ? Math.min(parent.worstLift, name.worstLift) : parent.worstLift;
  container.totalLift = parent.totalLift + (isLocal ? name.lift : 0);
  container.recentLift = isKnown ? (0.6 * parent.recentLift + name.lift) | 0 : parent.recentLift;
  container.recentScore = isKnown
    ? (0.7 * parent.recentScore + 0.15 * (name.worst + name.best)) | 0
    : parent.recentScore;
}

function scoreWords(row: Row, words: number[], scores: WordScores): void {
  const { firstWord, endWord } = row.text;
  let total = 0;
  for (let at = firstWord; at < endWord; at++) {
    const score = scores.get(words[at] as number);
    if (score !== UNKNOWN) total += score;
  }
  row.wordScore = (total / (endWord - firstWord + 1)) | 0;
}

/** Sets every field of the page that depends on the lexicon. */
export function applyLexicon(page: PageStats, lexicon: Lexicon): void {
  const { rows, words, containers } = page;
  for (const name of containers.names) scoreName(name, lexicon);
  for (const container of containers.all) inheritNames(container, rows.length);
  for (const group of page.groups) group.wordScore = 0;
  for (const row of rows) {
    scoreWords(row, words, row.level > 0 ? lexicon.headings : isLabel(row) ? lexicon.labels : lexicon.sentences);
    row.group.wordScore += row.wordScore * row.size;
  }
  for (const section of page.sections) {
    section.headingScore = section.heading?.wordScore ?? 0;
    section.worstHeadingScore = Math.min(section.headingScore, section.outer?.worstHeadingScore ?? 0);
  }
  page.wordScore = page.sum((row) => row.wordScore * row.size);
}

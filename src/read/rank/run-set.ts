import type { ScoredChunk } from './features.js';
import {
  buildPassage,
  findDefaultSentence,
  formatPassage,
  gapBetween,
  PASSAGE_SEPARATOR,
  type Passage,
  type PlacedChunk,
  shortened,
} from './passages.js';

/** Chunks `first` to `last`, which have only white space between them. */
interface Run {
  source: number;
  first: number;
  last: number;
  passage: Passage;
}

/** Text up to this long between two passages is shown, since that saves a label and reads better. */
const MAX_GAP = 300;

/** The runs chosen so far, each with its passage. A chunk that is added beside a run joins that run. */
export class RunSet {
  spent = 0;
  readonly #chunks: ScoredChunk[];
  readonly #maxLength: number;
  #runs: Run[] = [];

  constructor(chunks: ScoredChunk[], maxLength: number) {
    this.#chunks = chunks;
    this.#maxLength = maxLength;
  }

  /** Adds a chunk, or gives false if it does not fit. The first passage is shortened until it fits. */
  add(index: number, ownScore: number): boolean {
    if (this.#has(index)) return true;
    const { source } = (this.#chunks[index] as ScoredChunk).candidate;
    const before = this.#runs.find(({ last }) => last === index - 1 && this.#touches(last));
    const after = this.#runs.find(({ first }) => first === index + 1 && this.#touches(index));
    const joined = [before, after].filter((run) => run !== undefined);
    const others = this.#runs.filter((run) => !joined.includes(run));
    const first = before?.first ?? index;
    const last = after?.last ?? index;
    const score = Math.max(ownScore, ...joined.map(({ passage }) => passage.score));

    const spent = joined.reduce((total, run) => total - this.#cost(run.passage), this.spent);
    const room = this.#maxLength - spent;
    const whole = this.#build(first, last, score, others);
    const fits = this.#cost(whole) - PASSAGE_SEPARATOR.length <= room;
    const passage = fits ? whole : this.#runs.length === 0 && shortened(whole, room);
    if (!passage) return false;
    this.spent = fits ? spent + this.#cost(passage) : this.#maxLength;
    this.#runs = [...others, { source, first, last, passage }];
    return true;
  }

  /** The short chunks that alone lie between the one at `index` and another passage of its excerpt. */
  gapsBeside(index: number): number[] {
    const { candidate } = this.#chunks[index] as ScoredChunk;
    return [-1, 1]
      .filter((step) => this.#chunks[index + 2 * step]?.candidate === candidate && this.#has(index + 2 * step))
      .map((step) => index + step)
      .filter((gap) => this.#isShortProse(gap));
  }

  byPage(): Map<number, Passage[]> {
    const pages = new Map<number, Passage[]>();
    for (const { source, passage } of this.#runs.sort(
      (a, b) => b.passage.score - a.passage.score || a.first - b.first,
    )) {
      pages.set(source, [...(pages.get(source) ?? []), passage]);
    }
    return pages;
  }

  #has(index: number): boolean {
    return this.#runs.some(({ first, last }) => first <= index && index <= last);
  }

  #isShortProse(index: number): boolean {
    const { length, segments } = (this.#chunks[index] as ScoredChunk).chunk;
    return length <= MAX_GAP && !segments[0]?.block.group;
  }

  #cost(passage: Passage): number {
    return formatPassage(passage).length + PASSAGE_SEPARATOR.length;
  }

  #placed(index: number): PlacedChunk {
    const { candidate, chunk } = this.#chunks[index] as ScoredChunk;
    return { excerpt: candidate.excerpt, chunk };
  }

  #touches(left: number): boolean {
    const isOnePage = this.#chunks[left]?.candidate.source === this.#chunks[left + 1]?.candidate.source;
    return isOnePage && gapBetween(this.#placed(left), this.#placed(left + 1)) !== undefined;
  }

  /** A run's passage. The sentence that gives its entry's default value is appended if no passage shows it. */
  #build(first: number, last: number, score: number, others: Run[]): Passage {
    const run = Array.from({ length: last - first + 1 }, (_, offset) => this.#placed(first + offset));
    const passage = buildPassage(run, score);
    const { candidate } = this.#chunks[first] as ScoredChunk;
    let index = first;
    while (this.#chunks[index - 1]?.candidate === candidate) index--;
    for (; this.#chunks[index]?.candidate === candidate; index++) {
      const sentence = findDefaultSentence(this.#placed(index));
      if (!sentence) continue;
      const isShown =
        (index >= first && index <= last) ||
        others.some(
          (run) =>
            run.source === candidate.source &&
            run.passage.heading === passage.heading &&
            run.passage.text.includes(sentence),
        );
      return isShown ? passage : { ...passage, text: `${passage.text}\n\n… ${sentence}` };
    }
    return passage;
  }
}

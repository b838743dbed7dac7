import type { Copies } from './copies.js';
import type { PlacedChunk } from './endings.js';
import type { ScoredChunk } from './features.js';
import { buildPassage, formatPassage, gapBetween, PASSAGE_SEPARATOR, type Passage, shortened } from './passages.js';
import { placed } from './surroundings.js';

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
  readonly #copies: Copies;
  #runs: Run[] = [];

  constructor(chunks: ScoredChunk[], copies: Copies, maxLength: number) {
    this.#copies = copies;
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
    const whole = this.#build(first, last, score);
    const fits = this.#cost(whole) - PASSAGE_SEPARATOR.length <= room;
    const passage = fits ? whole : this.#runs.length === 0 && shortened(whole, room);
    if (!passage) return false;
    this.spent = fits ? spent + this.#cost(passage) : this.#maxLength;
    this.#runs = [...others, { source, first, last, passage }];
    return true;
  }

  /** Adds chunks in order, until one does not fit. */
  addWhileFitting(places: number[], score: number): boolean {
    return places.every((index) => this.add(index, score));
  }

  /** Adds all of the chunks, or none. */
  addAll(places: number[], score: number): boolean {
    const [runs, spent] = [this.#runs, this.spent];
    if (this.addWhileFitting(places, score)) return true;
    [this.#runs, this.spent] = [runs, spent];
    return false;
  }

  /** The passage that shows a chunk. */
  passageAt(index: number): Passage | undefined {
    return this.#runs.find(({ first, last }) => first <= index && index <= last)?.passage;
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
    return this.passageAt(index) !== undefined;
  }

  #isShortProse(index: number): boolean {
    const { length, segments } = (this.#chunks[index] as ScoredChunk).chunk;
    return length <= MAX_GAP && !segments[0]?.block.group;
  }

  #cost(passage: Passage): number {
    return formatPassage(passage).length + PASSAGE_SEPARATOR.length;
  }

  #placed(index: number): PlacedChunk {
    return placed(this.#chunks[index] as ScoredChunk);
  }

  #touches(left: number): boolean {
    const isOnePage = this.#chunks[left]?.candidate.source === this.#chunks[left + 1]?.candidate.source;
    return isOnePage && gapBetween(this.#placed(left), this.#placed(left + 1)) !== undefined;
  }

  #build(first: number, last: number, score: number): Passage {
    const passage = buildPassage(this.#chunks.slice(first, last + 1).map(placed), score);
    const otherUrls = this.#copies.otherUrls(first, last);
    return otherUrls.length > 0 ? { ...passage, otherUrls } : passage;
  }
}

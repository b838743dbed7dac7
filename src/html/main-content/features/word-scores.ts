/** Words by hash, and for each a score from -100 (only in boilerplate) to 100 (only in content). */
export interface ScoredWords {
  words: number[];
  scores: number[];
}

/** What `WordScores.get` gives for a word that training did not score. */
export const UNKNOWN = -128;

const EMPTY = -1;

/** A hash table with open addressing. Every word of a page is looked up, which takes a `Map` three times as long. */
export class WordScores {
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

import { pointerOf } from './chunks.js';
import type { ScoredChunk } from './features.js';

/** A text shorter than this is a copy only under the same heading. */
const MIN_TELLING = 100;
const MAX_OTHER_URLS = 10;

/** Finds the text that several pages share, as a manual's versions and mirrors do. */
export class Copies {
  readonly #chunks: ScoredChunk[];
  readonly #urls: string[];
  readonly #keys: string[];
  readonly #holders = new Map<string, Set<string>>();

  /** `urls` are those of the corpus's pages. */
  constructor(chunks: ScoredChunk[], urls: string[]) {
    this.#chunks = chunks;
    this.#urls = urls;
    this.#keys = chunks.map(({ chunk, candidate: { excerpt, source } }) => {
      const words = chunk.segments.map((segment) => segment.words).join('\n');
      // Two entries, or values of JSON, often share a sentence, and it says something else under each name.
      const pointer = pointerOf(chunk);
      const isNamed = words.length < MIN_TELLING || excerpt.entry || pointer !== undefined;
      const key = isNamed ? `${pointer ?? excerpt.headings[0]}\n${words}` : words;
      const holders = this.#holders.get(key) ?? new Set();
      for (const url of [urls[source] ?? '', ...(excerpt.otherUrls ?? [])]) holders.add(url);
      this.#holders.set(key, holders);
      return key;
    });
  }

  /** The same for chunks that are copies of each other. */
  keyOf(index: number): string {
    return this.#keys[index] as string;
  }

  /** The other pages that hold every chunk from `first` to `last`. */
  otherUrls(first: number, last: number): string[] {
    const own = this.#urls[(this.#chunks[first] as ScoredChunk).candidate.source];
    const holders = this.#keys.slice(first, last + 1).map((key) => this.#holders.get(key) as Set<string>);
    return [...(holders[0] ?? [])]
      .filter((url) => url !== own && holders.every((each) => each.has(url)))
      .slice(0, MAX_OTHER_URLS);
  }
}

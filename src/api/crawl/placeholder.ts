// Tells an error, maintenance or login page that stands in for a saved page from an edit of that page.

import { replaceTargets } from '../../markdown/link-syntax.js';

/** Bounds the work for one page. Two long pages that begin alike did so before, too. */
const COMPARED_LENGTH = 50_000;
/** A script without spaces counts each character as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+/gu;
/** Two texts are nearly the same if no more than this share of either one's words is missing from the other. */
const MOST_DIFFERENT = 0.2;
/** A page whose other words survive to this degree has only had its numbers updated. */
const NUMBERS_ONLY = 0.9;

type WordPairs = Record<'before' | 'now' | 'wording' | 'newWording', Set<string>>;

/** A saved page's text, and what its URL gives now. */
export class TextChange {
  readonly #before: string[];
  readonly #now: string[];
  /** The new words. Any with a digit may be an id or a time, so all of those count as one. */
  readonly #vocabulary: Set<string>;
  /** The words of its URL and title, which an error page may repeat. */
  readonly #names: Set<string>;
  #pairs: WordPairs | undefined;

  constructor(before: string, now: { text: string; title: string; url: string }) {
    this.#before = wordsOf(before);
    this.#now = wordsOf(now.text);
    this.#vocabulary = new Set(this.#now.map((word) => (/\d/.test(word) ? '0' : word)));
    this.#names = new Set(wordsOf(`${now.title} ${now.url}`));
  }

  /** Whether nearly all of the saved text is still there. */
  get keepsText(): boolean {
    return shareIn(pairsOf(this.#before), pairsOf(this.#now)) >= 1 - MOST_DIFFERENT;
  }

  /** Whether a much shorter text has taken the saved one's place. */
  get isStub(): boolean {
    return this.#now.length < this.#before.length / 3 && shareIn(pairsOf(this.#now), pairsOf(this.#before)) < 0.5;
  }

  /**
   * Whether two pages have become nearly the same text, and lost what told them apart. Pages of one template are nearly
   * the same too, but an edit to all of them leaves each its own words.
   */
  hasMergedWith(other: TextChange): boolean {
    return this.#isWithin(other) && other.#isWithin(this) && this.#lostOwnWords(other) && other.#lostOwnWords(this);
  }

  #isWithin(other: TextChange): boolean {
    const missing = [...this.#vocabulary].filter((word) => !other.#vocabulary.has(word) && !this.#names.has(word));
    const { size } = this.#vocabulary;
    return missing.length <= Math.max(size * MOST_DIFFERENT, size > 2 ? 1 : 0);
  }

  #lostOwnWords(other: TextChange): boolean {
    const [{ before, now, wording, newWording }, others] = [this.#wordPairs(), other.#wordPairs()];
    if (shareIn(without(before, others.before), now) >= 0.5) return false;
    // Pages of prices or readings differ mostly in their numbers, which may all change at once.
    const own = without(wording, others.wording);
    return own.size > 0 ? shareIn(own, newWording) < 0.5 : shareIn(wording, newWording) < NUMBERS_ONLY;
  }

  /** Each text's pairs of neighbouring words, and the same with all numbers made one. */
  #wordPairs(): WordPairs {
    const wordingOf = (words: string[]): Set<string> => pairsOf(words.map((word) => (/^\d+$/.test(word) ? '0' : word)));
    const [before, now] = [this.#before, this.#now];
    this.#pairs ??= {
      before: pairsOf(before),
      now: pairsOf(now),
      wording: wordingOf(before),
      newWording: wordingOf(now),
    };
    return this.#pairs;
  }
}

function wordsOf(text: string): string[] {
  return (
    replaceTargets(text.slice(0, COMPARED_LENGTH), () => ' ')
      .toLowerCase()
      .match(WORD) ?? []
  );
}

function pairsOf(words: string[]): Set<string> {
  return new Set(words.map((word, index) => `${words[index - 1] ?? ''} ${word}`));
}

function without(items: Set<string>, others: Set<string>): Set<string> {
  return new Set([...items].filter((item) => !others.has(item)));
}

/** The share of `items` that `others` has too. */
function shareIn(items: Set<string>, others: Set<string>): number {
  return items.size > 0 ? 1 - without(items, others).size / items.size : 0;
}

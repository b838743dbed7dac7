import { stem } from './stemming.js';

/** Raise this whenever `terms` or `splitIntoExcerpts` gives other output, so that a stored index is built again. */
export const TOKENIZER_VERSION = 3;

const STOP_WORDS = new Set(
  `a about am an and any are as at be been being but by can could did do does doing for from had has have how i if in
  into is it its may me might my of on or our s shall should so some such t than that the their them then there these
  they this those to us was we were what when where which who whom why will with would you your
  的 了 是 在 和 吗 呢 如何 怎么 怎样 什么 为什么 我`.split(/\s+/),
);
/** Marks a stop word, so that `us` differs from the stem of `use`. */
const STOP_MARK = '~';

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** Japanese particles and endings. */
const SHORT_HIRAGANA = /^\p{sc=Hiragana}{1,3}$/u;
/** A word or an identifier such as `os.path.join`, `dry-run` or `3.11`. The bounds keep the segmenter linear. */
const TOKEN = /[\p{L}\p{M}\p{N}]{1,100}(?:(?:__?|[.-]|::)[\p{L}\p{M}\p{N}]{1,100}){0,12}(?:\+\+|#(?!\w))?/gu;
const WORD_BREAK = /[_.:+#-]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{2})(?=\p{N})/u;
const NUMBER = /^[\d.]+$/;
const MAX_CACHED = 150_000;
const MAX_CACHED_LENGTH = 40;

/** One word or identifier: `words` are its parts in order, and `wholes` the longer names that they spell. */
export interface Token {
  words: string[];
  wholes: string[];
  /** The token's script has no spaces, so `wholes` are pairs of characters, many of which are no word. */
  isUnspaced?: boolean;
}

const cache = new Map<string, Token>();
let segmenter: Intl.Segmenter | undefined;

/** The words of a text as ranking compares them: stemmed, with no stop words, identifiers both whole and split. */
export function terms(text: string): string[] {
  const found: string[] = [];
  for (const { wholes, words } of tokenize(text)) {
    found.push(...wholes);
    for (const word of words) if (!isStopWord(word)) found.push(word);
  }
  return found;
}

/** A text's tokens. They are cached, so equal spellings mostly give one object, which callers use as a cheap key. */
export function tokenize(text: string): Token[] {
  return text.match(TOKEN)?.map(cachedToken) ?? [];
}

/** The words of a text as it spells them. Text with no spaces is split by dictionary. */
export function spellings(text: string): string[] {
  return (text.match(TOKEN) ?? []).flatMap((token) => (UNSPACED.test(token) ? dictionaryWords(token) : token));
}

export function isStopWord(word: string): boolean {
  return word.startsWith(STOP_MARK);
}

function cachedToken(spelling: string): Token {
  if (spelling.length > MAX_CACHED_LENGTH) return analyze(spelling);
  let token = cache.get(spelling);
  if (!token) {
    // V8 keeps a whole page alive for the sake of one slice, so what is cached comes from a copy.
    const copy = [...spelling].join('');
    token = analyze(copy);
    if (cache.size >= MAX_CACHED) cache.clear();
    cache.set(copy, token);
  }
  return token;
}

function analyze(spelling: string): Token {
  if (NUMBER.test(spelling)) return { words: [spelling], wholes: [] };
  // NFKC splits the Thai vowel "am", which the segmenter's dictionary has whole.
  const normal = spelling.normalize('NFKC').replaceAll('\u0e4d\u0e32', '\u0e33');
  if (!UNSPACED.test(normal)) return splitIdentifier(normal);
  const parts = normal
    .split(/([a-z\d]+(?:[_.-][a-z\d]+)*)/i)
    .map((part, index) => (index % 2 ? splitIdentifier(part) : splitUnspaced(part)));
  return {
    words: parts.flatMap(({ words }) => words),
    wholes: parts.flatMap(({ wholes }) => wholes),
    isUnspaced: true,
  };
}

function splitIdentifier(spelling: string): Token {
  const words = spelling.split(WORD_BREAK).filter(Boolean);
  if (words[0] === spelling || NUMBER.test(spelling)) return { words: [toTerm(spelling)], wholes: [] };
  // `readOnly`, `read_only` and `read-only` are one name, and so is each name in a dotted path.
  const names = spelling.split(/\.|::/).filter((name) => name !== spelling && WORD_BREAK.test(name));
  return { words: words.map(toTerm), wholes: [spelling, ...names].map((name) => toTerm(name.replace(/[_-]/g, ''))) };
}

function toTerm(spelling: string): string {
  const lower = spelling.toLowerCase();
  // In capitals a stop word is a keyword, as in `DISTINCT ON`.
  if (STOP_WORDS.has(lower) && !/^[A-Z]{2,}$/.test(spelling)) return STOP_MARK + lower;
  return stem(lower);
}

function splitUnspaced(text: string): Token {
  // A final long-vowel mark is a matter of house style: サーバー and サーバ are one word.
  const words = dictionaryWords(text).map((word) =>
    SHORT_HIRAGANA.test(word) ? STOP_MARK + word : toTerm(word.replace(/(?<=..)ー$/, '')),
  );
  // Dictionaries split a compound differently from one sentence to the next, but its pairs of characters stay the same.
  const pairs = [...text.matchAll(/(?=(\p{sc=Han}{2}))/gu)].map(([, pair = '']) => pair);
  return { words, wholes: pairs.filter((pair) => !words.includes(pair) && !STOP_WORDS.has(pair)) };
}

function dictionaryWords(text: string): string[] {
  segmenter ??= new Intl.Segmenter('ja', { granularity: 'word' });
  return [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
}

import { synonymsOf } from './synonyms.js';
import { isStopWord, spellings, type Token, terms, tokenize } from './terms.js';

/** How often a text holds each term of a query, and each pair of neighbouring terms, by their numbers. */
export type Counts = Map<number, number>;

/** The weight of each term of one wording, by its number. */
type Wording = Map<number, number>;

export interface Tally {
  counts: Counts;
  /** The text's length in words, less stop words. */
  length: number;
}

/** A term to look up in an index. */
export interface SearchTerm {
  term: string;
  /** 1 for a plain word of the query; less for a vague word or a part of an identifier. */
  weight: number;
  /** Longer terms that start with this one match too. Outside English they are its inflections and compounds. */
  isPrefix: boolean;
  /** Other terms, an occurrence of which counts as `strength` of an occurrence of this one. */
  synonyms: { term: string; strength: number }[];
}

/** One word of a text, as a query sees it. */
interface WordMatch {
  /** The terms that the word stands for, and how well. */
  matches: { term: number; strength: number }[];
  /** Whole identifiers and stop words take no place in the order of words. */
  isOrdered: boolean;
}

/** Wordings beyond this number are joined to the last one. */
const MAX_WORDINGS = 4;
/** What a query's term is worth, where a plain word is 1. */
const WEIGHT = { partOfIdentifier: 0.6, vagueWord: 0.4, functionWord: 0.15, characterPair: 0.3, pair: 0.2 };
/** How well a word of the text stands for a term, where the term itself is 1. */
export const STRENGTH = { synonym: 0.65, affix: 0.15, foreignAffix: 0.7 };
export const MIN_AFFIX = 4;
const MAX_PAIR_DISTANCE = 4;
const MAX_CACHED_TOKENS = 100_000;
const OTHER_WORD: WordMatch = { matches: [], isOrdered: true };

/** The wordings of one question, which ` | ` separates. A bar with no spaces, as in `a|b` or `||`, is text. */
export function splitWordings(query: string): string[] {
  const all = query.split(/\s[|｜]\s|｜/).filter((wording) => wording.trim() !== '');
  return all.length > MAX_WORDINGS ? [...all.slice(0, MAX_WORDINGS - 1), all.slice(MAX_WORDINGS - 1).join(' ')] : all;
}

/** What to look up in an index of `terms` to find the candidates for a query. Stop words only if it has no others. */
export function searchTerms(query: string): SearchTerm[] {
  return new RankQuery(query).searchTerms();
}

/** A query's terms, numbered, and the means to count them in a text. */
export class RankQuery {
  /** What each term and pair is worth in all the wordings together, before its IDF is known. */
  readonly weights: number[] = [];
  readonly wordings: Wording[] = [];
  /** Each term's number, its index in `weights`. Pairs of terms are numbered in the same series, so there are gaps. */
  readonly terms = new Map<string, number>();
  /** The words that say what is asked, as the caller spelled them, each with the terms that spell it. */
  readonly words = new Map<string, number[]>();
  /** The terms that have occurred in a text given to `tally`, not counting synonyms. */
  readonly used = new Set<number>();
  /** As `used`, but a synonym counts. A weak affix match does not, since it is too often chance. */
  readonly found = new Set<number>();
  readonly #related = new Map<string, WordMatch['matches']>();
  /** For each term, the terms beside it in the query and the number of that pair. */
  readonly #pairs = new Map<number, { other: number; pair: number }[]>();
  readonly #cache = new Map<Token, WordMatch[]>();
  readonly #keepsStopWords: boolean;
  /** The query is not in English. Stemming then does less, so affix matches count for more. */
  readonly #isForeign: boolean;

  constructor(readonly text: string) {
    // A query of stop words alone, such as `with` or `this`, asks about them as keywords.
    this.#keepsStopWords = tokenize(text).every(({ words }) => words.every(isStopWord));
    this.#isForeign = /(?![a-z])\p{Ll}|\p{Lo}/u.test(text) || spellings(text).some(isForeignFunctionWord);
    for (const wording of splitWordings(text)) this.#addWording(wording);
    for (const [word, term] of this.terms) {
      // A term's weights in the wordings add as a vector's length, so that repeating it raises its weight less than in
      // step.
      this.weights[term] = Math.hypot(...this.wordings.map((wording) => wording.get(term) ?? 0));
      for (const synonym of synonymsOf(word)) this.#relate(synonym, term, STRENGTH.synonym);
    }
    const words = tokenize(text).flatMap((token) => token.words);
    for (const phrase of words.slice(1).map((word, index) => [words[index] as string, word])) {
      for (const synonym of synonymsOf(...phrase)) {
        for (const word of phrase)
          if (this.terms.has(word)) this.#relate(synonym, this.terms.get(word) as number, STRENGTH.synonym);
      }
    }
  }

  searchTerms(): SearchTerm[] {
    const related = [...this.#related].filter(([word]) => !isStopWord(word));
    return [...this.terms].map(([term, number]) => ({
      term,
      weight: this.weights[number] ?? 0,
      isPrefix: this.#isForeign && term.length >= MIN_AFFIX,
      synonyms: related.flatMap(([word, matches]) =>
        matches.filter((match) => match.term === number).map(({ strength }) => ({ term: word, strength })),
      ),
    }));
  }

  /** Takes a text, or its tokens if the caller has them. */
  tally(text: string | Token[]): Tally {
    const counts: Counts = new Map();
    const lastSeen: number[] = [];
    let length = 0;
    for (const token of typeof text === 'string' ? tokenize(text) : text) {
      for (const { matches, isOrdered } of this.#match(token)) {
        if (isOrdered) length++;
        for (const { term, strength } of matches) {
          counts.set(term, (counts.get(term) ?? 0) + strength);
          if (!isOrdered) continue;
          for (const { other, pair } of this.#pairs.get(term) ?? []) {
            const distance = length - (lastSeen[other] ?? length);
            if (distance === 0 || distance > MAX_PAIR_DISTANCE) continue;
            counts.set(pair, (counts.get(pair) ?? 0) + strength / distance);
          }
          lastSeen[term] = length;
        }
      }
    }
    return { counts, length };
  }

  #addWording(text: string): void {
    const wording: Wording = new Map();
    const add = (word: string, weight: number): void => {
      const term = this.terms.get(word) ?? this.weights.push(0) - 1;
      this.terms.set(word, term);
      wording.set(term, Math.max(wording.get(term) ?? 0, weight));
    };
    const functionWords = new Set(spellings(text).filter(isForeignFunctionWord).flatMap(terms));
    const sequence: string[] = [];
    for (const { words, wholes, isUnspaced } of tokenize(text)) {
      for (const whole of wholes) add(whole, isUnspaced && whole.length === 2 ? WEIGHT.characterPair : 1);
      const weight = wholes.length > 0 && !isUnspaced ? WEIGHT.partOfIdentifier : 1;
      for (const word of words.filter((each) => this.#keeps(each))) {
        add(word, weight * (functionWords.has(word) ? WEIGHT.functionWord : isVague(word) ? WEIGHT.vagueWord : 1));
        sequence.push(word);
      }
    }
    for (const [index, word] of sequence.entries()) this.#addPair(sequence[index - 1], word);
    for (const spelling of spellings(text)) {
      const own = terms(spelling).flatMap((word) => this.terms.get(word) ?? []);
      if (wording.get(own[0] ?? -1) === 1) this.words.set(spelling, own);
    }
    if (wording.size > 0) this.wordings.push(wording);
  }

  #keeps(word: string): boolean {
    return this.#keepsStopWords || !isStopWord(word);
  }

  #relate(word: string, term: number, strength: number): void {
    const known = this.#related.get(word) ?? [];
    if (!known.some((match) => match.term === term)) this.#related.set(word, [...known, { term, strength }]);
  }

  #addPair(leftWord: string | undefined, rightWord: string): void {
    const left = this.terms.get(leftWord ?? '');
    const right = this.terms.get(rightWord);
    if (left === undefined || right === undefined || left === right) return;
    if (this.#pairs.get(left)?.some(({ other }) => other === right)) return;
    const pair = this.weights.push(WEIGHT.pair) - 1;
    this.#pairs.set(left, [...(this.#pairs.get(left) ?? []), { other: right, pair }]);
    this.#pairs.set(right, [...(this.#pairs.get(right) ?? []), { other: left, pair }]);
    // `time zone` is also written `timezone`.
    const [joined = ''] = terms(leftWord + rightWord);
    if (!this.terms.has(joined)) for (const term of [left, right]) this.#relate(joined, term, 1);
  }

  #match(token: Token): WordMatch[] {
    let found = this.#cache.get(token);
    if (found) return found;
    found = [];
    for (const whole of token.wholes) {
      const term = this.terms.get(whole);
      if (term !== undefined) found.push({ matches: [{ term, strength: 1 }], isOrdered: false });
    }
    for (const word of token.words) if (this.#keeps(word)) found.push(this.#matchWord(word));
    for (const { matches } of found) {
      for (const { term, strength } of matches) {
        if (strength > STRENGTH.affix) this.found.add(term);
        if (strength > STRENGTH.synonym) this.used.add(term);
      }
    }
    if (this.#cache.size >= MAX_CACHED_TOKENS) this.#cache.clear();
    this.#cache.set(token, found);
    return found;
  }

  /** The query's terms that `word` stands for: as itself, as a synonym, or as an abbreviation or compound of one. */
  #matchWord(word: string): WordMatch {
    let matches = this.#related.get(word);
    for (const [other, term] of this.terms) {
      const strength = this.#likeness(word, other);
      if (strength > 0) matches = [...(matches ?? []), { term, strength }];
    }
    return matches ? { matches, isOrdered: true } : OTHER_WORD;
  }

  #likeness(word: string, term: string): number {
    if (term === word) return 1;
    if (this.#isForeign && isInflectionOrCompound(term, word)) return STRENGTH.foreignAffix;
    return isAffixOf(word, term) || isAffixOf(term, word) ? STRENGTH.affix : 0;
  }
}

function isAffixOf(short: string, long: string): boolean {
  const extra = long.length - short.length;
  // `bread` is no compound of `read`.
  return short.length >= MIN_AFFIX && extra > 0 && (long.startsWith(short) || (extra > 1 && long.endsWith(short)));
}

/** `word` holds all of `term`, or the two differ only in their last letters. */
function isInflectionOrCompound(term: string, word: string): boolean {
  if (term === word || term.length < MIN_AFFIX) return false;
  const shared = Math.max(MIN_AFFIX, term.length - 2, word.length - 2);
  return word.includes(term) || (word.length >= shared && word.slice(0, shared) === term.slice(0, shared));
}

/** Everyday words of questions. A manual seldom uses them, so IDF alone would weigh them too highly. */
const VAGUE_WORDS = `again all already also always another back cause come different each else even every find get give
  go happen just keep know let like look make many mean much need never no not now off often ok once one only other out
  own possible put really right same see still take tell thing too try turn up use want way well work`;

/** Question words and articles of other languages. They get a low weight, not none, as some are English too. */
const FOREIGN_FUNCTION_WORDS = `cómo qué cuál cuándo dónde por para puedo puede hay el la los las una del que se con
  wie kann ich der die das dem ein eine einen einem und ist wird werden warum wo welche mit von für auf zu nicht
  comment quel quelle pourquoi je le les une des du est dans pour avec posso uma não
  как что где когда почему какой можно ли в на с по для из и не я мне это
  كيف ما ماذا هل لماذا أين متى في من على إلى عن هو هي يمكن يمكنني
  कैसे क्या क्यों कब कहाँ का की के को में से पर है हैं मैं और करें
  อย่างไร ยังไง อะไร ทำไม ที่ไหน วิธี การ ของ ที่ ใน ได้ จะ และ ไหม 方法 어떻게 방법`;

let vagueTerms: Set<string> | undefined;
let foreignWords: Set<string> | undefined;

function isVague(term: string): boolean {
  vagueTerms ??= new Set(terms(VAGUE_WORDS));
  return vagueTerms.has(term);
}

/** Takes a word as it is spelled, since its stem may be that of an English word. */
function isForeignFunctionWord(spelling: string): boolean {
  foreignWords ??= new Set(`${FOREIGN_FUNCTION_WORDS} como cual donde de en un`.split(/\s+/));
  return !/^[A-Z]{2,}$/.test(spelling) && foreignWords.has(spelling.toLowerCase());
}

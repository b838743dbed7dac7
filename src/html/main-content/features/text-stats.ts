import { HASH_START, mix } from './names.js';

const STOP = 1;
const SYMBOL = 2;
const CURRENCY = 3;
const LETTER = 4;
const CAPITAL = 5;
const SYLLABLE = 6;
const CLASSES = new Uint8Array(0x10000).fill(LETTER, 0x61, 0x7b).fill(LETTER, 0xc0, 0x2000);
// The capitals of Latin, Greek and Cyrillic, each 32 below its small letter.
CLASSES.fill(CAPITAL, 0x41, 0x5b).fill(CAPITAL, 0xc0, 0xdf).fill(CAPITAL, 0x391, 0x3aa).fill(CAPITAL, 0x410, 0x430);
// Chinese, Japanese and Korean characters each stand for a syllable or a word.
CLASSES.fill(SYLLABLE, 0x3040, 0xd7b0);
for (const [kind, characters] of [
  [STOP, '.!?。！？؟।۔'],
  [SYMBOL, '|/·•»›>:()[]{}=_@#*+–-©'],
  [CURRENCY, '$€£¥₹₽₩円'],
] as const) {
  for (const character of characters) CLASSES[character.charCodeAt(0)] = kind;
}

/** Only this many characters of a text are measured, since the rest looks like its start. */
const SAMPLE = 240;
/** A word is known by its first letters, which stands in for stemming in any language. */
const STEM = 6;
/** Set in the hash of a word that is long enough to carry a topic. */
export const LONG_WORD = 1;

type Ending = 'stop' | 'ellipsis' | 'other';

function classifyEnding(text: string): Ending {
  let at = text.length - 1;
  if (at > 0 && CLASSES[text.charCodeAt(at - 1)] === STOP && '"”’»)」'.includes(text.charAt(at))) at--;
  const kind = CLASSES[text.charCodeAt(at)] as number;
  if (kind >= LETTER) return 'other';
  if (text.charAt(at) === '…' || text.endsWith('...') || text.endsWith('…]')) return 'ellipsis';
  return kind === STOP ? 'stop' : 'other';
}

/** What a text looks like, in any language. The counts are of its first `sampled` characters. */
export class TextStats {
  /** Its length, with a character that stands for a syllable counted as two and a half. */
  readonly size: number;
  readonly sampled: number;
  readonly symbols: number;
  readonly currencies: number;
  readonly ending: Ending;
  /** A hash that is equal for texts with the same words. */
  readonly hash: number;
  /** Its words are `[firstWord, endWord)` of the list that they were added to. */
  readonly firstWord: number;
  readonly endWord: number;

  /** Appends the hash of each word to `words`. Where words have no spaces, each pair of characters counts as one. */
  constructor(text: string, words: number[]) {
    const end = Math.min(text.length, SAMPLE);
    let symbols = 0;
    let currencies = 0;
    let syllables = 0;
    let textHash = 0;
    let hash = HASH_START;
    let letters = 0;
    this.firstWord = words.length;
    for (let at = 0; at <= end; at++) {
      const code = at < end ? text.charCodeAt(at) : 32;
      const kind = CLASSES[code] as number;
      if (kind === LETTER || kind === CAPITAL) {
        if (letters++ < STEM) hash = mix(hash, kind === CAPITAL ? code + 32 : code);
        continue;
      }
      if (kind === SYLLABLE) {
        syllables++;
        hash = mix(mix(HASH_START, at > 0 ? text.charCodeAt(at - 1) : 0), code);
        letters = STEM;
      }
      if (letters > 0) {
        words.push(((hash << 1) & 0x3fffffff) | (letters > 4 ? LONG_WORD : 0));
        textHash = mix(textHash, hash);
        hash = HASH_START;
        letters = 0;
      }
      if (kind === SYMBOL) symbols++;
      else if (kind === CURRENCY) currencies++;
    }
    this.endWord = words.length;
    this.size = text.length + Math.round((1.5 * syllables * text.length) / Math.max(end, 1));
    this.sampled = end;
    this.symbols = symbols;
    this.currencies = currencies;
    this.ending = end > 0 ? classifyEnding(text) : 'other';
    this.hash = textHash;
  }
}

import type { PageWords } from './page-words.js';

/** The characters to quote at the place, before it and after it. Each try is longer than the last. */
const TRIES = [
  { start: 16, prefix: 0, suffix: 0 },
  { start: 32, prefix: 0, suffix: 0 },
  { start: 56, prefix: 0, suffix: 0 },
  { start: 32, prefix: 0, suffix: 12 },
  { start: 16, prefix: 12, suffix: 0 },
  { start: 56, prefix: 40, suffix: 40 },
];
/** A quotation stops at this length even inside a word, such as a URL. */
const MAX_QUOTE = 120;
/** Bounds the work for one link on a page of very few distinct words. */
const MAX_PLACES_TRIED = 500;
/** Where the text at a place is a repeat, a link may quote a line that starts this many characters above it. */
const MAX_STEP_BACK = 1500;
const MAX_LINES_BACK = 12;
/** Ends a word in scripts that are written without spaces. */
const WIDE_PUNCTUATION = /^[、。，：；！？（）「」]$/;

/**
 * The directive `:~:text=…` for the words at `index`. A browser goes to a quotation's first occurrence, so the quotation
 * grows until that is this one. Empty if the page has no words to quote there.
 */
export function textDirective(words: PageWords, index: number): string {
  const here = wordStart(words, words.tokenAt(index));
  let token = here;
  for (let lines = 0; lines <= MAX_LINES_BACK && token >= 0; lines++) {
    const directive = firstOccurrence(words, token);
    if (directive) return directive;
    do token--;
    while (token > 0 && words.gaps[token] !== 'line' && index - (words.offsets[token] ?? 0) <= MAX_STEP_BACK);
    if (index - (words.offsets[token] ?? 0) > MAX_STEP_BACK) break;
  }
  // All around is a repeat too, so the link shows the same words where they first stand.
  const quote = here < 0 ? '' : words.quote(here, reach(words, here, 1, MAX_QUOTE / 2));
  return quote && quote.length <= 2 * MAX_QUOTE ? `:~:text=${escapeQuote(quote)}` : '';
}

function firstOccurrence(words: PageWords, token: number): string | undefined {
  for (const lengths of TRIES) {
    const from = reach(words, token, -1, lengths.prefix);
    const end = reach(words, token, 1, lengths.start);
    const to = reach(words, end, 1, lengths.suffix);
    if (words.find(words.tokens.slice(from, to), MAX_PLACES_TRIED) !== from) continue;
    const quotes = [words.quote(from, token), words.quote(token, end), words.quote(end, to)];
    if (quotes.some(({ length }) => length > 2 * MAX_QUOTE)) continue;
    const [prefix, start, suffix] = quotes.map(escapeQuote);
    return `:~:text=${prefix && `${prefix}-,`}${start}${suffix && `,-${suffix}`}`;
  }
  return undefined;
}

/** The edge between tokens that lies `length` characters on from `edge`, in whole words and within one line. */
function reach(words: PageWords, edge: number, step: 1 | -1, length: number): number {
  let at = edge;
  for (let taken = 0; taken < MAX_QUOTE && length > 0; ) {
    const token = words.tokens[step > 0 ? at : at - 1];
    if (token === undefined) break;
    at += step;
    taken += token.length + Number(words.gaps[at] === 'space');
    if (words.gaps[at] === 'line' || (taken >= length && startsWord(words, at))) break;
  }
  return at;
}

/** A browser matches whole words only, and takes `os.path` or `don't` for one. */
function wordStart(words: PageWords, token: number): number {
  for (let at = token; at >= 0 && token - at < 20; at--) if (startsWord(words, at)) return at;
  return token;
}

function startsWord({ gaps, tokens }: PageWords, at: number): boolean {
  return gaps[at] !== 'none' || WIDE_PUNCTUATION.test(tokens[at - 1] ?? '');
}

/** Escapes the directive's own marks, and what would end a link in prose or Markdown. Letters stay, as escapes are costly. */
function escapeQuote(quote: string): string {
  return quote.replace(/[^\p{L}\p{N}\p{M}_./:]|[.:_]$/gu, percentEncode);
}

export function percentEncode(text: string): string {
  return Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');
}

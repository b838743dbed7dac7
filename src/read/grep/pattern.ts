import { RE2JS, RE2JSSyntaxException } from 're2js';
import { WebError } from '../../core/errors.js';
import { lineEnd, type Span } from '../../core/page-text.js';
import { oneLine } from '../../core/text.js';
import { exactPattern, untypeset, wordsPattern } from '../words-pattern.js';

export interface Pattern {
  pattern: string;
  regex: boolean;
  caseSensitive: boolean;
  /** As `grep -w`: no letter, digit or underscore may touch a hit. */
  wholeWord?: boolean;
}

/** Gives the first hit that starts at or after `from`. Calls never go backwards. */
export type Finder = (from: number) => Span | undefined;

export interface Matcher {
  /** Searches prose, ignoring differences of spacing, quotes and hyphens. */
  inWords(text: string): Finder;
  inCode(text: string): Finder;
}

const MAX_PATTERN = 1000;
const MAX_PROGRAM = 2000;
const OR_LITERAL = 'or turn regex off to match the text as typed.';
const WORD_CHARACTERS = '\\p{L}\\p{M}\\p{N}_';
/** These scripts have no spaces, so a word may start or end at any of their characters. */
const UNSPACED_SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Thai', 'Lao', 'Khmer', 'Myanmar'];
const WORD_CHARACTER = `(?![${UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join('')}ー])[${WORD_CHARACTERS}]`;
const RE2_NON_WORD = `[^${WORD_CHARACTERS}]|[${UNSPACED_SCRIPTS.map((script) => `\\p{${script}}`).join('')}ー]`;

/** Throws a `WebError` that says what is wrong with the pattern, if anything is. */
export function checkPattern(search: Pattern): void {
  compile(search);
}

export function compile({ pattern, regex, caseSensitive, wholeWord }: Pattern): Matcher {
  if (pattern.trim() === '' && (pattern === '' || !regex))
    throw invalid('The pattern is empty. Give the text to find.');
  if (pattern.length > MAX_PATTERN) {
    throw invalid(`The pattern is longer than ${MAX_PATTERN} characters. Search for a distinctive part of it.`);
  }
  if (regex ? needsLineBreak(pattern) : /\S[ \t\r]*\n[ \t\r]*\n/.test(pattern.trim())) {
    throw invalid(
      `The pattern spans ${regex ? 'lines' : 'paragraphs'}, so it cannot match. Search for one line, and add context.`,
    );
  }
  if (regex) {
    // The pattern is checked alone first, so that an error quotes none of the wrapping. RE2 has no lookaround.
    const bare = compileRegex(pattern, caseSensitive);
    const wrapped = `(?:^|${RE2_NON_WORD})(${pattern})(?:$|${RE2_NON_WORD})`;
    const program = wholeWord ? { regex: compileRegex(wrapped, caseSensitive), group: 1 } : { regex: bare, group: 0 };
    return { inWords: (text) => regexFinder(program, text, true), inCode: (text) => regexFinder(program, text, false) };
  }
  const flags = caseSensitive ? 'gu' : 'giu';
  // Line breaks at the ends are dropped, since a pasted line often has one.
  const literal = pattern.replace(/^[\r\n]+|[\r\n]+$/g, '');
  const toRegExp = (source: string): RegExp =>
    // `\_` after a hit is an escaped underscore, and so part of the word.
    new RegExp(wholeWord ? `(?<!${WORD_CHARACTER})${source}(?!${WORD_CHARACTER}|\\\\_)` : source, flags);
  const words = toRegExp(wordsPattern(literal));
  const code = toRegExp(exactPattern(literal).replace(/\r?\n/g, '\\r?\\n'));
  return { inWords: (text) => literalFinder(words, text), inCode: (text) => literalFinder(code, text) };
}

function invalid(message: string): WebError {
  return new WebError('invalid_input', message);
}

/** Whether a regex must match a line break: it has a `\n` outside any class, not made optional by `?`, `*` or `|`. */
function needsLineBreak(pattern: string): boolean {
  const pieces: string[] = pattern.match(/\[(?:\\.|[^\]\\])*\]|(?:\\.|\n)[?*]?|\||\)[?*]/g) ?? [];
  return pieces.some((piece) => piece === '\\n' || piece === '\n') && !pieces.some((piece) => /^[|)]/.test(piece));
}

function compileRegex(pattern: string, caseSensitive: boolean): RE2JS {
  let program: RE2JS;
  try {
    // Models write JavaScript's `\u00e9`, which RE2 spells `\x{00e9}`.
    const source = pattern.replace(/\\u([\da-f]{4})|\\u\{([\da-f]+)\}|\\./gi, (escaped, short, long) =>
      escaped[1] === 'u' && (short ?? long) ? `\\x{${short ?? long}}` : escaped,
    );
    program = RE2JS.compile(source, caseSensitive ? 0 : RE2JS.CASE_INSENSITIVE);
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) throw invalid(syntaxAdvice(error));
    throw error;
  }
  if (program.programSize() > MAX_PROGRAM)
    throw invalid('The regex is too large. Use smaller repeat counts or fewer alternatives.');
  return program;
}

function syntaxAdvice(error: RE2JSSyntaxException): string {
  const part = error.getPattern() ?? '';
  if (/^\(\?<?[=!]/.test(part)) {
    return 'The regex uses lookahead or lookbehind, which is not supported. Match the surrounding text itself, or use \\b.';
  }
  if (/^\\[1-9k]/.test(part))
    return 'The regex uses a backreference, which is not supported. Write the repeated text out.';
  if (error.getDescription().includes('repeat count')) {
    return `The regex has an invalid repeat count. Keep counts in order and at most 1000 in all, ${OR_LITERAL}`;
  }
  const where = part === '' ? '' : ` at "${oneLine(part.replace(/^\(\?i\)/, ''), 40)}"`;
  return `The regex is invalid: ${error.getDescription()}${where}. Escape special characters with \\, ${OR_LITERAL}`;
}

function literalFinder(pattern: RegExp, text: string): Finder {
  return (from) => {
    pattern.lastIndex = from;
    const hit = pattern.exec(text);
    return hit ? { start: hit.index, end: pattern.lastIndex } : undefined;
  };
}

/** Goes line by line, as grep does. `test` rules a line out far faster than `find` can. */
function regexFinder(
  { regex, group }: { regex: RE2JS; group: number },
  text: string,
  forgivesTypesetting: boolean,
): Finder {
  let start = 0;
  let end = -1;
  let matcher: ReturnType<RE2JS['matcher']> | undefined;
  return (from) => {
    for (;;) {
      const offset = Math.max(0, from - start);
      if (matcher && offset <= matcher.inputLength() && matcher.find(offset)) {
        return { start: start + matcher.start(group), end: start + matcher.end(group) };
      }
      start = end + 1;
      if (start >= text.length) return undefined;
      end = lineEnd(text, start);
      const line = text.slice(start, text[end - 1] === '\r' ? end - 1 : end);
      const spellings = new Set([line, forgivesTypesetting ? untypeset(line) : line]);
      const matching = [...spellings].find((spelling) => regex.test(spelling));
      matcher = matching === undefined ? undefined : regex.matcher(matching);
    }
  };
}

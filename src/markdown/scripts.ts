// How raised and lowered text is written, in HTML and in documents alike.

/** Trade marks, punctuation, bracketed references and units such as `/mo` read the same on the line. */
const NEEDS_NO_MARK = /^(?:TM|SM|[^\p{L}\p{N}+−-]*|\[.*\]|\/.*)$/u;
const ORDINAL_ENDING = /^(?:st|nd|rd|th|ers?|res?|ères?|èmes?|nde?)$/;
/** Endings that are an ordinal's or an abbreviation's in these languages, and an exponent elsewhere. */
const SHORT_ENDINGS = new Map([
  ['fr', /^(?:es?|o|r|me|lle)$/],
  ...['es', 'pt', 'it', 'gl'].map((language): [string, RegExp] => [language, /^[oa]s?$/]),
  ['nl', /^(?:e|ste|de)$/],
]);

function isOrdinal(text: string, before: string, language: string): boolean {
  if (ORDINAL_ENDING.test(text)) return true;
  // In any language, `XIXe` is a century and `No` a number.
  if (text === 'e' ? /\b[IVX]{2,}$/.test(before) : text === 'o' && /\bN$/.test(before)) return true;
  return /(?:\d\.?|\b[IVXMND]+|\bn)$/.test(before) && SHORT_ENDINGS.get(language)?.test(text) === true;
}

/** With its caret or underscore, and in brackets unless it is one word or number. */
export function markScript(kind: 'sup' | 'sub', text: string): string {
  const isOneTerm = /^(?:[-−+]?[\p{L}\p{N}]*|\([^()]*\))$/u.test(text);
  return (kind === 'sup' ? '^' : '_') + (isOneTerm ? text : `(${text})`);
}

/**
 * A superscript or subscript as text that cannot merge with its neighbours: `^6`, `^(x+1)`, `_2 `. Ordinals (1st),
 * chemical formulas (CO2) and ions (Na+) are left plain, which is how they are searched for.
 * `language` is a two-letter code.
 */
export function scriptText(kind: 'sup' | 'sub', text: string, before: string, after = '', language = ''): string {
  const base = before.slice(-8);
  const isPlain =
    kind === 'sup'
      ? base.trim() === '' || isOrdinal(text, base, language) || (/^[+−-]$/.test(text) && /\p{L}$/u.test(base))
      : /^\d+$/.test(text) && /[A-Z][a-z]?\)?$/.test(base);
  if (isPlain || NEEDS_NO_MARK.test(text)) return /\d$/.test(text) && /^\d/.test(after) ? `${text} ` : text;
  return markScript(kind, text) + (/^[\p{L}\p{N}]/u.test(after) ? ' ' : '');
}

import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';

/** What may be a character reference, with the character after it that can decide. */
const REFERENCE = /&#?\w+[;=]?/y;
/** V8 copies a slice this short. A longer one, kept as a key, would keep its whole page in memory. */
const MAX_KEY = 12;
const MAX_KEYS = 2000;

/** Pages use the same few references over and over, so each is decoded once. */
function memoize(decode: (text: string) => string): (text: string) => string {
  const known = new Map<string, string>();
  function decodeOne(reference: string): string {
    let decoded = known.get(reference);
    if (decoded === undefined) {
      decoded = decode(reference);
      if (known.size === MAX_KEYS) known.clear();
      if (reference.length <= MAX_KEY) known.set(reference, decoded);
    }
    return decoded;
  }
  // `replace` with a function takes twice as long as this loop.
  return (text) => {
    let decoded = '';
    let done = 0;
    for (let at = text.indexOf('&'); at >= 0; at = text.indexOf('&', Math.max(done, at + 1))) {
      REFERENCE.lastIndex = at;
      if (!REFERENCE.test(text)) continue;
      const end = REFERENCE.lastIndex;
      decoded += text.slice(done, at) + decodeOne(text.slice(at, end));
      done = end;
    }
    return done === 0 ? text : decoded + text.slice(done);
  };
}

export const decodeText = memoize(decodeHTML);
export const decodeAttribute = memoize(decodeHTMLAttribute);

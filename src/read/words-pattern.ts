/** Groups of characters that typesetting swaps for one another. Each group starts with the keyboard's character. */
const LOOKALIKES = ["'‘’ʼ", '"“”„', '-‐‑–−'];
const TYPESET = new RegExp(`[${LOOKALIKES.map((group) => group.slice(1)).join('')}]`, 'g');

/** The source of a regular expression that matches exactly `text`. */
export function exactPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** The source of a regular expression that matches `text` however it was wrapped, spaced or typeset. */
export function wordsPattern(text: string): string {
  const spellings = new Set([text, text.normalize('NFC'), text.normalize('NFD')]);
  return `(?:${[...spellings].map(spellingPattern).join('|')})`;
}

/** `text` with keyboard quotes and hyphens, at the same length. */
export function untypeset(text: string): string {
  return text.replace(TYPESET, (character) => lookalikesOf(character)?.[0] ?? character);
}

function spellingPattern(text: string): string {
  return text.replace(/\s+|\.{3}|[\s\S]/gu, (piece, index: number) => {
    // A leading `\s+` would be retried from every space of a long gap, in quadratic time.
    if (piece.trim() === '') return index === 0 ? '\\s' : '\\s+';
    if (piece === '...' || piece === '…') return '(?:\\.{3}|…)';
    const lookalikes = lookalikesOf(piece);
    return lookalikes ? `[${lookalikes}]` : exactPattern(piece);
  });
}

function lookalikesOf(character: string): string | undefined {
  return LOOKALIKES.find((group) => group.includes(character));
}

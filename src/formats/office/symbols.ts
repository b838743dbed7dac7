import { codePoint } from 'dingbat-to-unicode';

const SYMBOL_FONT = /^(?:symbol|webdings|wingdings(?: [23])?)$/i;
/** Unicode's exact forms of these are in few fonts, cost several tokens, and are not what anyone searches for. */
const COMMON_FORMS = new Map(
  Object.entries({
    µ: 'μ',
    '☑': '🗹',
    '☒': '🗷🗵⮽',
    '☐': '🞎🞏□❑❒◻',
    '✗': '🗶🗴',
    '→': '🡪🡺',
    '←': '🡨🡸',
    '↑': '🡩🡹',
    '↓': '🡫🡻',
  }).flatMap(([common, forms]) => [...forms].map((form) => [form, common] as const)),
);

/** The characters that `text` shows in `font`. Symbol fonts draw their own shapes at U+0020 to U+00FF and U+F020 to U+F0FF. */
export function mapSymbols(text: string, font = ''): string {
  if (!SYMBOL_FONT.test(font)) return text;
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (character) => {
    const shown = codePoint(font, character.charCodeAt(0) & 0xff)?.string ?? '[symbol]';
    return COMMON_FORMS.get(shown) ?? shown;
  });
}

/** One character given by its number. In a font that we do not know, a private-use one means nothing. */
export function symbolAt(code: number, font?: string): string {
  const character = code > 0 && code <= 0x10ffff ? String.fromCodePoint(code) : '\uf000';
  return mapSymbols(character, font).replace(/\p{Co}/u, '[symbol]');
}

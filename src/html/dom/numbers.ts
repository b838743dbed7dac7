// Joins numbers whose parts are in separate elements (cents, fractions), and strikes prices that only a class marks as old.

import { CENTS_CLASS, PRICE_CLASS } from './conventions.js';
import { CODES_AFTER, CODES_BEFORE, WORD_LIKE_CODES } from './currencies.js';
import { plainText, type RecentText, skipBlank } from './recent-text.js';
import { INLINE_BOX, LINE_THROUGH, RAISED, SMALLER, TOP_ALIGNED } from './style/declarations.js';
import { ANCHOR, STRIKE } from './tags.js';
import { type Element, type Node, outwardFrom, textOf } from './tree.js';

const CURRENCY = String.raw`(?:\p{Sc}|(?<![A-Za-z])(?!${WORD_LIKE_CODES})(?:${CODES_BEFORE}|${CODES_AFTER})(?![\p{L}\d])\.?)`;
/** A whole amount at the end of a text, with its currency before or after it and perhaps its decimal mark. */
const AMOUNT = new RegExp(
  String.raw`(${CURRENCY}\s*)?(\d(?:[\d.,'\u00a0\u202f]*\d)?)\s*([.,])?\s*(${CURRENCY})?\s*$`,
  'u',
);
const STARTS_WITH_CURRENCY = new RegExp(String.raw`^\s*${CURRENCY}`, 'u');
const CENTS = new RegExp(String.raw`^\s*(?:([.,])|(\p{Sc}))?(\d\d)(\s*${CURRENCY})?\s*$`, 'u');
const MAX_PRICE_LENGTH = 40;

function hasPriceClass(element: Element): boolean {
  const { parent } = element;
  return PRICE_CLASS.test(`${element.className} ${parent?.className} ${parent?.parent?.className}`);
}

/**
 * Joins cents that have an element of their own to the amount before them: `$24<sup>50</sup>` is $24.50, not $2450
 * or a power. `next` is the element's next sibling. True if the element's text has been moved.
 */
export function joinCents(element: Element, text: string, next: Node | undefined, recent: RecentText): boolean {
  const match = CENTS.exec(text);
  if (!match) return false;
  const [, ownMark, sign, cents, ownCurrency = sign ? ` ${sign}` : ''] = match;
  // `$24` beside `$50` is two prices, but French shops write `24<sup>€50</sup>`.
  if (sign && !(element.css & RAISED)) return false;
  const outerFlags = element.tag === 'sup' ? (element.parent?.flags ?? 0) : 0;
  // Raised digits in a link are a footnote reference.
  if (!cents || (element.flags | element.descendantFlags | outerFlags) & ANCHOR) return false;
  const [, before, whole = '', mark, after] = AMOUNT.exec(recent.beforeLast.slice(-20) + recent.last.slice(-20)) ?? [];
  if (whole === '' || /[.,]\d\d?$/.test(whole)) return false;
  const isTrailing = Boolean(after || ownCurrency) || STARTS_WITH_CURRENCY.test(plainText(next).slice(0, 20));
  const isNamed = CENTS_CLASS.test(element.className);
  const isPriced = hasPriceClass(element);
  if (!before && !isTrailing && !isPriced && !(isNamed && /cent/i.test(element.className))) return false;
  const isSetOff = element.css & (RAISED | TOP_ALIGNED | SMALLER) || element.tag === 'small';
  const isInShortBox = element.parent?.size !== 0 && (element.parent?.size ?? 0) < 12;
  const endsPrice = before && next === undefined && /\d$/.test(recent.last) && isInShortBox;
  // `$10<sup>12</sup>` in a sentence is a power of ten.
  const isPower = whole === '10' && !isPriced && Number(cents) < 25 && cents !== '00';
  if (!isNamed && (!(isSetOff || endsPrice) || isPower)) return false;

  if (!/\d/.test(recent.last)) {
    recent.replaceLast('');
    recent.pop();
  }
  const usesComma = whole.includes('.') || (isTrailing && !before && !whole.includes(','));
  const decimalMark = ownMark ?? mark ?? (usesComma ? ',' : '.');
  const digitsEnd = recent.last.length - (/\D{0,20}$/.exec(recent.last.slice(-20))?.[0].length ?? 0);
  recent.replaceLast(recent.last.slice(0, digitsEnd) + decimalMark + cents + (after ? ` ${after}` : ownCurrency));
  return true;
}

/** Writes a fraction set as numerator, slash and denominator on the line, apart from any whole number before it. */
export function joinFraction(element: Element, text: string, siblings: Node[], index: number): void {
  const slashAt = skipBlank(siblings, index + 1);
  const slash = plainText(siblings[slashAt]).trim();
  const lowerAt = skipBlank(siblings, slashAt + 1);
  const lower = siblings[lowerAt];
  if ((slash !== '⁄' && slash !== '/') || typeof lower !== 'object') return;
  const isStacked = (element.css & RAISED && lower.tag === 'sub') || element.className === 'num';
  const denominator = plainText(lower).trim();
  if ((slash === '/' && !isStacked) || !/^[\p{L}\p{N}]{1,8}$/u.test(denominator)) return;
  siblings.fill('', index + 1, lowerAt + 1);
  element.rename('span');
  element.css = INLINE_BOX;
  element.setText(`${text.trim()}/${denominator}`);
}

function countPrices(element: Element): number {
  return textOf(element).match(/\d(?:[\d.,]|\s(?=\d{3}\b))*/g)?.length ?? 0;
}

/**
 * Marks as struck what a theme names as a former price. Themes also use those names for a product's only price, so
 * a second price must be in one of the four nearest ancestors, and that ancestor must be small.
 * Call it once the sizes of the ancestors are known.
 */
export function strikeOldPrice(element: Element): void {
  if (element.size > MAX_PRICE_LENGTH * 2 || element.descendantFlags & STRIKE || countPrices(element) !== 1) return;
  const isLarge = ({ size, elements }: Element): boolean => size > 1000 || elements > 200;
  const decisive = outwardFrom(element.parent, 4).find((outer) => isLarge(outer) || countPrices(outer) > 1);
  if (decisive && !isLarge(decisive)) element.css |= LINE_THROUGH;
}

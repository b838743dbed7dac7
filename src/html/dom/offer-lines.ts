// The short lines of a shop's offer, whose meaning a style can reverse: a price, and whether the product is in stock.
import { CODES_AFTER, CODES_BEFORE, CURRENCY_SIGNS, SIGNS_AFTER } from './currencies.js';

export const MAX_OFFER_LINE = 120;
const AMOUNT = String.raw`\d[\d.,]{0,15}`;
export const PRICES = new RegExp(
  String.raw`(?:${CURRENCY_SIGNS}|\b(?:${CODES_BEFORE})\.?)\s?${AMOUNT}|${AMOUNT}\s?(?:${CURRENCY_SIGNS}|${SIGNS_AFTER}|(?:${CODES_AFTER})(?!\p{L}))`,
  'gu',
);
export const STOCK =
  /sold[ -]?out|(?:out of|in|low)[ -]stock|unavailable|(?:not|no longer) available|back-?order|pre-?order|discontinued|only \d+ left|ausverkauft|auf lager|lieferbar|nicht verfügbar|épuisé|en stock|rupture de stock|agotado|esaurito|esgotado|uitverkocht|op voorraad|в наличии|売り切れ|在庫|售罄|缺货|품절/i;

/** Most texts have no digit, which is far quicker to find out. */
export function hasPrice(text: string): boolean {
  return /\d/.test(text) && text.search(PRICES) >= 0;
}

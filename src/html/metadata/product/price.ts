import { STRIKE } from '../../dom/tags.js';
import type { Element } from '../../dom/tree.js';
import { elementAt, type Line, labelAbove, MAX_LINE } from '../../values/lines.js';
import { anyWord, closest, isNamed } from '../../values/page-text.js';
import { findPrices, MAX_AMOUNT, type PriceMatch, parseStatedAmount } from '../../values/parse-price.js';

/** A price that the page shows, and how likely it is to be the one that a buyer pays. */
export interface ShownPrice {
  amount: number;
  sign: string;
  /** The sum of the evidence: above 0 for a likely price. */
  score: number;
  /** Struck through, or labelled as a former or list price. */
  isFormer: boolean;
  /** A price before tax, a rate, a saving or a charge. */
  isPartial: boolean;
  distance: number;
}

/** The words just before an amount that call it a former or list price. */
const FORMER_LABEL = anyWord(
  'was|were|rrp|msrp|srp|list price|list|retail(?: price)?|original(?:ly| price)?|old price|previous(?:ly| price)?|compare at|m\\.r\\.p|mrp|value',
  'uvp|preisempf\\w*|statt|vorher|bisher|ehemals|alter preis|au lieu de|prix (?:conseillé|initial|de référence)|ancien prix|avant|antes|pvp?r|precio (?:normal|anterior|recomendado)',
  'prezzo (?:consigliato|di listino)|anziché|adviesprijs|ord\\.? ?pris|старая цена|原價|建議售價|原价|定価|参考価格|정가',
);
const OTHER_LABEL = anyWord(
  'save|earn|saving|savings|off|discount|coupon|shipping|delivery|postage|p&p|over|above|orders?|spend|deposit|fee|warranty|protection|insurance|approx\\w*|payments? of|instal+ments? of|as low as|up to|total|subtotal|cart|basket|members?|worth',
  'sparen|sparst|ersparnis|rabatt|versand\\w*|lieferung|grundpreis|gesamt\\w*|totale|raten?|économisez|économie|livraison|dès|dont|environ|ahorras?|envío|cuotas(?: de)?|risparmi\\w*|spedizione|consegna|frete|verzend\\w*|доставка|每期|送料|運費|运费|배송비',
  '\\d+ ?[x×](?: de)?',
);
const CURRENT_LABEL = anyWord(
  'now|sale|our price|your price|price|only|deal|jetzt|nur|preis|prix|precio|prezzo|preço|ahora|por|prijs|pris|cena|цена|価格|售價|特價|价格|판매가',
);
const WITHOUT_TAX = anyWord(
  '(?:excl?|ex|without|plus|zzgl|exkl|ohne|sin|bez|brez|senza|без)\\.? (?:vat|tax|gst|mwst|ust|btw|iva|dph|ddv|pdv|moms|ндс)|netto|ht|税抜',
);
/** What makes an amount a rate, a saving or a charge when it follows. */
const OTHER_SUFFIX =
  /^\*? ?(?:(?:\/|per |pro |par |por |al |a |je )[ \d,.]*(?:mo|mes|mth|mt?l|week|wk|yr|year|jahr|k?g|m?l\b|lit|oz|fl|lb|m[²2]?\b|sq|met|count|serving|100|кг|мес|月)|(?:off|discount|saving|cashback|shipping|delivery|postage|monthly|mtl|versand|rabatt|de (?:livraison|réduction|remise|envío))(?![a-z]*:)|x ?\d)/i;
const FORMER_CLASS =
  /strike|struck|line-?through|crossed|barr(?:e|é)|compare|(?:^|[\s_-])(?:old|was|rrp|msrp|uvp|before|previous|former)(?:$|[\s_-])|(?:old|was|list|original|retail|prev(?:ious)?)[_-]*price|price[_-]*(?:old|was|original)/i;
const OTHER_CLASS =
  /ship|deliver|saving|(?:^|[\s_-])save|instal+ment|financ|monthly|per[_-]?unit|unit[_-]?price|price[_-]+(?:per|unit)|warrant|coupon|cart[_-]?total/i;
const PRICE_CLASS = /price|pre[iz]+[so]|prix|pre[cç]i?o|prijs|prc|cena|amount|money|cost/i;
const CURRENT_CLASS = /sale|current|final|special|now|our|actual|offer|deal|main|discounted/i;
/** The score of an amount that is marked as a price and stands by the headline. */
const PLAIN_PRICE = 3.8;
const BARE_NUMBER = /^\d[\d.,' ]{0,14}(?:[.,:][-–])?$/;

function isStruck(inner: Element): boolean {
  const outer = closest(inner, ({ flags, size }) => flags & STRIKE || size >= MAX_LINE);
  return outer !== undefined && outer.size < MAX_LINE;
}

/** Whether the element is in a link to another page, whose product the price then belongs to. */
function isLinked(inner: Element): boolean {
  const href = closest(inner, ({ tag }) => tag === 'a')?.attribute('href') ?? '';
  return !/^(?:$|#|javascript:)/.test(href);
}

/** How many of an element's ancestors hold little more than it does, so that their names describe it. */
function countWrappers(inner: Element): number {
  let levels = 0;
  for (let outer = inner.parent; outer && levels < 3 && outer.size < inner.size + 12; outer = outer.parent) levels++;
  return levels;
}

function scorePrice(line: Line, price: PriceMatch, label: string): ShownPrice {
  const { text, distance } = line;
  const element = elementAt(line, price.digits);
  const wrappers = countWrappers(element);
  const isStated = isStruck(element) || FORMER_LABEL.test(label.slice(-22));
  const isFormer = isStated || isNamed(element, FORMER_CLASS, wrappers);
  const isNet = WITHOUT_TAX.test(label) || WITHOUT_TAX.test(text.slice(price.end, price.end + 14));
  const isOther =
    OTHER_LABEL.test(label) ||
    /(?:^|\s)[+−-] ?$/.test(label.length < 3 ? label : '') ||
    OTHER_SUFFIX.test(text.slice(price.end));
  const evidence: [boolean, number][] = [
    // Some themes give a price that is not reduced the class of a former one.
    [isFormer, isStated ? -10 : -3],
    [isNet, -3.5],
    [isOther, -6],
    [isNamed(element, OTHER_CLASS, wrappers + 1), -3],
    [isLinked(element), -3],
    [text.length > 80 && price.start > 12, -2],
    [distance === 0 && element.tag === 'h1', -3],
    [isNamed(element, PRICE_CLASS, 3), 2],
    [isNamed(element, CURRENT_CLASS, wrappers), 0.5],
    [CURRENT_LABEL.test(label), 1],
    [/^(?:regular|normal)/i.test(label), -1.5],
    [text.length - (price.end - price.start) < 15, 0.5],
  ];
  const nearness = 2 - (distance < 0 ? -distance / 4 : Math.min(distance, 60) / 20);
  const score = evidence.reduce((sum, [holds, weight]) => (holds ? sum + weight : sum), nearness);
  return {
    amount: price.amount,
    sign: price.sign,
    score,
    isFormer,
    isPartial: isNet || isOther,
    distance,
  };
}

/** A number alone in an element that is named as a price, whose currency a style sheet or the next box draws. */
function findBarePrice(line: Line): PriceMatch[] {
  const isBare = BARE_NUMBER.test(line.text) && isNamed(elementAt(line, 0), /price|preis|prix/i);
  const amount = isBare && parseStatedAmount(`${line.text} €`);
  return amount ? [{ amount, sign: '', start: 0, end: line.text.length, digits: 0 }] : [];
}

function readLinePrices(line: Line): ShownPrice[] {
  if (line.text.length > MAX_LINE || !/[\d٠-٩]/.test(line.text)) return [];
  const found = findPrices(line.text);
  const prices = found.length > 0 ? found : findBarePrice(line);
  return prices.map((price, at) => {
    const before = line.text.slice(Math.max(prices[at - 1]?.end ?? 0, price.start - 30), price.start).trim();
    const above = price.start === 0 ? labelAbove(line) : '';
    // A badge such as "Free shipping" above a price is no label of it.
    const isLabel = above.endsWith(':') || CURRENT_LABEL.test(above) || FORMER_LABEL.test(above);
    return scorePrice(line, price, isLabel ? above : before);
  });
}

/** The prices in these lines, the likeliest first. */
export function listShownPrices(lines: Line[]): ShownPrice[] {
  const priced = lines.flatMap(readLinePrices).filter(({ amount }) => amount > 0 && amount < MAX_AMOUNT);
  // Of two prices side by side, the higher is the former one, even where only a style sheet strikes it through.
  priced.forEach((price, at) => {
    const isUndercut = (other: ShownPrice | undefined): boolean =>
      !!other &&
      !(price.isFormer && other.isPartial) &&
      other.sign === price.sign &&
      Math.abs(other.distance - price.distance) <= 1 &&
      other.score > price.score - 1.2 &&
      other.amount < price.amount &&
      other.amount > price.amount * 0.3;
    if (isUndercut(priced[at - 1]) || isUndercut(priced[at + 1])) price.score -= 1.2;
  });
  return priced.sort((one, other) => other.score - one.score);
}

/**
 * The price that a buyer pays now. A declared price stands unless the page shows it as a former one, or does not show it
 * and plainly shows another, as when the data is stale or leaves out tax.
 */
export function choosePrice(declared: number[], shown: ShownPrice[]): { amount?: number; sign?: string } {
  // Structured data that copies "1.299" from the page means 1299.
  const isDeclared = ({ amount }: ShownPrice): boolean =>
    declared.some((one) => one === amount || Math.round(one * 1000) === amount);
  const [best] = shown;
  const confirmed = shown.find((price) => isDeclared(price) && price.score > -1);
  if (confirmed) return best && isSale(best, confirmed) ? best : confirmed;
  const isFormer = shown.some((price) => isDeclared(price) && price.isFormer);
  const [amount] = declared;
  if (!best || best.score < 1) return { amount };
  if (amount === undefined || isFormer) return best;
  // Cents in a box of their own can be missed, and a very different amount is another product's.
  const isNear = Math.abs(best.amount - amount) >= 1 && best.amount > amount * 0.5 && best.amount < amount * 1.5;
  return hasPlainPrice(shown) && best.sign !== '' && isNear ? best : { amount };
}

export function hasPlainPrice([best]: ShownPrice[]): boolean {
  return best !== undefined && best.score >= PLAIN_PRICE;
}

function isSale(best: ShownPrice, declared: ShownPrice): boolean {
  const isBeside = Math.abs(best.distance - declared.distance) <= 2;
  return isBeside && best.amount < declared.amount && best.score >= declared.score + 2;
}

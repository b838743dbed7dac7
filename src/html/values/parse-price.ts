import { CODES_AFTER, CODES_BEFORE, CURRENCY_SIGNS, SIGNS_AFTER } from '../dom/currencies.js';
import { toAsciiDigits } from './parse-date.js';

/** An amount with a currency beside it, found in text. */
export interface PriceMatch {
  amount: number;
  /** As written, such as `€`, `US $` or `CHF`. */
  sign: string;
  start: number;
  end: number;
  /** Where its digits start. */
  digits: number;
}

export const MAX_AMOUNT = 1e12;

/** Signs that mean one currency. `$`, `¥`, `kr` and `Rs` mean several. */
const CODES = new Map(
  `€:EUR euro:EUR euros:EUR £:GBP ₹:INR ₽:RUB руб:RUB ₴:UAH грн:UAH ₩:KRW 원:KRW 円:JPY ₪:ILS ₺:TRY tl:TRY ₫:VND đ:VND ฿:THB บาท:THB ₱:PHP
  ₦:NGN ₸:KZT zł:PLN kč:CZK ft:HUF lei:RON лв:BGN kn:HRK rp:IDR rm:MYR sfr:CHF ر.س:SAR د.إ:AED r$:BRL us$:USD c$:CAD ca$:CAD cdn$:CAD
  a$:AUD au$:AUD nz$:NZD hk$:HKD nt$:TWD s$:SGD mx$:MXN`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
);
const SYMBOL = `(?:US|CA|CDN|AU|NZ|HK|NT|MX|[CASR]) ?\\$|${CURRENCY_SIGNS}`;
const WORD_AFTER = `(?:${CODES_AFTER}|[Ee]uros?)(?![A-Za-zа-я])`;
const BEFORE = new RegExp(`(?:(?<![A-Za-z])(?:${CODES_BEFORE})|${SYMBOL})\\.?[ \\u200e\\u200f]?$`);
const AFTER = new RegExp(`^(?:[.,]?[-–—]{1,2})?[ \\u200e\\u200f]?(${SYMBOL}|${SIGNS_AFTER}|${WORD_AFTER})`);
/** A quick test for a currency in a text. Any three capitals beside a digit pass, since not every code is listed. */
export const MAY_HOLD_PRICE = new RegExp(
  `${CURRENCY_SIGNS}|${SIGNS_AFTER}|[\\d-]\\s?(?:[A-Z]{3}\\b|${WORD_AFTER})|\\b(?:[A-Z]{3}|${CODES_BEFORE})\\.?\\s?\\d`,
);
/** Digits in groups of three, Indian groups of two, or none, then any decimals. */
const NUMBER = /\d{1,3}(?:(?:,\d\d){1,3},\d{3}|(?:[.,'’ ]\d{3}){1,4})(?:[.,]\d\d?)?(?!\d)|\d+(?:[.,]\d{1,4})?/g;
const THREE_DECIMALS = /KWD|BHD|OMR|JOD|TND/;

/** A number as shops in any locale write it. A last group of three digits is thousands, unless it cannot be. */
function parseAmount(written: string, currency = ''): number {
  const [, whole = written, mark = '', fraction = ''] = /^(.*)([.,])(\d+)$/.exec(written) ?? [];
  const hasOtherMark = whole.includes(mark === '.' ? ',' : '.');
  const isDecimal =
    fraction.length !== 3 || hasOtherMark || /^(?:0|\d{4,})$/.test(whole) || THREE_DECIMALS.test(currency);
  const digits = whole.replace(/\D/g, '');
  return Number(isDecimal ? `${digits}.${fraction}` : digits + fraction);
}

/** A price in structured data, where a full stop should be the decimal mark, and sometimes is not. */
export function parseStatedAmount(stated: string): number | undefined {
  const text = toAsciiDigits(stated);
  if (/^\d+(?:\.\d+)?$/.test(text)) return Number(text);
  const written = findPrices(text)[0]?.amount ?? text.match(NUMBER)?.[0];
  return typeof written === 'string' ? parseAmount(written) : written;
}

/** Every amount in a line that has a currency before or after it. Spaces in the line must be plain and single. */
export function findPrices(line: string): PriceMatch[] {
  const text = toAsciiDigits(line);
  const found: PriceMatch[] = [];
  for (const { 0: written, index } of text.matchAll(NUMBER)) {
    const end = index + written.length;
    const taken = found.at(-1)?.end ?? 0;
    if (index < taken) continue;
    const before = BEFORE.exec(text.slice(Math.max(taken, index - 7), index))?.[0] ?? '';
    const [after = '', afterSign = ''] = AFTER.exec(text.slice(end, end + 10)) ?? [];
    const rest = text.slice(end + after.length, end + after.length + 3);
    // French shops put the sign where the decimal mark would be: 19€99.
    const cents =
      !before && afterSign === '€' && /^\d+$/.test(written) ? /^\d\d(?![\d.,%])/.exec(rest)?.[0] : undefined;
    // In "Size 10 $25" the sign belongs to the number after it.
    const ownsAfter = after !== '' && (cents !== undefined || !(after.startsWith(' ') && /^\d/.test(rest)));
    const isCode = ownsAfter && before.trim() === '$' && /^[A-Z]{3}$/.test(afterSign);
    if (!before && !ownsAfter) continue;
    const sign = isCode || !before ? afterSign : before.replace(/[. \u200e\u200f]+$/, '');
    const amount = cents ? Number(`${written}.${cents}`) : parseAmount(written, sign);
    const length = isCode || !before ? after.length + (cents?.length ?? 0) : 0;
    found.push({ amount, sign, start: index - before.length, end: end + length, digits: index });
  }
  return found;
}

/** The ISO 4217 code that a sign stands for, if it stands for only one. */
export function toCurrencyCode(sign: string): string | undefined {
  return CODES.get(sign.toLowerCase().replace(' ', '')) ?? (/^[a-z]{3}$/i.test(sign) ? sign.toUpperCase() : undefined);
}

// How pages write currencies, as alternatives for a regular expression.

const ISO =
  'USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|BGN|RUB|UAH|TRY|INR|PKR|BRL|MXN|ARS|CLP|COP|ZAR|AED|SAR|KWD|EGP|ILS|KRW|TWD|HKD|SGD|MYR|IDR|THB|VND|PHP|NGN|KES';

/** Signs that stand on either side of an amount, and those that only follow one. */
export const CURRENCY_SIGNS = '[$€£¥￥₹₽₴₩₪₺₫฿₱₦₸]|ر\\.س|د\\.إ';
export const SIGNS_AFTER = '[円元원]|บาท';
/** Codes and abbreviations, by their side of the amount. They are letters, so a match must be a whole word. */
export const CODES_BEFORE = `${ISO}|Rs|Rp|RM|S?Fr|[Kk]r`;
export const CODES_AFTER = `${ISO}|[Kk]r|zł|Kč|Ft|[Ll]ei|лв|руб|грн|[Kk]n|TL|đ`;
/** Codes that are also words before a number, as in `PHP 7` and `COP 28`, where raised digits are a footnote. */
export const WORD_LIKE_CODES = 'PHP|TRY|COP|RON|SAR|ARS|RUB|RM|Ft|Fr|TL|[Kk]n';

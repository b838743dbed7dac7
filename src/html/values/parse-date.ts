/** A calendar day found in text. */
interface DateMatch {
  /** `YYYY-MM-DD`. */
  day: string;
  start: number;
  end: number;
}

/** Month names in these languages are tried after the page's own, since many pages declare none or a wrong one. */
const COMMON_LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'ru'];

/** A journal may date an issue ahead, by up to a year. */
const MAX_AHEAD = 366 * 86_400_000;

/** Hindi marks an abbreviation with a sign of its own. */
const WORD = '[\\p{L}\\p{M}॰]{3,20}';
const ORDINAL = '(?:st|nd|rd|th|ST|ND|RD|TH|er|º|°|\\.)?';
const DATE = new RegExp(
  [
    '(?<!\\d)(?<y1>\\d{4}) ?(?:[-/.]|年|년) ?(?<m1>\\d\\d?) ?(?:[-/.]|月|월) ?(?<d1>\\d\\d?)(?!\\d)[日일]?',
    '(?<![\\d.])(?<first>\\d\\d?)(?<mark>[-/.]) ?(?<second>\\d\\d?)\\k<mark> ?(?<y2>\\d{4}|\\d\\d)(?!\\d|\\.\\d)',
    `(?<![\\d:])(?<d3>\\d\\d?)${ORDINAL}[ /-]?(?:[Dd][Ee] |of )?(?<m3>${WORD})\\.?,?[ /-]?(?:[Dd][Ee]l? )?(?<y3>\\d{4})(?!\\d)`,
    `(?<![\\p{L}\\p{M}])(?<m4>${WORD})\\.? (?<d4>\\d\\d?)${ORDINAL}(?:, ?| )(?<y4>\\d{4})(?!\\d)`,
    `(?<!\\d)(?<y5>\\d{4})\\.? (?<m5>${WORD})\\.? (?<d5>\\d\\d?)(?![\\d:])`,
  ].join('|'),
  'gu',
);
const MAY_HOLD_DATE = /(?:18|19|20)\d\d|\d[-/.]\d\d?[-/.]\d\d|[٠-٩۰-۹０-９०-९]{4}/;
/** A quick test for a line with a date, or with the "3 days ago" that a `time` element may show in place of one. */
export const MAY_HOLD_DAY = new RegExp(`${MAY_HOLD_DATE.source}|\\bago\\b|\\b(?:vor|il y a|hace|há) \\d`);
/** `MAY_HOLD_DAY`, widened to the times of day and short ages ("· 2h") that only the bylines of posts have. */
export const MAY_HOLD_TIME = new RegExp(
  `${MAY_HOLD_DAY.source}|\\d:\\d\\d|· \\d\\d?[a-z]o?$|^(?:vor|hace|il y a|há) | (?:fa|geleden|temu|назад)|前`,
);
/** The id or class of an element that holds the date of a text or a post. */
export const DATE_CLASS =
  /date(?!d)|datum|fecha|publish|posted|created|time(?:stamp|(?![a-z]))|(?:^|[\s_-])(?:time|(?:age|when)(?:$|\s))/i;
/** Alternatives for the label of the day on which a member joined, which forums print beside each post's own date. */
export const JOINED_WORDS =
  'join(?:ed| ?date|(?=:))|regist(?:ered|er date|riert|rierung|ration|ra[dt][oa]|ro)|since|founded|seit|dabei|inscri(?:ption|t[eo]?)|iscritto|anmeld(?:ung|edatum)|(?:за)?регистр(?:аци[яи]|ирован)';

const monthNames = new Map<string, [name: string, month: number][]>();

function fold(word: string): string {
  return word
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f.]/g, '');
}

/** A language's month names, long and short, alone and as they are inflected in a date. */
function listMonths(language: string): [string, number][] {
  let names = monthNames.get(language);
  if (names) return names;
  if (Intl.DateTimeFormat.supportedLocalesOf(language).length === 0) return [];
  const styles = [{ month: 'long' }, { month: 'long', day: 'numeric' }, { month: 'short' }] as const;
  names = styles.flatMap((style) => {
    const format = new Intl.DateTimeFormat(language, { ...style, calendar: 'gregory', timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, month): [string, number] => {
      const name = format.formatToParts(Date.UTC(2020, month, 15)).find(({ type }) => type === 'month');
      return [fold(name?.value ?? ''), month + 1];
    });
  });
  monthNames.set(language, names);
  return names;
}

/** The month that a name or its abbreviation means, or 0. */
function findMonth(word: string, language: string): number {
  const key = fold(word);
  const locales = /^[a-z]{2,3}(?:-[a-z]{2})?(?![a-z])/.exec(language.toLowerCase()) ?? [];
  for (const locale of [...locales, ...COMMON_LANGUAGES]) {
    const named = listMonths(locale).filter(([name]) => name.startsWith(key));
    const month = named[0]?.[1];
    if (month && named.every(([, other]) => other === month)) return month;
  }
  return 0;
}

/** Whether 01/02/2024 starts with its day. Undefined where the language does not settle it, as plain English does not. */
function isDayFirst(mark: string, language: string): boolean | undefined {
  if (mark === '.') return true;
  if (/^(?:en(?:-(?:ca|ph))?|zh.*|ja.*|ko.*)?$/i.test(language)) return undefined;
  return !/^en-us/i.test(language);
}

/** `YYYY-MM-DD`, if there is such a day. The first day of 1970 is a timestamp that was never set. */
export function toDay(year: number, month: number, day: number): string | undefined {
  if (!(year >= 1800 && month >= 1 && month <= 12 && day >= 1)) return undefined;
  const time = Date.UTC(year, month - 1, day);
  if (time === 0 || time >= Date.UTC(year, month) || time > Date.now() + MAX_AHEAD) return undefined;
  return `${year}-${String(month).padStart(2, '0')}-${String(day).padStart(2, '0')}`;
}

function readMatch(groups: Record<string, string | undefined>, language: string): string | undefined {
  const { y1, m1, d1, y2, mark = '', y3, m3, d3, y4, m4, d4, y5, m5, d5 } = groups;
  if (y1) return toDay(Number(y1), Number(m1), Number(d1));
  if (!y2) return toDay(Number(y3 ?? y4 ?? y5), findMonth(m3 ?? m4 ?? m5 ?? '', language), Number(d3 ?? d4 ?? d5));
  // 3.11.12 is a version number.
  if (y2.length === 2 && mark !== '/' && `${groups.first}${groups.second}`.length < 4) return undefined;
  const [first, second] = [Number(groups.first), Number(groups.second)];
  const year = y2.length === 4 ? Number(y2) : Number(y2) + (Number(y2) < 70 ? 2000 : 1900);
  const dayFirst = first > 12 || first === second || (second <= 12 && isDayFirst(mark, language));
  if (dayFirst === undefined) return undefined;
  return dayFirst ? toDay(year, second, first) : toDay(year, first, second);
}

/** Arabic, Persian, Devanagari and full-width digits as ASCII. Offsets do not change. */
export function toAsciiDigits(text: string): string {
  return text.replace(/[٠-٩۰-۹０-９०-९]/g, (digit) =>
    String((digit.charCodeAt(0) - (/[०-९]/.test(digit) ? 6 : 0)) % 16),
  );
}

/** Every unambiguous day in a line of text, in order. `language` is a tag such as `de-AT`, or empty. */
export function findDates(text: string, language: string): DateMatch[] {
  if (!MAY_HOLD_DATE.test(text)) return [];
  const ascii = toAsciiDigits(text);
  const found: DateMatch[] = [];
  DATE.lastIndex = 0;
  for (let match = DATE.exec(ascii); match; match = DATE.exec(ascii)) {
    const day = readMatch(match.groups ?? {}, language);
    if (day) found.push({ day, start: match.index, end: DATE.lastIndex });
    else DATE.lastIndex = match.index + 1;
  }
  return found;
}

/** The day of a value that is meant to be a date: written out, compact as in 20240305, or a Unix time. */
export function parseDate(value: string, language: string): string | undefined {
  const text = value.trim().slice(0, 100);
  const [, year, month, day] = /^(\d{4})-?(\d\d)-?(\d\d)(?:$|[T ]|\d{4,6}$)/.exec(text) ?? [];
  if (/^1\d{9}(?:\d{3})?$/.test(text)) return new Date(Number(text.slice(0, 10)) * 1000).toISOString().slice(0, 10);
  if (year) return toDay(Number(year), Number(month), Number(day));
  // JavaScript's and C's own formats put the time between the day and the year.
  return findDates(text.replace(/ \d\d:\d\d:\d\d(?: [A-Z]{3,4})?(?= \d{4}$)/, ''), language)[0]?.day;
}

import { format, getFormatDateInfo, isDateFormat, isValidFormat } from 'numfmt';

const DAYS_FROM_1900_TO_1904 = 1462;
const SIGNIFICANT_DIGITS = 15;

export type NumberFormat = (number: number) => string;

/** Every digit that a spreadsheet keeps, where Excel would round to the column's width. */
export const GENERAL: NumberFormat = (number) => {
  const text = String(number);
  const isExact = text.length <= SIGNIFICANT_DIGITS || Number.isInteger(number);
  return isExact ? text : String(Number(number.toPrecision(SIGNIFICANT_DIGITS)));
};

/** A calendar date is given in ISO 8601, since 3/4/26 is read differently from one country to the next. */
function datePattern(code: string): string {
  const { year, month, day, hours, seconds } = getFormatDateInfo(code);
  if (!month || !(day || year)) return code;
  if (!day) return 'yyyy-mm';
  return `yyyy-mm-dd${hours ? ' hh:mm' : ''}${seconds ? `:ss${/s(\.0+)/i.exec(code)?.[1] ?? ''}` : ''}`;
}

/** Shows numbers as a spreadsheet's format code does. A number that the code hides or cannot show is given plainly. */
export function compileNumberFormat(code = '', countsFrom1904 = false): NumberFormat {
  if (/^(?:general|@|)$/i.test(code) || !isValidFormat(code)) return GENERAL;
  const isDate = isDateFormat(code);
  // The locale in a currency such as [$€-407] only picks the sign; it does not swap the separators.
  const pattern = isDate ? datePattern(code) : code.replace(/(\[\$[^\]-]*)-[^\]]*\]/g, '$1]');
  const shift = countsFrom1904 && isDate && !/\[[hms]+\]/i.test(code) ? DAYS_FROM_1900_TO_1904 : 0;
  const show = (number: number): string => format(pattern, number + shift, { throws: false, nbsp: false }).trim();
  return (number) => {
    const shown = show(number);
    if (/^#*$/.test(shown)) return GENERAL(number);
    // A code such as 0;[Red]0 tells a negative number by its colour alone.
    return number < 0 && /[1-9]/.test(shown) && shown === show(-number) ? `-${shown}` : shown;
  };
}

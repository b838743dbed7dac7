// Reads the values of a description, any of which may be missing or of the wrong type.
import { type Fields, isFields } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import { codeSpan } from '../../markdown/escape.js';

/** Opens a string that stands for a number which a double would change, such as 9223372036854775807 or 1.10. */
export const EXACT_NUMBER = '\ufdd0';
const QUOTED_NUMBER = /"\ufdd0([^"]*)"/g;

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

/** The entries of a map, less its `x-` extensions. */
export function entriesOf(value: unknown): [string, unknown][] {
  return Object.entries(fieldsOf(value)).filter(([key]) => !key.startsWith('x-'));
}

export function stringOf(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value.replace(EXACT_NUMBER, '') : toJson(value);
}

export function toJson(value: unknown): string {
  return (JSON.stringify(value) ?? '').replace(QUOTED_NUMBER, '$1');
}

export function code(value: unknown): string {
  return codeSpan(oneLine(stringOf(value)) || '""');
}

/** A value as code. A string keeps its quotes where it could be taken for another type, or has spaces that matter. */
export function literal(value: unknown): string {
  const isPlain = typeof value === 'string' && /^(?!true$|false$|null$)[\p{L}_/*]\S*$/u.test(value);
  return codeSpan(isPlain ? value : toJson(value));
}

/** `key: value` for each field that is not among `known`, so that no keyword is dropped unseen. */
export function otherFacts(fields: Fields, known: ReadonlySet<string>): string[] {
  const facts: string[] = [];
  for (const key in fields) {
    if (known.has(key) || key.startsWith('x-')) continue;
    const value = fields[key];
    if (value === true && key !== 'default' && key !== 'const') facts.push(oneLine(key));
    else if (value !== false || !OFF_BY_DEFAULT.test(key)) facts.push(`${oneLine(key)} ${literal(value)}`);
  }
  return facts;
}

const OFF_BY_DEFAULT = /^(?:nullable|deprecated|readOnly|writeOnly|uniqueItems|required|allow\w+|exclusiveM\w+)$/;

export function pointerTo(...keys: string[]): string {
  return keys.map((key) => `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

import { withDeadline } from '../core/abort.js';
import { CALL_SECONDS } from '../core/deadline.js';
import { WebError } from '../core/errors.js';
import { type Fields, isFields } from '../core/json.js';
import { asBoolean } from '../core/options/coerce.js';
import { matchName } from '../core/options/names.js';
import { type ParsedOptions, parseOptions } from '../core/options/parse.js';
import type { OptionSpecs } from '../core/options/specs.js';
import { oneLine } from '../core/text.js';

/** Fields in which a client names itself. They ask for nothing. */
const CLIENT_LABELS = ['origin', 'integration'];
const MAX_NAMED_FIELDS = 20;
const MAX_TIMEOUT_MILLISECONDS = 300_000;

export const TIMEOUT_FIELD = { type: 'number', description: 'Milliseconds for the whole call', min: 1 } as const;

/** Whether a value asks for something. Clients fill the fields that they do not use with `false` or an empty value. */
export function isAsked(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.keys(value).length > 0;
  return Boolean(asBoolean(value));
}

/** Checks the fields that `specs` declares, and gives the others as `rest`. */
export function readFields<Specs extends OptionSpecs>(
  specs: Specs,
  fields: Fields,
): { values: ParsedOptions<Specs>; rest: Fields } {
  const names = Object.keys(specs);
  const entries = Object.entries(fields);
  return {
    values: parseOptions(specs, Object.fromEntries(entries.filter(([name]) => matchName(name, names)))),
    rest: Object.fromEntries(entries.filter(([name]) => !matchName(name, names))),
  };
}

/** A warning that names the fields which ask for something, unless `usual` has that value as what happens anyway. */
export function unobeyedWarnings(fields: Fields, usual: Fields = {}): string[] {
  const names = Object.entries(fields)
    .filter(([name, value]) => {
      if (value === null || value === undefined || CLIENT_LABELS.includes(name)) return false;
      return Object.hasOwn(usual, name) ? asBoolean(value) !== usual[name] : isAsked(value);
    })
    .map(([name]) => oneLine(name, 40));
  if (names.length === 0) return [];
  const more = names.length > MAX_NAMED_FIELDS ? ` and ${names.length - MAX_NAMED_FIELDS} more` : '';
  return [`These options were not obeyed: ${names.slice(0, MAX_NAMED_FIELDS).join(', ')}${more}.`];
}

/** The items of a field such as `formats`, where each is a word or an object with a `type`. */
export function readTypedList(name: string, value: unknown): (Fields & { type: string })[] {
  return [value || []].flat().map((item) => {
    const fields = typeof item === 'string' ? { type: item } : item;
    if (isFields(fields) && typeof fields.type === 'string') return { ...fields, type: fields.type.trim() };
    throw new WebError('invalid_input', `${name} is not valid. Give a list of words, or of objects with a type.`);
  });
}

/** The seconds that a request's `timeout` allows. */
export function timeoutSeconds(milliseconds = CALL_SECONDS * 1000): number {
  return Math.min(milliseconds, MAX_TIMEOUT_MILLISECONDS) / 1000;
}

/** Runs `work` under a signal that fires with `signal`, or when a request's `timeout` is up. */
export function withinTimeout<T>(
  seconds: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const message = `Not finished within the timeout of ${Math.round(seconds * 1000)} ms. Try again, or give a longer one, up to ${MAX_TIMEOUT_MILLISECONDS}.`;
  return withDeadline(seconds, () => new WebError('timeout', message), signal, work);
}

import * as z from 'zod';
import { WebError } from '../errors.js';
import { oneLine } from '../text.js';
import { asBoolean, asList, asNumber, asPhraseList, asText, asUrlList, asWord } from './coerce.js';
import { matchName } from './names.js';
import { type OptionSpec, type OptionSpecs, URL_OPTION } from './specs.js';

interface Types {
  string: string;
  integer: number;
  number: number;
  boolean: boolean;
  list: string[];
}

type Value<Spec extends OptionSpec> = Spec extends { choices: readonly (infer Choice)[] }
  ? Choice
  : Types[Spec['type']];

export type ParsedOptions<Specs extends OptionSpecs> = {
  -readonly [Name in keyof Specs]: Specs[Name] extends { required: true } | { default: number }
    ? Value<Specs[Name]>
    : Value<Specs[Name]> | undefined;
};

interface Rule {
  schema: z.ZodType;
  /** What a message tells the caller to give. */
  expected: string;
}

const MAX_ITEM_LENGTH = 1000;
const rules = new WeakMap<OptionSpec, Rule>();

/** Checks and completes a call's arguments. `spell` gives each name as this caller writes it. */
export function parseOptions<Specs extends OptionSpecs>(
  specs: Specs,
  input: object,
  spell: (name: string) => string = (name) => name,
): ParsedOptions<Specs> {
  const names = Object.keys(specs);
  const given = new Map<string, unknown>();
  for (const [typed, value] of Object.entries(input)) {
    const name = matchName(typed, names);
    if (!name) {
      throw invalid(`Unknown argument "${oneLine(typed, 60)}". The valid ones are ${names.map(spell).join(', ')}.`);
    }
    if (!isAbsent(value, specs[name] as OptionSpec)) given.set(name, value);
  }
  const entries = Object.entries(specs).map(([name, spec]) => {
    if (!given.has(name) && !spec.required) return [name, spec.default];
    const rule = rules.get(spec) ?? buildRule(spec);
    rules.set(spec, rule);
    const result = rule.schema.safeParse(given.get(name), { jitless: true });
    if (result.success) return [name, result.data];
    throw invalid(`${spell(name)} is ${given.has(name) ? 'not valid' : 'missing'}. Give ${rule.expected}.`);
  });
  return Object.fromEntries(entries);
}

/** Some clients fill every argument that they do not use with an empty value, of its own type or another. */
function isFiller(value: unknown, { type, min = 0, choices }: OptionSpec): boolean {
  const isFreeText = type === 'string' && !choices;
  const items = isFreeText && typeof value === 'string' ? value : asList(value);
  if (Array.isArray(items) && items.length === 0 && (Array.isArray(value) || value === '[]')) return true;
  if (value === false) return type !== 'boolean';
  if (type === 'integer' || type === 'number') return min > 0 && asNumber(value) === 0;
  return value === 0 && (type === 'list' || Boolean(choices));
}

function isAbsent(value: unknown, spec: OptionSpec): boolean {
  if (!spec.required && isFiller(value, spec)) return true;
  if (typeof value !== 'string') return value === undefined || value === null;
  // "null" can be what someone is looking for, so free text keeps it.
  const isFreeText = spec.type === 'string' && !spec.choices;
  return value.trim() === '' || (!isFreeText && value === 'null');
}

function buildRule({ type, min = 0, max, choices, isUrls, isPhrases }: OptionSpec): Rule {
  const top = max ?? Number.MAX_SAFE_INTEGER;
  const range = max === undefined ? `, ${min} or more` : ` from ${min} to ${max}`;
  if (choices) return { schema: z.preprocess(asWord, z.enum(choices)), expected: `one of ${choices.join(', ')}` };
  switch (type) {
    case 'integer':
      return { schema: z.preprocess(asNumber, z.int().min(min).max(top)), expected: `a whole number${range}` };
    case 'number': {
      const read = (value: unknown): unknown =>
        value === Number.POSITIVE_INFINITY ? Number.MAX_SAFE_INTEGER : asNumber(value);
      return { schema: z.preprocess(read, z.number().min(min).max(top)), expected: `a number${range}` };
    }
    case 'boolean':
      return { schema: z.preprocess(asBoolean, z.boolean()), expected: 'true or false' };
    case 'list': {
      const length = isUrls ? URL_OPTION.max : MAX_ITEM_LENGTH;
      return {
        schema: z.preprocess(
          isUrls ? asUrlList : isPhrases ? asPhraseList : asList,
          z.array(z.string().max(length)).min(min).max(top),
        ),
        expected: `a list of ${min > 0 ? `${min} to` : 'up to'} ${max} strings, each of up to ${length} characters`,
      };
    }
    case 'string':
      return { schema: z.preprocess(asText, z.string().max(top)), expected: `text of up to ${max} characters` };
  }
}

function invalid(message: string): WebError {
  return new WebError('invalid_input', message);
}

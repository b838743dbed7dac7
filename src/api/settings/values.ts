import * as z from 'zod';
import { parseDomain } from '../../core/hosts.js';
import { asBoolean, asJson, asList, asNumber, asWord } from '../../core/options/coerce.js';
import { oneLine } from '../../core/text.js';
import { parseAllowRule } from '../../net/guard/allow-rule.js';

// The kinds of value that settings take. Their messages follow "NAME must", and never quote what may be a secret.

const MAX_LIST = 10_000;
const BYTE_UNITS: Record<string, number> = {
  b: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  kib: 2 ** 10,
  mib: 2 ** 20,
  gib: 2 ** 30,
};

export const flag = (): z.ZodType<boolean> => z.preprocess(asBoolean, z.boolean('be true or false'));
export const text = (): z.ZodString => z.string('be text').trim().max(8192, 'be at most 8192 characters');
export const headerText = (): z.ZodString => text().regex(/^[\t -~]+$/, 'be one line of printable ASCII');

export const envName = (): z.ZodString =>
  text().regex(/^[A-Za-z_]\w{0,99}$/, 'be the name of a variable, such as GITHUB_TOKEN');

export function word<const Words extends readonly [string, ...string[]]>(...words: Words): z.ZodType<Words[number]> {
  return z.preprocess(asWord, z.enum(words, `be one of ${words.map((each) => `"${each}"`).join(', ')}`));
}

export function seconds(min: number, max: number): z.ZodType<number> {
  const message = `be a number of seconds from ${min} to ${max}`;
  return z.preprocess(asNumber, z.number(message).min(min, message).max(max, message));
}

export function whole(min: number, max: number): z.ZodType<number> {
  const message = `be a whole number from ${min} to ${max}`;
  return z.preprocess(asNumber, z.int(message).min(min, message).max(max, message));
}

export function bytes(max: number): z.ZodType<number> {
  const message = `be a number of bytes from 1 to ${max}, or a size such as "50 MB"`;
  const read = (value: unknown): unknown => {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-z]+)$/.exec(String(asWord(value))) ?? [];
    return Object.hasOwn(BYTE_UNITS, unit) ? Math.round(Number(amount) * Number(BYTE_UNITS[unit])) : asNumber(value);
  };
  return z.preprocess(
    read,
    z
      .int(message)
      .min(1, message)
      .max(max, message)
      .meta({ examples: ['50 MB'] }),
  );
}

/** Text that `parse` can read, replaced by what it gives. */
function parsed(parse: (value: string) => string | undefined, message: (value: string) => string): z.ZodType<string> {
  return text()
    .refine((value) => parse(value) !== undefined, { error: ({ input }) => message(String(input)), abort: true })
    .overwrite((value) => parse(value) ?? value);
}

function list(parse: (value: string) => string | undefined, expected: string): z.ZodType<string[]> {
  const item = parsed(parse, (value) => `be ${expected}, not "${oneLine(value.replace(/[^/]*@/, ''), 80)}"`);
  return z.preprocess(asList, z.array(item, 'be a list').max(MAX_LIST, `have at most ${MAX_LIST} entries`));
}

export const ocrLanguages = (): z.ZodType<string[]> =>
  list((value) => /^\w[\w/+-]{0,99}$/.exec(value)?.[0], 'a tesseract code such as deu');
export const domains = (): z.ZodType<string[]> => list(parseDomain, 'a domain such as example.com');
export const hostNames = (): z.ZodType<string[]> =>
  list((value) => parseDomain(value.replace(/:\d+\/?$/, '')), 'a host name');
export const allowRules = (): z.ZodType<string[]> =>
  list((value) => parseAllowRule(value) && value, 'host, host:port or a CIDR range');

export function serverUrl(schemes: string[], example: string): z.ZodType<string> {
  const parse = (value: string): string | undefined => {
    const url = URL.parse(value.includes('://') ? value : `${schemes[0]}://${value}`);
    return url?.hostname && schemes.includes(url.protocol.slice(0, -1)) ? url.href : undefined;
  };
  return parsed(parse, () => `be a URL such as ${example}, with the scheme ${schemes.join(' or ')}`);
}

const RESERVED_HEADERS = /^(host|connection|content-length|transfer-encoding|upgrade|keep-alive|expect|te)$/i;

export const headerFields = (): z.ZodType<Record<string, string>> =>
  z.record(
    z
      .string()
      .regex(/^[\w!#$%&'*+.^`|~-]+$/)
      .refine((name) => !RESERVED_HEADERS.test(name)),
    headerText(),
    {
      error: ({ code }) => (code === 'invalid_key' ? 'be a header that a client may set' : 'map header names to text'),
    },
  );

export function originOf(value: string): string | undefined {
  const url = URL.parse(value.includes('://') ? value.trim() : `https://${value.trim()}`);
  return url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/` ? url.origin : undefined;
}

/** An object whose keys are origins. `what` names its values in a message. */
export function byOrigin<Value>(each: z.ZodType<Value>, what: string): z.ZodType<Record<string, Value>> {
  return z.preprocess(
    asJson,
    z.record(z.string().refine(originOf), each, {
      error: ({ code }) =>
        code === 'invalid_key'
          ? 'be an origin such as https://docs.example.com, with no path'
          : `map origins to ${what}`,
    }),
  );
}

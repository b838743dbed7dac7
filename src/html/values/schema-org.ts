import { decodeHTML } from 'entities/decode';
import { tryParseJson } from '../../core/json.js';
import { oneLine } from '../../core/text.js';

/** A schema.org item in JSON-LD's shape, whether the page wrote it as JSON-LD, microdata or RDFa. */
export type Thing = Record<string, unknown>;

const MAX_VALUES = 100;
const MAX_VALUE_LENGTH = 2000;

export function isThing(value: unknown): value is Thing {
  return typeof value === 'object' && value !== null;
}

/** Mends what templates break in JSON-LD: raw line ends in strings, trailing commas, and comments around the whole. */
function repairJson(json: string): string {
  const bare = json.replace('<![CDATA[', '').replace(']]>', '');
  return bare
    .slice(bare.search(/[[{]/), Math.max(bare.lastIndexOf('}'), bare.lastIndexOf(']')) + 1)
    .replace(/[\n\r\t]/g, ' ')
    .replace(/,(?= *[\]}])/g, '');
}

/** The top-level things of one script, with the members of a graph and each one's main entity. */
export function parseJsonLd(json: string): Thing[] {
  const tops = [tryParseJson(json) ?? tryParseJson(repairJson(json))].flat().filter(isThing);
  const members = tops.flatMap((top) => [top, top['@graph']].flat()).filter(isThing);
  return members.flatMap((member) => [member, member.mainEntity].flat()).filter(isThing);
}

/** A property's values, whether it has none, one or several. Hand-written data often has `Offers` or `SKU`. */
export function values(thing: Thing | undefined, property: string): unknown[] {
  const value =
    thing?.[property] ??
    thing?.[property.charAt(0).toUpperCase() + property.slice(1)] ??
    thing?.[property.toUpperCase()];
  if (Array.isArray(value)) return value.slice(0, MAX_VALUES);
  return value === undefined || value === null ? [] : [value];
}

/** A value as one line of text. A thing gives its name. */
export function toText(value: unknown): string | undefined {
  const plain = isThing(value) ? (values(value, 'name')[0] ?? value['@value']) : value;
  if (typeof plain === 'number') return String(plain);
  if (typeof plain !== 'string') return undefined;
  return oneLine(decodeHTML(plain.slice(0, MAX_VALUE_LENGTH))) || undefined;
}

/** The first of these properties that has any text. */
export function firstText(thing: Thing | undefined, ...properties: string[]): string | undefined {
  const candidates = properties.flatMap((property) => values(thing, property));
  return toText(candidates.find(toText));
}

/** Tests the thing's types by their bare names, such as `NewsArticle`. */
export function hasType(thing: Thing, pattern: RegExp): boolean {
  return values(thing, '@type').some(
    (type) =>
      typeof type === 'string' && pattern.test(type.slice(Math.max(type.lastIndexOf('/'), type.lastIndexOf(':')) + 1)),
  );
}

/** The thing that a bare `@id` refers to; any other value is itself. */
export function dereference(value: unknown, things: Thing[]): unknown {
  const id = isThing(value) ? value['@id'] : value;
  if (typeof id !== 'string' || (isThing(value) && value.name)) return value;
  return things.find((thing) => thing['@id'] === id && Object.keys(thing).length > 1) ?? value;
}

// JSON or YAML to plain values, with every number as it was written.
import type { Node } from 'yaml';
import { WebError } from '../../core/errors.js';
import { type Fields, tryParseJson } from '../../core/json.js';
import { EXACT_NUMBER, fieldsOf, listOf, stringOf } from './values.js';

const MAX_JSON_CHARACTERS = 40_000_000;
const MAX_YAML_CHARACTERS = 10_000_000;
/** With its aliases written out, YAML may be this many times its size, or `ALIAS_ALLOWANCE` characters. */
const MAX_ALIAS_GROWTH = 10;
const ALIAS_ALLOWANCE = 2_000_000;
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.]{15,}(?:e[+-]?\d+)?/gi;

export function descriptionTooLarge(cause: string): WebError {
  const nextStep = 'Use `raw` with `query` to read its source.';
  return new WebError('too_large', `This OpenAPI description ${cause}. ${nextStep}`);
}

/** Undefined if `text` is neither JSON nor YAML. */
export async function parseDescription(text: string): Promise<unknown> {
  if (/^\s*[{[]/.test(text)) {
    if (text.length > MAX_JSON_CHARACTERS)
      throw descriptionTooLarge('is over the limit of 40 million characters of JSON');
    const keep = (token: string): string => (token.startsWith('"') ? token : `"${EXACT_NUMBER}${token}"`);
    const value = tryParseJson(/[:,[]\s*-?[\d.]{16}/.test(text) ? text.replace(STRING_OR_LONG_NUMBER, keep) : text);
    // YAML also reads JSON that has a trailing comma or bare keys.
    if (value !== undefined || text.length > MAX_YAML_CHARACTERS) return value;
  }
  if (text.length > MAX_YAML_CHARACTERS)
    throw descriptionTooLarge('is over the limit of 10 million characters of YAML');
  return parseYaml(text);
}

/** Builds the values from the syntax tree, since the library limits aliases by their count, and real descriptions have thousands. */
async function parseYaml(text: string): Promise<unknown> {
  const { parseDocument, isAlias, isMap, isScalar, isSeq } = await import('yaml');
  const document = parseDocument(text, { uniqueKeys: false, prettyErrors: false });
  if (document.errors.length > 0) return undefined;
  const limit = Math.max(ALIAS_ALLOWANCE, text.length * MAX_ALIAS_GROWTH);
  const anchors = new Map<string, { value: unknown; size: number }>();
  let size = 0;

  const build = (node: unknown): unknown => {
    if (isAlias(node)) {
      const anchored = anchors.get(node.source);
      if (!anchored) throw descriptionTooLarge('has a YAML alias that holds itself or has no anchor');
      size += anchored.size;
      if (size > limit)
        throw descriptionTooLarge(`has YAML aliases that make it over ${MAX_ALIAS_GROWTH} times its size`);
      return anchored.value;
    }
    const start = size++;
    const value = contentOf(node);
    const anchor = (node as Node | null)?.anchor;
    if (anchor) anchors.set(anchor, { value, size: size - start });
    return value;
  };

  const contentOf = (node: unknown): unknown => {
    if (isSeq(node)) return node.items.map(build);
    if (isScalar(node)) {
      const { value, source = '' } = node;
      size += source.length;
      if (typeof value === 'number') return String(value) === source ? value : EXACT_NUMBER + source;
      return typeof value === 'boolean' || value === null ? value : source;
    }
    if (!isMap(node)) return null;
    const fields: Fields = Object.create(null);
    for (const pair of node.items) {
      const [key, value] = [stringOf(build(pair.key)), build(pair.value)];
      if (key !== '<<') fields[key] = value;
      else
        for (const [name, each] of listOf(value).flatMap((map) => Object.entries(fieldsOf(map)))) fields[name] ??= each;
    }
    return fields;
  };
  return build(document.contents);
}

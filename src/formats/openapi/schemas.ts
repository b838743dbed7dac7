// A JSON Schema as a list item. A `$ref` is left as the item's target.

import { type Fields, isFields } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import { type ApiItem, item } from './items.js';
import { externalDocs, itemText } from './prose.js';
import type { Kind, References } from './references.js';
import { code, fieldsOf, listOf, literal, otherFacts, stringOf, toJson } from './values.js';

/** A schema nested deeper than this goes on in a section of its own. */
const MAX_DEPTH = 10;
const MAX_EXAMPLE = 80;
const CHOICES = { oneOf: 'one of', anyOf: 'any of', prefixItems: 'items, in order' };
const SUBSCHEMAS = {
  additionalProperties: 'any other key',
  unevaluatedProperties: 'any other key',
  additionalItems: 'further items',
  unevaluatedItems: 'further items',
  propertyNames: 'each key',
  contains: 'contains',
  contentSchema: 'decoded',
  not: 'not',
  if: 'if',
  // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
  then: 'then',
  else: 'else',
};
const SCHEMA_MAPS = { patternProperties: 'keys matching', dependentSchemas: 'with', $defs: 'definition' };
const KNOWN = new Set([
  ...[CHOICES, SUBSCHEMAS, SCHEMA_MAPS].flatMap(Object.keys),
  ...'$ref $schema type format title description properties required items allOf enum example examples externalDocs'.split(
    ' ',
  ),
]);

export function referenceItem(references: References, kind: Kind, ref: string): ApiItem {
  const target = references.resolve(kind, ref);
  return target ? item({ target }) : item({ type: `unresolved $ref ${code(ref)}` });
}

/** Short examples, or where to find the long ones. */
export function exampleFacts(examples: unknown[]): string[] {
  if (examples.length === 0) return [];
  const isShort = toJson(examples).length <= MAX_EXAMPLE;
  return [isShort ? `e.g. ${examples.map(literal).join(' or ')}` : 'example in `raw`'];
}

export function schemaItem(references: References, value: unknown, depth = 0): ApiItem {
  if (!isFields(value))
    return item({ type: value === false ? 'not allowed' : value === true ? 'any' : oneLine(stringOf(value)) });
  if (depth > MAX_DEPTH) return item({ target: references.targetFor('schemas', 'nested', value) });
  const inner = (schema: unknown, label = ''): ApiItem => ({ ...schemaItem(references, schema, depth + 1), label });
  const parts = listOf(value.allOf);
  const types = listOf(value.type).map((type) => oneLine(stringOf(type) || 'null'));
  const isWrapper = parts.length === 1 && !value.properties;

  let own: ApiItem;
  if (typeof value.$ref === 'string') own = referenceItem(references, 'schemas', value.$ref);
  else if (isWrapper) own = inner(parts.at(0));
  else if (isFields(value.items)) own = arrayOf(inner(value.items), types);
  else own = item({ type: types.join(' or ') || (value.properties ? 'object' : '') });
  if (!own.type && !own.target) own.type = types.join(' or ');
  if (own.target && types.includes('null') && !isFields(value.items)) own.facts.push('nullable');

  if (value.format) own.facts.push(oneLine(stringOf(value.format)));
  if (value.enum) own.facts.push(`one of ${listOf(value.enum).map(literal).join(' | ')}`);
  if (value['x-nullable'] === true) own.facts.push('nullable');
  own.facts = own.facts.concat(otherFacts(value, KNOWN), exampleFacts(examplesOf(value)));
  own.text = itemText(value.description || value.title, own.text, externalDocs(value));

  const required = new Set([value, ...parts].flatMap((part) => requiredIn(fieldsOf(part))));
  const { children } = own;
  for (const part of isWrapper && value.$ref === undefined ? [] : parts) {
    const member = inner(part, 'all of');
    const isPlain = !member.target && !member.text && /^(?:object)?$/.test(member.type);
    if (!isPlain) children.push({ ...member, isPart: true });
    else {
      for (const child of member.children) children.push(child);
      for (const fact of member.facts) if (!fact.startsWith('requires ')) own.facts.push(fact);
    }
  }
  for (const [name, schema] of Object.entries(fieldsOf(value.properties))) children.push(inner(schema, code(name)));
  const unplaced = new Set([...required].map(code));
  for (const child of children) {
    if (unplaced.delete(child.label) && !child.facts.includes('required')) child.facts.unshift('required');
  }
  if (unplaced.size > 0) own.facts.push(`requires ${[...unplaced].join(' and ')}`);
  if (value.required === true) own.facts.unshift('required');

  for (const key in value) {
    const nested = value[key];
    if (Object.hasOwn(CHOICES, key) || (key === 'items' && Array.isArray(nested))) {
      const label = CHOICES[key as keyof typeof CHOICES] ?? CHOICES.prefixItems;
      const options = listOf(nested).map((option) => inner(option));
      if (key in CHOICES && key !== 'prefixItems' && !own.type && !own.target && options.every(isBareType)) {
        own.type = options.map(({ type }) => type).join(' or ');
      } else children.push(item({ label, children: options.map((option) => ({ ...option, isPart: true })) }));
    } else if (Object.hasOwn(SUBSCHEMAS, key)) {
      if (nested === false && key.endsWith('Properties')) own.facts.push('no other keys');
      else children.push(inner(nested, SUBSCHEMAS[key as keyof typeof SUBSCHEMAS]));
    } else if (Object.hasOwn(SCHEMA_MAPS, key)) {
      const words = SCHEMA_MAPS[key as keyof typeof SCHEMA_MAPS];
      for (const [name, each] of Object.entries(fieldsOf(nested))) children.push(inner(each, `${words} ${code(name)}`));
    }
  }
  return own;
}

/** An array takes its items' fields as its own. Items with facts or words of their own stay apart, as those are not the array's. */
function arrayOf(items: ApiItem, types: string[]): ApiItem {
  const others = types.filter((type) => type !== 'array').map((type) => `${type} or `);
  const isChoice = !items.type && !items.target && items.children.length > 0;
  if (items.facts.length > 0 || items.text || / or /.test(items.type) || isChoice) {
    return item({ type: `${others.join('')}array`, children: [{ ...items, label: 'each', isPart: true }] });
  }
  return { ...items, type: `${others.join('')}array of ${items.type || (items.target ? '' : 'any')}` };
}

function isBareType({ type, facts, text, children, target }: ApiItem): boolean {
  return type !== '' && facts.length === 0 && !text && children.length === 0 && !target;
}

function requiredIn({ required }: Fields): string[] {
  return Array.isArray(required) ? required.map(stringOf) : [];
}

function examplesOf({ example, examples }: Fields): unknown[] {
  return example === undefined ? listOf(examples) : [example];
}

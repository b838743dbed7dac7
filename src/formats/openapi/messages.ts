// Parameters, request bodies, responses and headers as list items, in OpenAPI 3's shape or Swagger 2's.

import type { Fields } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import { type ApiItem, item, MovedItem } from './items.js';
import { itemText } from './prose.js';
import type { Kind, References } from './references.js';
import { exampleFacts, referenceItem, schemaItem } from './schemas.js';
import { code, fieldsOf, literal, otherFacts, stringOf, toJson } from './values.js';

const MAX_NAME = 200;
const MAX_BODY_EXAMPLE = 300;
const LINK_FIELDS = new Set(['description']);

export function describe(references: References, kind: Kind, value: unknown): ApiItem {
  if (value instanceof MovedItem) return value.item;
  if (kind === 'schemas') return schemaItem(references, value);
  if (kind === 'descriptions') return item({ text: `\n${stringOf(value)}` });
  const fields = fieldsOf(value);
  if (typeof fields.$ref !== 'string') {
    return kind === 'parameters' || kind === 'headers' ? parameter(references, fields) : message(references, fields);
  }
  const { name } = references.follow(fields);
  const label = kind === 'parameters' && name ? code(stringOf(name).slice(0, MAX_NAME)) : '';
  return { ...referenceItem(references, kind, fields.$ref), label, text: itemText(fields.description) };
}

function parameter(references: References, fields: Fields): ApiItem {
  const { name, in: place, required, description, schema, content, example, examples, ...rest } = fields;
  // Swagger 2 writes a schema's keywords on the parameter itself, so what is left is read as one.
  const direct = schemaItem(references, rest);
  const own = content ? message(references, { content }) : schema ? schemaItem(references, schema) : direct;
  const samples = example === undefined ? examplesIn(references, examples) : [example];
  return {
    ...own,
    label: name === undefined ? '' : code(name),
    facts: [
      ...(place ? [`in ${oneLine(stringOf(place))}`] : []),
      ...(required === true ? ['required'] : []),
      ...own.facts,
      ...(own === direct ? [] : direct.facts),
      ...exampleFacts(samples),
    ],
    text: itemText(description, own.text === itemText(description) ? '' : own.text),
  };
}

function examplesIn(references: References, examples: unknown): unknown[] {
  return Object.values(fieldsOf(examples)).map((each) => {
    const example = references.follow(each);
    // A shared example may be large, so it is not read once for each use.
    return example === each ? (example.value ?? example.externalValue ?? each) : SHARED_EXAMPLE;
  });
}

const SHARED_EXAMPLE = ' '.repeat(MAX_BODY_EXAMPLE);

/** A request body or a response. Media types that have one schema share an item. */
function message(references: References, fields: Fields): ApiItem {
  const contents = Object.entries(fieldsOf(fields.content));
  const groups = new Map<string, { types: string[]; media: Fields }>();
  for (const [type, value] of contents) {
    const key = contents.length > 1 ? toJson(value) : '';
    const group = groups.get(key) ?? { types: [], media: fieldsOf(value) };
    groups.set(key, group);
    group.types.push(oneLine(type));
  }
  const bodies = [...groups.values()].map(({ types, media }) => body(references, types, media));
  if (fields.schema || fields.examples) {
    const examples = Object.values(fieldsOf(fields.examples)).map((value) => ({ value }));
    bodies.push(body(references, [], { schema: fields.schema, examples: { ...examples } }));
  }
  const own = bodies.length === 1 && bodies[0] ? bodies[0] : item({ children: bodies });
  if (fields.required === true) own.facts.unshift('required');
  own.text = itemText(fields.description, own.text);
  for (const [name, header] of Object.entries(fieldsOf(fields.headers))) {
    own.children.push({ ...describe(references, 'headers', header), label: `header ${code(name)}` });
  }
  for (const [name, value] of Object.entries(fieldsOf(fields.links))) {
    const link = fieldsOf(value);
    const text = itemText(link.description);
    own.children.push(item({ label: `link ${code(name)}`, facts: otherFacts(link, LINK_FIELDS), text }));
  }
  return own;
}

function body(references: References, types: string[], media: Fields): ApiItem {
  const schema = media.schema ?? media.itemSchema;
  const own = schema === undefined ? item({}) : schemaItem(references, schema);
  if (types.length > 0) own.facts.unshift(`as ${types.join(' or ')}`);
  if (media.encoding) own.facts.push(`encoding ${literal(media.encoding)}`);
  const examples = media.example === undefined ? examplesIn(references, media.examples) : [media.example];
  const isShort = examples.length > 0 && toJson(examples[0]).length <= MAX_BODY_EXAMPLE;
  if (isShort) own.children.push(item({ label: 'example', text: literal(examples[0]) }));
  if (examples.length > Number(isShort)) own.facts.push('examples in `raw`');
  return own;
}

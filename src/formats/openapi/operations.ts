// Finds a description's operations, and writes the section of each.

import { type Fields, isFields } from '../../core/json.js';
import { oneLine } from '../../core/text.js';
import { scanBlocks } from '../../markdown/blocks.js';
import {
  type ApiItem,
  type Describe,
  item,
  type List,
  ListWriter,
  MovedItem,
  type SectionRoom,
  sizeOf,
} from './items.js';
import { describe } from './messages.js';
import { externalDocs, itemText, paragraph, prose } from './prose.js';
import type { References } from './references.js';
import { code, entriesOf, fieldsOf, listOf, pointerTo, stringOf } from './values.js';

export interface Operation {
  /** `POST /pets`. Empty of a method if the path's `$ref` cannot be read. */
  name: string;
  kind: 'path' | 'webhook' | 'callback';
  path: string;
  pointer: string;
  fields: Fields;
  pathItem: Fields;
  callbacks: Operation[];
  /** The earlier operation that a `$ref` makes this one a copy of. */
  sameAs?: Operation;
}

export interface Context {
  root: Fields;
  references: References;
  describeTarget: Describe;
  room: SectionRoom;
}

const METHODS = new Set(['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace', 'query']);
/** A response's own schema of over this many characters moves to a section of its own, if the operation is too long. */
const MAX_INLINE_RESPONSE = 600;
/** With its heading and a result's frame, an operation of this length is under 4,000 characters. */
const MAX_OPERATION = 3500;
const MOVED_NOTE_LENGTH = 100;
/** What every operation inherits is repeated in each only up to this length. */
const MAX_INHERITED = 200;

export function findOperations(root: Fields, references: References): Operation[] {
  const seen = new Map<unknown, Operation>();
  const within = (map: unknown, kind: Operation['kind'], base: string, prefix = ''): Operation[] =>
    entriesOf(references.follow(map)).flatMap(([path, value]) => {
      const target = references.follow(value);
      const pathItem = target === value ? target : { ...target, ...fieldsOf(value), $ref: target.$ref };
      const common = { kind, path, pathItem };
      const methods = Object.entries(pathItem).filter(
        ([key, each]) => METHODS.has(key.toLowerCase()) && isFields(each),
      );
      if (methods.length === 0 && (pathItem.$ref || path === '$ref')) {
        const fields = { $ref: pathItem.$ref ?? value };
        return { ...common, name: oneLine(prefix + path), pointer: base + pointerTo(path), fields, callbacks: [] };
      }
      return methods.map(([method, each]) => {
        const fields = references.follow(each);
        const name = oneLine(`${prefix}${method.toUpperCase()} ${path}`);
        const pointer = base + pointerTo(path, method);
        const sameAs = target === value && fields === each && kind !== 'callback' ? undefined : seen.get(fields);
        const operation: Operation = { ...common, name, pointer, fields, callbacks: [], sameAs };
        if (sameAs) return operation;
        seen.set(fields, operation);
        operation.callbacks = Object.entries(fieldsOf(fields.callbacks)).flatMap(([key, callback]) =>
          within(callback, 'callback', pointer + pointerTo('callbacks', key), `Callback ${key}: `),
        );
        return operation;
      });
    });
  return [
    ...within(root.paths, 'path', '/paths'),
    ...within(root.webhooks, 'webhook', '/webhooks'),
    ...within(root['x-webhooks'], 'webhook', '/x-webhooks'),
  ];
}

export function serverItems(servers: unknown): ApiItem[] {
  return listOf(servers).map((server) => {
    const { url, description, variables } = fieldsOf(server);
    const children = Object.entries(fieldsOf(variables)).map(([name, value]) => {
      const variable = fieldsOf(value);
      const facts = [`default ${code(variable.default)}`];
      if (variable.enum) facts.push(`one of ${listOf(variable.enum).map(code).join(' | ')}`);
      return item({ label: code(name), facts, text: itemText(variable.description) });
    });
    return item({ label: code(url), text: itemText(description), children });
  });
}

export function securityText(requirements: unknown): string {
  const choices = listOf(requirements).map((requirement) =>
    Object.entries(fieldsOf(requirement))
      .map(
        ([name, scopes]) => code(name) + (listOf(scopes).length > 0 ? ` (${listOf(scopes).map(code).join(', ')})` : ''),
      )
      .join(' and '),
  );
  return choices.map((choice) => choice || 'none').join(' or ') || 'none';
}

/** The blocks below an operation's heading. */
export function writeOperation(operation: Operation, context: Context): string[] {
  const { references, describeTarget, room } = context;
  const { fields, pathItem, sameAs } = operation;
  if (sameAs) return [`The same as ${code(sameAs.name)}.`];
  if (fields.$ref) return [`Unresolved $ref ${code(fields.$ref)}.`];
  const description = prose(fields.description);
  const opening = [
    factsLine(operation, context),
    paragraph(itemText(pathItem.summary, pathItem.description)),
    description,
    paragraph(externalDocs(fields)),
  ];
  const body = fields.requestBody ? [describe(references, 'requestBodies', fields.requestBody)] : [];
  const lists: (List & { title: string })[] = [
    { title: 'Servers', rank: 0, items: serverItems(fields.servers ?? pathItem.servers) },
    { title: 'Parameters', rank: 0, items: parameterItems(operation, references) },
    { title: 'Body', rank: 0, items: body },
  ];
  const sizeOfLists = (): number => lists.flatMap(({ items }) => items).reduce((sum, each) => sum + sizeOf(each), 0);
  let used = opening.join('').length + sizeOfLists();
  const responses = entriesOf(fields.responses).map(([status, value]) => {
    let own = describe(references, 'responses', value);
    if (sizeOf(own) > Math.max(MAX_INLINE_RESPONSE, room.total - used - MAX_INLINE_RESPONSE) && !fieldsOf(value).$ref) {
      const name = `${labelOf(operation)}/${status}`;
      const pointer = operation.pointer + pointerTo('responses', status);
      own = item({ target: references.targetFor('responses', name, value, pointer) });
    }
    used += sizeOf(own);
    return { ...own, label: code(status) };
  });

  const writeLists = (shown: ApiItem[], total: number): string[] => {
    const writer = new ListWriter(describeTarget);
    // A shared response's own words come before any schema, and a success's schema before a failure's.
    const ranked = shown.map((each) => ({ items: [each], rank: isSuccess(each) ? 1 : 2 }));
    writer.expand([...lists, ...ranked], used, { ...room, total });
    const all = [...lists, { title: 'Responses', items: shown }];
    return [
      ...all.map(({ title, items }) => (items.length > 0 ? `${title}:\n${writer.write(items)}` : '')),
      writer.footer(),
    ];
  };
  const keptWith = (written: string[]): number | undefined =>
    keptLength(description, [...opening, ...written].filter(Boolean).join('\n\n').length - MAX_OPERATION);

  let written = writeLists(responses, room.total);
  if (keptWith(written) === undefined && responses.length > 0) {
    const briefly = (name: string): string[] => writeLists(briefResponses(responses, name), 0);
    // An operation that is too long either way stays whole, which saves a second call.
    if (keptWith(briefly(`responses/${labelOf(operation)}`)) !== undefined) {
      const moved = new MovedItem(item({ children: responses }));
      written = briefly(references.add('responses', labelOf(operation), moved).name);
    }
  }
  const kept = keptWith(written) ?? description.length;
  if (kept < description.length) {
    const { name } = references.add('descriptions', labelOf(operation), description.slice(kept));
    opening[opening.indexOf(description)] =
      `${description.slice(0, kept)}The description goes on in section ${code(name)}.`;
  }
  return [...opening, ...written];
}

function isSuccess({ label }: ApiItem): boolean {
  return label.startsWith('`2');
}

/** The successes that have a named schema, by that name, and the section that holds every response in full. */
function briefResponses(responses: ApiItem[], section: string): ApiItem[] {
  const named = responses.filter((each) => isSuccess(each) && each.target?.kind === 'schemas');
  return [
    ...named.map(({ label, type, target }) => item({ label, type, target })),
    item({ label: responses.map(({ label }) => label).join(', '), type: `see section ${code(section)}` }),
  ];
}

/** How much of a description may stay if `excess` characters must go. Undefined if not even its first paragraph can. */
function keptLength(description: string, excess: number): number | undefined {
  if (excess <= 0) return description.length;
  const room = description.length - excess - MOVED_NOTE_LENGTH;
  return scanBlocks({ text: description, isMarkdown: true }).findLast(
    ({ start }) => start > 0 && start <= room && /^[^:]\n\n\S/.test(description.slice(start - 3, start + 1)),
  )?.start;
}

function labelOf({ fields, name }: Operation): string {
  return stringOf(fields.operationId) || name;
}

function factsLine({ fields, kind }: Operation, { root }: Context): string {
  const inherited = (key: string, write: (value: unknown) => string): string => {
    if (fields[key] !== undefined) return `${key}: ${write(fields[key])}`;
    if (root[key] === undefined || kind !== 'path') return '';
    const text = listOf(root[key]).length < MAX_INHERITED ? write(root[key]) : '';
    return `${key}: ${text && text.length <= MAX_INHERITED ? text : 'as at the top'}`;
  };
  const plainList = (value: unknown): string => oneLine(listOf(value).map(stringOf).join(', '));
  const facts = [
    fields.deprecated === true && '**Deprecated**',
    fields.operationId !== undefined && `operationId: ${code(fields.operationId)}`,
    listOf(fields.tags).length > Number(kind === 'path') && `tags: ${plainList(fields.tags)}`,
    inherited('security', securityText),
    inherited('consumes', plainList),
    inherited('produces', plainList),
    fields.schemes !== undefined && `schemes: ${plainList(fields.schemes)}`,
  ];
  return facts.filter(Boolean).join(' · ');
}

/** The path's parameters and the operation's, which replace those of the same name and place. */
function parameterItems({ fields, pathItem }: Operation, references: References): ApiItem[] {
  const parameters = new Map<unknown, unknown>();
  for (const each of [...listOf(pathItem.parameters), ...listOf(fields.parameters)]) {
    const { name, in: place } = references.follow(each);
    parameters.set(name === undefined ? each : `${stringOf(place)} ${stringOf(name)}`, each);
  }
  return [...parameters.values()].map((each) => describe(references, 'parameters', each));
}

// Lays out the whole reference: the overview, the operations by tag, and a section for each named part.

import type { Fields } from '../../core/json.js';
import type { Anchor } from '../../core/page.js';
import { oneLine } from '../../core/text.js';
import { escapeInline } from '../../markdown/spans.js';
import { type Describe, ListWriter, sizeOf } from './items.js';
import { describe } from './messages.js';
import { type Context, findOperations, type Operation, writeOperation } from './operations.js';
import { rootServers, securityItems, writeIntroduction } from './overview.js';
import { descriptionTooLarge } from './parse.js';
import { externalDocs, paragraph, prose } from './prose.js';
import { addComponents, type References, type RefTarget } from './references.js';
import { fieldsOf, listOf, stringOf } from './values.js';

/** `$ref`s are expanded until an operation is this long. */
const OPERATION_LENGTH = 3200;
/** Parameters and a body are expanded by up to this many characters, however long the operation is. */
const ESSENTIAL_LENGTH = 6000;
const SCHEMA_LENGTH = 1200;
/** Expansion adds at most this many times the source's size to the whole reference, or `ALLOWANCE` characters. */
const MAX_EXPANSION = 4;
const MAX_GROWTH = 20;
const ALLOWANCE = 2_000_000;
/** More operations than this with no tag are grouped by their paths. */
const MAX_UNGROUPED = 40;

class Sections {
  readonly anchors: Anchor[] = [];
  readonly #parts: string[] = [];
  readonly #limit: number;
  #length = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(level: number, heading: string, ids: (string | undefined)[], blocks: string[] = []): void {
    for (const id of new Set(ids)) if (id) this.anchors.push({ id, index: this.#length });
    const title = `${'#'.repeat(Math.min(6, level))} ${escapeInline(oneLine(heading))}`;
    const part = [title, ...blocks].filter(Boolean).join('\n\n');
    this.#parts.push(part);
    this.#length += part.length + 2;
    if (this.#length > this.#limit)
      throw descriptionTooLarge(`would be over ${MAX_GROWTH} times its size as a reference`);
  }

  get text(): string {
    return this.#parts.join('\n\n');
  }
}

export function writeReference(
  root: Fields,
  title: string,
  references: References,
  sourceLength: number,
): { text: string; anchors: Anchor[] } {
  addComponents(references, root);
  const operations = findOperations(root, references);
  const described = new Map<RefTarget, ReturnType<Describe>>();
  const describeTarget: Describe = (target) => {
    let known = described.get(target);
    if (!known) {
      const item = describe(references, target.kind, target.value);
      known = { item, size: sizeOf(item) };
      described.set(target, known);
    }
    return known;
  };
  const share = Math.max(ALLOWANCE, MAX_EXPANSION * sourceLength) / (operations.length + references.targets.length);
  const room = { essential: Math.min(ESSENTIAL_LENGTH, share), total: Math.min(OPERATION_LENGTH, share) };
  const context: Context = { root, references, describeTarget, room };
  const sections = new Sections(MAX_GROWTH * sourceLength + 2 * ALLOWANCE);

  sections.add(1, title, ['/info'], [...writeIntroduction(root), prose(fieldsOf(root.info).description, 1)]);
  const writer = new ListWriter(describeTarget);
  const [servers, security] = [rootServers(root), securityItems(root, references)];
  if (servers.length > 0) sections.add(2, 'Servers', ['/servers'], [writer.write(servers)]);
  const schemes = root.openapi ? '/components/securitySchemes' : '/securityDefinitions';
  if (security.length > 0) sections.add(2, 'Security', ['/security', schemes], [writer.write(security)]);
  addOperations(sections, operations, context);
  addTargets(sections, context);
  return { text: sections.text, anchors: sections.anchors };
}

function addOperations(sections: Sections, operations: Operation[], context: Context): void {
  const add = (operation: Operation, level: number, tag?: string): void => {
    const { name, fields, pointer, callbacks, sameAs } = operation;
    const id = sameAs ? '' : stringOf(fields.operationId);
    const summary = sameAs ? '' : stringOf(fields.summary);
    const heading = `${name}${summary && ` — ${summary}`}${fields.deprecated === true ? ' (deprecated)' : ''}`;
    // Swagger UI and Redoc link to an operation in these ways.
    const viewerIds = id && tag ? [`/${tag}/${id}`, `tag/${tag}/operation/${id}`] : [];
    sections.add(level, heading, [id, pointer, ...viewerIds], writeOperation(operation, context));
    for (const callback of callbacks) add(callback, level + 1);
  };
  const tags = new Map(listOf(context.root.tags).map((tag) => [stringOf(fieldsOf(tag).name), fieldsOf(tag)]));
  const paths = operations.filter(({ kind }) => kind === 'path');
  for (const [name, members] of groupOperations(paths, [...tags.keys()])) {
    const tag = tags.get(name) ?? {};
    if (members.length === 0 && !tag.description) continue;
    const heading = context.references.hasName(name) ? `${name} operations` : name;
    sections.add(2, heading, [`tag/${name}`], [prose(tag.description, 2), paragraph(externalDocs(tag))]);
    for (const operation of members) add(operation, 3, name);
  }
  const webhooks = operations.filter(({ kind }) => kind === 'webhook');
  if (webhooks.length > 0) sections.add(2, 'Webhooks', ['/webhooks']);
  for (const webhook of webhooks) add(webhook, 3);
}

/** By first tag, in the declared order. Many untagged ones go by the first step in which their paths differ. */
function groupOperations(operations: Operation[], declared: string[]): Map<string, Operation[]> {
  const tagOf = ({ fields }: Operation): string => stringOf(listOf(fields.tags)[0]);
  const untagged = operations.filter((each) => !tagOf(each)).map(({ path }) => path.split('/', 6));
  const depth = untagged[0]?.findIndex((step, at) => untagged.some((steps) => steps[at] !== step)) ?? -1;
  const folderOf = ({ path }: Operation): string => `${path.split('/', depth + 1).join('/')} operations`;
  const isSplit = untagged.length > MAX_UNGROUPED && depth >= 0;
  const groups = new Map<string, Operation[]>(declared.map((name) => [name, []]));
  for (const operation of operations) {
    const name = tagOf(operation) || (isSplit ? folderOf(operation) : 'Operations');
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push(operation);
  }
  return groups;
}

function addTargets(sections: Sections, { references, describeTarget, room }: Context): void {
  // Describing a target may add others, which this loop then reaches.
  for (const target of references.targets) describeTarget(target);
  const total = Math.min(SCHEMA_LENGTH, room.total);
  for (const isSchema of [true, false]) {
    const targets = references.targets.filter(({ kind }) => (kind === 'schemas') === isSchema);
    const ids = isSchema ? ['/components/schemas', '/definitions'] : [];
    if (targets.length > 0) sections.add(2, isSchema ? 'Schemas' : 'Other parts', ids);
    for (const target of targets) {
      const { item, size } = describeTarget(target);
      const writer = new ListWriter(describeTarget, target);
      writer.expand([{ items: [item], rank: 1 }], size, { essential: Math.min(room.essential, 2 * total), total });
      sections.add(3, target.name, [target.name, target.pointer], [...writer.writeAlone(item), writer.footer()]);
    }
  }
}

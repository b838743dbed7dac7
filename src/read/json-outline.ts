import type { JsonNode, JsonTree } from '../core/json-tree.js';
import type { Span } from '../core/page-text.js';
import { pluralize } from '../core/text.js';
import { jsonPointer } from './json-pointer.js';

/** A longer array shows its first item alone, as a sample. */
const MAX_LISTED_ITEMS = 5;
const MAX_LEVELS = 3;
/** A deeper level is listed only if the outline then has at most this many entries. */
const MAX_ENTRIES = 100;

/** The keys of the value at `span`, each under its pointer, with how many keys or items it holds. */
export function outlineJson(tree: JsonTree, span: Span): (Span & { level: number; heading: string })[] {
  const top = tree.holding(span.start, span.end);
  const entries: { node: JsonNode; level: number }[] = [];
  let nodes = tree.kind(top) === 'object' && tree.hasChildren(top) ? listed(tree, top) : [top];
  for (let level = 1; level <= MAX_LEVELS && (level === 1 || entries.length + nodes.length <= MAX_ENTRIES); level++) {
    for (const node of nodes) entries.push({ node, level });
    nodes = nodes.flatMap((node) => listed(tree, node));
  }
  return entries
    .sort((a, b) => a.node - b.node)
    .map(({ node, level }) => ({
      level,
      heading: (jsonPointer(tree, node) || '(top level)') + summary(tree, node),
      ...(node === top ? tree.value(node) : tree.member(node)),
    }));
}

function listed(tree: JsonTree, node: JsonNode): JsonNode[] {
  if (tree.kind(node) === 'object') return [...tree.children(node)];
  const items: JsonNode[] = [];
  for (const item of tree.children(node)) if (items.push(item) > MAX_LISTED_ITEMS) break;
  return items.slice(0, items.length > MAX_LISTED_ITEMS ? 1 : undefined).filter((item) => tree.hasChildren(item));
}

function summary(tree: JsonTree, node: JsonNode): string {
  const kind = tree.kind(node);
  if (kind === 'scalar') return '';
  const size = tree.countChildren(node);
  return kind === 'object' ? ` {${pluralize(size, 'key')}}` : ` [${pluralize(size, 'item')}]`;
}

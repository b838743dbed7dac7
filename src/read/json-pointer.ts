// JSON Pointers (RFC 6901): writing the one for a value, and finding the values that one names.
import { unescape as percentDecode } from 'node:querystring';
import { WebError } from '../core/errors.js';
import { type JsonNode, type JsonTree, MAX_JSON_DEPTH } from '../core/json-tree.js';
import type { Span } from '../core/page-text.js';
import { oneLine, pluralize } from '../core/text.js';
import { percentEncode } from './text-fragment.js';

/** A value whose pointer would be longer goes by that of the nearest value above it. */
const MAX_POINTER = 300;
const MAX_LISTED = 40;
const MAX_LISTED_KEY = 80;
/** What a line copied from an outline has around its pointer. */
const OUTLINE_MARKS = /^#+ |(?: [[{]\d+ (?:key|item)s?[\]}])?(?: \(\d+\) @\d+)?$/g;

function plainPointer(tree: JsonTree, node: JsonNode): string {
  let pointer = '';
  for (const each of tree.path(node)) {
    if (tree.value(each).start - tree.member(each).start > 6 * MAX_POINTER) break;
    const longer = `${pointer}/${tree.step(each).replaceAll('~', '~0').replaceAll('/', '~1')}`;
    if (longer.length > MAX_POINTER) break;
    pointer = longer;
  }
  return pointer;
}

function toFragment(pointer: string): string {
  return `#${pointer.replace(/[^\p{L}\p{N}_.~/=,@+$-]/gu, percentEncode)}`;
}

/** The value's pointer as a URL's fragment. Empty for the root. */
export function pointerFragment(tree: JsonTree, node: JsonNode): string {
  const pointer = plainPointer(tree, node);
  return pointer && toFragment(pointer);
}

/** The value's pointer. One that cannot be shown on a line as it is, such as with a line break in a key, is a fragment. */
export function jsonPointer(tree: JsonTree, node: JsonNode): string {
  const pointer = plainPointer(tree, node);
  return oneLine(pointer) === pointer ? pointer : toFragment(pointer);
}

/** The value that text starting at `index` opens with, or lies in. */
export function valueAt(tree: JsonTree, index: number): JsonNode {
  return tree.holding(index + Math.max(0, tree.text.slice(index, index + 1000).search(/\S/)));
}

/** The values that a pointer or a key names, in order. A pointer names several only where a key is repeated. */
export function findValues(tree: JsonTree, name: string): [Span, ...Span[]] {
  const spellings = new Set([name, name.replace(OUTLINE_MARKS, ''), name.replace(/^(["'`])(.*)\1$/, '$2')]);
  let miss: WebError | undefined;
  for (const spelling of spellings) {
    const found = /^(?:#?\/|#$)/.test(spelling) ? follow(tree, spelling) : findKey(tree, spelling);
    if (!(found instanceof WebError)) return found.map((node) => tree.value(node)) as [Span, ...Span[]];
    miss ??= found;
  }
  throw miss;
}

function follow(tree: JsonTree, pointer: string): JsonNode[] | WebError {
  const steps = (pointer.startsWith('#') ? percentDecode(pointer.slice(1)) : pointer).split('/').slice(1);
  if (steps.length > MAX_JSON_DEPTH) {
    return new WebError('invalid_input', `A JSON Pointer may have ${MAX_JSON_DEPTH} steps. Use a shorter one.`);
  }
  let nodes = [tree.root];
  for (const [at, escaped] of steps.entries()) {
    const step = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    const found = nodes.flatMap((node) => named(tree, tree.children(node), step));
    // A last slash names the empty key if there is one, and otherwise nothing more.
    if (found.length === 0 && step === '' && at === steps.length - 1) break;
    if (found.length === 0) return noSuchValue(tree, nodes[0] as JsonNode, step);
    nodes = found;
  }
  return nodes;
}

function named(tree: JsonTree, nodes: Iterable<JsonNode>, step: string): JsonNode[] {
  const found: JsonNode[] = [];
  for (const node of nodes) if (tree.step(node) === step) found.push(node);
  return found;
}

/** A top-level key, else a pointer that lacks its first slash, else a key that only one object has. */
function findKey(tree: JsonTree, key: string): JsonNode[] | WebError {
  const top = named(tree, tree.children(tree.root), key);
  if (top.length > 0) return top;
  const followed = follow(tree, `/${key}`);
  if (!(followed instanceof WebError)) return followed;
  const found: JsonNode[] = [];
  for (const node of tree.descendants(tree.root)) if (tree.key(node) === key) found.push(node);
  if (found.length === 0) return followed;
  if (new Set(found.map((node) => tree.parent(node))).size === 1) return found;
  const pointers = found.slice(0, MAX_LISTED / 4).map((node) => jsonPointer(tree, node));
  const message = `The JSON has that key in ${found.length} places. Give the JSON Pointer of one, such as these, or use \`query\`.`;
  return new WebError('invalid_input', message, { quote: pointers.join('\n') });
}

/** Says what `node`, the deepest value that matched, holds. Of many keys, those that start most like `step` are listed. */
function noSuchValue(tree: JsonTree, node: JsonNode, step: string): WebError {
  const place = jsonPointer(tree, node) || 'The top level';
  const size = tree.countChildren(node);
  let holds = 'is a single value, with no keys';
  if (tree.kind(node) === 'array') holds = `has ${pluralize(size, 'item')}${size > 0 ? `, from 0 to ${size - 1}` : ''}`;
  if (tree.kind(node) === 'object') {
    const wanted = step.toLowerCase();
    const keys = Array.from(tree.children(node), (child) => {
      const key = tree.step(child);
      let shared = 0;
      while (shared < wanted.length && key[shared]?.toLowerCase() === wanted[shared]) shared++;
      return { key, shared };
    });
    if (size > MAX_LISTED) keys.sort((a, b) => b.shared - a.shared);
    const listed = keys.slice(0, MAX_LISTED).map(({ key }) => oneLine(key, MAX_LISTED_KEY));
    const escaped = listed.join('\n').replaceAll('~', '~0').replaceAll('/', '~1').replaceAll('\n', ', ');
    holds = `has ${pluralize(size, 'key')}${size > MAX_LISTED ? ', the nearest being' : ''}${size > 0 ? `: ${escaped}` : ''}`;
  }
  const message =
    'The JSON has no value at that pointer or key. Go on from the deepest part that matched, or use `outline` or `query`.';
  return new WebError('invalid_input', message, { quote: `${place} ${holds}` });
}

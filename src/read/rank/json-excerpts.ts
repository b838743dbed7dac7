import type { JsonNode, JsonTree } from '../../core/json-tree.js';
import type { Span } from '../../core/page-text.js';
import { truncate } from '../../core/text.js';
import { jsonPointer } from '../json-pointer.js';
import { textBreak } from '../paging.js';
import { type JsonPiece, splitJson } from './json-pieces.js';

/** Where a block of JSON lies. */
export interface JsonPlace {
  pointer: string;
  /** The keys that lead to the block from its excerpt's value. They count as the block's words. */
  keys: string;
}

export interface JsonExcerpt extends Span {
  pointer: string;
  /** The keys above the excerpt, innermost first. The last stands for all the outer ones. */
  headings: string[];
  blocks: (Span & JsonPlace)[];
  /** It ends inside a long string. */
  isCut: boolean;
}

/** As many as the index gives a weight to. */
const HEADINGS = 3;
const MAX_KEY = 100;
const MAX_KEYS = 300;

/** Groups the wanted pieces of JSON into excerpts of up to `maxLength`, each within one value. */
export function jsonExcerpts(tree: JsonTree, isWanted: (span: Span) => boolean, maxLength: number): JsonExcerpt[] {
  const keys = new Map<JsonNode, string>();
  const keysOf = (nodes: JsonNode[]): string[] =>
    nodes
      .map((node) => keys.get(node) ?? keys.set(node, truncate(tree.key(node) ?? '', MAX_KEY)).get(node) ?? '')
      .filter(Boolean);
  const excerpts: JsonExcerpt[] = [];
  let previous: JsonPiece | undefined;
  for (const piece of splitJson(tree, isWanted, maxLength)) {
    const { node, unit } = piece;
    const place = {
      pointer: jsonPointer(tree, node),
      keys: truncate(keysOf(tree.path(node).filter((step) => step > unit)).join(' '), MAX_KEYS),
    };
    for (let start = piece.start, end = 0; start < piece.end; start = end) {
      end = piece.end - start <= maxLength ? piece.end : textBreak(tree.text, start, start + maxLength);
      if (!isWanted({ start, end })) continue;
      let excerpt = excerpts.at(-1);
      if (!excerpt || excerpt.isCut || previous?.unit !== unit || end - excerpt.start > maxLength) {
        const above = keysOf(tree.path(unit)).reverse();
        const outer = truncate(above.splice(HEADINGS - 1).join(' '), MAX_KEYS);
        const headings = outer ? [...above, outer] : above;
        excerpt = { start, end, pointer: jsonPointer(tree, unit), headings, blocks: [], isCut: false };
        excerpts.push(excerpt);
      }
      excerpt.blocks.push({ start, end, ...place });
      excerpt.end = end;
      excerpt.isCut = end < piece.end;
      previous = piece;
    }
  }
  return excerpts;
}

// Cuts JSON along its values, so that no passage starts in one value and ends in another.
import type { JsonNode, JsonTree } from '../../core/json-tree.js';
import type { Span } from '../../core/page-text.js';

/** A whole value with its key, a run of short members of one value, or a comment. */
export interface JsonPiece extends Span {
  /** The value that the piece is, or whose members it holds. */
  node: JsonNode;
  /** The value that the piece is ranked with: the outermost above it that fits in an excerpt, or else its parent. */
  unit: JsonNode;
}

/** A longer value is cut into its members. It is under a segment's length, so that no piece is cut again. */
const MAX_PIECE = 400;
/** An array or object up to this long runs on with its neighbours, unless it is one of a series of objects. */
const MAX_INLINE = 80;
const COMMA_AND_COMMENT = /\s*,(?:[ \t]*\/\/.*)?|[ \t]*\/\/.*|/y;
const NOT_SPACE = /\S|$/g;

/** The pieces of the values for which `isWanted` holds, in order. Brackets around a value that is cut are in none. */
export function splitJson(tree: JsonTree, isWanted: (span: Span) => boolean, maxUnit: number): JsonPiece[] {
  const { text, root } = tree;
  const pieces: JsonPiece[] = [];
  const after = (pattern: RegExp, index: number): RegExpExecArray => {
    pattern.lastIndex = index;
    return pattern.exec(text) as RegExpExecArray;
  };
  const addComment = (from: number, to: number, node: JsonNode, unit: JsonNode): void => {
    const start = after(NOT_SPACE, from).index;
    const end = start + text.slice(start, Math.max(start, to)).trimEnd().length;
    if (start < end && isWanted({ start, end })) pieces.push({ start, end, node, unit });
  };
  const cut = (parent: JsonNode, unit: JsonNode, isUnitWhole: boolean): void => {
    const value = tree.value(parent);
    // The records of JSON Lines have no brackets around them.
    const isBracketed = parent > 0;
    let from = value.start + Number(isBracketed);
    let run: JsonPiece | undefined;
    let followsObject = false;
    const children = tree.children(parent);
    for (let node = children.next().value, next: JsonNode | undefined; node !== undefined; node = next) {
      next = children.next().value;
      const member = tree.member(node);
      const length = member.end - member.start;
      const start = Math.min(after(NOT_SPACE, from).index, member.start);
      const end = member.end + after(COMMA_AND_COMMENT, member.end)[0].length;
      const isObject = tree.kind(node) === 'object';
      const isRecord = isObject && (followsObject || (next !== undefined && tree.kind(next) === 'object'));
      followsObject = isObject;
      from = end;
      if (!isWanted({ start, end })) run = undefined;
      else if (length > MAX_PIECE && tree.hasChildren(node)) {
        const own = isUnitWhole ? unit : node;
        addComment(start, member.start, node, own);
        cut(node, own, length <= maxUnit);
        from = member.end + Number(text[member.end] === ',');
        run = undefined;
      } else if (length > MAX_PIECE || (tree.hasChildren(node) && (isRecord || length > MAX_INLINE))) {
        pieces.push({ start, end, node, unit: length > maxUnit ? node : unit });
        run = undefined;
      } else if (run && end - run.start <= MAX_PIECE) run.end = end;
      else {
        run = { start, end, node: parent, unit };
        pieces.push(run);
      }
    }
    addComment(from, value.end - Number(isBracketed), parent, unit);
  };
  const whole = tree.member(root);
  if (tree.hasChildren(root)) {
    addComment(0, whole.start, root, root);
    cut(root, root, false);
    addComment(whole.end, text.length, root, root);
  } else addComment(0, text.length, root, root);
  return pieces;
}

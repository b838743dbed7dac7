import { BLOCK, SCRIPT, STRIKE, TABLE_PART } from '../tags.js';
import type { Element } from '../tree.js';
import { INLINE, INLINE_BOX, LINE_THROUGH, LOWERED, RAISED, ROW_BOX, TABLE_BOX } from './declarations.js';

/** Gives an element the tag flags that its style amounts to, so that its ancestors learn of them too. */
export function applyStyleFlags(element: Element): void {
  const { css, parent } = element;
  if (css & LINE_THROUGH) element.flags |= STRIKE;
  if (css & (RAISED | LOWERED) && element.size > 0 && !(element.flags & BLOCK)) element.flags |= SCRIPT;
  if (css & INLINE && element.tag === 'div' && !(element.descendantFlags & BLOCK)) {
    element.flags &= ~BLOCK;
    element.css |= INLINE_BOX;
  }
  if (css & TABLE_BOX && element.descendantFlags & BLOCK) element.flags |= BLOCK;
  if (!(css & ROW_BOX) || element.flags & TABLE_PART || !parent) return;
  element.flags |= BLOCK;
  // Rows with no table around them make one.
  const isInTable = (parent.css | (parent.parent?.css ?? 0) | (parent.parent?.parent?.css ?? 0)) & TABLE_BOX;
  if (!isInTable) (parent.role === 'rowgroup' ? (parent.parent ?? parent) : parent).css |= TABLE_BOX;
}

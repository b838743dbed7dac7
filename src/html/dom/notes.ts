import { NOTE_NAMED, POPUP_CLASS, SIDENOTE, TOOLTIP } from './conventions.js';
import { OUT_OF_FLOW } from './style/declarations.js';
import { ANCHOR, BLOCK, CONTROL, INLINE_NOTE } from './tags.js';
import { type Element, textOf } from './tree.js';

const NOTE_ROLES = new Set(['tooltip', 'note', 'doc-footnote', 'doc-tip']);
const TRIGGER_CLASS = /trigger|toggle|target|anchor|wrap|term|link|icon|has-|with-/i;
/** Text up to this length may be a note's number, and not the note itself. */
const SHORTEST_NOTE = 12;

/**
 * Whether an element is a tooltip's text or a side note, which the markup has in the middle of a sentence or a line of
 * code and the screen has elsewhere. `before` is the text before it.
 */
export function isInlineNote(element: Element, before: string): boolean {
  const { classFlags, className, css, flags, parent, size } = element;
  if (size === 0 || element.descendantFlags & INLINE_NOTE || flags & (ANCHOR | CONTROL)) return false;
  if (NOTE_ROLES.has(element.role)) return true;
  if (classFlags & SIDENOTE) return size > SHORTEST_NOTE || /\p{L}{3}/u.test(textOf(element));
  // An inline element that is named as a note and touches the word before it, with no space, is a side note.
  if (classFlags & NOTE_NAMED && size > SHORTEST_NOTE && parent?.size && /[\p{L}\p{N}.,]/u.test(before.slice(-1))) {
    return !(flags & BLOCK);
  }
  const isInParagraph = !(flags & BLOCK) && parent?.tag === 'p' && parent.size > 0;
  if (!(classFlags & TOOLTIP)) return (css & OUT_OF_FLOW) !== 0 && size > SHORTEST_NOTE && isInParagraph;
  if (POPUP_CLASS.test(className) || css & OUT_OF_FLOW) return true;
  // A class such as `tooltip` is on the term on some sites and on the popup on others. A popup is inside its term or touches it.
  if (!parent || parent.size === 0 || TRIGGER_CLASS.test(className)) return false;
  return (parent.classFlags & TOOLTIP) !== 0 || /[\p{L}\p{N}]/u.test(before.slice(-1));
}

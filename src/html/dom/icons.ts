// The text alternative of something that is drawn: what its author calls it.
import { oneLine } from '../../core/text.js';
import { ICON, LIGATURE, RATING } from './conventions.js';
import { BLOCK, CONTROL, GLYPH, IMAGE, UNSEEN } from './tags.js';
import { childElements, type Element, textOf } from './tree.js';

/** The longest icon label that is written: enough for "Not available on this plan", and too short for a hidden instruction. */
const MAX_LABEL = 30;
const MAX_RATING_LABEL = 60;
const HAS_WORDS = /[\p{L}\p{N}]/u;
/** Labels that only say that there is a picture, or where a link opens. */
const EMPTY_LABEL =
  /^(?:icon|image|img|svg|logo|picture|graphic)$|external|opens? in|new (?:tab|window)|\.(?:png|svg|gif|jpe?g)$|_/i;
const RATING_LABEL = /\d(?: stars?)?(?: (?:out of|of|von|sur|de|su|van|av|z|из) | ?\/ ?)\d|\d stars?/i;

/** Takes an icon out of the text, leaving it in the tree for `iconLabel` and `iconSymbol` to read. */
export function makeGlyph(element: Element): void {
  element.flags = GLYPH | UNSEEN;
  element.size = 0;
}

/** Takes text for screen readers out of the text as `makeGlyph` does, since it may be the name of the icon beside it. */
export function makeLabel(element: Element): void {
  element.children = element.children.length < 8 ? [textOf(element)] : [];
  element.tag = '#label';
  makeGlyph(element);
}

/** An element's `aria-label`, alt text or title, of any length. */
export function accessibleName(element: Element): string {
  if (element.tag === '#label') return oneLine(textOf(element));
  const title = element.tag === 'svg' ? childElements(element).find(({ tag }) => tag === 'title') : undefined;
  const name = element.attribute('aria-label') || element.attribute('alt') || (title && textOf(title));
  const stated = name || element.attribute('title');
  return stated ? oneLine(stated) : '';
}

/** The author's word for an icon; empty if there is none, or it is long enough to be something else. */
export function iconLabel(icon: Element): string {
  const { parent } = icon;
  const isWrapped = parent !== undefined && parent.size === 0 && parent.tag !== 'td' && parent.tag !== 'th';
  const label = accessibleName(icon) || (isWrapped ? accessibleName(parent) : '');
  return label.length > MAX_LABEL || EMPTY_LABEL.test(label) ? '' : label;
}

/** The label of a row of stars, which shows a score only by how they are coloured. */
export function ratingLabel(element: Element): string | undefined {
  const label = accessibleName(element);
  if (label === '' || label.length > MAX_RATING_LABEL || !RATING_LABEL.test(label) || element.flags & CONTROL)
    return undefined;
  const isRating = element.classFlags & RATING || element.role === 'img' || /star|rat(?:ed|ing)/i.test(label);
  // Each star of a control for giving a score has a label such as "2 stars".
  const isOneStar = /^\d stars?$/i.test(label) && element.elements < 2 && element.size < 2;
  return isRating && !isOneStar ? label : undefined;
}

/** An element whose text, if any, is what an icon font draws. */
export function isIconFont({ classFlags, flags, ariaHidden, children }: Element): boolean {
  if (classFlags & LIGATURE) return children.length < 2 && typeof children[0] !== 'object';
  if (!(classFlags & ICON) || !ariaHidden || flags & (BLOCK | IMAGE)) return false;
  return children.every((node) => typeof node === 'string');
}

/** Writes a row of stars as its label. */
export function showRating(element: Element): void {
  const rating = element.flags & IMAGE ? undefined : ratingLabel(element);
  if (rating && (element.size === 0 || !HAS_WORDS.test(textOf(element)))) element.setText(` ${rating} `);
}

import { CODE, SCRIPT } from '../dom/tags.js';
import { type Element, type Node, textOf } from '../dom/tree.js';

const PERMALINK = /^[\s\u200b]*(?:[¶#§⚓↩↑^]|🔗|permalink)?\p{Mn}?[\s\u200b]*$/iu;

/** A link that only points at its own heading, or back from a footnote. */
export function isPermalink(link: Element): boolean {
  if (link.size > 16 || link.descendantFlags & CODE || !link.attribute('href')?.includes('#')) return false;
  if (link.size === 0) return link.attribute('href')?.startsWith('#') === true && link.images === 0;
  return PERMALINK.test(textOf(link));
}

/** The id of the footnote that a link refers to, if it is such a reference. */
export function findFootnoteId(link: Element): string | undefined {
  if (link.size === 0 || link.size > 12) return undefined;
  const isRaised = (link.flags | link.descendantFlags | (link.parent?.flags ?? 0)) & SCRIPT;
  if (!isRaised && link.role !== 'doc-noteref' && !link.className.includes('footnote')) return undefined;
  return link.attribute('href')?.split('#')[1];
}

/** Whether an empty anchor ends a paragraph. Where `</p>` is left out, that is where the anchor of the next section is parsed. */
export function trailsParagraph(anchor: Element): boolean {
  const { parent, size, tag } = anchor;
  if (tag !== 'a' || size > 0 || parent?.tag !== 'p' || parent.size === 0) return false;
  const last = parent.children.slice(-4);
  const isBlank = (node: Node): boolean => (typeof node === 'string' ? node.trim() === '' : node.size === 0);
  return last.includes(anchor) && last.slice(last.indexOf(anchor)).every(isBlank);
}

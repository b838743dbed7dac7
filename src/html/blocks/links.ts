import { CODE, SCRIPT } from '../dom/tags.js';
import { type Element, textOf } from '../dom/tree.js';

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

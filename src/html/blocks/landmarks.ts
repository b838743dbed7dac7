import { LANDMARK } from '../dom/tags.js';
import type { Element } from '../dom/tree.js';

const SITE_WIDE_TAGS = new Set(['nav', 'header', 'footer']);
const SITE_WIDE_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'menu', 'menubar']);
const MAX_MENU_LINK = 60;

export function isMainLandmark({ tag, role }: Element): boolean {
  return tag === 'main' || tag === 'article' || role === 'main';
}

/** The landmark that counts inside `element`, given the one outside it. A main landmark overrides an outer one; any other yields to it. */
export function landmarkInside(element: Element, outer: Element | undefined): Element | undefined {
  if (!(element.flags & LANDMARK) && element.role === '') return outer;
  if (isMainLandmark(element)) return element;
  return outer ?? (SITE_WIDE_TAGS.has(element.tag) || SITE_WIDE_ROLES.has(element.role) ? element : undefined);
}

/** The landmark of a block that is an entry of one of the site's menus. */
export function menuOf(landmark: Element | undefined, length: number, linked: number): Element | undefined {
  const isShortLink = length < MAX_MENU_LINK && linked >= length * 0.9;
  return landmark && isShortLink && !isMainLandmark(landmark) ? landmark : undefined;
}

import type { Block } from '../blocks/block.js';
import { isMainLandmark } from '../blocks/landmarks.js';
import { HEADING, LIST } from '../dom/tags.js';
import type { Element } from '../dom/tree.js';
import { closest, holdsBlock, textLength } from '../values/page-text.js';
import { areAlike } from './copies.js';

/** Marks say what a block's ancestors are, by tag, role or name. A block takes the highest mark of any ancestor. */
export const UNMARKED = 0;
/** In an element that is named like a menu, a sidebar or a toolbar. */
export const NAMED = 1;
/** In a dialog. That is not always boilerplate, since shops put a product's details in one. */
export const DIALOG = 2;
/** A landmark outside the main content. */
const OUTSIDE = 3;
/** A consent dialog, an advertisement or a sign-up box. */
const INTRUSION = 4;

/** A manual is made by a documentation tool, a plain page by hand, and the rest by a site's theme. */
export type PageType = 'docs' | 'plain' | 'themed';

const INTRUSION_NAME =
  /cookies?[-_]?(?:banner|consent|notice|bar|popup)|consent[-_]?(?:banner|sdk|manager)|onetrust|cookiebot|(?:^|\s)ad[-_]?(?:slot|container|unit|wrapper)|(?:^|\s)advertisement(?:\s|$)|newsletter[-_]?(?:signup|form)/i;
const BOILERPLATE_NAME =
  /(?:^|[\s_-])(?:nav(?!y)|(?:main|sub|top)?menu(?![a-z])|footer|(?:sphinx)?sidebar(?!-title)|breadcrumb|pagina|pager|share|social|comments|related|feedback|skip|splash|preloader|edit(?!or|ion)|masthead|widget|topbar|(?<!code-)toolbar(?!\S))/i;
const DROPDOWN_NAME = /dropdown/i;
const NOTE_NAME = /note|admonition|callout|topic|aside--|^contents(?: local)?(?: \S+)?$/i;
const LANDMARK_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'complementary', 'search']);
const LANDMARK_TAGS = new Set(['nav', 'header', 'footer', 'aside']);
const FURNITURE_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'search', 'menu']);
const FURNITURE_NAME = /(?:^|[\s_-])(?:nav(?!y)|(?:main|sub|top|mega)-?menu|footer|masthead|consent|gdpr)/i;
const MAX_NAME = 300;
/** An element named for search that has more text than this holds results, and not just the form. */
const SEARCH_FORM_TEXT = 200;
const SEARCH_NAME = /(?:^|[\s_-])search(?![-_]?(?:result|summary))/i;
const MASTHEAD_TEXT = 100;

export function closestMain(element: Element | undefined): Element | undefined {
  return closest(element, isMainLandmark);
}

/** Whether the element is a menu, a site's header or footer, a consent dialog or an advertisement, by tag, role or name. */
export function isSiteFurniture({ tag, role, className, id }: Element): boolean {
  if (tag === 'nav' || tag === 'footer' || FURNITURE_ROLES.has(role)) return true;
  const name = `${className} ${id}`.slice(0, MAX_NAME);
  return FURNITURE_NAME.test(name) || INTRUSION_NAME.test(name);
}

function isSection({ tag, className }: Element): boolean {
  return tag === 'section' || className.includes('sect');
}

/** Whether the id is made from a heading's words. Such an id is ignored: a manual may have a section on cookies. */
function hasSlug(element: Element, pageType: PageType): boolean {
  const { tag, flags, className } = element;
  if (pageType === 'docs' && (className !== '' || tag !== 'div')) return true;
  return tag === 'dt' || (flags & HEADING) !== 0 || isSection(element);
}

function isSearchForm({ size, flags }: Element, name: string): boolean {
  return size <= SEARCH_FORM_TEXT && !(flags & LIST) && SEARCH_NAME.test(name);
}

/** Tests `name`, through the cache of the element's `classList` where the name is just that list. */
function hasName({ classList }: Element, name: string, pattern: RegExp): boolean {
  return name === classList.text ? classList.matches(pattern) : pattern.test(name);
}

function markOn(element: Element, pageType: PageType): number {
  const { tag, role, className, id } = element;
  const name = (id === '' || hasSlug(element, pageType) ? className : `${className} ${id}`).slice(0, MAX_NAME);
  if (name.length > 5 && hasName(element, name, INTRUSION_NAME)) return INTRUSION;
  if (role === 'dialog' || role === 'alertdialog') return DIALOG;
  if (pageType === 'themed') return UNMARKED;
  // Documentation tools fold a manual's own text into dropdowns.
  if (pageType === 'plain' && hasName(element, name, DROPDOWN_NAME)) return NAMED;
  const isLandmark = LANDMARK_TAGS.has(tag) || LANDMARK_ROLES.has(role);
  const isControl = tag === 'form' || tag === 'button' || isSearchForm(element, name);
  if (!isLandmark && !isControl && !hasName(element, name, BOILERPLATE_NAME)) return UNMARKED;
  if (NOTE_NAME.test(name) || role.includes('note')) return UNMARKED;
  // A manual's authors set notes and examples beside a section's text.
  const isInset = pageType === 'docs' && (tag === 'aside' || className === 'sidebar');
  if (isInset && element.parent && isSection(element.parent)) return UNMARKED;
  if (!isLandmark) return NAMED;
  if (!closestMain(element)) return OUTSIDE;
  return tag === 'header' ? UNMARKED : NAMED;
}

/** Whether `wrapper` and its sibling around `anchor` are alike and open alike, as the entries of one list do. */
function opensLikeSibling(wrapper: Element, blocks: Block[], anchor: number): boolean {
  const sibling = closest(blocks[anchor]?.element, ({ parent }) => parent === wrapper.parent);
  const [own, other] = [wrapper, sibling].map((box) => box && blocks[box.firstBlock]?.element);
  if (!sibling || !own || !other || !areAlike(wrapper, sibling) || !areAlike(own, other)) return false;
  return wrapper.className !== '' || own.className !== '' || (own.flags & HEADING) !== 0;
}

/** Marks as `OUTSIDE` each element before `anchor` that has a menu and few other words, such as a logo and slogan. */
function markMastheads(blocks: Block[], marks: Uint8Array, anchor: number): void {
  for (let first = 0, end = 0; first < anchor; first = Math.max(end, first + 1)) {
    let wrapper = blocks[first]?.element;
    if (!wrapper || wrapper.endBlock > anchor) continue;
    while (wrapper.parent && wrapper.parent.endBlock <= anchor) wrapper = wrapper.parent;
    end = wrapper.endBlock;
    if (opensLikeSibling(wrapper, blocks, anchor)) continue;
    const unmarked = blocks.slice(first, end).filter((_, at) => marks[first + at] === UNMARKED);
    const isSlight = textLength(unmarked) < MASTHEAD_TEXT;
    if (isSlight && unmarked.length * 2 < end - first) marks.fill(OUTSIDE, first, end);
  }
}

/**
 * For each block, its mark. What wraps the block at `anchor` is the page's layout, and counts for nothing.
 * Blocks for which `matters` is false stay unmarked, which saves reading the names in every menu.
 */
export function markBoilerplate(
  blocks: Block[],
  anchor: number,
  pageType: PageType,
  matters?: (at: number) => boolean,
): Uint8Array {
  const known = new Map<Element, number>();
  const markOf = (element: Element | undefined): number => {
    if (!element || holdsBlock(element, anchor)) return UNMARKED;
    const mark = known.get(element) ?? Math.max(markOn(element, pageType), markOf(element.parent));
    known.set(element, mark);
    return mark;
  };
  const marks = Uint8Array.from(blocks, ({ element }, at) => (!matters || matters(at) ? markOf(element) : UNMARKED));
  if (pageType !== 'themed') markMastheads(blocks, marks, anchor);
  return marks;
}

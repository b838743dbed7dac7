import type { Element } from '../dom/tree.js';
import { closest } from '../values/page-text.js';

const FIRST_CLASS = /\S{1,100}/;
const DIGITS = /\d+/g;
/** `post_123` and `c_a9x`: what comes before the part that numbers the element. */
const ID_PREFIX = /^[a-z]{0,100}/i;

/**
 * What the elements that one template repeats have in common: the tag and the first class, less its digits. Later
 * classes vary, as `odd` and `even` do. An element with no name is known by its parent's.
 */
export function signatureOf(element: Element, levels = 2): string {
  const { tag, classList, id, parent } = element;
  if (classList.hashes.length > 0) {
    classList.stem ??= FIRST_CLASS.exec(classList.text)?.[0].replace(DIGITS, '');
    return `${tag}.${classList.stem}`;
  }
  if (id !== '') return `${tag}#${ID_PREFIX.exec(id)?.[0]}`;
  return parent && levels > 0 ? `${signatureOf(parent, levels - 1)}>${tag}` : tag;
}

/** The tag of a made-up element that groups a run of siblings. The `parent` of those siblings is not changed. */
export const RUN_TAG = '#run';

/** The elements from `inner` outward, up to but not including `outer`. */
export function pathTo(inner: Element, outer: Element | undefined): Element[] {
  const end = outer?.tag === RUN_TAG ? outer.parent : outer;
  const path: Element[] = [];
  for (let element: Element | undefined = inner; element && element !== end; element = element.parent)
    path.push(element);
  return path;
}

/** Whether `inner` is `outer`, or inside it. */
export function contains(outer: Element, inner: Element): boolean {
  if (outer.tag === RUN_TAG) return inner.firstBlock >= outer.firstBlock && inner.firstBlock < outer.endBlock;
  return closest(inner, (element) => element === outer) !== undefined;
}

/** Sorts elements into the page's order, each before those inside it. */
export function byPosition(one: Element, other: Element): number {
  return one.firstBlock - other.firstBlock || other.endBlock - one.endBlock;
}

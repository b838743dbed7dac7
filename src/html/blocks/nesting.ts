import { HEADING, LANDMARK, LIST, PRE, TABLE } from '../dom/tags.js';
import { childElements, type Element } from '../dom/tree.js';
import type { Block, Nesting } from './block.js';
import {
  countingStyle,
  flatLevel,
  hasOwnLabel,
  isWordItem,
  letterFor,
  takeTaskState,
  takeWordMarker,
} from './list-items.js';

/** Deeper lists and quotations are written at this depth, so that indentation cannot outgrow the text. */
const MAX_NESTING = 16;
const BULLET = '- ';

function integer(value: string | undefined): number | undefined {
  const number = value === undefined ? -1 : Number.parseInt(value, 10);
  return number >= 0 && number < 1e8 ? number : undefined;
}

/** Older pages put code or a table in a `blockquote` just to indent it. */
function onlyIndents(quote: Element): boolean {
  if (!(quote.descendantFlags & (PRE | TABLE))) return false;
  const filling = childElements(quote).filter(({ size }) => size === quote.size);
  return filling.some(({ flags, descendantFlags }) => (flags | descendantFlags) & (PRE | TABLE));
}

function onlyHoldsList(item: Element): boolean {
  if (!(item.descendantFlags & LIST) || item.images > 0) return false;
  return childElements(item).some((child) => child.flags & LIST && child.size === item.size);
}

function createNesting(
  element: Element,
  around: Nesting | undefined,
  marker: string,
  list?: Element,
  level = 0,
): Nesting {
  const outer = around && around.depth >= MAX_NESTING ? around.outer : around;
  // A letter or a checkbox after the marker is part of the item's text.
  const indent = marker === BULLET ? '  ' : list ? ' '.repeat(marker.indexOf(' ') + 1) : marker;
  return { outer, marker, indent, list, element, depth: (outer?.depth ?? 0) + 1, flatLevel: level };
}

/** Markdown counts only in digits, so any other label follows a bullet. */
function markerFor(label: string): string {
  if (/^\d{1,8}\.$/.test(label)) return `${label} `;
  return /[\p{L}\p{N}][.)]|\d/u.test(label)
    ? `${BULLET}${label.replace(/[^\p{L}\p{N}.()]/gu, '').replace(/^(\d+)\)$/, '$1\\)')} `
    : BULLET;
}

export function mayNest(element: Element): boolean {
  return element.tag === 'li' || element.tag === 'blockquote' || (element.flags & LIST) !== 0 || isWordItem(element);
}

/** Tracks the nesting of list items and quotations, counting each ordered list as a browser does. */
export class NestingTracker {
  readonly #counters = new Map<Element, number>();
  readonly #lastItem = new Map<Element, Nesting>();

  /** The nesting inside `element`, which is `outer` if the element adds none. `blocks` are those before it. */
  inside(element: Element, outer: Nesting | undefined, blocks: Block[] = []): Nesting | undefined {
    const { tag, parent } = element;
    if (tag === 'blockquote') return onlyIndents(element) ? outer : createNesting(element, outer, '> ');
    // A list placed directly in a list belongs to the item before it.
    if (element.flags & LIST && parent && parent.flags & LIST) return this.#lastItem.get(parent) ?? outer;
    if (tag !== 'li' && !isWordItem(element)) return outer;
    const list = tag === 'p' ? element : parent && parent.flags & LIST ? parent : (parent?.parent ?? element);

    const previous = blocks.at(-1)?.nesting;
    const level = outer?.list ? outer.flatLevel : flatLevel(element, list);
    let above = level > 0 && !outer?.list ? previous : undefined;
    while (above?.list && above.flatLevel >= level) above = above.outer;
    const around = above?.list ? above : outer;
    // Where one list element holds the items of all levels, the sub-items of each item get their own count.
    const counted = around !== outer && around?.element.parent === list ? around.element : list;
    const marker = tag === 'p' ? markerFor(takeWordMarker(element)) : this.#itemMarker(element, list, counted);
    // A list in an item that holds nothing else belongs to the item before.
    const lastItem = this.#lastItem.get(list);
    if (lastItem && onlyHoldsList(element)) return lastItem;
    // Cards and forum posts are often list items, but read better as sections.
    const sectionFlags = list.tag === 'ol' ? LANDMARK : LANDMARK | HEADING;
    if (element.descendantFlags & sectionFlags && element.descendantFlags & HEADING) return outer;

    const continues = (tag === 'p' || (previous?.flatLevel ?? 0) > 0) && previous?.list;
    const nesting = createNesting(element, around, marker, around?.list ?? (continues || list), level);
    this.#lastItem.set(list, nesting);
    return nesting;
  }

  #itemMarker(item: Element, list: Element, counted: Element): string {
    const isDone =
      takeTaskState(item) ??
      (list.className.includes('task-list') && item.attribute('data-inline-task-id') ? false : undefined);
    const checkbox = isDone === undefined ? '' : isDone ? '[x] ' : '[ ] ';
    const style = countingStyle(item, list);
    // Quill writes every list as an `ol`.
    const isCounted = list.tag === 'ol' ? (item.attribute('data-list') ?? 'ordered') === 'ordered' : style !== 0;
    if (!isCounted || hasOwnLabel(item, list)) return BULLET + checkbox;
    const number = this.#nextNumber(item, list, counted);
    return markerFor(`${letterFor(number, style) ?? number}.`) + checkbox;
  }

  #nextNumber(item: Element, list: Element, counted: Element): number {
    const isReversed = list.attribute('reversed') !== undefined;
    const number =
      integer(item.attribute('value')) ??
      this.#counters.get(counted) ??
      integer(counted.attribute('start')) ??
      (isReversed ? childElements(counted).length : 1);
    this.#counters.set(counted, Math.max(0, number + (isReversed ? -1 : 1)));
    return number;
  }
}

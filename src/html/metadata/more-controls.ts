// Finds the controls behind which a page keeps more content. They are known by where they stand, so in any language.
import { oneLine } from '../../core/text.js';
import { TAB_BAR } from '../dom/conventions.js';
import { isTab, panelIdOf } from '../dom/tabs.js';
import { ANCHOR, CONTROL, HEADING, PRE, UNSEEN } from '../dom/tags.js';
import {
  childElements,
  type Document,
  descend,
  type Element,
  find,
  isBlank,
  outwardFrom,
  textOf,
} from '../dom/tree.js';
import { closest, isNamed, shortText } from '../values/page-text.js';

export interface MoreControl {
  /** A "load more" button, the end of a list that grows when scrolled to, or a tab whose panel is not in the page. */
  kind: 'button' | 'scroll' | 'tab';
  /** The page's own words, on one line. Empty for `scroll`. */
  label: string;
  /** What to press, or to scroll to. */
  element: Element;
  /** What the control adds to: the items of the list, or the bar of tabs and what follows it. */
  content: Element[];
  /** The markup states the control's purpose, beside its place. */
  isDeclared: boolean;
}

const MAX_LABEL = 50;
const MIN_ITEMS = 3;
/** Longer paragraphs are prose, and a button after them shows the rest of an article. */
const MAX_ITEM_LINE = 150;
const MIN_LIST_TEXT = 30;
/** Between a list and its control there may be this much text, such as "Showing 10 of 60". */
const MAX_GAP_TEXT = 60;
/** The box around a control has at most this many elements. */
const MAX_TAIL_ELEMENTS = 30;
/** How many siblings after a list, and how many wrappers around it, are searched for its control. */
const MAX_TAIL_NODES = 12;
const MAX_WRAPPERS = 4;
/** A longer script is a bundle, in which an id and a scroll listener may have nothing to do with each other. */
const MAX_SCRIPT_TEXT = 20_000;

const FRAME_TAGS = new Set(['nav', 'footer', 'aside', 'dialog', 'select']);
const FRAME_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'dialog', 'menu', 'listbox']);
/** Names in markup, which programmers write in English whatever the page's language. */
const LOADER_NAME = /(?:load|show|view|see|fetch)[\s_-]{0,2}more|infinite|endless|next[_-]?page|paginat\w*[\s_-]+next/i;
const FETCHER_NAME = /load[_-]{0,2}more/i;
const SENTINEL_NAME = /sentinel|infinite[_-]?(?:scroll|load)|endless|load[_-]{0,2}more|scroll[_-]?(?:trigger|load)/i;
const OTHER_NAME =
  /close|dismiss|modal|popup|to[_-]?top|scroll[_-]?(?:top|up)|share|print|subscribe|sign[_-]?(?:in|up)|login|cart|checkout|reply|filter|reset|clear|cookie|toggle|read[_-]?more|more[_-]?read|download/i;
const PANEL_NAME = /tab|pane/i;
const SLIDER_NAME = /carousel|slider|swiper|slick|splide|marquee/i;
/** Attributes of a control that opens, closes or sends something. */
const OTHER_PURPOSES = ['aria-haspopup', 'aria-pressed', 'data-toggle', 'data-bs-toggle', 'popovertarget', 'disabled'];

function isFrame({ tag, role }: Element): boolean {
  return FRAME_TAGS.has(tag) || (role !== '' && FRAME_ROLES.has(role));
}

/** Whether a click on the element runs a script, and opens no other page. */
function actsInPlace(element: Element): boolean {
  const { tag, role } = element;
  if (tag === 'a') return /^\s*(?:#|javascript:|$)/i.test(element.attribute('href') ?? '');
  if (tag === 'input') return element.attribute('type')?.toLowerCase() === 'button';
  return tag === 'button' || role === 'button' || role === 'tab' || element.hasAttribute('onclick');
}

function labelOf(control: Element): string {
  const stated = control.attribute(control.tag === 'input' ? 'value' : 'aria-label') ?? '';
  const label = control.size > 0 ? shortText(control, MAX_LABEL) : oneLine(stated, MAX_LABEL);
  return /\p{L}/u.test(label) ? label : '';
}

function namesOf(element: Element): string {
  const others = element.attributeNames().filter((name) => /^(?:data-|onclick)/.test(name));
  const stated = others.slice(0, 20).map((name) => `${name} ${element.attribute(name)?.slice(0, 60)}`);
  return `${element.tag} ${element.id} ${element.className} ${stated.join(' ')}`;
}

/** The children that one template made, if they are most of the list's text. */
function likeItems(list: Element): Element[] {
  const { children } = list;
  const filled = children.filter((node): node is Element => typeof node !== 'string' && node.size > 0);
  const model = filled[filled.length >> 1];
  if (!model || filled.length < MIN_ITEMS || model.flags & (HEADING | PRE | CONTROL)) return [];
  // Paragraphs and sections repeat in any text.
  if (model.tag === 'section' || (model.tag === 'p' && model.className === '' && list.id === '')) return [];
  if (model.tag === 'p' && model.size > MAX_ITEM_LINE) return [];
  const stem = /^\D[^\s\d]*/.exec(model.className)?.[0] ?? '';
  const items = filled.filter(({ tag, className }) => tag === model.tag && className.startsWith(stem));
  const size = items.reduce((sum, item) => sum + item.size, 0);
  return items.length >= MIN_ITEMS && size * 2 > list.size ? items : [];
}

/** Whether most items are near one size and are made of the same parts. The sections of a page's layout are not. */
function areAlike(items: Element[]): boolean {
  const median = items.map(({ size }) => size).sort((one, other) => one - other)[items.length >> 1] ?? 0;
  const parts = items[items.length >> 1]?.descendantFlags ?? 0;
  const alike = items.filter(
    ({ size, descendantFlags }) =>
      size * 4 > median && size < median * 4 && !((descendantFlags ^ parts) & (ANCHOR | HEADING)),
  );
  return alike.length >= items.length * 0.8;
}

/** The small elements that follow `last`, up to the next heading or sizeable content. */
function tailAfter(last: Element): Element[] {
  const tail: Element[] = [];
  let room = MAX_GAP_TEXT + MAX_LABEL;
  let inner = last;
  for (let level = 0; level <= MAX_WRAPPERS && inner.parent; level++, inner = inner.parent) {
    const siblings = inner.parent.children;
    const start = siblings.lastIndexOf(inner) + 1;
    for (const node of siblings.slice(start, start + MAX_TAIL_NODES)) {
      if (typeof node === 'string') room -= isBlank(node) ? 0 : node.trim().length;
      else {
        if (node.elements > MAX_TAIL_ELEMENTS || (node.flags | node.descendantFlags) & HEADING) return tail;
        if (node.size > 0) room -= shortText(node, room).length || room + 1;
        if (room < 0 || node.tag === 'footer') return tail;
        tail.push(node);
        descend(
          node,
          (part) => typeof part !== 'string' && !(part.flags & UNSEEN && part.tag !== 'input') && tail.push(part) > 0,
        );
      }
    }
    if (tail.some(({ size }) => size > 0) || inner.parent.tag === 'main') break;
  }
  return tail;
}

function hasOtherPurpose(control: Element, { byId }: Document): boolean {
  if (OTHER_PURPOSES.some((name) => control.hasAttribute(name)) || control.role === 'tab') return true;
  // A disclosure's text is in the page already, and a link to an id only scrolls.
  if (control.hasAttribute('aria-expanded') || byId.has(control.attribute('href')?.slice(1) ?? '')) return true;
  const submits = control.tag === 'button' && control.attribute('type')?.toLowerCase() !== 'button';
  return submits && closest(control, ({ tag }) => tag === 'form') !== undefined;
}

/** Whether a control after a list is only there by chance: it floats over the page, leads to a place, or is named for another job. */
function seemsUnrelated(control: Element): boolean {
  if (/position\s*:\s*fixed/i.test(control.style) || /^#[\w-]/.test(control.attribute('href') ?? '')) return true;
  return /(?:^|\s)fixed(?:\s|$)/.test(control.className) || OTHER_NAME.test(namesOf(control));
}

/** The only thing to press after a list. Several are a pager, a toolbar or a form. */
function findButton(items: Element[], tail: Element[], document: Document): MoreControl | undefined {
  const pressable = tail.filter((part) => (part.flags & (ANCHOR | CONTROL) || actsInPlace(part)) && labelOf(part));
  const isLoader = (part: Element): boolean =>
    LOADER_NAME.test(namesOf(part)) ||
    (tail.includes(part.parent ?? part) && LOADER_NAME.test(namesOf(part.parent ?? part)));
  const declared = pressable.find((part) => actsInPlace(part) && isLoader(part));
  const element = declared ?? (pressable.length === 1 ? pressable[0] : undefined);
  if (!element || !actsInPlace(element) || hasOtherPurpose(element, document)) return undefined;
  const label = labelOf(element);
  if (!declared && (!areAlike(items) || seemsUnrelated(element))) return undefined;
  // A button that each item has too belongs to the last of them.
  if (!declared && items[0] && find(items[0], (part) => part.tag === element.tag && labelOf(part) === label))
    return undefined;
  return { kind: 'button', label, element, content: items, isDeclared: Boolean(declared) };
}

/** A button that its markup names as a loader, after content that is no plain run of items, such as a feed in sections. */
function asNamedButton(element: Element, document: Document): MoreControl | undefined {
  if (element.size === 0 || !isNamed(element, FETCHER_NAME, 2) || !labelOf(element)) return undefined;
  if (hasOtherPurpose(element, document) || closest(element, isFrame)) return undefined;
  const outer = closest(element, ({ parent }) => (parent?.size ?? 0) > element.size + MAX_GAP_TEXT);
  const siblings = outer?.parent?.children ?? [];
  const at = outer ? siblings.lastIndexOf(outer) : 0;
  const near = siblings.slice(Math.max(0, at - MAX_TAIL_NODES), Math.max(0, at));
  const before = near.findLast((node): node is Element => typeof node !== 'string' && node.size > MAX_GAP_TEXT);
  return before && { kind: 'button', label: labelOf(element), element, content: [before], isDeclared: true };
}

/** The inline scripts that act when something scrolls into view, or when the page's end is near. */
function scrollScripts({ head }: Document): string {
  const sources = head.filter(({ tag }) => tag === 'script').map(textOf);
  const watches = (source: string): boolean =>
    source.length < MAX_SCRIPT_TEXT &&
    (source.includes('IntersectionObserver') ||
      (/["']scroll["']|onscroll/.test(source) && /(?:scroll|offset)Height/.test(source)));
  return sources
    .filter((source) => watches(source) && /append|insertAdjacent|insertBefore|innerHTML/.test(source))
    .join('\n')
    .slice(0, MAX_SCRIPT_TEXT);
}

function isSentinel(element: Element): boolean {
  if (/revealed|intersect/.test(element.attribute('hx-trigger') ?? '')) return true;
  if (element.tag === 'turbo-frame') return element.attribute('loading') === 'lazy';
  return (
    SENTINEL_NAME.test(`${element.id} ${element.className}`) &&
    !/sticky|header|(?<![a-z])ads?(?![a-z])/i.test(`${element.id} ${element.className}`)
  );
}

/** The end of a list that grows when scrolled to: the markup says so, or a script that watches scrolling names it. */
function findScrollEnd(
  list: Element,
  items: Element[],
  tail: Element[],
  scripts: () => string,
): MoreControl | undefined {
  const last = items.at(-1) ?? list;
  const isWatched = ({ id }: Element): boolean =>
    id !== '' && [`'${id}'`, `"${id}"`, `#${id}'`, `#${id}"`].some((name) => scripts().includes(name));
  const sentinel = tail.find((part) => !(part.descendantFlags & (ANCHOR | CONTROL)) && isSentinel(part));
  const isEndless = list.role === 'feed' || isSentinel(list) || isSentinel(last) || isWatched(list);
  const element = sentinel ?? (isEndless ? last : tail.slice(0, 1).find(isWatched));
  return element && { kind: 'scroll', label: '', element, content: items, isDeclared: true };
}

function isSelected(tab: Element): boolean {
  const names = `${tab.className} ${tab.parent?.tag === 'li' ? tab.parent.className : ''}`;
  const stated = tab.attribute('aria-selected');
  return stated ? stated === 'true' : /(?<![a-z])(?:active|selected|current)(?![:a-z])/i.test(names);
}

/** The tabs of a bar that have no panel with content. `labelPanels` has moved the labels of the others to their panels. */
function findClosedTabs(bar: Element, { byId }: Document): MoreControl[] {
  const tabs = childElements(bar)
    .map((child) =>
      isTab(child) || actsInPlace(child) ? child : find(child, (part) => isTab(part) || actsInPlace(part)),
    )
    .filter((tab) => tab !== undefined);
  const isOpen = (tab: Element): boolean => tab.children.length === 0 || isSelected(tab);
  if (tabs.length < 2 || !tabs.some(isOpen) || closest(bar, ({ role }) => role === 'dialog')) return [];
  const outer = outwardFrom(bar, MAX_WRAPPERS - 1).find(({ parent }) => (parent?.size ?? 0) > bar.size + MIN_LIST_TEXT);
  const siblings = outer?.parent ? childElements(outer.parent) : [];
  const panel = outer && siblings.slice(siblings.indexOf(outer) + 1).find(({ size }) => size > 0);
  if (!panel) return [];
  // Panels that are all in the page, though their markup does not tie them to their tabs.
  const filled = childElements(panel).filter(({ size }) => size > 0);
  if (filled.length === tabs.length && filled.every(({ className }) => PANEL_NAME.test(className))) return [];
  const targetOf = (tab: Element): Element | undefined => byId.get(panelIdOf(tab) ?? '');
  const shown = tabs.filter(isOpen).map(targetOf);
  return tabs.flatMap((element) => {
    const target = targetOf(element);
    const isFilled = target && !shown.includes(target) && (target.size > 0 || target.images > 0);
    const label =
      isOpen(element) || isFilled || !actsInPlace(element) || element.hasAttribute('disabled') ? '' : labelOf(element);
    return label ? { kind: 'tab' as const, label, element, content: [panel], isDeclared: isTab(element) } : [];
  });
}

/** The controls of a document that `keepVisible` has pruned. */
export function findMoreControls(document: Document): MoreControl[] {
  const found = new Map<Element, MoreControl>();
  let source: string | undefined;
  const scripts = (): string => (source ??= scrollScripts(document));
  const pending = [document.root];
  for (let box = pending.pop(); box; box = pending.pop()) {
    const { children } = box;
    if (box.role === 'tablist' || box.classFlags & TAB_BAR) {
      const isBar = box.size < MAX_LABEL * children.length && !SLIDER_NAME.test(box.className);
      for (const tab of isBar ? findClosedTabs(box, document) : []) found.set(tab.element, tab);
    }
    if (isFrame(box) || box.flags & PRE) continue;
    let filled = 0;
    for (let at = children.length - 1; at >= 0; at--) {
      const node = children[at] ?? '';
      if (typeof node === 'string' || node.size === 0) continue;
      filled++;
      if (node.elements >= MIN_ITEMS || node.role === 'tablist' || node.classFlags & TAB_BAR) pending.push(node);
    }
    const items = filled >= MIN_ITEMS && box.size >= MIN_LIST_TEXT ? likeItems(box) : [];
    const last = items.at(-1);
    if (!last) continue;
    const tail = tailAfter(last);
    const control = findButton(items, tail, document) ?? findScrollEnd(box, items, tail, scripts);
    if (!control || found.has(control.element)) continue;
    if (!SLIDER_NAME.test(`${box.className} ${last.className}`)) found.set(control.element, control);
  }
  for (const button of document.controls) {
    const control = button.tag === 'button' && !found.has(button) && asNamedButton(button, document);
    if (control) found.set(button, control);
  }
  return [...found.values()];
}

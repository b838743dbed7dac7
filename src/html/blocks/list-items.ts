// What a browser or an editor's style sheet draws before a list item.
import {
  LEVEL_CLASS,
  LIST_LEVEL_CLASS,
  TASK_ATTRIBUTES,
  TASK_DONE_CLASS,
  TASK_OPEN_CLASS,
} from '../dom/conventions.js';
import {
  DECIMAL,
  LIST_STYLE,
  LOWER_ALPHA,
  LOWER_ROMAN,
  NO_MARKER,
  UPPER_ALPHA,
  UPPER_ROMAN,
} from '../dom/style/declarations.js';
import { ANCHOR, BLOCK, CONTROL, GLYPH, LIST, UNSEEN } from '../dom/tags.js';
import { descend, type Element, find, isBlank, textOf } from '../dom/tree.js';

const STYLES_BY_TYPE = new Map([
  ['a', LOWER_ALPHA],
  ['A', UPPER_ALPHA],
  ['i', LOWER_ROMAN],
  ['I', UPPER_ROMAN],
]);
const ROMAN_DIGITS = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
const WORD_LIST = /mso-list:\s*l\d+\s+level(\d)/i;
/** A cached first test for `LIST_LEVEL_CLASS` and `LEVEL_CLASS`, which would otherwise run on every item and its list. */
const MAY_STATE_LEVEL = /kix_|indent|depth|level|lvl/i;
/** How many elements into an item its checkbox may be. */
const CHECKBOX_REACH = 6;
/** The smallest margin, in pixels or points, by which editors indent an item. */
const INDENT_STEP = 18;

function toRoman(number: number): string {
  let rest = number;
  let roman = '';
  for (const [digits, value] of ROMAN_DIGITS) {
    roman += digits.repeat(Math.floor(rest / value));
    rest %= value;
  }
  return roman;
}

function toLetters(number: number): string {
  return number < 1 ? '' : toLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26));
}

function statedStyle(element: Element): number {
  const type = element.attribute('type');
  return element.css & LIST_STYLE || (type === undefined ? 0 : (STYLES_BY_TYPE.get(type) ?? 0));
}

/** The bit for how an item is counted; 0 if nothing says. */
export function countingStyle(item: Element, list: Element): number {
  return statedStyle(item) || statedStyle(list);
}

/** The letter or Roman numeral for `number`; undefined if the style counts in digits. */
export function letterFor(number: number, style: number): string | undefined {
  if (style === 0 || style & DECIMAL || number < 1 || number > 3999) return undefined;
  const letters = style & (LOWER_ROMAN | UPPER_ROMAN) ? toRoman(number) : toLetters(number);
  return style & (UPPER_ALPHA | UPPER_ROMAN) ? letters.toUpperCase() : letters;
}

/** Word writes a list as paragraphs. */
export function isWordItem({ tag, style }: Element): boolean {
  return tag === 'p' && style !== '' && WORD_LIST.test(style);
}

/** Takes the bullet or number that Word writes as text out of an item, and returns it. */
export function takeWordMarker(item: Element): string {
  const span = find(item, ({ style }) => /mso-list:\s*ignore/i.test(style));
  const marker = span ? textOf(span).trim() : '';
  if (!span || marker.length > 12) return '';
  span.children = [];
  return marker;
}

function digit(value = ''): number {
  return value.length === 1 ? Number(value) : Number.NaN;
}

function statedLevel(element: Element): number | undefined {
  const { className, hasOtherAttributes, descendantFlags } = element;
  const named = !element.classList.matches(MAY_STATE_LEVEL)
    ? undefined
    : (LIST_LEVEL_CLASS.exec(className) ?? (descendantFlags & ANCHOR ? undefined : LEVEL_CLASS.exec(className)))?.[1];
  if (named) return Number(named);
  if (!hasOtherAttributes) return undefined;
  const fromOne = element.attribute('aria-level') ?? element.attribute('data-aria-level');
  const level = fromOne
    ? digit(fromOne) - 1
    : digit(element.attribute('data-indent') ?? element.attribute('data-level'));
  return level >= 0 ? level : undefined;
}

/** How deep an item is where an editor writes nested lists flat: 0 at the top, and greater for each level. */
export function flatLevel(item: Element, list: Element): number {
  const stated = statedLevel(item) ?? statedLevel(list);
  if (stated !== undefined || item.style === '') return stated ?? 0;
  const wordLevel = WORD_LIST.exec(item.style)?.[1];
  if (wordLevel) return Number(wordLevel) - 1;
  return Math.floor(Number(/margin-left:\s*(\d+)/.exec(item.style)?.[1] ?? 0) / INDENT_STEP);
}

/** Whether an item has its label, such as "(a)", in its text, in place of the browser's. */
export function hasOwnLabel(item: Element, list: Element): boolean {
  if (!((item.css | list.css) & NO_MARKER)) return false;
  return /^\s*(?:\(\w{1,4}\)|\w{1,2}[.)]|\d+\.\d)/.test(textOf(item).slice(0, 40));
}

/** Whether a checkbox is ticked; undefined if the element is not a checkbox. */
export function checkboxState(element: Element): boolean | undefined {
  if (element.role === 'checkbox' && element.tag !== 'input') return element.attribute('aria-checked') === 'true';
  if (element.tag !== 'input' || element.attribute('type')?.toLowerCase() !== 'checkbox') return undefined;
  return element.attribute('checked') !== undefined;
}

function stateByClass({ className }: Element): boolean | undefined {
  if (!className.includes('heck')) return undefined;
  return TASK_OPEN_CLASS.test(className) ? false : TASK_DONE_CLASS.test(className) || undefined;
}

function stateByAttribute(element: Element): boolean | undefined {
  if (!element.hasOtherAttributes) return undefined;
  for (const name of TASK_ATTRIBUTES) {
    const stated = element.attribute(name);
    if (stated === 'true' || stated === 'checked' || stated === 'x') return true;
    if (stated === 'false' || stated === 'unchecked' || stated === ' ') return false;
  }
  return undefined;
}

/** Whether an item is a task that is done; undefined if it does not say. Its checkbox is taken out of its text. */
export function takeTaskState(item: Element): boolean | undefined {
  let state: boolean | undefined;
  if (item.descendantFlags & (CONTROL | GLYPH) || (item.children.length > 1 && item.descendantFlags & BLOCK)) {
    let reach = CHECKBOX_REACH;
    descend(item, (node) => {
      if (reach <= 0) return false;
      if (typeof node === 'string' || node.flags & LIST) reach = typeof node === 'string' && isBlank(node) ? reach : 0;
      else {
        state = checkboxState(node) ?? (node.size === 0 ? stateByClass(node) : undefined);
        if (state !== undefined && node.size === 0) node.flags = UNSEEN;
        reach = state === undefined ? reach - 1 : 0;
      }
      return reach > 0;
    });
  }
  return stateByAttribute(item) ?? state ?? stateByClass(item) ?? (item.parent && stateByAttribute(item.parent));
}

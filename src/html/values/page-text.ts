import type { Block } from '../blocks/block.js';
import { MAX_NAMES } from '../dom/class-list.js';
import { BLOCK, UNSEEN } from '../dom/tags.js';
import type { Element } from '../dom/tree.js';

/** Text that does not match this gets ASCII patterns, which are several times faster than Unicode classes. */
const NOT_ASCII = /[^ -~]/;
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+/gu;
const LOWER_CASE_WORDS = /(?:(?:^| )\p{Ll}{1,20}(?= |[.,]|$)){5}/u;
const MAX_VALUE_NODES = 100;

/** The nearest of `inner` and its ancestors that passes `test`. */
export function closest(inner: Element | undefined, test: (element: Element) => unknown): Element | undefined {
  let element = inner;
  while (element && !test(element)) element = element.parent;
  return element;
}

export function textLength(blocks: Block[]): number {
  return blocks.reduce((length, block) => length + block.text.length, 0);
}

/** An element's text on one line, or nothing if it is too long to be one value. The work is bounded. */
export function shortText(element: Element, limit = 300): string {
  if (element.size > limit * 4) return '';
  let text = '';
  let nodes = 0;
  const read = ({ children }: Element): void => {
    for (const node of children) {
      if (++nodes > MAX_VALUE_NODES) return;
      if (typeof node === 'string') text += node.slice(0, limit * 4);
      else if (!(node.flags & UNSEEN)) {
        if (node.flags & BLOCK || node.tag === 'br') text += ' ';
        read(node);
      }
    }
  };
  read(element);
  const line = text.trim().replace(/\s\s+|[^\S ]/g, ' ');
  return line.length > limit ? '' : line;
}

/** Text reduced to its letters and digits in lower case, for comparing two spellings of a name. */
export function toKey(text: string): string {
  return text.toLowerCase().replace(NOT_ASCII.test(text) ? /[^\p{L}\p{N}]+/gu : /[^a-z\d]+/g, '');
}

export function toWords(text: string): Set<string> {
  return new Set(text.toLowerCase().match(NOT_ASCII.test(text) ? WORD : /[a-z\d]+/g));
}

/** Whether a short line reads as a sentence. A byline has names, numbers or separators between its few words. */
export function isSentence(text: string): boolean {
  return LOWER_CASE_WORDS.test(text.slice(0, 300));
}

/** The Dice coefficient of two sets of words, from 0 to 1. */
export function similarity(one: Set<string>, other: Set<string>): number {
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared && (2 * shared) / (one.size + other.size);
}

/** Whether the block at `index` is inside the element. */
export function holdsBlock(element: Element, index: number): boolean {
  return element.firstBlock <= index && index < element.endBlock;
}

/** Whether the id or a class of the element, or of one of its nearest `levels` ancestors, matches. */
export function isNamed(element: Element, pattern: RegExp, levels = 0): boolean {
  if (!element.parent) return false;
  const { id, className, classList } = element;
  const matches = (names: string): boolean => names !== '' && pattern.test(names.slice(0, MAX_NAMES));
  // A `classList` caches its matches, but an element that `keepVisible` did not reach has only the empty one.
  const hasClass = classList.id > 0 ? classList.matches(pattern) : matches(className);
  return hasClass || matches(id) || (levels > 0 && isNamed(element.parent, pattern, levels - 1));
}

/** A case-blind pattern for any of these alternatives, where no Latin, Greek or Cyrillic letter touches either end. */
export function anyWord(...alternatives: string[]): RegExp {
  const spaced = '[a-zà-öø-ɏͰ-ӿ]';
  return new RegExp(`(?<!${spaced})(?:${alternatives.join('|')})(?!${spaced})`, 'i');
}

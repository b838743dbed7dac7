import type { Document, Element } from '../../dom/tree.js';
import { groupBy } from '../../values/collections.js';
import { type Line, readExcerpt } from '../../values/lines.js';
import { closest, isNamed } from '../../values/page-text.js';
import { byPosition } from '../signature.js';
import { isQuote, SIGNATURE_CLASS } from './patterns.js';

/** An element that may be a post, with what is its own: not in a post inside it. */
export interface Draft {
  element: Element;
  /** The indexes of its blocks. */
  blocks: number[];
  /** Its lines, less quotations and code, where another person's name and date may stand. */
  lines: Line[];
  /** Its elements that have an `itemprop`, hidden or not, by that name. */
  properties: Map<string, Element[]>;
}

/** A value of a post's header, and the element that shows it. */
export interface Field {
  value: string;
  element: Element;
  line: Line;
}

/** Lines are read from block -1, so that none is taken for a headline. */
export function blockOf({ distance }: Line): number {
  return distance - 1;
}

function isOutsideByline(inner: Element): boolean {
  return (
    isQuote(inner) ||
    inner.attribute('itemprop') === 'text' ||
    // Stack Exchange and its like call the author's card a signature.
    (isNamed(inner, SIGNATURE_CLASS) && !isNamed(inner, /post-signature/))
  );
}

function readLines(element: Element, posts: Set<Element>): Line[] {
  const skips = (inner: Element): boolean => posts.has(inner) || isOutsideByline(inner);
  return readExcerpt(element, { headline: -1, before: 0, after: Number.POSITIVE_INFINITY, skips }).lines;
}

/** The blocks of each post that are in no post inside it. */
function assignBlocks(posts: Element[]): Map<Element, number[]> {
  const own = new Map<Element, number[]>();
  const open: Element[] = [];
  let at = 0;
  const advanceTo = (end: number): void => {
    for (; at < end; at++) {
      while (open.length > 0 && (open.at(-1)?.endBlock ?? 0) <= at) open.pop();
      own.get(open.at(-1) as Element)?.push(at);
    }
  };
  for (const post of posts.toSorted(byPosition)) {
    advanceTo(post.firstBlock);
    own.set(post, []);
    open.push(post);
  }
  advanceTo(posts.reduce((end, { endBlock }) => Math.max(end, endBlock), 0));
  return own;
}

/** A draft for each of `elements`. `all` is every post of the page, these included. */
export function createDrafts(elements: Element[], all: Element[], { annotated }: Document): Draft[] {
  const posts = new Set(all);
  const blocks = assignBlocks(all);
  const described = groupBy(annotated, (inner) => closest(inner, (element) => posts.has(element)));
  return elements.map((element) => ({
    element,
    blocks: blocks.get(element) ?? [],
    lines: readLines(element, posts),
    properties: groupBy(described.get(element) ?? [], (inner) => inner.attribute('itemprop')?.split(' ', 1)[0] ?? ''),
  }));
}

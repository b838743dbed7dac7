import { groupBy } from '../../../core/collections.js';
import type { Document, Element } from '../../dom/tree.js';
import { type Line, readNearbyLines } from '../../values/lines.js';
import { closest, isNamed } from '../../values/page-text.js';
import { byPosition } from '../signature.js';
import { isQuote, SIGNATURE_CLASS } from './patterns.js';

/** An element that may be a post. Its blocks, lines and properties leave out those of any post nested in it. */
export interface PostCandidate {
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

/** The index of a line's block. A post's lines are read with the headline at -1, so each distance is one too many. */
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

/** The blocks of each post that are in no post inside it. */
function assignBlocks(posts: Element[]): Map<Element | undefined, number[]> {
  const owners = new Array<Element | undefined>(posts.reduce((end, { endBlock }) => Math.max(end, endBlock), 0));
  // An inner post sorts after the post around it, and so overwrites it.
  for (const post of posts.toSorted(byPosition)) owners.fill(post, post.firstBlock, post.endBlock);
  return groupBy(owners.keys(), (at) => owners[at]);
}

/** A candidate for each of `elements`. `all` is every post of the page, these included. */
export function createCandidates(elements: Element[], all: Element[], { annotated }: Document): PostCandidate[] {
  const posts = new Set(all);
  const blocks = assignBlocks(all);
  const described = groupBy(annotated, (inner) => closest(inner, (element) => posts.has(element)));
  const skips = (inner: Element): boolean => posts.has(inner) || isOutsideByline(inner);
  return elements.map((element) => ({
    element,
    blocks: blocks.get(element) ?? [],
    lines: readNearbyLines(element, { headline: -1, before: 0, after: Number.POSITIVE_INFINITY, skips }).lines,
    properties: groupBy(described.get(element) ?? [], (inner) => inner.attribute('itemprop')?.split(' ', 1)[0] ?? ''),
  }));
}

import { WebError } from '../../../core/errors.js';
import { oneLine, pluralize } from '../../../core/text.js';
import { segment } from '../../blocks/segmenter.js';
import { parse } from '../../dom/parse.js';
import { ANCHOR, BLOCK, CODE, LIST, PRE, TABLE, TABLE_PART, tagNamed } from '../../dom/tags.js';
import { type Document, Element, type Node } from '../../dom/tree.js';
import { keepVisible } from '../../dom/visible.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { listContainers } from './containers.js';
import { matchSelector, SelectorError } from './match.js';

interface Selected {
  /** The page with only the blocks of what matched. */
  part: SegmentedPage;
  /** The error for a `part` with no blocks. It is returned and not thrown, since a fetch may still render the page and find a match. */
  unmatched?: WebError;
}

/** Whether an element that did not match must keep its tag, for a child to be written as a row, an item, a link or code. */
function shapes(element: Element, child: Element): boolean {
  if (element.flags & (TABLE | TABLE_PART)) return (child.flags & TABLE_PART) !== 0;
  return element.flags & LIST ? child.tag === 'li' : (element.flags & (ANCHOR | PRE | CODE)) !== 0;
}

/** Wraps an inline match in a `div`, so that two matches do not run together as one sentence. */
function asBlock(element: Element): Element {
  if (element.flags & BLOCK) return element;
  const box = new Element(tagNamed('div'), element.parent);
  box.append(element);
  box.size = element.size;
  box.descendantFlags = element.flags | element.descendantFlags;
  element.parent = box;
  return box;
}

/** Cuts from a pruned tree all that is not in one of `matches`, or around one. False if nothing is left. */
function isolate(element: Element, matches: Set<Element>): boolean {
  if (matches.has(element)) return true;
  const children: Node[] = [];
  let last: Element | undefined;
  element.size = 0;
  for (const child of element.children) {
    if (typeof child === 'string') continue;
    if (isolate(child, matches)) {
      last = child;
      element.size += child.size;
      children.push(matches.has(child) ? asBlock(child) : child);
    } else if (child.tag === 'li' && element.tag === 'ol') {
      // An empty item writes nothing, and keeps the numbers of those after it right.
      children.push(child);
    }
  }
  element.children = children;
  if (last && element.parent && !shapes(element, last)) {
    element.rename('div');
    element.role = '';
  }
  return last !== undefined;
}

function selectorFailure(problem: string, { document, blocks }: SegmentedPage): WebError {
  const message = `\`selector\` ${oneLine(problem)}, or use one of the page's main containers, which are quoted below.`;
  return new WebError('invalid_input', message, { quote: listContainers(document.root, blocks) });
}

function findMatches(document: Document, selector: string, page: SegmentedPage): Set<Element> {
  try {
    return matchSelector(document, selector);
  } catch (error) {
    throw error instanceof SelectorError ? selectorFailure(error.message, page) : error;
  }
}

/**
 * The part of `page` that a CSS selector matches. `html` is parsed again, since a selector counts the scripts and
 * hidden elements that pruning took from `page`, and the page's facts need the tree that `isolate` cuts down.
 *
 * @throws A `WebError` with the code `invalid_input` for a selector that cannot be used.
 */
export function selectPart(page: SegmentedPage, html: string, selector: string): Selected {
  const document = parse(html);
  const matches = findMatches(document, selector, page);
  keepVisible(document);
  isolate(document.root, matches);
  const part = { ...page, ...segment(document.root), document };
  if (part.blocks.length > 0) return { part };
  const problem =
    matches.size > 0
      ? `matches ${pluralize(matches.size, 'element')} with no visible text. Read the source with \`raw: true\``
      : 'matches nothing on this page. If a script adds the element, try `render: true`';
  return { part, unmatched: selectorFailure(problem, page) };
}

import { WebError } from '../../../core/errors.js';
import { oneLine, pluralize } from '../../../core/text.js';
import type { Block } from '../../blocks/block.js';
import { segment } from '../../blocks/segmenter.js';
import { parse } from '../../dom/parse.js';
import { ANCHOR, BLOCK, CODE, LANDMARK, LIST, PRE, TABLE, TABLE_PART, tagNamed } from '../../dom/tags.js';
import { type Document, Element, type Node } from '../../dom/tree.js';
import { keepVisible } from '../../dom/visible.js';
import type { SegmentedPage } from '../../segmented-page.js';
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

interface Container {
  selector: string;
  count: number;
  characters: number;
  /** The end of the last element counted, so that one inside it is not counted again. */
  endBlock: number;
}

const MAX_LISTED = 12;
/** A name that needs no escape in a selector. */
const PLAIN_NAME = /^[a-z_][\w-]{0,49}$/i;

function selectorFor({ tag, id, className, flags }: Element): string | undefined {
  if (!PLAIN_NAME.test(tag)) return undefined;
  if (PLAIN_NAME.test(id) && !/\d\d/.test(id)) return `${tag}#${id}`;
  const name = className.split(/\s+/, 10).find((candidate) => PLAIN_NAME.test(candidate));
  if (name) return `${tag}.${name}`;
  return flags & (LANDMARK | TABLE | LIST | PRE) ? tag : undefined;
}

/** The page's largest containers, as selectors with the length of their text: `main#content (5200 characters), …`. */
function listContainers(root: Element, blocks: Block[]): string {
  const offsets = [0];
  for (const { text } of blocks) offsets.push((offsets.at(-1) ?? 0) + text.length);
  const containers = new Map<string, Container>();

  function visit(element: Element, listedLength: number): void {
    const { firstBlock, endBlock, flags, id } = element;
    const length = (offsets[endBlock] ?? 0) - (offsets[firstBlock] ?? 0);
    // A wrapper that holds no less than the container around it adds nothing, unless its name is a better one.
    const isNew = length < listedLength || (flags & (LANDMARK | TABLE)) !== 0 || id !== '';
    const selector = length > 0 && flags & BLOCK && element !== root && isNew ? selectorFor(element) : undefined;
    if (selector) {
      const container = containers.get(selector) ?? { selector, count: 0, characters: 0, endBlock: 0 };
      containers.set(selector, container);
      container.count++;
      if (firstBlock >= container.endBlock) container.characters += length;
      container.endBlock = Math.max(container.endBlock, endBlock);
    }
    for (const child of element.children) if (typeof child !== 'string') visit(child, selector ? length : listedLength);
  }

  visit(root, Number.POSITIVE_INFINITY);
  const listed = [...containers.values()].sort((a, b) => b.characters - a.characters).slice(0, MAX_LISTED);
  return (listed.length > 0 ? listed : [{ selector: 'body', count: 1, characters: offsets.at(-1) }])
    .map(
      ({ selector, count, characters }) =>
        `${selector} (${count > 1 ? `${count} of them, ` : ''}${characters} characters)`,
    )
    .join(', ');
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
  document.linkedSheet = page.document.linkedSheet;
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

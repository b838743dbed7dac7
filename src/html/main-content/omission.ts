// Whether what the main content leaves out may be content too. A warning about mere menus teaches a reader to ignore it.
import { maxBy } from '../../core/collections.js';
import type { Block } from '../blocks/block.js';
import type { Element } from '../dom/tree.js';
import { holdsBlock } from '../values/page-text.js';
import { isSiteFurniture } from './regions.js';

/** About a paragraph. */
const NOTABLE_CONTENT = 300;
/** A shorter line is a label or a button. */
const MIN_LINE = 10;
/** A link with more text than this is a card with a description. */
const MAX_LINK = 100;

function mayBeContent({ kind, text, linked, links }: Block): boolean {
  if (linked * 2 >= text.length) return linked > MAX_LINK * links;
  return kind === 'code' || kind === 'table' || text.length - linked >= MIN_LINE;
}

/** Whether a paragraph's worth of prose, code or tables is left out, beyond the site's furniture and copies of kept text. */
export function omitsContent(blocks: Block[], kept: Uint8Array): boolean {
  // What wraps the longest kept block is the page's layout, whatever its name.
  const anchor = maxBy(blocks.keys(), (at) => (kept[at] ? (blocks[at]?.text.length ?? 0) : -1)) ?? 0;
  const known = new Map<Element, boolean>();
  const isInFurniture = (element: Element | undefined): boolean => {
    if (!element || holdsBlock(element, anchor)) return false;
    const isInside = known.get(element) ?? (isInFurniture(element.parent) || isSiteFurniture(element));
    known.set(element, isInside);
    return isInside;
  };
  const seen = new Set(blocks.filter((_, at) => kept[at]).map(({ text }) => text));
  let length = 0;
  for (const [at, block] of blocks.entries()) {
    if (kept[at] || !mayBeContent(block) || seen.has(block.text) || isInFurniture(block.element)) continue;
    seen.add(block.text);
    length += block.text.length;
    if (length >= NOTABLE_CONTENT) return true;
  }
  return false;
}

import { ANCHOR } from '../../dom/tags.js';
import type { Element, Node } from '../../dom/tree.js';
import { signatureOf } from '../signature.js';

export const MIN_ITEMS = 3;
const FRAME_TAGS = new Set(['nav', 'footer', 'aside', 'dialog']);
const FRAME_ROLES = new Set(['navigation', 'banner', 'contentinfo', 'complementary', 'dialog', 'menu', 'tablist']);

function isLinkedBox(node: Node): node is Element {
  return (
    typeof node !== 'string' && node.endBlock > node.firstBlock && ((node.flags | node.descendantFlags) & ANCHOR) !== 0
  );
}

function addBoxes(parent: Element, isRepeated: boolean, grids: Map<string, Element[]>): void {
  const boxes = parent.children.filter(isLinkedBox);
  // The last row of a grid may have one box.
  const outer = boxes.length > 1 || isRepeated ? signatureOf(parent) : undefined;
  for (const box of boxes) {
    if (FRAME_TAGS.has(box.tag) || FRAME_ROLES.has(box.role)) continue;
    if (outer) {
      const key = `${outer} ${signatureOf(box, 0)}`;
      if (!grids.get(key)?.push(box)) grids.set(key, [box]);
    }
    if (box.endBlock - box.firstBlock > 1) addBoxes(box, boxes.length > 1, grids);
  }
}

/**
 * The linked boxes that a page repeats side by side, outside its menus, each group in the page's order. Those in the
 * rows of one grid, or in grids that are alike, are one group.
 */
export function findGrids(root: Element): Element[][] {
  const grids = new Map<string, Element[]>();
  addBoxes(root, false, grids);
  return [...grids.values()].filter((boxes) => boxes.length >= MIN_ITEMS);
}

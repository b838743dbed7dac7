import { ANCHOR, BLOCK, CODE, LIST, PRE, TABLE, TABLE_PART, tagNamed } from '../../dom/tags.js';
import { Element, type Node } from '../../dom/tree.js';

/** Whether an element that did not match must keep its tag, for a child to be written as a row, an item, a link or code. */
function shapes(element: Element, child: Element): boolean {
  if (element.flags & (TABLE | TABLE_PART)) return (child.flags & TABLE_PART) !== 0;
  return element.flags & LIST ? child.tag === 'li' : (element.flags & (ANCHOR | PRE | CODE)) !== 0;
}

/** Two inline matches must not run together as one sentence. */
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
export function isolate(element: Element, matches: Set<Element>): boolean {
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

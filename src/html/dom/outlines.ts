import { SIGNATURE } from './conventions.js';
import { ANCHOR } from './tags.js';
import { childElements, type Element } from './tree.js';

const OUTLINE_ROLE = 'directory';

function isOutlinePart(part: Element): boolean {
  if (part.tag === 'dt') return !(part.classFlags & SIGNATURE);
  const [inner] = childElements(part);
  return part.tag === 'dd' && inner?.role === OUTLINE_ROLE && inner.size === part.size;
}

/** Turns a `dl` that defines nothing, as DocBook writes contents and indexes, into a list. Call it on inner lists first. */
export function listOutline(list: Element): void {
  const parts = childElements(list);
  if (!(list.descendantFlags & ANCHOR) || parts[0]?.tag !== 'dt' || !parts.every(isOutlinePart)) return;
  list.rename('ul');
  list.role = OUTLINE_ROLE;
  let item = parts[0];
  for (const part of parts) {
    if (part.tag === 'dt') {
      part.rename('li');
      item = part;
      continue;
    }
    part.rename('div');
    part.parent = item;
    item.append(part);
    item.size += part.size;
    item.descendantFlags |= part.descendantFlags | part.flags;
  }
  list.children = list.children.filter((node) => typeof node === 'string' || node.parent === list);
}

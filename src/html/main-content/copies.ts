// Tells a text that the layout repeats from one that several entries of a list each state.
import type { Block } from '../blocks/block.js';
import type { Element } from '../dom/tree.js';
import { closest, holdsBlock } from '../values/page-text.js';
import { sumEach } from './prefix-sums.js';
import type { BlockSelection } from './selection.js';

/** Shorter texts, such as prices and labels, repeat with a meaning of their own. */
const SHORTEST_COPY = 30;

/** Whether two elements have the same tag and first class. Later classes give a state or a variant. */
export function areAlike(one: Element, other: Element): boolean {
  return one.tag === other.tag && one.className.split(' ', 1)[0] === other.className.split(' ', 1)[0];
}

/** The entry that holds block `at`, if an earlier sibling like it holds block `earlier` in the same kind of element. */
function findEntry(blocks: Block[], earlier: number, at: number): Element | undefined {
  const [one, other] = [blocks[earlier], blocks[at]] as [Block, Block];
  const entry = closest(other.element, ({ parent }) => parent && holdsBlock(parent, earlier));
  const sibling = entry && closest(one.element, ({ parent }) => parent === entry.parent);
  return sibling && sibling !== entry && areAlike(sibling, entry) && areAlike(one.element, other.element)
    ? entry
    : undefined;
}

/**
 * Drops a repeat of a kept text unless the model `isSure` of it: carousels and mobile layouts repeat their text.
 * An entry that also says something new is no copy, so two operations of an API keep the path that they share.
 * Cards with pictures are the exception: what they repeat is a slogan or the terms of delivery.
 */
export function dropCopies(blocks: Block[], selection: BlockSelection, isSure: (at: number) => boolean): void {
  const lastSeen = new Map<string, number>();
  const earlier = blocks.map(({ text }, at) => {
    if (!selection.kept[at]) return undefined;
    const last = lastSeen.get(text);
    lastSeen.set(text, at);
    return last;
  });
  const news = sumEach(blocks, (_, at) => Number(selection.kept[at] === 1 && earlier[at] === undefined));
  blocks.forEach(({ text, kind }, at) => {
    const last = earlier[at];
    if (last === undefined || text.length < SHORTEST_COPY || isSure(at)) return;
    if (kind !== 'paragraph' && kind !== 'heading') return;
    const entry = findEntry(blocks, last, at);
    if (!entry || entry.images > 0 || news.over(entry.firstBlock, entry.endBlock) === 0)
      selection.drop('duplicate', at);
  });
}

// Writes each of a shop's goods as one list item: its name as a link, its price, then its details.

import { type Block, copyBlock, type Nesting } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import { groupBy } from '../../values/collections.js';
import type { Revision } from '../revision.js';
import { signatureOf } from '../signature.js';
import type { ItemGrid } from './find-listing.js';
import { amountsIn, type ListedItem, labelOf } from './items.js';
import { itemAt, nameRuns, textRun, toRuns } from './runs.js';

/** A longer detail is a paragraph under its item's line. */
const MAX_INLINE = 60;
const AVAILABILITY = /^(?:sold out|out of stock|unavailable|pre-?order|coming soon|ausverkauft|épuisé|agotado)$/i;

/** The cards' other blocks that are worth giving. A place in the card is given for all of them, if the model kept most. */
export function chooseDetails({ items, reader }: ItemGrid, blocks: Block[], chosen: Uint8Array): Set<number> {
  const others = items.flatMap(({ card, name, prices }) => {
    const priced = new Set(prices.flatMap((at) => amountsIn(blocks[at] as Block)));
    const said = new Set([name, ...prices].map((at) => labelOf(blocks[at] as Block)));
    return [...blocks.slice(card.firstBlock, card.endBlock).entries()].flatMap(([offset, block]) => {
      const { kind, text } = block;
      const amounts = amountsIn(block);
      const isPriceAgain = amounts.length > 0 && amounts.every((amount) => priced.has(amount));
      const isNew = kind !== 'image' && !said.has(text) && !isPriceAgain && !reader.isButton(block);
      said.add(text);
      return isNew ? card.firstBlock + offset : [];
    });
  });
  const places = groupBy(others, (at) => signatureOf((blocks[at] as Block).element));
  const wanted = [...places.values()].flatMap((place) => {
    const isKept = place.filter((at) => chosen[at]).length * 2 >= place.length;
    return place.filter((at) => {
      const { text } = blocks[at] as Block;
      return text.length > MAX_INLINE ? chosen[at] : isKept || AVAILABILITY.test(text);
    });
  });
  return new Set(wanted);
}

/** Returns the blocks that went into the line. */
export function writeLine(
  { card, link, name, prices }: ListedItem,
  details: Set<number>,
  list: Element,
  { blocks, kept }: Revision,
): number[] {
  const blockAt = (at: number): Block => blocks[at] as Block;
  const element = itemAt(name);
  const nesting: Nesting = { outer: undefined, marker: '- ', indent: '  ', list, element, depth: 1, flatLevel: 0 };
  const isOther = (other: Element): boolean => other.attribute('href') !== link.attribute('href');
  const runs = nameRuns(blockAt(name), link);
  const inline = prices.filter((at) => at !== name);
  for (let at = card.firstBlock; at < card.endBlock; at++) {
    if (!details.has(at)) continue;
    const block = blockAt(at);
    const isProse = block.kind === 'paragraph' || block.kind === 'heading' || block.kind === 'term';
    if (isProse && (at < name || block.text.length <= MAX_INLINE)) inline.push(at);
    else {
      blocks[at] = isProse
        ? copyBlock(block, { kind: 'paragraph', nesting, runs: toRuns(block, isOther) })
        : copyBlock(block, { nesting: at > name ? nesting : undefined });
      kept[at] = 1;
    }
  }
  inline.forEach((at, place) => {
    const isLabelled = blocks[inline[place - 1] ?? -1]?.text.endsWith(':');
    runs.push(textRun(isLabelled ? ' ' : ' · '), ...toRuns(blockAt(at), () => false));
  });
  const text = [name, ...inline].map((at) => labelOf(blockAt(at))).join(' · ');
  blocks[name] = copyBlock(blockAt(name), { kind: 'paragraph', nesting, runs, text });
  kept[name] = 1;
  return inline;
}

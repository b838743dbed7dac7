import { groupBy } from '../../../core/collections.js';
import { type Block, copyBlock, copyRun, type Nesting, type Run, STRUCK } from '../../blocks/block.js';
import { tagNamed } from '../../dom/tags.js';
import { Element } from '../../dom/tree.js';
import type { Revision } from '../revision.js';
import { signatureOf } from '../signature.js';
import type { ItemGrid } from './find-listing.js';
import { amountsIn, type ListedItem, labelOf } from './items.js';

/** A longer detail is a paragraph under its item's line. */
const MAX_INLINE = 60;
const AVAILABILITY = /^(?:sold out|out of stock|unavailable|pre-?order|coming soon|ausverkauft|épuisé|agotado)$/i;

function textRun(text: string, link?: Element): Run {
  return { kind: 'text', text, style: 0, link, source: '' };
}

/** A list item whose marker goes before the block at `index`. */
function itemAt(index: number): Element {
  return Object.assign(new Element(tagNamed('li')), { firstBlock: index });
}

/** A block's words for the item's line, with no pictures or emphasis, and only the links that `keepsLink` allows. */
function toRuns(block: Block, keepsLink: (link: Element) => boolean): Run[] {
  return block.runs.flatMap((run) => {
    if (run.kind === 'break') return textRun(' ');
    if (run.kind === 'image') return [];
    return copyRun(run, { style: run.style & STRUCK, link: run.link && keepsLink(run.link) ? run.link : undefined });
  });
}

/** An item's name as a link. A line that already has the link keeps it where it is. */
function nameRuns(block: Block, link: Element): Run[] {
  if (block.kind === 'image') return [textRun(labelOf(block), link)];
  const runs = toRuns(block, (other) => other === link);
  return runs.some((run) => run.link && run.text.trim()) ? runs : runs.map((run) => copyRun(run, { link }));
}

/**
 * The blocks to give beside each item's name and price. Blocks with one signature, such as every card's brand, are
 * given on all cards if the model kept half of them.
 */
function chooseDetails({ items, reader }: ItemGrid, blocks: Block[], chosen: Uint8Array): Set<number> {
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

/** Writes goods as one list item: the linked name, the price, then details. Returns the blocks merged into it. */
function writeLine(item: ListedItem, details: Set<number>, list: Element, { blocks, kept }: Revision): number[] {
  const { card, link, name, prices } = item;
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

/** Keeps the model's choice of a teaser's blocks, less the picture and the button that repeat the link of its name. */
function writeTeaser(item: ListedItem, grid: ItemGrid, chosen: Uint8Array, { blocks, kept }: Revision): void {
  const { card, link, name, prices } = item;
  const title = blocks[name] as Block;
  for (let at = card.firstBlock; at < card.endBlock; at++) {
    const { kind, text, runs } = blocks[at] as Block;
    const isAgain =
      grid.reader.isButton(blocks[at] as Block) ||
      text === title.text ||
      (kind === 'image' && runs.some((run) => run.link));
    kept[at] = Number(!isAgain && (chosen[at] || prices.includes(at) || (grid.isAllThereIs && kind !== 'image')));
  }
  const isLinked = title.runs.some((run) => run.link === link && run.kind !== 'image');
  const runs = isLinked ? title.runs.filter(({ kind }) => kind !== 'image') : nameRuns(title, link);
  blocks[name] = copyBlock(title, { kind: title.kind === 'image' ? 'paragraph' : title.kind, runs });
  kept[name] = 1;
  // Where the picture that opened a list item is gone, the marker moves to the item's first words.
  const { nesting } = title;
  if (!nesting || kept[nesting.element.firstBlock] || nesting.element.firstBlock < card.firstBlock) return;
  const moved = { ...nesting, element: itemAt(kept.indexOf(1, nesting.element.firstBlock)) };
  for (let at = card.firstBlock; at < card.endBlock; at++)
    if (blocks[at]?.nesting === nesting) blocks[at] = copyBlock(blocks[at] as Block, { nesting: moved });
}

export function reviseListing(grids: ItemGrid[], original: Block[], chosen: Uint8Array): Revision {
  const moved: number[] = [];
  const revision: Revision = { blocks: original.slice(), kept: chosen.slice(), headers: new Map(), moved };
  const list = new Element(tagNamed('ul'));
  const written = new Set<string>();
  for (const grid of grids) {
    const details = grid.isPriced ? chooseDetails(grid, original, chosen) : undefined;
    for (const item of grid.items) {
      const { card, name, prices, url } = item;
      const said = details
        ? [name, ...prices].map((at) => original[at] as Block)
        : original.slice(card.firstBlock, card.endBlock);
      const key = [url, ...said.map(({ text }) => text).filter(Boolean)].join('\n');
      revision.kept.fill(0, card.firstBlock, card.endBlock);
      // Carousels, and layouts for other screens, repeat their items.
      if (written.has(key)) continue;
      written.add(key);
      if (details) moved.push(...writeLine(item, details, list, revision));
      else writeTeaser(item, grid, chosen, revision);
    }
  }
  return revision;
}

// Gives each item of a listing once, under its name as a link.
import { type Block, copyBlock } from '../../blocks/block.js';
import { tagNamed } from '../../dom/tags.js';
import { Element } from '../../dom/tree.js';
import type { Revision } from '../revision.js';
import type { ItemGrid } from './find-listing.js';
import { chooseDetails, writeLine } from './goods.js';
import type { ListedItem } from './items.js';
import { itemAt, nameRuns } from './runs.js';

/** A teaser keeps its form and the model's choice, less the picture and the button that lead where its name does. */
function writeTeaser(
  { card, link, name, prices }: ListedItem,
  grid: ItemGrid,
  chosen: Uint8Array,
  { blocks, kept }: Revision,
): void {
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
  const { outer, marker, indent, list, depth, flatLevel } = nesting;
  const element = itemAt(kept.indexOf(1, nesting.element.firstBlock));
  const moved = { outer, marker, indent, list, element, depth, flatLevel };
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

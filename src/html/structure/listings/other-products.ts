import { type Element, find } from '../../dom/tree.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { holdsBlock, textLength } from '../../values/page-text.js';
import { findGrids, MIN_ITEMS } from './grids.js';
import { hasAmount } from './items.js';

/** A card with more characters or blocks is a review, or a section of the page. */
const MAX_CARD = 600;
const MAX_CARD_BLOCKS = 20;

/** The page that a card leads to, if it is small and has a price. A product's variants differ only in the query. */
function targetOf(card: Element, { blocks, urls }: SegmentedPage): string | undefined {
  if (card.endBlock - card.firstBlock > MAX_CARD_BLOCKS) return undefined;
  const own = blocks.slice(card.firstBlock, card.endBlock);
  if (textLength(own) > MAX_CARD || !own.some(hasAmount)) return undefined;
  const link = card.tag === 'a' ? card : find(card, ({ tag }) => tag === 'a');
  return urls.target(link?.attribute('href') ?? '').split(/[?#]/, 1)[0] || undefined;
}

/** `chosen`, less the grids of priced cards that lead to other pages, and the heading above each. */
export function dropOtherProducts(page: SegmentedPage, chosen: Uint8Array): Uint8Array {
  const { blocks } = page;
  const kept = chosen.slice();
  const title = blocks.findIndex(({ kind, level }, at) => kind === 'heading' && level === 1 && kept[at]);
  // The box with the first price is spared: on a small listing mistaken for a product, that price is in a card.
  const price = blocks.findIndex((block, at) => at > title && hasAmount(block));
  const isOwn = (box: Element): boolean => holdsBlock(box, title) || holdsBlock(box, price);
  const isKept = ({ firstBlock, endBlock }: Element): boolean => kept.subarray(firstBlock, endBlock).includes(1);
  for (const boxes of findGrids(page.document.root)) {
    if (boxes.some(isOwn) || !boxes.some(isKept)) continue;
    const targets = boxes.map((box) => targetOf(box, page));
    const cards = boxes.filter((_, at) => targets[at]);
    if (cards.length * 2 <= boxes.length || new Set(targets.filter(Boolean)).size < MIN_ITEMS) continue;
    for (const { firstBlock, endBlock } of cards) {
      const hasHeading = blocks[firstBlock - 1]?.kind === 'heading' && firstBlock - 1 !== title;
      kept.fill(0, hasHeading ? firstBlock - 1 : firstBlock, endBlock);
    }
  }
  return kept;
}

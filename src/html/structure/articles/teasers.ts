// Finds the cards that lead from an article to other pages: carousels of videos, more stories.

import type { Block } from '../../blocks/block.js';
import type { Element } from '../../dom/tree.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { closest, holdsBlock, isNamed } from '../../values/page-text.js';
import { findGrids } from '../listings/grids.js';
import { hasAmount } from '../listings/items.js';
import { type Article, hasTextAbove, isParagraph } from './article.js';

const MIN_TEASERS = 4;
/** A card with more characters is an entry of the article's own list. */
const MAX_TEASER = 400;
const MIN_TITLE = 12;
const STRIP_CLASS =
  /carousel|slider|swiper|slick|playlist|videos|video[_-]?(?:list|card|item|rail)|related|recommend|recirc|trending|more[_-]?stories/i;

function isTeaser({ firstBlock, endBlock, size }: Element, { blocks, urls }: SegmentedPage): boolean {
  const leadsAway = ({ text, linked, runs }: Block): boolean =>
    linked >= MIN_TITLE &&
    linked * 2 > text.length &&
    runs.some(({ link }) => link && urls.target(link.attribute('href') ?? '') !== '');
  if (size > MAX_TEASER || endBlock - firstBlock < 2) return false;
  const own = blocks.slice(firstBlock, endBlock);
  return own.some(leadsAway) && !own.some((block) => !isParagraph(block) && block.linked === 0 && hasAmount(block));
}

/**
 * The teasers beside an article, which stand outside its element or in a box named as a strip of them. Cards in the
 * article's own flow may be what it is about, as in "The ten best beaches".
 */
export function findTeasers(page: SegmentedPage, article: Article): Element[] {
  const { claim, box, headline, isTitled, prose } = article;
  const { votes } = page.hints;
  const isFirm = claim === 'news' || claim === 'dated';
  // A category's page has an introduction too, and its theme may call every page an article.
  if (claim !== 'news' && (!isTitled || votes.listing > Number(isFirm))) return [];
  // A front page's first heading links to its lead story.
  if (!isTitled && (page.blocks[headline]?.level !== 1 || page.blocks[headline]?.links)) return [];
  const isStrip = (outer: Element): boolean => hasTextAbove(article, outer.firstBlock) && isNamed(outer, STRIP_CLASS);
  return findGrids(page.document.root).flatMap((boxes) => {
    const cards = boxes.filter((card) => hasTextAbove(article, card.firstBlock) && isTeaser(card, page));
    const [first] = cards;
    if (!first || cards.length < Math.max(MIN_TEASERS, 0.8 * boxes.length)) return [];
    const isOutside =
      box &&
      (isFirm || holdsBlock(box, headline)) &&
      first.firstBlock >= box.endBlock &&
      prose.over(box.firstBlock, box.endBlock) * 2 > prose.over(0, first.firstBlock);
    return isOutside || closest(first, isStrip) ? cards : [];
  });
}

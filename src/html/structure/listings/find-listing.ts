// Finds the items of a category, search or index page, and tells them from the teasers beside an article.

import { sumBy } from '../../../core/collections.js';
import type { Block } from '../../blocks/block.js';
import { LIST } from '../../dom/tags.js';
import type { Element } from '../../dom/tree.js';
import { type PrefixSums, sumEach, sumLengths } from '../../main-content/prefix-sums.js';
import { closestMain } from '../../main-content/regions.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { holdsBlock, isNamed } from '../../values/page-text.js';
import { MAY_HOLD_PRICE } from '../../values/parse-price.js';
import { firstText, hasType } from '../../values/schema-org.js';
import { pathTo } from '../signature.js';
import { findGrids, MIN_ITEMS } from './grids.js';
import { hasAmount, ItemReader, type ListedItem } from './items.js';

export interface ItemGrid {
  items: ListedItem[];
  reader: ItemReader;
  /** The items are goods, each with a price. */
  isPriced: boolean;
  /** The model kept almost nothing outside the cards, so all of each card's text is kept, whatever its score. */
  isAllThereIs: boolean;
}

/** A card with more characters or blocks is a section of an article. */
const MAX_CARD = 1200;
const MAX_LABEL = 80;
/** A grid above the first heading is taken for a menu, unless it has this many cards, with pictures. */
const FULL_GRID = 12;
const MAX_CARD_BLOCKS = 40;
/** A grid with more characters of kept prose above it is beside an article, not under an introduction. */
const MAX_INTRODUCTION = 1500;
/** Cards are all that a page has if fewer characters than this are kept outside them. */
const MAX_BESIDE = 400;
const MAX_GRIDS_READ = 12;
const MIN_VALID = 0.6;
const MIN_DESCRIPTION = 8;
/** How many of a page's three hints (structured data, body classes, path) must call it a listing. */
const MIN_SIGNS = 2;
const ASIDE_CLASS =
  /related|recommend|upsell|cross-?sell|recently|sidebar(?:$|\s)|mega-?menu|(?:^|[\s_-])(?:menu|nav|footer|drawer|minicart)(?:$|[\s_-])/i;
const ASIDE_HEADING =
  /related|recommend|(?:may|might) (?:also )?like|also (?:bought|viewed|like)|recently viewed|similar|more from/i;
/** A currency, or an amount such as 24.50 or 24,- whose currency a style sheet may draw. */
const MAY_BE_PRICED = new RegExp(`${MAY_HOLD_PRICE.source}|\\d[.,](?:\\d\\d|[-–])(?!\\d|[./]\\d)`);

/** Why cards may be content: the model kept them, they have prices, the page has little else, or its hints say so. */
type Evidence = 'kept' | 'priced' | 'alone' | 'declared';

/** Whether an item is goods. A priced list of features with no picture is a price plan, too long for one line. */
function isForSale({ card, prices, isTitled }: ListedItem): boolean {
  return prices.length > 0 && (card.images > 0 || (isTitled && !(card.descendantFlags & LIST)));
}

class ListingFinder {
  readonly #page: SegmentedPage;
  readonly #text: PrefixSums;
  readonly #kept: PrefixSums;
  /** The kept text that is in paragraphs, not in labels. */
  readonly #prose: PrefixSums;
  readonly #headline: number;
  readonly #isDeclared: boolean;

  constructor(page: SegmentedPage, kept: Uint8Array) {
    const { blocks } = page;
    this.#page = page;
    this.#text = sumLengths(blocks);
    this.#kept = sumLengths(blocks, kept);
    this.#prose = sumEach(blocks, ({ text }, at) => (kept[at] && text.length > MAX_LABEL ? text.length : 0));
    // The model may prefer a long text under the items to the title above them.
    this.#headline = blocks.findIndex(
      ({ kind, level, links, element }, at) =>
        kind === 'heading' && (kept[at] || (level === 1 && links === 0 && closestMain(element))),
    );
    this.#isDeclared = page.hints.votes.listing >= MIN_SIGNS;
  }

  #blocksOf({ firstBlock, endBlock }: Element): Block[] {
    return this.#page.blocks.slice(firstBlock, endBlock);
  }

  #sum(sums: PrefixSums, cards: Element[]): number {
    return sumBy(cards, ({ firstBlock, endBlock }) => sums.over(firstBlock, endBlock));
  }

  #isAside(card: Element): boolean {
    const above = this.#page.blocks.slice(Math.max(0, card.firstBlock - 3), card.firstBlock);
    if (above.some(({ text }) => text.length < 60 && ASIDE_HEADING.test(text))) return true;
    return pathTo(card, undefined).some(
      (box) => box.parent && !holdsBlock(box, this.#headline) && (box.tag === 'header' || isNamed(box, ASIDE_CLASS)),
    );
  }

  /** Whether a box has a link or price on a line of its own. An article's repeated sections link only in prose. */
  #mayBeCard(card: Element): boolean {
    const isOwnLine = ({ kind, text, linked, runs }: Block): boolean =>
      kind === 'image'
        ? runs.some(({ link }) => link)
        : linked * 2 > text.length || (text.length < MAX_LABEL && MAY_BE_PRICED.test(text));
    return card.endBlock - card.firstBlock <= MAX_CARD_BLOCKS && this.#blocksOf(card).some(isOwnLine);
  }

  /** Why these cards may be the page's content. No card is read yet, since most pages repeat some boxes. */
  #findEvidence(cards: Element[]): Evidence | undefined {
    const first = cards[0] as Element;
    const text = this.#sum(this.#text, cards);
    const keptInside = this.#sum(this.#kept, cards);
    const keptOutside = this.#kept.total - keptInside;
    if (text > MAX_CARD * cards.length || text === 0) return undefined;
    if (keptInside > 2 * keptOutside && keptInside * 3 > text) {
      const likely = cards.slice(0, 2 * MIN_ITEMS).filter((card) => this.#mayBeCard(card));
      return likely.length >= MIN_ITEMS ? 'kept' : undefined;
    }
    const isAboveTitle =
      (cards.at(-1)?.firstBlock ?? 0) < this.#headline && (cards.length < FULL_GRID || first.images === 0);
    if (isAboveTitle || this.#prose.over(0, first.firstBlock) > MAX_INTRODUCTION) return undefined;
    const hasPrice = (card: Element): boolean => this.#blocksOf(card).some(({ text }) => MAY_BE_PRICED.test(text));
    if (cards.slice(0, MIN_ITEMS).some(hasPrice)) return this.#isAside(first) ? undefined : 'priced';
    const isAlone = keptOutside < Math.min(MAX_BESIDE, text);
    const isDeclared = this.#isDeclared && cards.length >= 2 * MIN_ITEMS;
    if (this.#headline < 0 || !(isAlone || isDeclared) || this.#isAside(first)) return undefined;
    return isAlone ? 'alone' : 'declared';
  }

  /** Whether a teaser has more than its linked title. Bare links are a menu or a table of contents, not a listing. */
  #isDescribed({ card, name, isTitled, ownsLink }: ListedItem, evidence: Evidence): boolean {
    if (evidence === 'priced' || !isTitled || !ownsLink) return false;
    if (evidence !== 'alone') return card.endBlock - card.firstBlock > 1;
    const { linked, text } = this.#page.blocks[name] as Block;
    return this.#sum(this.#text, [card]) > (linked || text.length) + MIN_DESCRIPTION;
  }

  /** Whether an item is only the picture of a teaser whose heading, in another box, links to the same page. */
  #isPictureOf({ card, name, url }: ListedItem, headed: Set<string>): boolean {
    return card.images > 0 && this.#page.blocks[name]?.kind !== 'heading' && headed.has(url);
  }

  #read(cards: Element[], evidence: Evidence): ItemGrid | undefined {
    const needed = MIN_VALID * cards.length;
    // Reading a card is costly, so it stops as soon as too few can have a price or a description.
    if (evidence === 'priced' && cards.filter((card) => this.#blocksOf(card).some(hasAmount)).length < needed)
      return undefined;
    const reader = new ItemReader(cards, this.#page);
    const items: ListedItem[] = [];
    let priced = 0;
    let described = 0;
    let unread = cards.length;
    for (const card of cards) {
      const item = card.endBlock - card.firstBlock > MAX_CARD_BLOCKS ? undefined : reader.read(card);
      if (item) {
        items.push(item);
        priced += Number(isForSale(item));
        described += Number(this.#isDescribed(item, evidence));
      }
      if (Math.max(priced, described) + --unread < needed) return undefined;
    }
    if (new Set(items.map(({ url }) => url)).size < MIN_ITEMS) return undefined;
    if (priced >= needed) return { items, reader, isPriced: true, isAllThereIs: false };
    const isHeading = ({ name }: ListedItem): boolean => this.#page.blocks[name]?.kind === 'heading';
    const headed = new Set(items.filter(isHeading).map(({ url }) => url));
    const teasers = items.filter((item) => item.isTitled && item.ownsLink && !this.#isPictureOf(item, headed));
    return { items: teasers, reader, isPriced: false, isAllThereIs: evidence === 'alone' };
  }

  find(): ItemGrid[] {
    const candidates = findGrids(this.#page.document.root).flatMap((boxes) => {
      // A box inside one of its own kind would count twice.
      const cards = boxes.filter((box, at) => box.endBlock <= (boxes[at + 1]?.firstBlock ?? box.endBlock));
      const evidence = cards.length >= MIN_ITEMS && this.#findEvidence(cards);
      // The square root favours many cards over the few rows that hold them.
      return evidence
        ? { cards, evidence, score: sumBy(cards, (card) => Math.sqrt(this.#sum(this.#text, [card]))) }
        : [];
    });
    const taken = new Uint8Array(this.#page.blocks.length);
    const grids: ItemGrid[] = [];
    for (const { cards, evidence } of candidates.sort((a, b) => b.score - a.score).slice(0, MAX_GRIDS_READ)) {
      if (cards.some(({ firstBlock, endBlock }) => taken.subarray(firstBlock, endBlock).includes(1))) continue;
      const grid = this.#read(cards, evidence);
      if (!grid) continue;
      grids.push(grid);
      for (const { firstBlock, endBlock } of cards) taken.fill(1, firstBlock, endBlock);
    }
    return grids;
  }
}

/** The grids of items on a page that is a listing; none for any other page. `kept` is the model's choice of blocks. */
export function findListing(page: SegmentedPage, kept: Uint8Array): ItemGrid[] {
  // A listing may describe each of its items as an article.
  const articles = page.head.jsonLd.filter((thing) => hasType(thing, /Article|BlogPosting|Recipe/));
  const isArticle = new Set(articles.map((thing) => firstText(thing, 'headline', 'name'))).size === 1;
  return isArticle || page.head.isDocsPage ? [] : new ListingFinder(page, kept).find();
}

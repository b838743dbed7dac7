// Reads one card of a grid: where it leads, what it is called, and what it costs.

import { groupBy, maxBy } from '../../../core/collections.js';
import { withoutFragment } from '../../../core/hosts.js';
import type { Block } from '../../blocks/block.js';
import { descend, type Element } from '../../dom/tree.js';
import type { SegmentedPage } from '../../segmented-page.js';
import { isNamed, toWords } from '../../values/page-text.js';
import { findPrices } from '../../values/parse-price.js';
import { pathTo } from '../signature.js';

export interface ListedItem {
  card: Element;
  link: Element;
  url: string;
  /** The indexes of the block with its name, and of those with its prices. */
  name: number;
  prices: number[];
  /** Whether the name is a title, rather than a sentence with a link in it. */
  isTitled: boolean;
  /** Whether the link stands for the whole item (on its name, picture or button), rather than on a word of its text. */
  ownsLink: boolean;
}

const MAX_NAME = 300;
const MAX_PRICE_LINE = 120;
const MAX_PRICE_LINES = 3;
const MAX_LINKS = 50;
const NAME_CLASS = /title|name|head(?:ing|line)/i;
const NOT_NAME_CLASS = /brand|vendor|author|categor|badge|colou?r|swatch|sub-?(?:title|head)|rating|review/i;
const CODE_LABEL = /^(?:item|sku|model|part|art)\.? ?(?:number|no\.?|nr\.?)? ?[:#]/i;
/** A line of its own that says which price the next one is. */
const PRICE_LABEL =
  /^(?:from|starting (?:at|from)|was|now|save|you save|rrp|msrp|uvp|ab|dès|desde|(?:\w+ )?price(?: from)?):?$/i;
/** An amount that the item does not cost. */
const OTHER_AMOUNT =
  /shipping|delivery|postage|versand|livraison|env[ií]o|coupon|orders? (?:over|of)|payments? of|financ|\bapr\b/i;

/** The card's links by where they lead. Some have no text, and lie over the whole card. */
function listLinks(card: Element, { urls }: SegmentedPage): Map<string, Element[]> {
  const links = card.tag === 'a' ? [card] : [];
  descend(card, (node) => {
    if (typeof node !== 'string' && node.tag === 'a') links.push(node);
    return typeof node !== 'string' && links.length < MAX_LINKS;
  });
  const byUrl = groupBy(links, (link) => withoutFragment(urls.target(link.attribute('href') ?? '')));
  byUrl.delete('');
  return byUrl;
}

/** The amounts of money in a short block. Where a class says that it is a price, the currency may be left out. */
export function amountsIn({ text, lead, kind }: Block): (number | string)[] {
  if (kind === 'table' || text.length > MAX_PRICE_LINE || !/\d/.test(text)) return [];
  const amounts = findPrices(text).map(({ amount }) => amount);
  return amounts.length === 0 && /^[\d.,' -]{1,15}$/.test(text) && isNamed(lead, /price/i, 1) ? [text] : amounts;
}

export function hasAmount(block: Block): boolean {
  return amountsIn(block).length > 0;
}

function readPrices(card: Element, blocks: Block[]): number[] {
  const lines = blocks.slice(card.firstBlock, card.endBlock).flatMap((block, offset) => {
    const amounts = amountsIn(block);
    const isOther = amounts.length === 0 || OTHER_AMOUNT.test(block.text.slice(0, block.text.search(/\d/) + 20));
    return isOther ? [] : { at: card.firstBlock + offset, amounts };
  });
  if (lines.length === 0) return [];
  // A shop writes a price again for screen readers, or for another layout. The fullest line is given.
  const shown = new Set<number | string>();
  const distinct = lines
    .toSorted((a, b) => new Set(b.amounts).size - new Set(a.amounts).size)
    .filter(({ amounts }) => shown.size < amounts.reduce((all, amount) => all.add(amount), shown).size);
  return lines
    .filter((line) => distinct.includes(line))
    .slice(0, MAX_PRICE_LINES)
    .flatMap(({ at }) => (at > card.firstBlock && PRICE_LABEL.test(blocks[at - 1]?.text ?? '') ? [at - 1, at] : at));
}

/** A heading, a line that is or opens with the link, or a short line of a card that is a link. */
function isTitle({ kind, text, runs, links }: Block, own: Element[]): boolean {
  const first = runs.find((run) => run.kind !== 'image' && run.text.trim() !== '')?.link;
  if (kind === 'heading' || (first && own.includes(first))) return true;
  return links === 0 && text.length <= MAX_NAME / 2 && !/[.!?]$/.test(text);
}

/** The text of a block, or for a picture its alt text. */
export function labelOf({ kind, text, runs }: Block): string {
  return kind === 'image' ? (runs.find((run) => run.kind === 'image')?.text.trim() ?? '') : text;
}

export class ItemReader {
  readonly #page: SegmentedPage;
  /** How many cards have each text. A text that most cards have is a button or a badge. */
  readonly #uses = new Map<string, number>();
  readonly #cards: number;

  constructor(cards: Element[], page: SegmentedPage) {
    this.#page = page;
    this.#cards = cards.length;
    for (const { firstBlock, endBlock } of cards) {
      for (const text of new Set(page.blocks.slice(firstBlock, endBlock).map(labelOf)))
        this.#uses.set(text, (this.#uses.get(text) ?? 0) + 1);
    }
  }

  #isCommon(text: string): boolean {
    return (this.#uses.get(text) ?? 0) > Math.max(2, this.#cards / 2);
  }

  /** "Read more" or "Add to cart": a link of its own, with the same words in most cards. */
  isButton({ text, runs }: Block): boolean {
    return this.#isCommon(text) && runs.some(({ link }) => link && link.endBlock - link.firstBlock <= 1);
  }

  /** How well a block would do as the name of the page that `links` lead to; 0 if not at all. */
  #rateName(block: Block, card: Element, links: Element[], slug: Set<string>, isPrice: boolean): number {
    const text = labelOf(block);
    if (text.length > MAX_NAME || !/\p{L}/u.test(text) || this.#isCommon(text) || block.table || CODE_LABEL.test(text))
      return 0;
    const words = toWords(text);
    const inSlug = [...words].filter((word) => slug.has(word)).length;
    const path = pathTo(block.lead, card).slice(0, 3);
    const isTitled = path.some((box) => isNamed(box, NAME_CLASS)) && !path.some((box) => isNamed(box, NOT_NAME_CLASS));
    const isLinked = block.runs.some(({ link }) => link && links.includes(link));

    const isBadge = (this.#uses.get(text) ?? 0) > 2 || /out of \d/.test(text);
    const rating =
      (block.kind === 'heading' ? 3 : block.kind === 'image' ? -1.6 : 0) +
      (isTitled ? 1.5 : 0) +
      (isLinked ? 1.5 : block.links > 0 ? -3 : 0) +
      (2 * inSlug) / words.size +
      Math.min(inSlug, 4) / 2 +
      Math.min(words.size, 4) / 8 -
      (isBadge ? 3 : 0) -
      (isPrice ? 1 : 0);
    return 2 ** rating;
  }

  read(card: Element): ListedItem | undefined {
    const { blocks } = this.#page;
    const byUrl = listLinks(card, this.#page);
    const own = blocks.slice(card.firstBlock, card.endBlock);
    const titleLink = own
      .find(({ kind, links }) => kind === 'heading' && links > 0)
      ?.runs.find(({ link }) => link)?.link;
    const rateLinks = ([, links]: [string, Element[]]): number =>
      (titleLink && links.includes(titleLink) ? 3 : 0) +
      Math.min(links.length, 2) +
      Number(links.some(({ images }) => images > 0)) / 2 +
      Math.min(1, Math.max(...links.map(({ size }) => size)) / 50);
    const [url, links] = maxBy(byUrl, rateLinks) ?? [];
    if (!url || !links?.[0]) return undefined;
    const prices = readPrices(card, blocks);
    const slug = toWords(url.replace(/^\w+:\/\/[^/]*|\?.*/g, ''));
    const ratings = own.map((block, at) =>
      this.#rateName(block, card, links, slug, prices.includes(card.firstBlock + at)),
    );
    const best = maxBy(ratings.keys(), (at) => ratings[at] ?? 0) ?? 0;
    if ((ratings[best] ?? 0) <= 0) return undefined;
    const name = card.firstBlock + best;
    const link = own[best]?.runs.find((run) => run.link && links.includes(run.link))?.link ?? links[0];
    const isTitled = isTitle(own[best] as Block, links);
    const hasOwnWords = (block: Block): boolean =>
      block.text !== '' && !this.isButton(block) && block.runs.some((run) => run.link && links.includes(run.link));
    const ownsLink = own[best]?.runs.some((run) => run.link === link) || (byUrl.size === 1 && !own.some(hasOwnWords));
    return { card, link, url, name, prices, isTitled, ownsLink };
  }
}

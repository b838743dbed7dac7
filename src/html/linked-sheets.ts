// Tells when a page's linked style sheets are worth a request: when they may strike a price or hide a stock line.
import { oneLine } from '../core/text.js';
import type { Block } from './blocks/block.js';
import { hasPrice, PRICES, STOCK } from './dom/offer-lines.js';
import { readPageRules, sheetElements } from './dom/style/css-rules.js';
import { LINE_THROUGH } from './dom/style/declarations.js';
import { NAMES } from './dom/style/selectors.js';
import { BLOCK, STRIKE, UNSEEN } from './dom/tags.js';
import { descend, type Element, outwardFrom, textOf } from './dom/tree.js';
import type { SegmentedPage } from './segmented-page.js';
import { isWeb } from './write/urls.js';

/** A price or a stock line has an element of its own, with at most this many characters. */
const MAX_LINE = 60;
/** Two prices with no more than this between them, such as "Sale price", may be the old and the new. */
const MAX_GAP = 25;
const MAX_OFFER_BLOCK = 1000;
const FONT_SERVICE = /^https?:\/\/(?:fonts\.|use\.typekit\.)/;

/** The elements of a pruned page that hold a stock line, or one of two prices side by side of which neither is struck. */
function findDoubtfulLines(root: Element, blocks: Block[]): Element[] {
  const isPriced = blocks.map(({ text }) => text.length < MAX_OFFER_BLOCK && hasPrice(text));
  if (!isPriced.includes(true)) return [];
  /** How many blocks before each have a price or a stock line. */
  const offers = [0];
  for (const [at, { text }] of blocks.entries())
    offers.push((offers[at] ?? 0) + Number(isPriced[at] || (text.length < MAX_OFFER_BLOCK && STOCK.test(text))));
  const pairs: Element[] = [];
  const stock: Element[] = [];
  let last: { element: Element; price: string; isStruck: boolean } | undefined;
  let gap = 0;
  descend(root, (node) => {
    if (typeof node === 'string') {
      gap += node.trim().length;
      return false;
    }
    if (node.flags & UNSEEN || node.tag === 'select' || node.size === 0) return false;
    if (node.flags & BLOCK && node.endBlock > node.firstBlock && offers[node.endBlock] === offers[node.firstBlock]) {
      gap += Math.min(node.size, blocks[node.firstBlock]?.text.length ?? 0) * (node.endBlock - node.firstBlock);
      return false;
    }
    if (node.size > 5 * MAX_LINE) return true;
    const text = oneLine(textOf(node));
    if (text.length > MAX_LINE) return true;
    const prices = text.match(PRICES) ?? [];
    const isStock = STOCK.test(text);
    const isInChild = (test: (inner: string) => boolean): boolean =>
      node.children.some((child) => typeof child !== 'string' && test(oneLine(textOf(child))));
    if (isStock && !isInChild((inner) => STOCK.test(inner))) stock.push(node);
    const [price] = prices;
    if (!price || isInChild(hasPrice)) {
      // A price with no element of its own, after or before one that has.
      if (prices.length > 1 && !(node.descendantFlags & STRIKE) && node.children.some(isBarePrice))
        pairs.push(...node.children.filter((child) => typeof child !== 'string'));
      return true;
    }
    const isStruck = outwardFrom(node, 3).some(({ flags, css }) => flags & STRIKE || css & LINE_THROUGH);
    const isRow =
      node.tag === 'td' ||
      (node.className !== '' && node.className === last?.element.className && node.parent === last.element.parent);
    if (last && gap <= MAX_GAP && last.price !== price && !isStruck && !last.isStruck && !isRow)
      pairs.push(last.element, node);
    last = { element: node, price, isStruck };
    gap = 0;
    return false;
  });
  return last ? [...pairs, ...stock] : [];
}

function isBarePrice(node: Element | string): boolean {
  return typeof node === 'string' && hasPrice(node);
}

/** The addresses of the page's linked sheets, if a price or stock line has a class that its `style` elements do not define. */
export function sheetsToRead({ document, blocks, urls }: SegmentedPage): string[] {
  const links = sheetElements(document).flatMap((element) => element.attribute('href') || []);
  const addresses = links.map((href) => urls.absolute(href)).filter((url) => isWeb(url) && !FONT_SERVICE.test(url));
  const lines = addresses.length > 0 ? findDoubtfulLines(document.root, blocks) : [];
  if (lines.length === 0) return [];
  const defined = new Set(readPageRules(document).rules.flatMap(({ selectors }) => selectors.match(NAMES) ?? []));
  const isUndefined = (line: Element): boolean => {
    const named = outwardFrom(line, 3).find(({ className }) => className !== '');
    return named?.className.match(/\S+/g)?.some((name) => !defined.has(`.${name}`)) ?? line.id !== '';
  };
  return lines.some(isUndefined) ? [...new Set(addresses)] : [];
}

import type { Product } from '../../../core/metadata.js';
import { oneLine } from '../../../core/text.js';
import type { Element } from '../../dom/tree.js';
import { type NearbyLines, readNearbyLines } from '../../values/lines.js';
import { anyWord, isNamed, toKey } from '../../values/page-text.js';
import { MAY_HOLD_PRICE, toCurrencyCode } from '../../values/parse-price.js';
import { hasType } from '../../values/schema-org.js';
import type { PageContext } from '../page-context.js';
import { readStock, type Stock } from './availability.js';
import { type DeclaredProduct, isUnavailable, listProducts, readDeclared } from './declared.js';
import { findLabelledFacts, findLabelledSku, findOtherCode, findSkuInUrl } from './labels.js';
import { choosePrice, hasPlainPrice, listShownPrices, type ShownPrice } from './price.js';

/** How many blocks before and after the headline may hold the offer, and how many the table of details. */
const OFFER_BEFORE = 50;
const OFFER_AFTER = 70;
const DETAILS_AFTER = 250;

const OTHER_PRODUCTS_CLASS =
  /related|recommend|up-?sell|cross-?sell|similar|also-?(?:bought|like|viewed)|recently|accessor|sponsor|mini-?cart|cart-?drawer|announcement|breadcrumb|product-?(?:card|tile|grid)/i;
const OTHER_PRODUCTS_HEADING = anyWord(
  'related|similar|recommended|also (?:like|bought|viewed)|bought together|recently viewed|complete the look|ähnliche|kauften auch|zusammen gekauft|achetés ensemble|comprados juntos|comprati insieme|frequently viewed|similaires|aimerez aussi|relacionados|correlati',
);
const LISTING_TOOLS =
  /^(?:sort(?: by|ieren.*)?|filter(?:s| by|n)?|trier par|ordenar por|ordina per|\d+ (?:items|products|results|produkte|produits)(?: found)?|products \(\d+\)):?$/i;
const ARTICLE = /Article|BlogPosting|Recipe|DiscussionForumPosting|QAPage/i;
const LISTING = /^(?:CollectionPage|SearchResultsPage|OfferCatalog)$/i;

interface PageType {
  /** The page's Open Graph tags describe a product. */
  isTagged: boolean;
  /** Its `og:type` is `article`. That is weak evidence, since many shops set it by default. */
  isTaggedArticle: boolean;
  isArticle: boolean;
  isListing: boolean;
}

interface Evidence {
  offer: NearbyLines;
  declared: DeclaredProduct;
  prices: ShownPrice[];
  stock: Stock;
  amount: number | undefined;
  sku: string | undefined;
}

function holdsOtherProducts(element: Element): boolean {
  return element.tag === 'nav' || element.tag === 'footer' || isNamed(element, OTHER_PRODUCTS_CLASS);
}

/** The lines that can hold the page's own offer: those by the headline, up to a heading over other products. */
function cutToOffer({ lines, controls }: NearbyLines, { blocks, titles }: PageContext): NearbyLines {
  const { headline } = titles;
  const following = blocks.slice(headline + 1, headline + OFFER_AFTER);
  const others = following.findIndex(({ kind, text }) => kind === 'heading' && OTHER_PRODUCTS_HEADING.test(text));
  const end = others < 0 ? OFFER_AFTER : others;
  return {
    lines: lines.filter(({ distance }) => distance <= end),
    controls: controls.filter(({ firstBlock }) => firstBlock <= headline + end + 1),
  };
}

/** A quick test that spares most pages the search for an offer. */
function mayShowOffer({ blocks, titles: { headline } }: PageContext): boolean {
  const near = headline < 0 ? [] : blocks.slice(Math.max(0, headline - 8), headline + 40);
  return near.some(
    ({ text, kind }) =>
      kind !== 'code' &&
      (text.length < 100 || kind === 'table') &&
      (MAY_HOLD_PRICE.test(text) || /unavail|stock|verfügbar|disponib/i.test(text)),
  );
}

/** A category has filters above its items, many prices of equal standing, or a button for each item. */
function looksLikeListing({ offer, prices, stock }: Evidence): boolean {
  const firstPrice = prices.find(({ distance }) => distance > 0)?.distance ?? 0;
  if (offer.lines.some(({ text, distance }) => distance > 0 && distance < firstPrice && LISTING_TOOLS.test(text)))
    return true;
  const likely = prices.filter(({ score }) => score > Math.max(0, (prices[0]?.score ?? 0) - 2));
  return stock.buyControls > 3 || new Set(likely.map(({ distance }) => distance >> 2)).size > 3;
}

/** Chooses the SKU, preferring a code that the page or its URL shows to one that only structured data has. */
function chooseSku(
  declared: DeclaredProduct,
  offer: NearbyLines,
  details: NearbyLines,
  url: URL | undefined,
): string | undefined {
  const { sku, otherId } = declared;
  if (sku && (url?.href.includes(toKey(sku)) || details.lines.some(({ text }) => text.includes(sku)))) return sku;
  return findLabelledSku(offer) ?? sku ?? findLabelledSku(details) ?? findSkuInUrl(url, details) ?? otherId;
}

function chooseAvailability({ declared, stock, amount }: Evidence): Product['availability'] {
  const { stated, canBuy, hasForm, buyControls } = stock;
  if (declared.availability)
    return isUnavailable(stated) && !canBuy && buyControls < 2 ? stated : declared.availability;
  return stated ?? (canBuy || (hasForm && amount) ? 'InStock' : undefined);
}

/** The facts that have a value, with each text on one line and capped. */
function dropEmpty(product: Product): Product {
  const entries = Object.entries(product).map(([key, value]) => [
    key,
    typeof value === 'string' ? oneLine(value, key === 'name' ? 200 : 60) : value,
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

/** What kind of page its meta tags and structured data say that it is. */
function readPageType({ head: { meta, jsonLd }, works }: PageContext): PageType {
  const type = meta.get('og:type') ?? '';
  return {
    isTagged:
      /product(?![.:]group)|:item$/i.test(type) || meta.has('product:price:amount') || meta.has('og:price:amount'),
    isTaggedArticle: type === 'article',
    isArticle: works.some((work) => hasType(work, ARTICLE)),
    isListing: /product.group/i.test(type) || jsonLd.some((thing) => hasType(thing, LISTING)),
  };
}

/** Whether the page sells one thing. Reviews and categories declare a product too, to get stars in search results. */
function isProductPage(type: PageType, hasThing: boolean, evidence: Evidence): boolean {
  const { declared, prices, stock, amount, sku } = evidence;
  if (hasThing && type.isTagged) return true;
  const isForSale = stock.buyControls > 0 || stock.stated !== undefined;
  if (type.isListing || (type.isArticle && !(type.isTagged ? amount : stock.canBuy && sku && hasPlainPrice(prices))))
    return false;
  // A paywall declares its article as a product.
  if (type.isTaggedArticle && !isForSale && !prices.some((price) => price.amount === amount)) return false;
  if (hasThing && declared.prices.length > 0 && (declared.sku || !declared.isAggregate)) return true;
  if (looksLikeListing(evidence)) return false;
  const isTaggedWithStock = type.isTagged && declared.availability !== undefined;
  if (hasThing || type.isTagged) return isForSale || amount !== undefined || sku !== undefined || isTaggedWithStock;
  // With nothing declared, it takes two signs.
  if (sku) return isForSale || hasPlainPrice(prices);
  const isReduced = prices.some(
    ({ isFormer, distance }) => isFormer && distance === prices[0]?.distance && distance < 4,
  );
  return hasPlainPrice(prices) ? isForSale || isReduced : amount !== undefined && stock.buyControls === 1;
}

/** The one product that the page offers. An article, a category or a list of results has none. */
export function readProduct(page: PageContext): Product | undefined {
  const { titles, document, url } = page;
  // What a paywalled text offers is a subscription.
  if (page.works.some((work) => work.isAccessibleForFree === false || work.isAccessibleForFree === 'False'))
    return undefined;
  const things = listProducts(page);
  const type = readPageType(page);
  const isOtherType = type.isArticle || type.isListing || page.head.isDocsPage;
  if (things.length === 0 && !type.isTagged && (isOtherType || !mayShowOffer(page))) return undefined;

  const headline = Math.max(0, titles.headline);
  const range = { headline, before: OFFER_BEFORE, after: DETAILS_AFTER };
  const details = readNearbyLines(document.root, { ...range, skips: holdsOtherProducts });
  const offer = cutToOffer(details, page);
  const stock = readStock(offer, headline);
  // A sold-out product often shows no price, so only prices by the headline count: the others are of substitutes.
  const prices = listShownPrices(offer.lines).filter(
    ({ distance }) => !isUnavailable(stock.stated) || (distance > -3 && distance < 12),
  );
  const declared = readDeclared(things, page);
  const { amount, sign = '' } = choosePrice(declared.prices, prices);
  const sku = chooseSku(declared, offer, details, url);
  const evidence = { offer, declared, prices, stock, amount, sku };
  if (!isProductPage(type, things.length > 0, evidence)) return undefined;

  const shown = findLabelledFacts(details);
  const product = dropEmpty({
    name: declared.name ?? titles.title,
    price: amount,
    currency:
      amount === undefined ? undefined : (toCurrencyCode(sign) ?? toCurrencyCode(declared.currency ?? '') ?? sign),
    // Other pages have such codes too, so this one is no evidence of a product.
    sku: sku ?? findOtherCode(page, details),
    brand: declared.brand ?? shown.brand,
    availability: chooseAvailability(evidence),
    rating: declared.rating ?? shown.rating,
    reviewCount: declared.reviewCount ?? shown.reviewCount,
  });
  return Object.keys(product).some((key) => key !== 'name') ? product : undefined;
}

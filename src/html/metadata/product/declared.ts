import { AVAILABILITIES, type Availability, type Product } from '../../../core/metadata.js';
import { holdsBlock, similarity, toKey, toWords } from '../../values/page-text.js';
import { MAX_AMOUNT, parseStatedAmount } from '../../values/parse-price.js';
import { dereference, firstText, hasType, isThing, type Thing, toText, values } from '../../values/schema-org.js';
import { metaValues } from '../head-data.js';
import type { PageContext } from '../page-context.js';
import { readStockPhrase } from './availability.js';

/** What a page's structured data and meta tags say about its own product. */
export interface DeclaredProduct extends Product {
  /** The prices of all its variants, the likeliest first. */
  prices: number[];
  /** Whether the offer is an `AggregateOffer`, as that of a category or a price comparison is. */
  isAggregate: boolean;
  /** A shop's internal id or a maker's part number, which stands in for a missing SKU. */
  otherId?: string;
}

const PRODUCT = /^(?:Product|ProductGroup|ProductModel|IndividualProduct|SomeProducts|Vehicle|Car|Book)$/i;
/** The `priceType`s that are not what a buyer pays in full. */
const REFERENCE_PRICE = /ListPrice|Strikethrough|MSRP|SRP|Installment|Downpayment/i;
const MAX_PRODUCTS = 100;
const AVAILABILITY_NAMES = new Map<string, Availability>([
  ...AVAILABILITIES.map((name): [string, Availability] => [name.toLowerCase(), name]),
  ['available', 'InStock'],
  ['availablefororder', 'InStock'],
  ['oos', 'OutOfStock'],
  ['unavailable', 'OutOfStock'],
  ['notavailable', 'OutOfStock'],
]);

/** A schema.org name, as a URL, a reference or bare, or else the shop's own words for one. */
function toAvailability(value: unknown): Availability | undefined {
  const text = toText(isThing(value) ? (value['@id'] ?? value) : value)?.slice(0, 100) ?? '';
  return AVAILABILITY_NAMES.get(toKey(text.split(/[/:#]/).findLast(Boolean) ?? '')) ?? readStockPhrase(text);
}

export function isUnavailable(availability: Availability | undefined): boolean {
  return availability === 'OutOfStock' || availability === 'SoldOut' || availability === 'Discontinued';
}

function toNumber(text: string | undefined): number | undefined {
  const amount = (text && parseStatedAmount(text)) || 0;
  return amount >= 0.0001 && amount < MAX_AMOUNT ? amount : undefined;
}

/** Of the products that the page declares, those that describe its own rather than a related or listed one. */
export function listProducts({ head, items, titles }: PageContext): Thing[] {
  const marked = items.filter(({ thing }) => hasType(thing, PRODUCT));
  const linked = head.jsonLd.filter((thing) => hasType(thing, PRODUCT));
  const all = [...linked, ...marked.map(({ thing }) => thing)].slice(0, MAX_PRODUCTS);
  if (all.length === 0) return [];
  const title = toWords(titles.title);
  const names = all.map((thing) => firstText(thing, 'name') ?? '');
  const scores = names.map((name) => similarity(toWords(name), title));
  const best = Math.max(...scores);
  const around = marked.filter(({ element }) => holdsBlock(element, titles.headline)).map(({ thing }) => thing);
  const isOnly = (thing: Thing): boolean =>
    (linked.length === 1 && thing === linked[0]) || (all.length === 1 && !thing.name);
  // Among many products, as in a category, several share a word or two with the title.
  const enough = Math.max(best, new Set(names).size > 2 ? 0.7 : 0.5);
  return all.filter(
    (thing, at) => (scores[at] ?? 0) >= enough || around.includes(thing) || (best < enough && isOnly(thing)),
  );
}

interface Offer extends Pick<Product, 'price' | 'currency' | 'availability' | 'sku'> {
  /** Whether the page's URL asks for this variant. */
  isSelected: boolean;
}

/** Whether the page's URL has the variant's code, or every parameter of the variant's own URL, whatever else it has. */
function selects(url: URL | undefined, address: string | undefined, sku: string | undefined): boolean {
  if (!url?.search) return false;
  const own = [...new URLSearchParams(/\?[^#]*/.exec(address ?? '')?.[0])];
  const hasAll = own.length > 0 && own.every(([name, value]) => url.searchParams.get(name) === value);
  return hasAll || (sku !== undefined && [...url.searchParams.values()].includes(sku));
}

function readOffer(offer: Thing, product: Thing, url: URL | undefined): Offer {
  const isPaid = (one: Thing): boolean =>
    !REFERENCE_PRICE.test(firstText(one, 'priceType', 'priceComponentType') ?? '') && !one.validForMemberTier;
  const specification = values(offer, 'priceSpecification').filter(isThing).find(isPaid);
  const ownSku = firstText(offer, 'sku') ?? firstText(values(offer, 'itemOffered').find(isThing), 'sku');
  const productSku = firstText(product, 'sku');
  const isSelected = selects(url, firstText(offer, 'url') ?? firstText(product, 'url'), ownSku ?? productSku);
  return {
    price: toNumber(firstText(offer, 'price') ?? firstText(specification, 'price') ?? firstText(offer, 'lowPrice')),
    currency: firstText(offer, 'priceCurrency') ?? firstText(specification, 'priceCurrency'),
    availability: values(offer, 'availability').map(toAvailability).find(Boolean),
    sku: isSelected ? (ownSku ?? productSku) : (productSku ?? ownSku),
    isSelected,
  };
}

/** The offers of a product and of its variants. The one that the URL selects comes first, then those in stock. */
function listOffers(products: Thing[], { head, url }: PageContext): Offer[] {
  const inner = (thing: Thing, property: string): Thing[] =>
    values(thing, property)
      .map((value) => dereference(value, head.jsonLd))
      .filter(isThing);
  const variants = products.flatMap((product) => [product, ...inner(product, 'hasVariant')]).slice(0, MAX_PRODUCTS);
  const offers = variants.flatMap((product) => {
    const outer = [...inner(product, 'offers'), product].slice(0, 30);
    return outer.flatMap((offer) =>
      [...(offer === product ? [] : inner(offer, 'offers')), offer].map((one) => readOffer(one, product, url)),
    );
  });
  const rank = (offer: Offer): number => (offer.isSelected ? 0 : isUnavailable(offer.availability) ? 2 : 1);
  return offers
    .filter(({ price, availability }) => price ?? availability)
    .sort((one, other) => rank(one) - rank(other));
}

function readRating(products: Thing[]): Pick<Product, 'rating' | 'reviewCount'> {
  const rating = products.flatMap((product) => values(product, 'aggregateRating')).find(isThing);
  const value = toNumber(firstText(rating, 'ratingValue')?.replace(',', '.'));
  const best = toNumber(firstText(rating, 'bestRating')) ?? 5;
  const count = /\d+/.exec(firstText(rating, 'reviewCount', 'ratingCount')?.replace(/[., ](?=\d{3})/g, '') ?? '')?.[0];
  return {
    rating: value && value <= best ? Math.round((500 * value) / best) / 100 : undefined,
    reviewCount: count && count.length < 10 ? Number(count) || undefined : undefined,
  };
}

/** Merges the things that describe the page's own product, since shop plug-ins each write a part. */
export function readDeclared(products: Thing[], page: PageContext): DeclaredProduct {
  const meta = (...names: string[]): string | undefined => {
    const keys = names.flatMap((name) => [`product:${name}`, `og:${name}`]);
    return toText(metaValues(page.head, keys)[0]);
  };
  const stated = (...properties: string[]): string | undefined =>
    products.map((product) => firstText(product, ...properties)).find(Boolean);
  // An offer is sometimes written beside its product rather than inside it.
  const strays = [...page.head.jsonLd, ...page.items.map(({ thing }) => thing)].filter((thing) =>
    hasType(thing, /^Offer$/),
  );
  const offers = listOffers([...products, ...(strays.length === 1 ? strays : [])], page);
  const prices = [...offers.map(({ price }) => price), toNumber(meta('sale_price:amount', 'price:amount'))];
  const brand = products.flatMap((product) => [...values(product, 'brand'), ...values(product, 'manufacturer')])[0];
  return {
    name: stated('name'),
    prices: [...new Set(prices.filter((price) => price !== undefined))],
    isAggregate: products.some((product) =>
      values(product, 'offers').some((offer) => isThing(offer) && hasType(offer, /Aggregate/)),
    ),
    currency: offers.find(({ currency }) => currency)?.currency ?? meta('price:currency'),
    sku:
      offers.find(({ isSelected }) => isSelected)?.sku ??
      (products.length > 1 ? undefined : stated('sku')) ??
      offers.find(({ sku }) => sku)?.sku ??
      stated('sku'),
    otherId:
      stated('productID')?.replace(/^sku:/i, '') ??
      meta('retailer_item_id') ??
      meta('sku', 'retailer_part_no') ??
      stated('productGroupID', 'mpn'),
    brand: toText(dereference(brand, page.head.jsonLd)) ?? meta('brand'),
    availability:
      offers.find(({ availability }) => availability)?.availability ??
      toAvailability(meta('availability') ?? page.head.meta.get('availability')),
    ...readRating(products),
  };
}

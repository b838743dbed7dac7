import type { Document, Element } from '../dom/tree.js';
import { closest, shortText } from '../values/page-text.js';
import type { Thing } from '../values/schema-org.js';

/** A top-level microdata or RDFa item, and the element that it describes. */
export interface Item {
  thing: Thing;
  element: Element;
}

/** Past this many annotated elements, the rest of a page is a long list or thread. */
const MAX_ANNOTATED = 2000;

/** The properties that are read, by their lower-cased names. */
const PROPERTIES = new Map(
  `name headline author creator publisher datePublished dateCreated dateModified uploadDate mainEntity offers price lowPrice
  priceCurrency priceSpecification priceType availability sku productID mpn brand manufacturer aggregateRating ratingValue
  bestRating reviewCount ratingCount hasVariant`
    .split(/\s+/)
    .map((name) => [name.toLowerCase(), name]),
);
/** Dublin Core's and GoodRelations' names for those properties. */
PROPERTIES.set('date', 'datePublished').set('issued', 'datePublished').set('created', 'dateCreated');
PROPERTIES.set('modified', 'dateModified').set('currency', 'priceCurrency').set('offerdetails', 'offers');

function readValue(element: Element, property: string): string {
  const stated = element.attribute('content') ?? element.attribute('datetime') ?? element.attribute('value');
  const reference = property === 'availability' || property === 'priceType';
  return stated || (reference && (element.attribute('href') ?? element.attribute('resource'))) || shortText(element);
}

/** The page's microdata and RDFa. Properties outside any item are gathered in a last item, of no type, on the root. */
export function readItems({ annotated, root }: Document): Item[] {
  const things = new Map<Element, Thing>();
  const items: Item[] = [];
  const loose: Thing = {};
  for (const element of annotated.slice(0, MAX_ANNOTATED)) {
    const itemprop = element.attribute('itemprop');
    const names = itemprop ?? element.attribute('property') ?? '';
    // Open Graph uses RDFa's attribute, and is read with the meta tags.
    if (element.tag === 'meta' && itemprop === undefined && /^(?:og|fb|article|product|twitter|al):/.test(names))
      continue;
    const type = element.attribute('itemtype') ?? element.attribute('typeof') ?? element.attribute('itemscope');
    const thing = type === undefined ? undefined : { '@type': type.trim().split(/\s+/, 5) };
    if (thing) things.set(element, thing);
    if (thing && (names === '' || /mainEntity(?!Of)|blogPost/.test(names))) items.push({ thing, element });
    for (const name of names === '' ? [] : names.toLowerCase().split(/\s+/, 5)) {
      const property = PROPERTIES.get(name.slice(Math.max(name.lastIndexOf(':'), name.lastIndexOf('/')) + 1));
      if (!property) continue;
      const scope = closest(element.parent, (outer) => things.has(outer));
      const owner = (scope && things.get(scope)) ?? loose;
      owner[property] ??= [];
      (owner[property] as unknown[]).push(thing ?? readValue(element, property));
    }
  }
  return [...items, { thing: loose, element: root }];
}

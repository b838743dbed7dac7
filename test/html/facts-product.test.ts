import { expect, test } from 'vitest';
import { formatProduct } from '../../src/core/metadata.js';
import { extract } from '../../src/html/extract.js';

const url = 'https://shop.example.test/kettle';
const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;
const buy = '<button>Add to cart</button>';
const read = (body, address = url) =>
  extract(`<title>Steel kettle | Hearth</title><h1>Steel kettle</h1>${body}`, { url: address }).product;
const offer = (price, more = {}) => ({ '@type': 'Offer', price, priceCurrency: 'USD', ...more });
const kettle = (more) => ({ '@type': 'Product', name: 'Steel kettle', ...more });

test('JSON-LD gives every fact, and they fit on one line', () => {
  const product = read(
    jsonLd(
      kettle({
        sku: 'K-100',
        brand: { '@type': 'Brand', name: 'Hearth' },
        offers: offer('24.50', { availability: 'https://schema.org/InStock' }),
        aggregateRating: { ratingValue: '9', bestRating: 10, reviewCount: '1,200' },
      }),
    ),
  );
  const facts = { name: 'Steel kettle', price: 24.5, currency: 'USD', sku: 'K-100', brand: 'Hearth' };
  expect(product).toEqual({ ...facts, availability: 'InStock', rating: 4.5, reviewCount: 1200 });
  expect(formatProduct(product)).toBe(
    'Product: Steel kettle | price 24.50 USD | in stock | SKU K-100 | brand Hearth | rating 4.5 (1200 reviews)',
  );
});

test("microdata gives the page's own product, not a related one", () => {
  const item = (name, price) => `<div itemscope itemtype="http://schema.org/Product">${name}
    <div itemprop="offers" itemscope><meta itemprop="priceCurrency" content="EUR"><span itemprop="price">${price}</span>
    <link itemprop="availability" href="http://schema.org/BackOrder"></div></div>`;
  const html =
    item('<b itemprop="name">Teapot</b>', '9,00') + item('<h1 itemprop="name">Steel kettle</h1>', '1.024,50');
  expect(extract(html).product).toEqual({
    name: 'Steel kettle',
    price: 1024.5,
    currency: 'EUR',
    availability: 'BackOrder',
  });
});

test('Open Graph tags give a product', () => {
  const tags = {
    'og:type': 'product',
    'product:price:amount': '24.5',
    'product:price:currency': 'GBP',
    'product:availability': 'oos',
  };
  const html = Object.entries(tags).map(([name, content]) => `<meta property="${name}" content="${content}">`);
  expect(read(html.join(''))).toEqual({
    name: 'Steel kettle',
    price: 24.5,
    currency: 'GBP',
    availability: 'OutOfStock',
  });
});

test('the variant is the one that the URL selects, or else the first in stock', () => {
  const variants = [
    kettle({ sku: 'K-1', offers: offer(10, { availability: 'OutOfStock' }) }),
    kettle({ sku: 'K-2', offers: offer(20, { availability: 'InStock' }) }),
    kettle({ sku: 'K-3', offers: offer(30, { availability: 'InStock', url: `${url}?variant=3` }) }),
  ];
  const group = jsonLd({ '@type': 'ProductGroup', name: 'Steel kettle', hasVariant: variants });
  expect(read(group)).toMatchObject({ price: 20, sku: 'K-2' });
  expect(read(group, `${url}?variant=3`)).toMatchObject({ price: 30, sku: 'K-3' });
});

test.each([
  ['struck through', '<p class="price"><del>$30.00</del> <ins>$24.50</ins>'],
  ['struck through by a style', '<p><span style="text-decoration:line-through">$30.00</span> $24.50'],
  [
    'struck through by a style sheet',
    '<style>.a{text-decoration:line-through}</style><p class="price a">$90.00<p>$24.50',
  ],
  ['higher, beside it', '<p class="price"><span>$30.00</span><span>$24.50</span>'],
  ['a list price', '<table><tr><td>List price:<td>$30.00<tr><td>Price:<td>$24.50<tr><td>You save:<td>$5.50</table>'],
  ['shipping', '<p>Free shipping over $50<p>$4.95 shipping<p>$24.50'],
  ['an instalment', '<p>4 payments of $6.13<p>$2.05/month<p>$24.50'],
  ['per unit', '<p class="price">$12.25 / kg<p class="price">$24.50'],
  ['before tax', '<p class="price">$20.42 excl. VAT<p class="price">$24.50 incl. VAT'],
  ["another product's", '<p>$24.50<h2>You may also like</h2><p class="price">$9.00'],
  ['in structured data, and struck through', `${jsonLd(kettle({ offers: offer(30) }))}<p><s>$30.00</s> $24.50`],
  ['in structured data, and stale', `${jsonLd(kettle({ offers: offer(22) }))}<p class="price">$24.50`],
])('the price is not the one that is %s', (_, html) => {
  expect(read(html.replace(/<h2>|$/, `${buy}$&`)).price).toBe(24.5);
});

test.each([
  ['1.299,00 €', 1299, 'EUR'],
  ['1&nbsp;299,90&nbsp;zł', 1299.9, 'PLN'],
  ['CHF 1’299.–', 1299, 'CHF'],
  ['19€99', 19.99, 'EUR'],
  ['₹1,29,999', 129999, 'INR'],
  ['R$ 24,50', 24.5, 'BRL'],
  ['12,800円', 12800, 'JPY'],
  ['$24.50 CAD', 24.5, 'CAD'],
  ['249,- kr', 249, 'kr'],
  ['$24.50', 24.5, '$'],
  ['$24<sup>50</sup>', 24.5, '$'],
  ['<sup>$</sup>1,024<span style="vertical-align:super">50</span>', 1024.5, '$'],
  ['24<sup>,50</sup> €', 24.5, 'EUR'],
  ['1.024<sup>50</sup> €', 1024.5, 'EUR'],
  ['<span>£</span><span>24</span><span>.</span><span>50</span>', 24.5, 'GBP'],
])('%s is %d %s', (written, price, currency) => {
  expect(read(`<p class="price">${written}</p>${buy}`)).toMatchObject({ price, currency });
});

test.each([
  [`<p>Only 3 left</p>${buy}`, 'InStock'],
  ['<button>In den Warenkorb</button>', 'InStock'],
  [`<p class="badge">Sold out</p>${buy}`, 'InStock'],
  ['<p>Currently unavailable.', 'OutOfStock'],
  ['<p>Nicht auf Lager</p><button disabled>In den Warenkorb</button>', 'OutOfStock'],
  ['<button>Pre-order now</button>', 'PreOrder'],
  ['', undefined],
])('the availability of %j is %s', (html, availability) => {
  expect(read(`<p class="price">24,50 €</p><p>Art.-Nr.: K-100</p>${html}`)).toEqual({
    name: 'Steel kettle',
    price: 24.5,
    currency: 'EUR',
    sku: 'K-100',
    availability,
  });
});

test("a code in the URL is the SKU only if the page's form repeats it", () => {
  const body = `<p class="price">$24.50</p>${buy}`;
  expect(read(`${body}<input type="hidden" value="B07K100">`, `${url}/B07K100`).sku).toBe('B07K100');
  expect(read(body, `${url}/B07K100`).sku).toBeUndefined();
});

test('a reduced price under the headline makes a product page', () => {
  expect(read('<p class="price"><del>$30.00</del> <ins>$24.50</ins>').price).toBe(24.5);
});

test("an unavailable product is not given its substitute's price", () => {
  const substitute = '<p>Consider this item<p class="price">$29.99<p>Deliver to Oslo<p>Add to list<p>Share';
  const { product } = extract(`${substitute}<h1>Steel kettle</h1><p>Currently unavailable.<p>SKU: K-100`);
  expect(product).toEqual({ name: 'Steel kettle', sku: 'K-100', availability: 'OutOfStock' });
});

const names = ['Glass kettle', 'Copper kettle', 'Steel teapot', 'Travel kettle', 'Tin mug'];

test.each([
  [
    'a category',
    names.map((name, at) => `<h3><a href="/${at}">${name}</a></h3><p class="price">$1${at}.00</p>${buy}`).join(''),
  ],
  ['a category with structured data', jsonLd(names.map((name) => kettle({ name, offers: offer(10) })))],
  ['a review', `${jsonLd([{ '@type': 'Article' }, kettle({ offers: offer(10) })])}<p>Price: $10`],
  [
    'a paywall',
    `${jsonLd({ '@type': 'NewsArticle', isAccessibleForFree: false })}<p class="price">$1<p>SKU: 4711</p>${buy}`,
  ],
  ['an example in a manual', `<meta name="generator" content="Sphinx"><p class="price">$24.50<p>SKU: 4711</p>${buy}`],
  ['a note that names a price', '<p>It costs $24.50 at the market.'],
  ['an affiliate link', '<p class="price">$24.50<p><a href="https://other.test/" rel="sponsored">Buy now</a>'],
])('%s has no product', (_, html) => {
  expect(read(html)).toBeUndefined();
});

test('facts are one line each, and capped', () => {
  const long = `Steel\nkettle\u202e ${'x'.repeat(5000)}`;
  const product = read(
    jsonLd(kettle({ name: long, sku: long, brand: long, offers: offer(1, { priceCurrency: long }) })),
  );
  expect(product.sku).toMatch(/^Steel kettle x+…$/);
  expect(formatProduct(product)).toMatch(/^.{100,300}$/);
});

test("the variant that the URL selects gives the SKU, whatever else the URL's query has", () => {
  const offers = [1, 2].map((id) => offer(id * 10, { sku: `K-10${id}`, url: `/kettle?variant=${id}` }));
  const product = read(jsonLd(kettle({ sku: 'K-101', offers })), `${url}?variant=2&utm_source=mail`);
  expect(product).toMatchObject({ sku: 'K-102', price: 20 });
});

test.each([{ '@id': 'https://schema.org/OutOfStock' }, 'http://schema.org/OutOfStock/', 'Nicht auf Lager'])(
  'the declared availability %j is read',
  (availability) => {
    expect(read(jsonLd(kettle({ Offers: offer(20, { availability }) }))).availability).toBe('OutOfStock');
  },
);

test.each([
  ['<p>Ni na zalogi</p><button>Deli</button>', 'OutOfStock'],
  ['<p class="stock out-of-stock">Uppselt</p><button>Deila</button>', 'OutOfStock'],
  ['<p class="stock in-stock">Til</p>', 'InStock'],
  ['<p>Email me when available</p>', 'OutOfStock'],
  ['<input type="number"><button type="submit" disabled>Uppselt</button>', undefined],
])('the stock of %j is %s', (body, availability) => {
  expect(read(`${jsonLd(kettle({ offers: offer(20) }))}<p class="price">$20.00</p>${body}`).availability).toBe(
    availability,
  );
});

test.each([
  ['<p>Item #48213</p>', '48213'],
  ['<p>Art.-Nr. 482 130 77</p>', '482 130 77'],
  ['<p>Numer katalogowy: K-482</p>', 'K-482'],
  ['<p class="product-code">K-482</p>', 'K-482'],
  ['<p>Model No. K-482</p>', 'K-482'],
  ['<script>track({"sku":"K-482"})</script>', 'K-482'],
  ['<script>track([{"sku":"K-482"},{"sku":"T-100"}])</script>', undefined],
])('the SKU of %j is %s', (body, sku) => {
  expect(read(`<p class="price">$20.00</p>${buy}${body}`).sku).toBe(sku);
});

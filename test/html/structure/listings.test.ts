import { describe, expect, it } from 'vitest';
import { extract } from '../../../dist/index.js';
import { openWeb, site } from '../../support/web.js';

const GOODS = [
  { name: 'Enamel Kettle', path: '/p/enamel-kettle', price: '$49.00' },
  { name: 'Cast Iron Pan, 26 cm', path: '/p/1042', price: '$35.50' },
  { name: 'Oak Spoon', path: '/p/oak-spoon', price: '$8.00' },
  { name: 'Linen Apron', path: '/p/linen-apron', price: '$1,027.00' },
];
const PROSE =
  'Every piece is made to be repaired, and we keep spare parts for at least twenty years after a model ends.';

const each = (write, goods = GOODS) => goods.map(write).join('\n');
const page = (content, title = 'Kitchen') => `<!doctype html><html lang="en"><title>${title} | Shop</title>
<header><nav>${each(({ name }, at) => `<a href="/c/${at}">All about ${name}</a>`)}</nav></header>
<main><h1>${title}</h1>${content}</main><footer><a href="/terms">Terms</a></footer>`;
const convert = (html) => extract(html, { url: 'https://shop.test/c/kitchen' }).markdown;
const itemsOf = (markdown) => markdown.match(/^- .*/gm);
const lineOf = ({ name, path, price }) => `- [${name}](https://shop.test${path}) · ${price}`;
const card = ({ name, path, price }) =>
  `<li class="product"><a href="${path}"><img src="/i.jpg" alt="${name}"></a><h3><a href="${path}">${name}</a></h3><span class="price">${price}</span><div><a href="${path}?add=1">Add to cart</a></div></li>`;

describe('goods are one line each, with name, link and price:', () => {
  const grids = {
    'cards in a list': `<ul>${each(card)}</ul>`,
    'cards that are links': each(
      ({ name, path, price }) =>
        `<a class="x1" href="${path}"><img src="/i.jpg" alt=""><div>${name}</div><div>${price}</div></a>`,
    ),
    'a link that lies over the card': each(
      ({ name, path, price }) =>
        `<div class="tile"><a href="${path}"></a><img src="/i.jpg" alt="Front"><p class="tile-title">${name}</p><p>${price}</p></div>`,
    ),
    'a name that only the picture has': each(
      ({ name, path, price }) =>
        `<div class="tile"><div><a href="${path}"><img src="/i.jpg" alt="${name}"></a></div><p>${price}</p></div>`,
    ),
    'rows of two': each(
      (row) => `<div class="row">${each((item) => card(item).replace(/(<\/?)li/g, '$1div'), row)}</div>`,
      [GOODS.slice(0, 2), GOODS.slice(2)],
    ),
    'a carousel that repeats them': `<ul>${each(card, [...GOODS, ...GOODS.slice(0, 2)])}</ul>`,
    'above a long text': `<ul>${each(card)}</ul><h2>About our range</h2>${`<p>${PROSE} ${PROSE}</p>`.repeat(8)}`,
  };
  it.each(Object.entries(grids))('%s', (_name, grid) => {
    const markdown = convert(page(grid));
    expect(itemsOf(markdown)).toEqual(GOODS.map(lineOf));
    for (const { path } of GOODS) expect(markdown.split(path)).toHaveLength(2);
  });
});

it("a price keeps the shop's words: struck through, from, and in its own currency", () => {
  const prices = [
    '<del>$60.00</del> <ins>$49.00</ins>',
    '<p>From</p><p>35,50 €</p>',
    '<p>£8</p><p>£8</p><p>Free delivery over £40</p>',
    '<p>$27</p><p>Sold out</p>',
  ];
  const lines = itemsOf(convert(page(`<ul>${each((item, at) => card({ ...item, price: prices[at] }))}</ul>`)));
  expect(lines.map((line) => line.replace(/^.*?\) · | · Free delivery.*/g, ''))).toEqual([
    '~~$60.00~~ $49.00',
    'From · 35,50 €',
    '£8',
    '$27 · Sold out',
  ]);
});

it('a teaser keeps its heading and summary, and its link stands once', () => {
  const teaser = ({ name, path }) =>
    `<article><a href="${path}"><img src="/i.jpg" alt="${name}"></a><h2>${name}</h2><p>How to care for your ${name}. ${PROSE}</p><p><a href="${path}">Read more</a></p></article>`;
  const expected = GOODS.map(
    ({ name, path }) => `## [${name}](https://shop.test${path})\n\nHow to care for your ${name}. ${PROSE}`,
  );
  expect(convert(page(each(teaser), 'Journal'))).toBe(['# Journal', ...expected].join('\n\n'));
});

it('search results are given, though they are mostly links', () => {
  const result = ({ name, path }) => `<li><a href="${path}">${name}</a><span> (page, in Kitchen)</span></li>`;
  expect(itemsOf(convert(page(`<ul class="search">${each(result)}</ul>`, 'Search results')))).toEqual(
    GOODS.map(({ name, path }) => `- [${name}](https://shop.test${path}) (page, in Kitchen)`),
  );
});

it('the goods that an article recommends are not its content', () => {
  const html = page(
    `${`<p>${PROSE} ${PROSE}</p>`.repeat(10)}<section class="related"><h2>You may also like</h2><ul>${each(card)}</ul></section>`,
    'Why we repair',
  );
  expect(convert(html)).not.toContain('$49.00');
});

it("a product's page gives its own price, and not those of the goods that it shows beside it", () => {
  const tag = `<script type="application/ld+json">{"@type":"Product","name":"Oak Table","sku":"T1","offers":{"price":120}}</script>`;
  const product = (rest) =>
    tag + page(`<p class="price">$120.00</p><p>${PROSE}</p>${rest}<p>${PROSE} Ask us.</p>`, 'Oak Table');
  const others = convert(product(`<h2>Set the table</h2><ul>${each(card)}</ul>`));
  expect(others).toContain(PROSE);
  expect(others).not.toMatch(/Set the table|Oak Spoon|\$8\.00/);
  const size = (cm) =>
    `<li><a href="/p/table?cm=${cm}">Top of ${cm} cm</a>, in solid oak with an oiled finish, costs $${cm}.00.</li>`;
  expect(convert(product(`<ul>${each(size, [120, 160, 200])}</ul>`))).toContain('$160.00');
});

it("a blog's category page gives its entries after a long introduction", () => {
  const entries = ['Soups', 'Stews', 'Breads', 'Pickles', 'Puddings', 'Pies'];
  const entry = (name) =>
    `<article><a href="/${name}"><img src="/i.jpg" alt="${name}"></a><h2><a href="/${name}">${name} for winter</a></h2></article>`;
  const signs = '<link rel="canonical" href="/category/winter"><body class="archive">';
  const html =
    signs + page(`<div>${`<p>${PROSE} ${PROSE}</p>`.repeat(4)}</div><div>${each(entry, entries)}</div>`, 'Winter');
  expect(convert(html).match(/^## .*/gm)).toEqual(
    entries.map((name) => `## [${name} for winter](https://shop.test/${name})`),
  );
});

it("a price in an item's line is explained as kept, and does not count as left out", () => {
  const goods = Array.from({ length: 200 }, (_, at) => ({
    name: `Cup ${at}`,
    path: `/p/${at}`,
    price: `$1,${at + 100}.00`,
  }));
  const html = page(`<ul>${each(card, goods).replace(/<div>.*?<\/div>/g, '')}</ul>`);
  const { blocks, warnings } = extract(html, { url: 'https://shop.test/c/kitchen', explain: true });
  expect(blocks.filter(({ text }) => text.startsWith('$')).map(({ kept }) => kept)).toEqual(goods.map(() => true));
  expect(warnings).toEqual([]);
});

it('a query finds an item and its price', async () => {
  const { origin } = await site({ '/c': page(`<ul>${each(card)}</ul>`) });
  const { content } = await openWeb().fetch(`${origin}/c`, { query: 'oak spoon' });
  expect(content).toContain('Oak Spoon · $8.00');
});

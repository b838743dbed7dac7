import { expect, test } from 'vitest';
import { extract } from '../../dist/index.js';
import { times } from '../support/sites.js';
import { collect, html, openWeb, site } from '../support/web.js';

const SIDEBAR = `<nav>${times(40, (number) => `<a href="/docs/${number}">Chapter ${number}</a>`).join('')}</nav>`;
const frame = (title, body, head = '') =>
  `<!doctype html><html lang="en"><head><title>${title}</title>${head}</head><body>${SIDEBAR}<main><h1>${title}</h1>${body}</main></body></html>`;
const prose = (number) =>
  `<p>Valve ${number} opens when the pressure in the tank passes its limit, and closes again later.</p>`;
const post = (name, day) =>
  `<article class="post"><a class="author" href="/users/${name}">${name}</a> <time datetime="2024-03-0${day}">March ${day}, 2024</time><div class="body">${prose(day)}</div></article>`;
const PRODUCT = { '@type': 'Product', name: 'Brass valve', offers: { price: '19.90', priceCurrency: 'EUR' } };

/** The last chapters are unlike all those before them. */
const LATE = {
  37: frame('Why does it leak?', ['Ana', 'Bob', 'Cleo', 'Dan'].map((name, at) => post(name, at + 1)).join('')),
  38: frame(
    'Brass valve',
    `<p><span class="old">€29.90</span> <span>€19.90</span></p>${prose(38)}`,
    `<style>.old { text-decoration: line-through }</style><script type="application/ld+json">${JSON.stringify(PRODUCT)}</script>`,
  ),
  39: frame(
    'Seals',
    `${prose(39)}<div style="VISIBILITY: hidden">Unseen <b style="visibility: visible">Seen</b></div>`,
  ),
  40: frame('Every valve', times(2000, prose).join('')),
};
const chapter = (number) => LATE[number] ?? frame(`Chapter ${number}`, prose(number));

async function crawlManual(routes = {}) {
  const chapters = Object.fromEntries(times(40, (number) => [`/docs/${number}`, html(chapter(number))]));
  const { origin } = await site({ ...chapters, ...routes });
  return (await collect(openWeb().crawl(`${origin}/docs/1`, { maxPages: 100 }))).pages;
}

test('a crawl gives each page the Markdown that it has alone, whatever pages came before', async () => {
  const pages = await crawlManual();
  expect(pages).toHaveLength(40);
  const textOf = (number) => pages.find(({ url }) => url.endsWith(`/${number}`)).content;
  for (const { url, content } of pages) expect(content).toBe(extract(chapter(url.split('/').at(-1)), { url }).markdown);
  expect(textOf(37)).toMatch(/Cleo.*2024/);
  expect(textOf(38)).toMatch(/Product: .*19\.90.*~~€29\.90~~/s);
  expect(textOf(39)).toMatch(/later\.\n\n\*\*Seen\*\*$/);
});

test('a page that fails, or is not the HTML that it claims to be, spoils no other', async () => {
  const pages = await crawlManual({
    '/docs/20': html(Buffer.alloc(500, 1)),
    '/docs/21': html('{"valve": "brass"}'),
  });
  expect(pages).toHaveLength(39);
  expect(pages.find(({ url }) => url.endsWith('/21')).content).toContain('"valve"');
});

test('pages that share a style sheet, or have one of the same length, are each read by their own rules', () => {
  const padding = times(100, (number) => `.box${number} { margin: 1px }`).join('');
  const read = (struck, body) =>
    extract(frame('Valves', body + prose(1), `<style>${padding}.${struck} { text-decoration: line-through }</style>`))
      .markdown;
  const prices = '<p><span class="one">€29.90</span> <span class="two">€19.90</span></p>';
  for (let round = 0; round < 3; round++) {
    expect(read('one', prose(2))).not.toContain('~~');
    expect(read('one', prices)).toContain('~~€29.90~~ €19.90');
    expect(read('two', prices)).toContain('€29.90 ~~€19.90~~');
  }
});

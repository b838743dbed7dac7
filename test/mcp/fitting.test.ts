import { describe, expect, it } from 'vitest';
import { fit } from '../../src/core/budget.js';
import { fenced, toolsOf } from '../support/tools.js';
import { page, site, tempFolder } from '../support/web.js';

const SCRIPTS = {
  Latin: 'abcdefghijklmnop',
  Cyrillic: 'абвгдежзиклмнопр',
  Chinese: '天地玄黄宇宙洪荒日月盈昃辰宿列张',
  Gothic: '𐌰𐌱𐌲𐌳𐌴𐌵𐌶𐌷𐌸𐌹𐌺𐌻𐌼𐌽𐌾𐌿',
};
const PAGES = 14;
const PARAGRAPHS = 5;

function seeded(seed) {
  return (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
}

/** Pages of random words, whose every paragraph matches "otter" and has a mark of its own. One link is dead. */
async function randomSite(letters, random) {
  const word = () => Array.from({ length: 3 + random(5) }, () => [...letters][random(16)]).join('');
  const words = (count) => Array.from({ length: count }, word).join(' ');
  const paths = Array.from({ length: PAGES }, (_, at) => `/p${at}-${'x'.repeat(random(60))}`);
  const paragraph = (mark) => `<h2>${words(2)}</h2><p>The otter ${mark} ${words(30 + random(30))}.</p>`;
  const body = (at) => Array.from({ length: PARAGRAPHS }, (_, place) => paragraph(`mark${at}x${place}`)).join('');
  const pages = paths.map((path, at) => [path, page(words(2 + random(10)), body(at))]);
  const long = page('Long', Array.from({ length: PAGES }, (_, at) => body(at)).join(''));
  const { origin } = await site({
    '/': page('Front', '', [...paths, '/dead']),
    '/long': long,
    ...Object.fromEntries(pages),
  });
  return { origin, urls: paths.map((path) => origin + path) };
}

/** The share of its room that a result takes. */
const fullness = (text, length) =>
  length ? text.length / length : Math.max(text.length / 9000, Buffer.byteLength(text) / 9999);
const marksIn = (text) => text.match(/(?<=^(?:> )?The otter )mark\d+x\d+/gm) ?? [];

describe.each(Object.entries(SCRIPTS))('results in %s', (_name, letters) => {
  it('use their room, never exceed it, and lose nothing between cursors', async () => {
    const random = seeded(letters.codePointAt(0));
    const { origin, urls } = await randomSite(letters, random);
    const tool = toolsOf({ index: { dir: tempFolder() }, crawl: { delay: 0 } });
    async function follow(name, input) {
      const texts = [];
      for (let cursor = ''; texts.length === 0 || cursor; ) {
        const { text, isError } = await tool(name, { url: origin, max_pages: 30, ...input, cursor });
        cursor = /cursor=(\w+)/.exec(text)?.[1];
        expect(isError, text).toBeFalsy();
        expect(fullness(text, input.max_length), text).toBeLessThanOrEqual(1);
        if (cursor) expect(fullness(text, input.max_length), text).toBeGreaterThan(0.5);
        texts.push(text);
      }
      return texts.join('\n');
    }

    for (const max_length of [undefined, 1200 + random(3000)]) {
      const map = await follow('web_crawl', { max_length });
      expect(map.match(/^http\S+\/p\S+/gm).sort()).toEqual(urls.toSorted());
      const passages = await follow('web_crawl', { max_length, query: 'otter' });
      expect(passages.match(/^http\S+\/p\S+/gm).sort()).toEqual(urls.toSorted());
      const { text } = await tool('web_recall', { max_length, query: 'otter' });
      expect(fullness(text, max_length), text).toSatisfy((share) => share > 0.5 && share <= 1);
    }

    const matches = marksIn(await follow('web_grep', { pattern: 'otter', max_matches: 500 }));
    expect([matches.length, new Set(matches).size]).toEqual([PAGES * PARAGRAPHS, PAGES * PARAGRAPHS]);

    const read = [];
    for (let start_index = 0; start_index !== undefined; ) {
      const { text } = await tool('web_fetch', { url: `${origin}/long`, start_index });
      expect(Buffer.byteLength(text)).toBeLessThan(10_000);
      read.push(...marksIn(text));
      start_index = /Continue with start_index=(\d+)/.exec(text)?.[1];
    }
    expect(read.sort()).toEqual(matches.sort());
    for (const query of [undefined, 'otter']) {
      const { text } = await tool('web_fetch', { urls: [...urls.slice(0, 9), `${origin}/dead`], query });
      expect(Buffer.byteLength(text)).toSatisfy((bytes) => bytes > 8000 && bytes < 10_000);
    }
  });
});

it('the fitter comes near the largest size that fits, however unevenly the text grows', async () => {
  const random = seeded(7);
  for (let round = 0; round < 300; round++) {
    const items = Array.from({ length: 1 + random(200) }, () =>
      'aя天'[random(3)].repeat(random(10) ? random(30) : random(900)),
    );
    const [maxLength, byteLimit] = [1 + random(5000), 1 + random(9000)];
    const print = (count) => items.slice(0, count).join('');
    const share = (count) => Math.max(print(count).length / maxLength, Buffer.byteLength(print(count)) / byteLimit);
    const count = await fit({ maxLength, byteLimit, print }, { least: 1, most: items.length }, (size) => size);
    const best = Math.max(1, items.findLastIndex((_, at) => share(at + 1) <= 1) + 1);
    expect(count).toBeLessThanOrEqual(best);
    expect(count >= 0.98 * best || share(count) >= 0.98).toBe(true);
  }
});

it('the failures that a crawl lists name arguments as a model writes them', async () => {
  const { origin } = await site({
    '/': page('Front', '', ['/app']),
    '/app': '<div id="root"></div><script src="/app.js"></script>',
  });
  const tool = toolsOf();
  for (const [name, input] of [['web_crawl'], ['web_grep', { pattern: 'front', max_pages: 5 }]]) {
    expect(fenced((await tool(name, { url: origin, ...input })).text).inside).toMatch(/^Failed: .* raw=true/m);
  }
});

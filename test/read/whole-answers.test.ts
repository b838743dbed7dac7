import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scorePages, toRanking } from '../../src/read/rank/rank.js';
import { read } from '../../src/read/read.js';
import { filler, markdown, reference, SEEDED } from './pages.js';

const ask = (page, query: string, maxLength = 3000) => read(page, { query, maxLength });
const texts = (page, query: string, maxLength?: number) => ask(page, query, maxLength).passages.map(({ text }) => text);

describe('whole answers', () => {
  test('an entry comes whole, and without the next one', () => {
    const api = reference('API', [
      ['`find(key)`', 'Looks for a zebra.\n\nGives false otherwise.'],
      ['`search(key)`', 'Gives a tuple.'],
    ]);
    expect(texts(api, 'zebra')).toEqual(['`find(key)`\n\nLooks for a zebra.\n\nGives false otherwise.']);
  });

  test.each(['keyfind', 'keyfind()', 'lists:keyfind/3'])('%s gives that entry before one that mentions it', (query) => {
    const page = markdown(
      `# lists\n\n${filler(30)}## keysearch(Key)\n\nPrefer lists:keyfind/3.\n\n## keyfind(Key, N, Tuples) -> Tuple | false\n\nGives a tuple.`,
    );
    expect(texts({ ...page, url: 'http://a.test/lists.html' }, query)[0]).toContain('Gives a tuple.');
  });

  test('a hit in a long list of links comes without the list', () => {
    const links = Array.from({ length: 112 }, (_, n) => `- [${n === 60 ? 'Zebra' : `Beast ${n}`}](http://a.test/${n})`);
    expect(texts(markdown(`# Animals\n\n${links.join('\n')}`), 'zebra', 9000)).toEqual([links[60]]);
  });

  test('a short page comes whole, each section under its own name', () => {
    const page = markdown('# Size\n\nLimits the zebra.\n\n## Description\n\nAt most ten.');
    expect(ask(page, 'zebra').passages).toMatchObject([
      { text: 'Limits the zebra.' },
      { heading: 'Description', text: 'At most ten.' },
    ]);
  });

  test('the length left over reads on, wherever a long section has the hit, but not for a weak match', () => {
    for (let before = 45; before < 60; before++) {
      const page = markdown(`## Long\n\n${filler(before)}Feed the zebra.\n\n${filler(5)}Use hay.\n\n${filler(90)}`);
      expect(texts(page, 'zebra')).toEqual([expect.stringMatching(/Feed the zebra.*Use hay/s)]);
      expect(texts(page, 'zebra lion gnu okapi')).toEqual(['Feed the zebra.']);
    }
  });

  test.each(['For a zebra:', 'The zebra is equivalent to'])('the lead-in %j keeps its block', (leadIn) => {
    const code = `\`\`\`\n${'stripe()\n'.repeat(70)}\`\`\``;
    const page = markdown(`${filler(60)}${leadIn}\n\n${code}\n\n${filler(60)}`);
    expect(texts(page, 'zebra lion gnu okapi')).toEqual([`${leadIn}\n\n${code}`]);
  });

  test('a cut entry says where to read on', () => {
    const api = reference('API', [['`feed()`', `Feeds the zebra.\n\n${filler(90)}The end.`]]);
    const { content, passages } = ask(api, 'zebra', 400);
    const [{ cut, nextIndex, text }] = passages;
    expect([cut, content.endsWith(`… (more at start_index=${nextIndex})`)]).toEqual([true, true]);
    expect(api.text.slice(0, nextIndex).endsWith(text.slice(0, -2))).toBe(true);
  });

  test('shared text names the other pages, and a version that differs shows its own', () => {
    const versions = ['Up to ten.', 'Up to ten.', 'Up to twelve.'].map((limit, n) => ({
      ...markdown(`## Herd\n\nCounts each zebra.\n\n${limit}`),
      url: `http://x.test/v${n}`,
    }));
    const { pages } = toRanking(scorePages(versions, 'zebra', 3000), 3000);
    expect(pages.map(({ index, passages: [{ text, otherUrls }] }) => [index, text, otherUrls])).toEqual([
      [0, 'Counts each zebra.\n\nUp to ten.', ['http://x.test/v1']],
      [2, 'Counts each zebra.\n\nUp to twelve.', undefined],
    ]);
  });

  test('passages are verbatim, never overlap, and are cut exactly inside a sentence, a code block or an entry', () => {
    const words = fc.array(fc.constantFrom('zebra', 'lorem', 'ipsum', 'dolor', 'amet', 'sed'), {
      minLength: 1,
      maxLength: 130,
      size: 'max',
    });
    const block = fc.oneof(
      fc
        .array(words, { minLength: 1, maxLength: 3 })
        .map((all) => all.map((each) => `The ${each.join(' ')}.`).join(' ')),
      words.map((each) => `\`\`\`\n${each.map((word) => `${word}(1);\n`).join('')}\`\`\``),
    );
    const units = fc.array(fc.tuple(fc.boolean(), fc.array(block, { minLength: 1, maxLength: 5 })), {
      minLength: 1,
      maxLength: 4,
    });
    fc.assert(
      fc.property(units, fc.integer({ min: 600, max: 4000 }), (all, maxLength) => {
        const page = markdown('');
        for (const [n, [isEntry, blocks]] of all.entries()) {
          page.text += `## Part ${n}\n\n`;
          const start = page.text.length;
          page.text += `${isEntry ? '`call()`\n\n' : ''}${blocks.join('\n\n')}\n\n`;
          if (isEntry) page.definitions.push({ start, termEnd: start + 8, end: page.text.length - 2 });
        }
        const isInCode = (index: number) => page.text.slice(0, index).split('```').length % 2 === 0;
        let end = 0;
        for (const { startIndex, text, cut } of ask(page, 'zebra', maxLength).passages.sort(
          (a, b) => a.startIndex - b.startIndex,
        )) {
          expect([startIndex >= end, text.endsWith('…')]).toEqual([true, cut === true]);
          let span = text.replace(/\s…$/, '').slice(isInCode(startIndex) ? 4 : 0);
          if (!page.text.startsWith(span, startIndex)) span = span.replace(/\n```$/, '');
          expect(page.text.slice(startIndex, startIndex + span.length)).toBe(span);
          end = startIndex + span.length;
          const isInEntry = page.definitions.some((entry) => entry.start < end && end < entry.end);
          expect(cut === true).toBe(isInEntry || isInCode(end) || !/(\.|```)$/.test(span));
        }
      }),
      { ...SEEDED, numRuns: 150 },
    );
  });
});

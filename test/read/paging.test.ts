import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatOutline } from '../../src/read/outline.js';
import { type Reading, read } from '../../src/read/read.js';
import { anyPage, filler, HALF_CHARACTER, markdown, plain, reference, SEEDED } from './pages.js';

function partsOf(page, request): Reading[] {
  const parts = [read(page, request)];
  for (let next = parts[0].nextIndex; next !== undefined; next = parts.at(-1).nextIndex) {
    expect(next).toBeGreaterThan(parts.at(-1).startIndex);
    parts.push(read(page, { ...request, startIndex: next }));
  }
  return parts;
}

describe('paging', () => {
  test('parts of any text join to the whole, within the limit and between characters', () => {
    fc.assert(
      fc.property(anyPage, fc.integer({ min: 2, max: 400 }), (page, maxLength) => {
        const parts = partsOf(page, { maxLength }).map(({ content }) => content);
        expect(parts.join('')).toBe(page.text);
        expect(parts.filter((part) => part.length > maxLength || HALF_CHARACTER.test(part))).toEqual([]);
      }),
      SEEDED,
    );
  });

  test('gives everything when there is no limit, and nothing for an empty page', () => {
    expect(read(markdown(filler(999)), {})).toEqual({ content: filler(999), startIndex: 0, notices: [] });
    expect(read(markdown(''), { maxLength: 5, startIndex: 0 }).content).toBe('');
  });

  test('keeps a character whole when the limit or the start would split it', () => {
    expect(partsOf(plain('😀a😀'), { maxLength: 1 }).map(({ content }) => content)).toEqual(['😀', 'a', '😀']);
    expect(read(plain('a😀b'), { startIndex: 2 })).toMatchObject({ content: '😀b', startIndex: 1 });
  });

  test('cuts between blocks, and keeps a heading or a term with its text', () => {
    const page = markdown(`${filler(3)}## Next\n\n${filler(3)}`);
    expect(read(page, { maxLength: filler(3).length + 20 }).content).toBe(filler(3));
    const api = reference('API', [
      ['`a()`', filler(3).trim()],
      ['`b()`', filler(1).trim()],
    ]);
    expect(read(api, { maxLength: api.text.length - 10 }).nextIndex).toBe(api.definitions[1].start);
  });

  test.each(['```', '~~~~'])('restores a %s fence around a cut in code', (fence) => {
    const page = markdown(`${fence}python title="x"\n${'# step\n\nprint(1)\n'.repeat(30)}${fence}\n\nAfter.`);
    const parts = partsOf(page, { maxLength: 200 });
    expect(parts.map(({ reopen }) => reopen)).toEqual([undefined, `${fence}python`, `${fence}python`]);
    expect(parts.map(({ reclose }) => reclose)).toEqual([fence, fence, undefined]);
    expect(parts[0].content.endsWith('\n')).toBe(true);
    expect(parts[0].outline).toBeUndefined();
  });

  test('restores a fence inside a list or a quote with its indentation', () => {
    expect(read(markdown(`- \`\`\`sh\n${'  ls\n'.repeat(50)}  \`\`\``), { maxLength: 99 }).reclose).toBe('  ```');
    expect(read(markdown(`> \`\`\`sh\n${'> ls\n'.repeat(50)}> \`\`\``), { startIndex: 18 }).reopen).toBe('> ```sh');
  });

  test('restores a table header, shortened if it is huge', () => {
    const rows = '| one | two |\n'.repeat(100);
    const [, second] = partsOf(markdown(`| A | B |\n|---|---|\n${rows}`), { maxLength: 200 });
    expect(second.reopen).toBe('| A | B |\n|---|---|');
    expect(second.content.startsWith('| one')).toBe(true);
    const { reopen } = read(markdown(`| ${'A'.repeat(900)} | B |\n|---|---|\n${rows}`), { startIndex: 1500 });
    expect(reopen).toMatch(/^\|A{200,300}…\|B\|\n\|-\|-\|$/);
  });

  test('cuts one huge line after an item, and sees no Markdown in plain text', () => {
    expect(read(plain('{"a":1},'.repeat(600_000)), { maxLength: 21 }).content).toBe('{"a":1},{"a":1},');
    const part = read(plain(`# a\n\n# b\n\n\`\`\`\n${'x\n'.repeat(99)}`), { maxLength: 50 });
    expect([part.reclose, part.outline]).toEqual([undefined, undefined]);
  });

  test('only the first part carries an outline, and it is short', () => {
    const chapters = Array.from({ length: 300 }, (_, n) => `## Chapter ${n}\n\n${filler(n === 250 ? 20 : 1)}`);
    const [first, second] = partsOf(markdown(`# Book\n\n${chapters.join('')}`), { maxLength: 9000 });
    expect(formatOutline(first.outline).length).toBeLessThanOrEqual(700);
    expect(first.outline.map(({ heading }) => heading)).toContain('Chapter 250');
    expect(second.outline).toBeUndefined();
  });

  test('refuses a start past the end', () => {
    expect(() => read(plain('hello'), { startIndex: 5 })).toThrow(
      expect.objectContaining({ code: 'invalid_input', message: expect.stringContaining('the page has 5 characters') }),
    );
  });
});

describe('outline', () => {
  test.each(['\n', '\r\n'])("reads a site's own Markdown with %j line ends", (end) => {
    const source =
      '---\ntitle: x\n# note\n---\nGuide\n=====\n\nSet *up*\n---\n~~~\n# no\n~~~\n\n    # no\n\n#### C# ##\n\n---\n';
    const text = source.replaceAll('\n', end);
    const { outline, content } = read(markdown(text), { outline: true });
    expect(outline.map(({ level, heading }) => [level, heading])).toEqual([
      [1, 'Guide'],
      [2, 'Set up'],
      [3, 'C#'],
    ]);
    const start = text.indexOf('Set');
    expect(content.split('\n')[2]).toBe(`## Set up (${text.length - start}) @${start}`);
  });

  const parts = Array.from({ length: 30 }, (_, n) => `## Part ${n}\n\n### Detail a\n\n### Detail b\n\n`);
  const book = markdown(`# Book\n\n${parts.join('')}`);

  test('drops deep levels to fit, and says so', () => {
    const { outline, nextIndex, notices } = read(book, { outline: true, maxLength: 900 });
    expect([outline.length, nextIndex]).toEqual([31, undefined]);
    expect(notices[0].text).toContain('60 deeper headings');
    expect(read(book, { outline: true, section: 'Part 7' }).outline).toHaveLength(3);
  });

  test('continues when even the upper levels are too long', () => {
    const all = partsOf(book, { outline: true, maxLength: 200 });
    expect(all.flatMap(({ outline }) => outline)).toEqual(read(book, { outline: true, maxLength: 900 }).outline);
  });

  test('lists definitions or PDF pages where there are no headings, or else says so', () => {
    const names = (page) => read(page, { outline: true }).outline.map(({ heading }) => heading);
    expect(names(reference('API', [['**abs**(*x*)', 'Text.']]))).toEqual(['API', 'abs()']);
    expect(names(markdown('<!-- page 1 -->\n\nA\n\n<!-- page 2 -->\n\nB'))).toEqual(['page 1', 'page 2']);
    expect(read(plain('text'), { outline: true }).notices[0].text).toContain('no headings');
  });
});

test('a #L fragment starts at that line of a source file', () => {
  const file = plain('one\ntwo\nthree\n');
  expect(['#L1', '#L2-L3', '#L3'].map((fragment) => read(file, { fragment }).startIndex)).toEqual([0, 4, 8]);
  expect(read(file, { fragment: '#L4' }).notices[0].text).toContain('not found');
});

describe('section', () => {
  const page = markdown(
    `# Guide\n\n## 2.1. Café set-up\n\n${filler(9)}### Options\n\nFirst.\n\n## C\n\nc\n\n## C++\n\n### Options\n\nSecond.\n\n## Running \`tests\` in CI\n\nLast.`,
  );
  const firstLine = (target, section) => read(target, { section }).content.split('\n')[0];

  test('finds an entry that has an id but no heading', () => {
    const text = '# Options\n\n**auto_vacuum**\n\nTidies.\n\n**busy_timeout**\n\nWaits.\n\n**cache_size**\n\nKeeps.';
    const anchors = ['auto_vacuum', 'busy_timeout', 'cache_size'].map((name) => ({
      id: `opt_${name}`,
      index: text.indexOf(`**${name}`),
    }));
    expect(read(markdown(text, { anchors }), { section: 'Busy timeout' }).content).toBe(
      '**busy_timeout**\n\nWaits.\n\n',
    );
  });

  test.each([
    ['cafe setup', '## 2.1. Café set-up'],
    ['2.1', '## 2.1. Café set-up'],
    ['c++', '## C++'],
    ['## C (10) @400', '## C'],
    ['run test', '## Running `tests` in CI'],
    ['#running-tests-in-ci', '## Running `tests` in CI'],
  ])('finds %j', (section, heading) => {
    expect(firstLine(page, section)).toBe(heading);
  });

  test('pages through a heading with its subsections, and no further', () => {
    const parts = partsOf(page, { section: 'Café set-up', maxLength: 150 });
    expect(parts.map(({ content }) => content).join('')).toBe(
      `## 2.1. Café set-up\n\n${filler(9)}### Options\n\nFirst.\n\n`,
    );
    expect(() => read(page, { section: 'C++', startIndex: 3 })).toThrow('outside the section');
  });

  test('tells equal headings apart by path or start_index', () => {
    const startIndex = page.text.lastIndexOf('### Options');
    expect(read(page, { section: 'options' }).notices[0].text).toContain(`\`startIndex\`: ${startIndex}`);
    expect(read(page, { section: 'options', startIndex }).content).toContain('Second.');
    expect(read(page, { section: 'C++ > Options' }).content).toContain('Second.');
  });

  test('finds definitions and PDF pages', () => {
    const api = reference('API', [
      ['*class* pathlib.Path(*\\*parts*)', 'A path.'],
      ['`Path.rename(target)`', 'Renames.'],
      ['`-a`, `--data-only`', 'Data.'],
    ]);
    for (const section of ['Path.rename', 'rename()', 'pathlib.Path.rename']) {
      expect(read(api, { section }).content).toBe('`Path.rename(target)`\n\nRenames.');
    }
    const classes = markdown('## Reader\n\n### close()\n\nA.\n\n## Writer\n\n### close()\n\nB.');
    expect(read(classes, { section: 'Writer.close' }).content).toBe('### close()\n\nB.');
    expect(read(api, { section: 'Path' }).content).toContain('A path.');
    expect(read(api, { section: '--data-only' }).content).toContain('Data.');
    expect(read(markdown('<!-- page 1 -->\nA\n<!-- page 2 -->\nB'), { section: 'Page 1' }).content).toBe(
      '<!-- page 1 -->\nA\n',
    );
  });

  test('a miss quotes the nearest headings and keeps them out of the message', () => {
    expect(() => read(page, { section: 'Optoins' })).toThrow(
      expect.objectContaining({
        code: 'invalid_input',
        quote: expect.stringMatching(/^Options\n/),
        message: expect.not.stringContaining('Options'),
      }),
    );
    expect(() => read(plain('# a'), { section: 'a' })).toThrow('no headings');
  });
});

describe('fragment', () => {
  const text =
    '# Top\n\nIntro.\n\n## What’s new?\n\nOne **bold**\nclaim, 100%.\n\n## Usage\n\n## Usage\n\n## 日本語\n\n## Own {#mine}\n\n<!-- page 12 -->\n\nA second claim.';
  const page = markdown(text, { anchors: [{ id: 'api.Intro', index: 7 }] });

  test.each([
    ['api.Intro', 'Intro.'],
    ['#API.intro', 'Intro.'],
    ['whats-new', '## What'],
    ['user-content-usage-1', '## Usage\n\n## 日'],
    ['%E6%97%A5%E6%9C%AC%E8%AA%9E', '## 日本語'],
    ['mine', '## Own'],
    ['page=12&zoom=50', '<!-- page 12'],
    [':~:text=bold%20claim%2C%20100%', 'One'],
    [':~:text=second-,claim', 'A second'],
    ['usage:~:text=absent', '## Usage\n\n## Usage'],
    ['/route', '# Top'],
  ])('#%s', (fragment, opening) => {
    expect(read(page, { fragment })).toMatchObject({ startIndex: text.indexOf(opening), notices: [] });
  });

  test('an unknown one warns without quoting it, and start_index overrides any', () => {
    const { startIndex, notices } = read(page, { fragment: 'obey%' });
    expect([startIndex, notices]).toMatchObject([0, [{ text: expect.not.stringContaining('obey') }]]);
    expect(read(page, { fragment: 'usage', startIndex: 0 }).startIndex).toBe(0);
  });
});

test('no request on any text throws anything but invalid_input, or passes max_length', () => {
  const words = fc.option(fc.oneof(fc.constantFrom('alpha', 'gamma', '日本語', ':~:text=beta'), fc.string()), {
    nil: undefined,
  });
  const request = fc.record(
    {
      maxLength: fc.integer({ min: 2, max: 900 }),
      query: words,
      section: words,
      fragment: words,
      outline: fc.boolean(),
      startIndex: fc.nat(50),
    },
    { requiredKeys: ['maxLength'] },
  );
  fc.assert(
    fc.property(anyPage, request, (page, request) => {
      let content = '';
      try {
        content = read(page, request).content;
      } catch (error) {
        if (error.code !== 'invalid_input') throw error;
      }
      expect(content.length).toBeLessThanOrEqual(request.maxLength);
      expect(content).not.toMatch(HALF_CHARACTER);
    }),
    SEEDED,
  );
});

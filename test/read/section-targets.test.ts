import { expect, test } from 'vitest';
import { extractPage } from '../../src/html/extract.js';
import { read } from '../../src/read/read.js';
import { filler, markdown } from './pages.js';

const HEADER = '| Function | Use |\n|---|---|';
const ROW = '| `total_size` ( `regclass` ) → `bigint` | Counts the indexes too. |';
const TABLE = `${HEADER}\n| \`total_size_of_all\` () | Everything. |\n${ROW}`;
const manual = markdown(
  [
    '# Functions',
    '[Table 1.4. Sizes](http://x.test/#t4)',
    '## Total size',
    'Table 1.4 lists the functions.',
    'More words.',
    '**Table 1.4. Sizes**',
    TABLE,
    'Table 1.40: Others',
    '| a |\n|---|\n| b |',
    '![](http://x.test/a.png)',
    'Figure 2 – A plan',
    'The end.',
  ].join('\n\n'),
);

test.each(['total_size_of_all', 'TOTAL_SIZE_OF_ALL()', '`total_size_of_all`'])('%s finds its row', (section) => {
  expect(read(manual, { section })).toMatchObject({
    content: '| `total_size_of_all` () | Everything. |',
    reopen: HEADER,
  });
});

test.each([
  ['Table 1.4', `**Table 1.4. Sizes**\n\n${TABLE}`],
  ['table\u00a01.4. Sizes', `**Table 1.4. Sizes**\n\n${TABLE}`],
  ['Table 1.40', 'Table 1.40: Others\n\n| a |\n|---|\n| b |'],
  ['Fig. 2', '![](http://x.test/a.png)\n\nFigure 2 – A plan'],
])('%s finds the caption with what it describes', (section, content) => {
  expect(read(manual, { section }).content).toBe(content);
});

test('an entry with no markup of its own runs to the next one', () => {
  const entry = '`size` ( `regclass` ) → `bigint`\n\nCounts bytes.\n\n`size` is slow.\n\n';
  const page = markdown(`# Functions\n\n${entry}- \`count\`: counts rows.\n\n## Notes`);
  expect(read(page, { section: 'size' }).content).toBe(entry);
  expect(read(page, { section: 'count' }).content).toBe('- `count`: counts rows.\n\n');
});

const pdf = markdown([1, 2, 3, 4].map((n) => `<!-- page ${n} -->\n\n${filler(2, `word${'abcd'[n - 1]}`)}`).join(''));

test.each([
  ['page 2', [2]],
  ['page 2-3', [2, 3]],
  ['Pages 2 – 3', [2, 3]],
  ['pp. 3 to 9', [3, 4]],
])('%s finds those pages of a PDF', (section, numbers) => {
  const { content } = read(pdf, { section });
  expect([...content.matchAll(/<!-- page (\d)/g)].map(([, n]) => Number(n))).toEqual(numbers);
});

test('a page past the end says where the PDF ends, and a passage gives its page', () => {
  expect(() => read(pdf, { section: 'page 9' })).toThrow('after 4 pages');
  const { passages, content } = read(pdf, { query: 'wordc' });
  expect([passages[0].page, content]).toEqual([3, expect.stringMatching(/^\[page 3 \| start_index=/)]);
});

test('a real heading named Warning is a section, and the title of a box is not', () => {
  const text = '<p>This paragraph is long enough to be the content of the page, and it ends here.</p>';
  const page = extractPage(
    `<main><h1>Drill</h1>${text}<h3>Warning</h3><p>Wear goggles.</p><h3>Use</h3><div class="note"><h3>Note</h3>${text}</div>${text}</main>`,
  );
  expect(read(page, { outline: true }).outline.map(({ heading }) => heading)).toEqual(['Drill', 'Warning', 'Use']);
  expect(read(page, { section: 'Warning' }).content).toContain('Wear goggles.');
});

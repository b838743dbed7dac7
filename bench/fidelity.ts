import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { extract } from '../build/html/extract.js';
import { readWcxb } from '../training/corpus.js';
import { CONTENDERS, type Converter, convertEach, DEFUDDLE, OURS, READABILITY } from './extraction/contenders.js';
import { renderedText } from './extraction/text.js';
import { type Comparison, compare } from './fidelity/compare.js';
import { judgePages, readVerdict, type SamplePage } from './fidelity/judge.js';
import { printTable } from './support/measure.js';

interface Options {
  /** The folder that holds wcxb/. */
  corpus: string;
  /** The usr/share folder of the unpacked Debian manuals. */
  manuals?: string;
  /** How many pages to take from each set, evenly spread. All by default. */
  sample?: string;
  /** Run only the converters whose names start with this. */
  only?: string;
}

const MANUALS = ['doc/postgresql-doc-15/html', 'doc/python3.11/html', 'doc/sqlite3'];
const CONVERTERS: Record<string, Converter> = {
  'webtrawl, whole page': (html, url) => extract(html, { url, wholePage: true }).markdown,
  [OURS]: await CONTENDERS[OURS](),
  [READABILITY]: await CONTENDERS[READABILITY](),
  [DEFUDDLE]: await CONTENDERS[DEFUDDLE](),
};

function readManuals(root: string): SamplePage[] {
  return MANUALS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.html'))
      .sort()
      .map((file) => {
        const path = resolve(root, folder, file);
        const name = `${folder}/${file}`;
        return { name, path, url: `https://manuals.example/${name}`, html: () => readFileSync(path, 'utf8') };
      }),
  );
}

export function readSets({ corpus, manuals, sample }: Options): [string, SamplePage[]][] {
  const sets: [string, SamplePage[]][] = [['WCXB', readWcxb(corpus).map((page) => ({ ...page, name: page.id }))]];
  if (manuals) sets.push(['Manuals', readManuals(manuals)]);
  return sets.map(([name, pages]) => {
    const count = Math.min(Number(sample ?? pages.length), pages.length);
    return [name, pages.filter((_, at) => (at * count) % pages.length < count)];
  });
}

function summarise(results: Comparison[]): string[] {
  const total = (count: (result: Comparison) => number): number => results.reduce((sum, one) => sum + count(one), 0);
  const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;
  const numbers = (kind: 'invented' | 'fused'): string =>
    `${total((one) => one[kind].length)} on ${total((one) => Math.sign(one[kind].length))} pages`;
  const [words = 0, inOrder = 0] = [total((one) => one.words), total((one) => one.inOrder)];
  return [percent(inOrder, words), numbers('invented'), numbers('fused')];
}

/** Whether the Markdown has the words that Chromium shows, in order, and no number that the page lacks. */
export async function run(options: Options): Promise<void> {
  for (const [set, pages] of readSets(options)) {
    await judgePages(pages);
    const rows: string[][] = [];
    const worst: string[] = [];
    for (const [name, convert] of Object.entries(CONVERTERS)) {
      if (!name.startsWith(options.only ?? '')) continue;
      const results: (Comparison & { page: string })[] = [];
      for (const page of pages) {
        const [{ markdown }] = await convertEach(convert, [{ html: page.html(), url: page.url }]);
        results.push({ ...compare(renderedText(markdown), readVerdict(page)), page: page.name });
      }
      rows.push([name, ...summarise(results)]);
      if (!name.endsWith('whole page')) continue;
      results.sort((a, b) => b.words - b.inOrder - (a.words - a.inOrder));
      worst.push(...results.slice(0, 5).map(({ page, words, inOrder }) => `${page} (${words - inOrder} of ${words})`));
    }
    console.log(`\n${set}, ${pages.length} pages\n`);
    printTable(['', 'Visible words, in order', 'Numbers that the page lacks', 'Numbers fused from two elements'], rows);
    if (worst.length > 0) console.log(`\nMost words missing from the whole page: ${worst.join(', ')}`);
  }
}

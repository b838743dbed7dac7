import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { extractText, getDocumentProxy } from 'unpdf';
import { convert } from '../build/formats/convert.js';
import { layOut } from '../build/formats/pdf/layout.js';
import { readPdf } from '../build/formats/pdf/read.js';
import { medians, milliseconds, printTable } from './support/measure.js';
import { MAIN, Stage } from './support/stage.js';

const FILES = ['debian-reference/debian-reference.en.pdf', 'debian-reference/debian-reference.ja.pdf'];
const ROUNDS = 3;
const PLAIN_TEXT = `import { extractText } from '${import.meta.resolve('unpdf')}';
const { text } = await extractText(new Uint8Array(await (await fetch(process.argv[1])).arrayBuffer()));
console.log(text.join('\\n'));`;

/** Runs of letters and digits; each CJK character counts as a word. */
function words(text: string): string[] {
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{N}])+/gu) ?? []
  );
}

function triples(text: string): string[] {
  const all = words(text);
  return all.slice(2).map((_, index) => all.slice(index, index + 3).join(' '));
}

function triplesKept(reference: string, text: string): string {
  // A link's address is not printed on the page.
  const found = new Set(triples(text.replace(/\]\((?:[^\s()]|\([^\s()]*\))+\)/g, ']')));
  const wanted = triples(reference);
  return `${((100 * wanted.filter((triple) => found.has(triple)).length) / wanted.length).toFixed(1)}%`;
}

/** How many titles end a heading, each heading counted once, and how many headings there are. */
function headingsFound(titles: string[], markdown: string): string {
  const prose = markdown.replace(/^(`{3,})\n.*?\n\1$/gms, '');
  const headings = (prose.match(/^#{1,6} .*/gm) ?? []).map((heading) => words(heading).join(''));
  const total = headings.length;
  const found = titles.filter((title) => {
    const index = headings.findIndex((heading) => heading.endsWith(words(title).join('')));
    return index >= 0 && headings.splice(index, 1);
  });
  return `${found.length} of ${titles.length} | ${total}`;
}

async function timed(work: () => Promise<string> | string): Promise<{ text: string; seconds: string }> {
  const start = performance.now();
  const text = await work();
  return { text, seconds: ((performance.now() - start) / 1000).toFixed(1) };
}

async function measure(path: string): Promise<void> {
  const bytes = readFileSync(path);
  const ours = await timed(async () => (await convert({ url: '', bytes }, { view: 'main' })).text);
  const plain = await timed(async () =>
    (await extractText(await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }))).text.join('\n'),
  );
  const reference = await timed(() => execFileSync('pdftotext', [path, '-'], { encoding: 'utf8', maxBuffer: 1e9 }));
  const { pages, bookmarks } = await readPdf(bytes);
  const titles = bookmarks.map((bookmark) => bookmark.title);
  const rows = {
    webtrawl: ours,
    'webtrawl, bookmarks withheld': { text: layOut(pages, []).text, seconds: '' },
    'unpdf, plain text': plain,
    pdftotext: reference,
  };
  console.log(`\n${basename(path)}, ${pages.length} pages\n`);
  console.log(
    "| Converter | pdftotext's word triples kept | Bookmarks found as headings | Headings | Seconds |\n|---|---|---|---|---|",
  );
  for (const [name, { text, seconds }] of Object.entries(rows)) {
    const headings = name.startsWith('webtrawl') ? headingsFound(titles, text) : 'none | none';
    console.log(`| ${name} | ${triplesKept(reference.text, text)} | ${headings} | ${seconds} |`);
  }
}

/** `webtrawl fetch` of the English manual from spawn to exit, beside the baseline's and a program that gets its plain text. */
function timeFetch(manuals: string, baseline?: string): Promise<void> {
  return Stage.use(async (stage) => {
    const url = `${(await stage.site(manuals)).origin}/${FILES[0]}`;
    const time = (args: string[], env?: Record<string, string>) => (): Promise<number> =>
      milliseconds(async () => {
        const child = stage.spawn(process.execPath, args, env);
        child.stdout.resume();
        const [status] = await once(child, 'close');
        if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status}.`);
      });
    const rivals = {
      'webtrawl fetch': time([MAIN, 'fetch', url]),
      'The same without OCR of the cover': time([MAIN, 'fetch', url], { WEBTRAWL_OCR: 'never' }),
      'unpdf, plain text': time(['--input-type=module', '-e', PLAIN_TEXT, url]),
      ...(baseline && { Baseline: time([join(baseline, 'dist/cli/main.js'), 'fetch', url]) }),
    };
    const times = await medians(ROUNDS, ...Object.values(rivals));
    printTable(
      ['Program', 'ms', 'webtrawl fetch, as a share of it'],
      Object.keys(rivals).map((name, index) => [name, times[index] ?? 0, (times[0] ?? 0) / (times[index] ?? 0)]),
    );
  });
}

/** `--only text` measures what is kept of both manuals, in place of the time of a fetch. */
export async function run({
  manuals,
  baseline,
  only,
}: {
  manuals: string;
  baseline?: string;
  only?: string;
}): Promise<void> {
  if (only !== 'text') return timeFetch(manuals, baseline);
  for (const file of FILES) await measure(join(manuals, file));
}

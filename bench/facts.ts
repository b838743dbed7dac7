// Titles, authors, dates and product facts against three labelled corpora. docs/benchmarks.md gives the method.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '../build/formats/decode.js';
import { parse } from '../build/html/dom/parse.js';
import { extract, extractPage } from '../build/html/extract.js';
import { type Metadata, readMetadata } from '../build/html/metadata/metadata.js';
import { isUnavailable } from '../build/html/metadata/product/declared.js';
import { segmentPage } from '../build/html/segmented-page.js';
import { toKey, toWords } from '../build/html/values/page-text.js';
import { readPlainOrGzipped, readWcxb } from '../training/corpus.js';
import { printTable } from './extraction/table.js';

type Labels = Partial<Record<string, string | string[] | null>>;

const HALVES = ['tuning', 'held out'] as const;
type Half = (typeof HALVES)[number];

interface Sample {
  url: string;
  html(): string;
  labels: Labels;
}

interface Outcome {
  half: Half;
  labels: Labels;
  found: Metadata;
}

const SAME: Record<'title' | 'author' | 'date', (found: string, label: string) => boolean> = {
  title: (found, label) => toKey(found) === toKey(label),
  author: (found, label) => [...toWords(found)].sort().join() === [...toWords(label)].sort().join(),
  date: (found, label) => found === label.slice(0, 10),
};

function readListed(corpus: string, name: string): Sample[] {
  const pages: (Labels & { url: string; file: string })[] = JSON.parse(
    readFileSync(join(corpus, name, 'pages.json'), 'utf8'),
  );
  return pages.map((labels) => ({
    url: labels.url,
    html: () => decode(readPlainOrGzipped(join(corpus, name, 'html', labels.file)), undefined, true),
    labels,
  }));
}

function readWcxbSamples(corpus: string): Sample[] {
  return readWcxb(corpus).map(({ id, url, type, html }) => {
    const truth = JSON.parse(readFileSync(join(corpus, 'wcxb/dev/ground-truth', `${id}.json`), 'utf8')).ground_truth;
    return { url, html, labels: { type, title: truth.title, author: truth.author, date: truth.publish_date } };
  });
}

/** Pages of one site share a template, so a site is wholly in one half. Look only at the tuning half's errors. */
function halfOf(url: string): Half {
  const site = URL.canParse(url) ? new URL(url).hostname.replace(/^www\./, '') : url;
  return createHash('sha256').update(site).digest().readUInt8() % 2 === 0 ? 'tuning' : 'held out';
}

function byHalf(name: string, outcomes: Outcome[], report: (name: string, outcomes: Outcome[]) => void): void {
  for (const half of HALVES)
    report(
      `${name}, ${half}`,
      outcomes.filter((outcome) => outcome.half === half),
    );
}

function readAll(samples: Sample[]): Outcome[] {
  return samples.map(({ url, html, labels }) => ({
    half: halfOf(url),
    labels,
    found: readMetadata(segmentPage(parse(html()), url)),
  }));
}

function percent(part: number, whole: number): string {
  return `${((100 * part) / whole).toFixed(1)}%`;
}

function reportBylines(name: string, outcomes: Outcome[]): void {
  const rows = (['title', 'author', 'date'] as const).map((field) => {
    const labelled = outcomes.filter(({ labels }) => labels[field]?.length);
    const given = labelled.filter(({ found }) => found[field]);
    const right = given.filter(({ found, labels }) =>
      SAME[field](found[field] ?? '', [labels[field]].flat().join(' ')),
    );
    return [
      field,
      labelled.length,
      percent(right.length, labelled.length),
      percent(given.length - right.length, labelled.length),
    ];
  });
  printTable(name, ['', 'Labelled pages', 'Right', 'Wrong'], rows);
}

function reportProducts(name: string, outcomes: Outcome[]): void {
  const rows = (['price', 'sku', 'availability'] as const).map((field) => {
    const pairs = outcomes.map(({ labels, found: { product } }) => {
      // The corpus knows only two states.
      const stock = product?.availability && (isUnavailable(product.availability) ? 'OutOfStock' : 'InStock');
      return { value: field === 'availability' ? stock : product?.[field], accepted: [labels[field] ?? []].flat() };
    });
    const right = pairs.filter(({ value, accepted }) =>
      accepted.some((one) => value === (field === 'price' ? Number(one) : one)),
    );
    const given = pairs.filter(({ value }) => value !== undefined).length;
    const wanted = pairs.filter(({ accepted }) => accepted.length > 0).length;
    return [field, wanted, ((2 * right.length) / (given + wanted)).toFixed(3)];
  });
  printTable(name, ['', 'Labelled pages', 'F1'], rows);
}

function reportPageTypes(outcomes: Outcome[]): void {
  const rows = [...new Set(outcomes.map(({ labels }) => String(labels.type)))].sort().map((type) => {
    const pages = outcomes.filter(({ labels }) => labels.type === type);
    return [type, pages.length, pages.filter(({ found }) => found.product).length];
  });
  printTable('WCXB pages that are given a product', ['Type', 'Pages', 'With a product'], rows);
}

/** Nearly all of these pages have their text in their HTML, so the counts bound the false alarms. */
function reportAlarms(samples: Sample[]): void {
  const alarms = new Map<string, number>();
  for (const { url, html } of samples) {
    const { challenge, shell, notices } = extractPage(html(), { url });
    const codes = notices
      .map(({ code }) => code)
      .filter((code) => /^(?:possible_challenge|script_content)$/.test(code));
    for (const alarm of [challenge && `${challenge} challenge`, shell && 'SPA shell', ...codes]) {
      if (alarm) alarms.set(alarm, (alarms.get(alarm) ?? 0) + 1);
    }
  }
  printTable(`Alarms on ${samples.length} saved pages`, ['', 'Pages'], [...alarms]);
}

/** CPU time, by each page's best of three runs, which leaves out compilation and most garbage collection. */
function reportCost(samples: Sample[]): void {
  const fastest = (work: () => unknown): number => {
    const times = [1, 2, 3].map(() => {
      const start = process.cpuUsage();
      work();
      const { user, system } = process.cpuUsage(start);
      return user + system;
    });
    return Math.min(...times);
  };
  let whole = 0;
  let facts = 0;
  for (const { url, html } of samples) {
    const source = html();
    const page = segmentPage(parse(source), url);
    facts += fastest(() => readMetadata(page));
    whole += fastest(() => extract(source, { url }));
  }
  console.log(`\nReading the facts takes ${percent(facts, whole)} of extract(), on ${samples.length} WCXB pages.`);
}

export function run({ corpus }: { corpus: string }): void {
  const multilingual = readListed(corpus, 'multilingual');
  byHalf('Multilingual', readAll(multilingual), reportBylines);
  const wcxb = readWcxbSamples(corpus);
  const outcomes = readAll(wcxb);
  byHalf('WCXB', outcomes, reportBylines);
  byHalf('Products', readAll(readListed(corpus, 'products')), reportProducts);
  reportPageTypes(outcomes);
  reportAlarms([...wcxb, ...multilingual]);
  reportCost(wcxb.filter((_, at) => at % 10 === 0));
}

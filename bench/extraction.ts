import { writeFileSync } from 'node:fs';
import { readMultilingual, readWcxb } from '../training/corpus.js';
import { scoreMarkdown } from '../training/score.js';
import { chartOf } from './extraction/chart.js';
import { BARE, convertAll, convertEach, DEFUDDLE, OURS, READABILITY, sourcesOf } from './extraction/contenders.js';
import { crossValidate } from './extraction/cross-validation.js';
import { reportManuals } from './extraction/manuals.js';
import { reportMultilingual } from './extraction/multilingual.js';
import { meanTime, reportSpeed } from './extraction/speed.js';
import { mean } from './extraction/table.js';
import { reportArticles, reportWcxb } from './extraction/wcxb.js';

interface Options {
  /** The folder that holds wcxb/ and multilingual/. */
  corpus: string;
  /** The usr/share folder of the unpacked Debian manuals. */
  manuals?: string;
  /** One of `PARTS`. The whole run takes over half an hour, most of it Defuddle's. */
  only?: string;
  /** How many pages of each corpus to use. By default, all. */
  sample?: string;
  /** Where the whole run writes its chart of quality against speed, as SVG. */
  chart?: string;
}

const PARTS = ['quality', 'speed', 'manuals'];

/** Pages at even steps through the corpus, which is sorted by type. */
function sampleOf<Page>(pages: Page[], size = pages.length): Page[] {
  if (size >= pages.length) return pages;
  return Array.from({ length: size }, (_, at) => pages[Math.floor((at * pages.length) / size)]);
}

/** Quality and speed of main-content extraction, beside Readability and Defuddle. */
export async function run({ corpus, manuals, only, sample, chart }: Options): Promise<void> {
  if (only && !PARTS.includes(only)) throw new Error(`--only takes one of ${PARTS.join(', ')}.`);
  if (only === 'manuals' && !manuals) throw new Error('This part needs --manuals DIR.');
  if (sample && !/^[1-9]\d*$/.test(sample)) throw new Error('--sample takes a number of pages.');
  const wants = (part: string): boolean => !only || only === part;
  const wcxb = sampleOf(readWcxb(corpus), Number(sample) || undefined);
  const multilingual = sampleOf(readMultilingual(corpus), Number(sample) || undefined);

  if (manuals && wants('manuals')) await reportManuals(manuals);
  if (only === 'speed') reportSpeed(await convertAll([OURS, READABILITY, BARE], wcxb));
  if (!wants('quality')) return;

  // Defuddle runs apart. Its turns are so long that V8 would shrink the heaps of the waiting processes.
  const timings = {
    ...(await convertAll(only ? [] : [OURS, READABILITY, BARE], wcxb)),
    ...(await convertAll(only ? [] : [DEFUDDLE], wcxb)),
  };
  if (!only) reportSpeed(timings);
  const { [BARE]: _, ...outcomes } = timings;
  const snippetOutcomes = await convertAll(only ? [] : [OURS, READABILITY, DEFUDDLE], multilingual);
  // The shipped model has seen these pages, so models that have not take its place.
  const heldOut = crossValidate(wcxb, multilingual);
  outcomes[OURS] = await convertEach(heldOut, sourcesOf(wcxb));
  snippetOutcomes[OURS] = await convertEach(heldOut, sourcesOf(multilingual));
  reportWcxb(wcxb, outcomes);
  reportArticles(wcxb, outcomes);
  if (multilingual.length > 0) reportMultilingual(multilingual, snippetOutcomes);

  if (only || !chart) return;
  const points = Object.entries(outcomes).map(([name, results]) => ({
    name,
    f1: mean(results.map(({ markdown }, at) => scoreMarkdown(markdown, wcxb[at].truth).f1)),
    pagesPerSecond: 1000 / meanTime(timings[name]),
  }));
  const subtitle = `${wcxb.length.toLocaleString('en')} WCXB pages; webtrawl is scored on sites held out of training`;
  writeFileSync(chart, chartOf(points, subtitle));
}

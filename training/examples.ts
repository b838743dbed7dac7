import { parse } from '../build/html/dom/parse.js';
import { PageStats } from '../build/html/main-content/features/page-stats.js';
import { type SegmentedPage, segmentPage } from '../build/html/segmented-page.js';
import type { CorpusPage, LabelledPage, SnippetPage } from './corpus.js';
import { labelBlocks } from './labels.js';
import { squeeze, wordsOf } from './score.js';

/** A page ready for training: for each row, its label and how much a mistake on it costs. */
export interface Example {
  domain: string;
  stats: PageStats;
  labels: number[];
  weights: number[];
  /** Whether every block is labelled, which the lexicon needs. */
  isComplete: boolean;
}

/** Added to every block's words, since a heading matters more than its length. */
const BLOCK_WORTH = 2;
/** How much of a softened label is the block's own. */
const OWN_LABEL = 0.6;
/** A page with a true text weighs about 100. */
const SNIPPET_WEIGHT = 8;

/** The corpus often keeps some of a run of like blocks and not the rest, so each label leans toward its group's. */
function soften(labels: number[], { rows, groups }: PageStats): number[] {
  const content = groups.map(() => 0);
  for (const row of rows) content[row.group.index] += row.size * labels[row.index];
  return rows.map(
    ({ index, group }) => OWN_LABEL * labels[index] + ((1 - OWN_LABEL) * content[group.index]) / group.size,
  );
}

function textsOf({ blocks }: SegmentedPage, { rows, rowOfBlock }: PageStats): string[] {
  const texts = rows.map(() => '');
  for (const [at, row] of rowOfBlock.entries()) if (row >= 0) texts[row] += `${blocks[at].text} `;
  return texts;
}

/** From a page whose whole main text is known. Every page weighs about the same, as it does in the score. */
function exampleFromText(source: SegmentedPage, { domain, truth }: LabelledPage): Example {
  const stats = new PageStats(source);
  const words = textsOf(source, stats).map(wordsOf);
  const labels = labelBlocks(words, truth);
  const all = words.reduce((sum, { length }) => sum + length, 0);
  const found = words.reduce((sum, { length }, row) => sum + length * labels[row], 0);
  // A page whose true text is mostly not in its HTML teaches nothing.
  const isComplete = found > wordsOf(truth).length * 0.4;
  const scale = isComplete ? 100 / (0.75 * found + 0.25 * all + 20) : 0;
  const weights = words.map(({ length }) => (length + BLOCK_WORTH) * scale);
  return { domain, stats, labels: soften(labels, stats), weights, isComplete };
}

/** From a page of which a few snippets are known to be content or not. Blocks with no snippet get no weight. */
function exampleFromSnippets(source: SegmentedPage, page: SnippetPage): Example {
  const stats = new PageStats(source);
  const texts = textsOf(source, stats).map(squeeze);
  const labels = texts.map(() => 0);
  const weights = texts.map(() => 0);
  for (const snippet of [...page.without, ...page.with]) {
    const isContent = page.with.includes(snippet);
    const wanted = squeeze(snippet);
    const rows = [...texts.keys()].filter((row) => texts[row].includes(wanted));
    // Of several blocks with a wanted snippet, some are only teasers.
    if (isContent && rows.length > 1) continue;
    for (const row of rows) {
      labels[row] = Number(isContent);
      weights[row] = SNIPPET_WEIGHT / rows.length;
    }
  }
  return { domain: page.domain, stats, labels, weights, isComplete: false };
}

export function examplesOf(labelled: LabelledPage[], withSnippets: SnippetPage[]): Example[] {
  const segment = ({ html, url }: CorpusPage): SegmentedPage => segmentPage(parse(html()), url);
  return [
    ...labelled.map((page) => exampleFromText(segment(page), page)),
    ...withSnippets.map((page) => exampleFromSnippets(segment(page), page)),
  ];
}

import { maxBy } from '../../core/collections.js';
import type { Block } from '../blocks/block.js';
import type { SegmentedPage } from '../segmented-page.js';
import { dropCopies } from './copies.js';
import { completeReference, isPlain, keepDocument, selectDocsPage } from './docs-pages.js';
import type { Container } from './features/containers.js';
import { regionBits } from './features/names.js';
import { hasText, PageStats } from './features/page-stats.js';
import { currentModel, type Prediction } from './model.js';
import { DIALOG, markBoilerplate, UNMARKED } from './regions.js';
import { BlockSelection } from './selection.js';
import { applyStructure } from './structure.js';
import { lowestThresholds, pickThreshold } from './threshold.js';

/** A title that scores less than this is not trusted to be inside the main content. */
const MIN_SCORE = 0.1;
const NEGLIGIBLE_SCORE = 0.03;
const HIGH_CONFIDENCE = 0.8;
/** A page with more blocks is a book or a table of data, whose features would take too much memory. */
const MAX_SCORED = 50_000;

/** A site's header and footer come to at least so many links, and at most so many characters. */
const MIN_LINKS = 20;
const MAX_TEXT = 5000;
/** The characters that an empty page may have outside its header and footer, for "Loading…" or "Skip to content". */
const MAX_OTHER_TEXT = 25;
const SITE_WIDE = regionBits('navigation', 'header', 'footer', 'dialog');

function isSiteWide(container: Container): boolean {
  for (let inner = container; inner.parent !== inner; inner = inner.parent) if (inner.regions & SITE_WIDE) return true;
  return false;
}

/** Whether the page is only a site's header and footer, as when its scripts have yet to load the content. */
function isEmptyPage({ document }: SegmentedPage, { title, rows, prices }: PageStats, scores: Float32Array): boolean {
  if (title >= 0 || document.links.length < MIN_LINKS || document.root.size > MAX_TEXT) return false;
  // Prices or likely prose prove content, since a page's wrapper may be named "header", and a restaurant's list "menu".
  if (prices.total > 2 || rows.some(({ prose, index }) => prose > 0 && (scores[index] ?? 0) > 0.5)) return false;
  const otherText = rows.reduce((sum, { lead, size }) => sum + (isSiteWide(lead) ? 0 : size), 0);
  return otherText <= MAX_OTHER_TEXT || scores.every((score) => score < 0.1);
}

/** A dialog with a block that the model is sure of holds content, so all its blocks are left to their scores. */
function unmarkContentDialogs(marks: Uint8Array, scores: Float32Array): void {
  for (let first = marks.indexOf(DIALOG), end = first; first >= 0; first = marks.indexOf(DIALOG, end)) {
    for (end = first; marks[end] === DIALOG; ) end++;
    if (scores.subarray(first, end).some((score) => score >= HIGH_CONFIDENCE)) marks.fill(UNMARKED, first, end);
  }
}

/** Which blocks to keep, given the scores of those that have text. */
function choose(source: SegmentedPage, page: PageStats, prediction: Prediction): BlockSelection {
  const { blocks } = source;
  const pageType = isPlain(source, page.containers.all) ? 'plain' : 'themed';
  const isEmpty = pageType === 'themed' && isEmptyPage(source, page, prediction.scores);
  const selection = new BlockSelection(blocks.length, isEmpty ? 'no_content' : 'score');
  selection.prediction = prediction;
  if (isEmpty) return selection;

  const scores = new Float32Array(blocks.length);
  const sizes = new Float32Array(blocks.length);
  const { rows, rowOfBlock } = page;
  for (const [at, row] of rowOfBlock.entries()) {
    if (row < 0) continue;
    const { menu, text } = blocks[at] as Block;
    sizes[at] = menu ? text.length : (rows[row]?.size ?? 0);
    scores[at] = prediction.scores[row] ?? 0;
  }
  const title = page.title < 0 ? -1 : rowOfBlock.lastIndexOf(page.title);
  const likeliest = maxBy(scores.keys(), (at) => scores[at] ?? 0) ?? 0;
  // A site's name in its banner can pass for the main heading.
  const anchor = title >= 0 && (scores[title] ?? 0) > MIN_SCORE ? title : likeliest;
  const matters = (at: number): boolean => pageType === 'plain' || (scores[at] ?? 0) > NEGLIGIBLE_SCORE;
  const marks = markBoilerplate(blocks, anchor, pageType, matters);
  unmarkContentDialogs(marks, scores);
  for (const [at, mark] of marks.entries()) {
    if (mark < DIALOG) continue;
    scores[at] = 0;
    selection.drop('boilerplate', at);
  }
  const threshold = pickThreshold(scores, sizes);
  const ratios = new Float32Array(blocks.length);
  const lowest = lowestThresholds(page);
  for (const [at, row] of rowOfBlock.entries()) {
    if (row < 0) continue;
    ratios[at] = (scores[at] ?? 0) / Math.max(threshold, lowest[row] ?? 0);
    if ((ratios[at] ?? 0) >= 1) selection.keep('score', at);
  }
  dropCopies(blocks, selection, (at) => (scores[at] ?? 0) >= HIGH_CONFIDENCE);
  if (title >= 0) selection.keep('title', title);
  if (pageType === 'plain') keepDocument(blocks, selection, marks, anchor);
  else completeReference(source, selection, anchor);
  applyStructure(source, selection, ratios, title, page.containers);
  return selection;
}

/** Chooses the main content: by rules for a manual, and by the model and then rules for any other page. */
export function select(source: SegmentedPage): BlockSelection {
  const { blocks } = source;
  if (blocks.length > MAX_SCORED || source.head.isDocsPage) return selectDocsPage(source);
  const page = new PageStats(source);
  if (page.rows.length > 1 || blocks.filter(hasText).length > 1)
    return choose(source, page, currentModel().predict(page));
  const selection = new BlockSelection(blocks.length, 'only_block');
  selection.keep('only_block', 0, blocks.length);
  return selection;
}

/** For each block, 1 if it is main content. */
export function selectMain(source: SegmentedPage): Uint8Array {
  return select(source).kept;
}

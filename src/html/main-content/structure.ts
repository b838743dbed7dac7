import { sumBy } from '../../core/collections.js';
import type { Block, DefinitionRange } from '../blocks/block.js';
import { BLOCK, LIST, PRE } from '../dom/tags.js';
import type { Element } from '../dom/tree.js';
import type { SegmentedPage } from '../segmented-page.js';
import { closest } from '../values/page-text.js';
import type { ContainerTree } from './features/containers.js';
import { regionBits } from './features/names.js';
import { hasText } from './features/page-stats.js';
import { PROSE } from './features/row.js';
import { sumLengths } from './prefix-sums.js';
import type { BlockSelection } from './selection.js';

/** The kinds of block that a text cannot do without, though the model scores them poorly. */
const EXACT = new Set(['code', 'math', 'table']);
/** A summary or price is kept within this many blocks of the title, if it scores this share of the threshold. */
const LEAD_DISTANCE = 6;
const LEAD_RATIO = 0.5;
const PRICE = /\p{Sc} ?\d|\d ?\p{Sc}/u;

/** The kinds of region that sites insert between the paragraphs of a text. */
const INSERTS = regionBits(
  'navigation',
  'related',
  'sharing',
  'promotion',
  'dialog',
  'pagination',
  'control',
  'byline',
  'figure',
  'ariaHidden',
);
const MAX_GAP = 8;
const MAX_LINK_DENSITY = 0.3;

/** A function that gives the kept share of the text in the blocks `[first, end)`, as `kept` stands now. */
function keptShare(blocks: Block[], kept: Uint8Array): (first: number, end: number) => number {
  const all = sumLengths(blocks);
  const chosen = sumLengths(blocks, kept);
  return (first, end) => chosen.over(first, end) / (all.over(first, end) || 1);
}

/** The nearest element around a block that holds other text too. */
function surroundings(block: Block): Element {
  const ownSize = block.kind === 'image' ? 0 : block.element.size;
  return closest(block.element, ({ parent, size }) => !parent || size > ownSize) ?? block.element;
}

/** Lists and definitions that are mostly kept are kept whole. */
function completeGroups(blocks: Block[], entries: DefinitionRange[], selection: BlockSelection): void {
  const { kept } = selection;
  const share = keptShare(blocks, kept);
  for (const { first, end } of entries) if (share(first, end) > 0.5) selection.keep('list', first, end);
  blocks.forEach(({ nesting, element }, at) => {
    // Only an item's own text is completed: the other elements in a card or a post hold its buttons and counters.
    const isOwnText =
      nesting && (element === nesting.element || element.parent === nesting.element) && element.tag !== 'div';
    const list = nesting?.list ?? nesting?.element;
    if (isOwnText && list && share(list.firstBlock, list.endBlock) > 0.5) selection.keep('list', at);
  });
}

/** Code, formulas, tables and paragraphs that sit among kept text belong to it. */
function closeGaps(blocks: Block[], selection: BlockSelection, ratios: Float32Array): void {
  const { kept } = selection;
  const share = keptShare(blocks, kept);
  blocks.forEach((block, at) => {
    if (kept[at] || (block.element.tag !== 'p' && !EXACT.has(block.kind))) return;
    const { firstBlock, endBlock, flags } = surroundings(block);
    if (EXACT.has(block.kind)) {
      const isAmongText = share(firstBlock, at) > 0.5 || share(at + 1, endBlock) > 0.5;
      if (isAmongText || (block.kind !== 'table' && kept[at - 1])) selection.keep('between_content', at);
    } else if (block.element.className === '' && !(flags & LIST)) {
      const isBetween = at > firstBlock && at + 1 < endBlock && kept[at - 1] && kept[at + 1];
      if (isBetween && (ratios[at] ?? 0) > 0.2) selection.keep('between_content', at);
    }
  });
}

/** A folded answer stays with its question, and a tab with the other tabs of its group. */
function completeAccordions(blocks: Block[], selection: BlockSelection, ratios: Float32Array): void {
  const { kept } = selection;
  const share = keptShare(blocks, kept);
  const seen = new Set<Element>();
  blocks.forEach(({ element }, at) => {
    const fold = element.tag === 'summary' || element.role === 'tab' ? element.parent : undefined;
    if (!fold || seen.has(fold)) return;
    seen.add(fold);
    const { firstBlock, endBlock, descendantFlags, parent } = fold;
    if (share(at + 1, endBlock) > 0.5) selection.keep('accordion', at);
    const isSample = descendantFlags & PRE && parent && share(parent.firstBlock, parent.endBlock) > 0;
    if (!isSample && !kept[at]) return;
    for (let inner = firstBlock; inner < endBlock; inner++)
      if (isSample || (ratios[inner] ?? 0) > 0.2) selection.keep('accordion', inner);
  });
}

/** Keeps the footnotes that kept text links to, unless they are so long that they are a bibliography. */
function addFootnotes({ blocks, document, noteLinks }: SegmentedPage, selection: BlockSelection): void {
  const { kept } = selection;
  const notes = new Set<Element>();
  for (const { id, block } of noteLinks) {
    const target = kept[block] ? document.byId.get(id) : undefined;
    const note = target && target.flags & BLOCK ? target : target?.parent;
    if (note && note.firstBlock > block) notes.add(note);
  }
  if (notes.size === 0) return;
  const keptSize = sumLengths(blocks, kept).total;
  if (sumBy(notes, ({ size }) => size) > 1000 + keptSize / 5) return;
  for (const note of notes) selection.keep('footnote', note.firstBlock, note.endBlock);
}

/** The title or caption of a kept code sample, formula or table: the one other block in its wrapper. */
function addCaptions(blocks: Block[], selection: BlockSelection): void {
  blocks.forEach((block, at) => {
    if (!selection.kept[at] || !EXACT.has(block.kind)) return;
    const { firstBlock, endBlock } = surroundings(block);
    const other = firstBlock === at ? at + 1 : firstBlock;
    if (endBlock - firstBlock === 2 && blocks[other]?.links === 0) selection.keep('caption', other);
  });
}

function isSummary({ text, linked, element }: Block): boolean {
  return text.length - linked >= PROSE && element.tag !== 'figcaption';
}

function isPrice({ text, linked }: Block): boolean {
  return text.length < PROSE && linked === 0 && PRICE.test(text);
}

/** Keeps the summary or price under the title at a lower score, since its unique style leaves the model unsure. */
function addLead(blocks: Block[], selection: BlockSelection, ratios: Float32Array, title: number): void {
  const following = blocks.slice(title + 1, title + 1 + LEAD_DISTANCE);
  for (const isLead of [isSummary, isPrice]) {
    const at = title + 1 + following.findIndex(isLead);
    if (at > title && (ratios[at] ?? 0) > LEAD_RATIO) selection.keep('lead', at);
  }
}

/** A heading is kept with the text that it leads into. */
function addHeadings(blocks: Block[], selection: BlockSelection, ratios: Float32Array): void {
  const { kept } = selection;
  let next: number | undefined;
  for (let at = blocks.length - 1; at >= 0; at--) {
    const block = blocks[at];
    if (!block || block.kind === 'image') continue;
    const follower = next === undefined || !kept[next] ? undefined : blocks[next];
    const leads = follower && (follower.kind !== 'heading' || follower.level > block.level);
    if (block.kind === 'heading' && leads && (ratios[at] ?? 0) > 0.05) selection.keep('heading', at);
    next = at;
  }
}

/** Keeps a picture if the text before or after it, in the same element, is kept. The model scores only words. */
function addImages(blocks: Block[], selection: BlockSelection): void {
  const { kept } = selection;
  let before = -1;
  let after = 0;
  blocks.forEach((block, at) => {
    if (block.kind !== 'image') {
      before = at;
      return;
    }
    while (after <= at || blocks[after]?.kind === 'image') after++;
    const { firstBlock, endBlock, tag, parent } = surroundings(block);
    const sides = [before, after].filter((side) => (side >= firstBlock && side < endBlock) || tag === 'figure');
    const isInText = tag === 'figure' || (parent && sides.length > 0) ? sides.some((side) => kept[side]) : false;
    const isEdge = sides.some((side) => !kept[side]) && block.runs.some((run) => run.link);
    // A chart between two kept texts, or alone on its page, is content, however many wrappers its library put around it.
    const isChart =
      block.runs.some(({ kind, source }) => kind === 'embed' && source === '') &&
      (kept[before] || (before < 0 && after === blocks.length)) &&
      (kept[after] || after === blocks.length);
    if ((isInText || isChart) && !isEdge) selection.keep('image', at);
    else selection.drop('image', at);
  });
}

/** Keeps the first block of each kept list item: it has the marker, without which the rest reads as indented code. */
function addListMarkers(blocks: Block[], selection: BlockSelection): void {
  const { kept } = selection;
  blocks.forEach((block, at) => {
    if (!kept[at]) return;
    for (let nesting = block.nesting; nesting; nesting = nesting.outer)
      if (nesting.list) selection.keep('list', nesting.element.firstBlock);
  });
}

function isRunningText({ kind, element }: Block): boolean {
  return element.tag === 'p' || kind === 'heading';
}

function isInInsert({ element }: Block, body: Element, containers: ContainerTree): boolean {
  const outer = closest(element, (box) => box === body || (containers.all[box.box]?.regions ?? 0) & INSERTS);
  return outer !== undefined && outer !== body;
}

/**
 * Keeps what stands between two kept paragraphs of one body, such as a statistic, a checklist or a form, unless it is
 * mostly links or its name calls it an advertisement or the like.
 */
function fillGaps(blocks: Block[], selection: BlockSelection, containers: ContainerTree): void {
  const { kept, reasons } = selection;
  const lastParagraph = new Map<Element, number>();
  blocks.forEach((block, end) => {
    const body = block.element.parent;
    if (!kept[end] || !body || !isRunningText(block)) return;
    const first = (lastParagraph.get(body) ?? end) + 1;
    lastParagraph.set(body, end);
    if (end - first > MAX_GAP || !kept.subarray(first, end).includes(0)) return;
    const gap = blocks.slice(first, end);
    if (gap.reduce((sum, { linked, text }) => sum + linked - MAX_LINK_DENSITY * text.length, 0) > 0) return;
    gap.forEach((inner, step) => {
      const at = first + step;
      if (reasons[at] === 'score' && hasText(inner) && !isInInsert(inner, body, containers))
        selection.keep('between_content', at);
    });
  });
}

/** Overrides the model where the page's structure knows better. `ratios` are the scores divided by the threshold. */
export function applyStructure(
  source: SegmentedPage,
  selection: BlockSelection,
  ratios: Float32Array,
  title: number,
  containers: ContainerTree,
): void {
  const { blocks, entries } = source;
  fillGaps(blocks, selection, containers);
  addFootnotes(source, selection);
  completeAccordions(blocks, selection, ratios);
  completeGroups(blocks, entries, selection);
  closeGaps(blocks, selection, ratios);
  addCaptions(blocks, selection);
  if (title >= 0) addLead(blocks, selection, ratios, title);
  addHeadings(blocks, selection, ratios);
  addImages(blocks, selection);
  addListMarkers(blocks, selection);
}

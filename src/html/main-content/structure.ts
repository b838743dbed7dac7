import type { Block, DefinitionRange } from '../blocks/block.js';
import { BLOCK, LIST, PRE } from '../dom/tags.js';
import type { Element } from '../dom/tree.js';
import type { SegmentedPage } from '../segmented-page.js';
import { PROSE } from './features/row.js';
import { type PrefixSums, sumLengths } from './prefix-sums.js';
import type { BlockSelection } from './selection.js';

/** Parts of a text that make no sense with pieces missing. */
const EXACT = new Set(['code', 'math', 'table']);
/** A summary or a price comes within so many blocks of the title, and needs this share of the threshold. */
const LEAD_DISTANCE = 6;
const LEAD_RATIO = 0.5;
const PRICE = /\p{Sc} ?\d|\d ?\p{Sc}/u;

/** The share of any span's text that was kept when this was made. */
export class KeptShare {
  readonly #all: PrefixSums;
  readonly #chosen: PrefixSums;

  constructor(blocks: Block[], kept: Uint8Array) {
    this.#all = sumLengths(blocks);
    this.#chosen = sumLengths(blocks, kept);
  }

  over(first: number, end: number): number {
    return this.#chosen.over(first, end) / (this.#all.over(first, end) || 1);
  }
}

/** The nearest element around a block that holds other text too. */
function surroundings(block: Block): Element {
  let outer = block.element;
  while (outer.parent && outer.size <= Math.max(block.element.size * Number(block.kind !== 'image'), 0))
    outer = outer.parent;
  return outer;
}

/** Lists and definitions that are mostly kept are kept whole. */
function completeGroups(blocks: Block[], entries: DefinitionRange[], selection: BlockSelection): void {
  const { kept } = selection;
  const share = new KeptShare(blocks, kept);
  for (const { first, end } of entries) if (share.over(first, end) > 0.5) selection.keep('list', first, end);
  for (let at = 0; at < blocks.length; at++) {
    const { nesting, element } = blocks[at] as Block;
    // Only an item's own text is completed: the other elements in a card or a post hold its buttons and counters.
    const isOwnText =
      nesting && (element === nesting.element || element.parent === nesting.element) && element.tag !== 'div';
    const list = nesting?.list ?? nesting?.element;
    if (isOwnText && list && share.over(list.firstBlock, list.endBlock) > 0.5) selection.keep('list', at);
  }
}

/** Code, formulas, tables and paragraphs that sit among kept text belong to it. */
function closeGaps(blocks: Block[], selection: BlockSelection, ratios: Float32Array): void {
  const { kept } = selection;
  const share = new KeptShare(blocks, kept);
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at] as Block;
    if (kept[at] || (block.element.tag !== 'p' && !EXACT.has(block.kind))) continue;
    const { firstBlock, endBlock, flags } = surroundings(block);
    if (EXACT.has(block.kind)) {
      const isAmongText = share.over(firstBlock, at) > 0.5 || share.over(at + 1, endBlock) > 0.5;
      if (isAmongText || (block.kind !== 'table' && kept[at - 1])) selection.keep('between_content', at);
    } else if (block.element.tag === 'p' && block.element.className === '' && !(flags & LIST)) {
      const isBetween = at > firstBlock && at + 1 < endBlock && kept[at - 1] && kept[at + 1];
      if (isBetween && (ratios[at] ?? 0) > 0.2) selection.keep('between_content', at);
    }
  }
}

/** A folded answer stays with its question, and a tab with the other tabs of its group. */
function completeAccordions(blocks: Block[], selection: BlockSelection, ratios: Float32Array): void {
  const { kept } = selection;
  const share = new KeptShare(blocks, kept);
  const seen = new Set<Element>();
  for (let at = 0; at < blocks.length; at++) {
    const { element } = blocks[at] as Block;
    const fold = element.tag === 'summary' || element.role === 'tab' ? element.parent : undefined;
    if (!fold || seen.has(fold)) continue;
    seen.add(fold);
    const { firstBlock, endBlock, descendantFlags, parent } = fold;
    if (share.over(at + 1, endBlock) > 0.5) selection.keep('accordion', at);
    const isSample = descendantFlags & PRE && parent && share.over(parent.firstBlock, parent.endBlock) > 0;
    if (!isSample && !kept[at]) continue;
    for (let inner = firstBlock; inner < endBlock; inner++)
      if (isSample || (ratios[inner] ?? 0) > 0.2) selection.keep('accordion', inner);
  }
}

/** Notes that kept text refers to are kept, unless they amount to a bibliography. */
function addFootnotes({ blocks, document, noteLinks }: SegmentedPage, selection: BlockSelection): void {
  const { kept } = selection;
  const notes = new Set<Element>();
  for (const { id, block } of noteLinks) {
    const target = kept[block] ? document.byId.get(id) : undefined;
    const note = target && target.flags & BLOCK ? target : target?.parent;
    if (note && note.firstBlock > block) notes.add(note);
  }
  if (notes.size === 0) return;
  const keptSize = blocks.reduce((sum, { text }, at) => sum + (kept[at] ? text.length : 0), 0);
  if ([...notes].reduce((sum, note) => sum + note.size, 0) > 1000 + keptSize / 5) return;
  for (const note of notes) selection.keep('footnote', note.firstBlock, note.endBlock);
}

/** The title or caption of a kept code sample, formula or table: the one other block in its wrapper. */
function addCaptions(blocks: Block[], selection: BlockSelection): void {
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at] as Block;
    if (!selection.kept[at] || !EXACT.has(block.kind)) continue;
    const { firstBlock, endBlock } = surroundings(block);
    const other = firstBlock === at ? at + 1 : firstBlock;
    if (endBlock - firstBlock === 2 && blocks[other]?.links === 0) selection.keep('caption', other);
  }
}

function isSummary({ text, linked, element }: Block): boolean {
  return text.length - linked >= PROSE && element.tag !== 'figcaption';
}

function isPrice({ text, linked }: Block): boolean {
  return text.length < PROSE && linked === 0 && PRICE.test(text);
}

/** The summary or the price under a title has a style of its own, which leaves the model unsure of it. */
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

/** A picture has no words to judge, so it goes with the text on each side of it in its own surroundings. */
function addImages(blocks: Block[], selection: BlockSelection): void {
  const { kept } = selection;
  let before = -1;
  let after = 0;
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at] as Block;
    if (block.kind !== 'image') {
      before = at;
      continue;
    }
    while (after <= at || blocks[after]?.kind === 'image') after++;
    const { firstBlock, endBlock, tag, parent } = surroundings(block);
    const sides = [before, after].filter((side) => (side >= firstBlock && side < endBlock) || tag === 'figure');
    const isInText = tag === 'figure' || (parent && sides.length > 0) ? sides.some((side) => kept[side]) : false;
    const isEdge = sides.some((side) => !kept[side]) && block.runs.some((run) => run.link);
    if (isInText && !isEdge) selection.keep('image', at);
    else selection.drop('image', at);
  }
}

/** A list item's marker is on its first block, without which the rest would read as indented code. */
function addListMarkers(blocks: Block[], selection: BlockSelection): void {
  const { kept } = selection;
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at] as Block;
    if (!kept[at]) continue;
    for (let nesting = block.nesting; nesting; nesting = nesting.outer)
      if (nesting.list) selection.keep('list', nesting.element.firstBlock);
  }
}

/** Overrides the model where the page's structure knows better. `ratios` are the scores divided by the threshold. */
export function applyStructure(
  source: SegmentedPage,
  selection: BlockSelection,
  ratios: Float32Array,
  title: number,
): void {
  const { blocks, entries } = source;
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

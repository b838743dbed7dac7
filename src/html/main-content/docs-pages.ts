// Manuals and other plain documents, where whatever is not marked as boilerplate is content.

import { maxBy } from '../../core/collections.js';
import type { Block, Run } from '../blocks/block.js';
import type { Element } from '../dom/tree.js';
import type { SegmentedPage } from '../segmented-page.js';
import { holdsBlock, textLength } from '../values/page-text.js';
import type { Container } from './features/containers.js';
import { PROSE } from './features/row.js';
import { type PrefixSums, sumEach } from './prefix-sums.js';
import { closestMain, markBoilerplate, NAMED, UNMARKED } from './regions.js';
import { BlockSelection } from './selection.js';

/** A themed site has hundreds of differently named elements, and a plain document a few dozen. */
const PLAIN_VOCABULARY = 45;
/** Up to this many characters beside a document are its title, preface or date; more is an unmarked menu. */
const STRAY_TEXT = 400;
/** Menus are made of links, so a linked character counts for this many. */
const LINK_WEIGHT = 5;
const NEARLY_WHOLE = 0.8;
/** The bonus for a block in the main landmark. It exceeds any block's merit, so such a block wins in `findAnchor`. */
const IN_MAIN = 4;

/** Whether the page looks written by hand: no Open Graph title, no JSON-LD, and few distinct styles. */
export function isPlain({ head: { meta, jsonLd } }: SegmentedPage, containers: Container[]): boolean {
  if (meta.has('og:title') || jsonLd.length > 0) return false;
  const vocabulary = new Set<number>();
  return containers.every(({ styleHash }) => vocabulary.add(styleHash).size <= PLAIN_VOCABULARY);
}

function isSubstantial({ kind, text, linked }: Block): boolean {
  return kind === 'code' || text.length - linked >= PROSE;
}

/** The ancestor of `anchor` with 90% of the kept text, widened until it would take in boilerplate and stray text. */
function findBody(blocks: Block[], kept: Uint8Array, marks: Uint8Array, anchor: Element): Element {
  const unmarkedAt = (at: number): number => (marks[at] === UNMARKED ? (blocks[at]?.text.length ?? 0) : 0);
  const passedOver = sumEach(blocks, (_, at) =>
    kept[at] || marks[at] ? 0 : unmarkedAt(at) + (LINK_WEIGHT - 1) * (blocks[at]?.linked ?? 0),
  );
  const chosen = sumEach(blocks, (_, at) => (kept[at] ? unmarkedAt(at) : 0));
  const marked = sumEach(blocks, (_, at) => marks[at] ?? 0);
  const within = (sums: PrefixSums, { firstBlock, endBlock }: Element): number => sums.over(firstBlock, endBlock);
  const main = closestMain(anchor);
  let body = main ?? anchor.parent ?? anchor;
  for (let outer = body.parent; outer; body = outer, outer = outer.parent) {
    if (within(chosen, body) < chosen.total * 0.9) continue;
    const addsBoilerplate = within(marked, outer) > within(marked, body);
    if (main || (addsBoilerplate && within(passedOver, outer) - within(passedOver, body) > STRAY_TEXT)) break;
  }
  return body;
}

/** Keeps the unmarked blocks of the document's body, and the prose and code among them that is only `NAMED`. */
export function keepDocument(blocks: Block[], selection: BlockSelection, marks: Uint8Array, anchor: number): void {
  const start = blocks[anchor]?.element;
  if (!start) return;
  const { firstBlock, endBlock } = findBody(blocks, selection.kept, marks, start);
  const last = blocks.findLastIndex((block, at) => at < endBlock && marks[at] === UNMARKED && isSubstantial(block));
  blocks.forEach((block, at) => {
    if (at < firstBlock || at >= endBlock) return;
    if (marks[at] === UNMARKED || (marks[at] === NAMED && at > anchor && at < last && isSubstantial(block)))
      selection.keep('document_body', at);
  });
}

/** Keeps all of a text with code or definitions if the model kept most of it: a reference has no filler to drop. */
export function completeReference({ blocks, entries }: SegmentedPage, selection: BlockSelection, anchor: number): void {
  const { kept } = selection;
  const listings = blocks.filter((block, at) => kept[at] && block.kind === 'code').length;
  if (listings + entries.filter(({ first }) => kept[first]).length < 2) return;
  const marks = markBoilerplate(blocks, anchor, 'plain');
  const isBody = (block: Block, at: number): boolean => kept[at] === 1 && isSubstantial(block);
  const [first, end] = [blocks.findIndex(isBody), blocks.findLastIndex(isBody) + 1];
  const lengthAt = (at: number): number => (marks[at] === UNMARKED ? (blocks[at]?.text.length ?? 0) : 0);
  const all = sumEach(blocks, (_, at) => lengthAt(at)).over(first, end);
  if (sumEach(blocks, (_, at) => (kept[at] ? lengthAt(at) : 0)).over(first, end) < all * NEARLY_WHOLE) return;
  for (let at = first; at < end; at++) if (marks[at] === UNMARKED) selection.keep('between_content', at);
}

/** The block that a manual starts from: its top heading, or else its longest block, in the main landmark if any. */
function findAnchor(blocks: Block[]): number {
  const rank = (at: number): number => {
    const { kind, level, element, text, linked } = blocks[at] as Block;
    const isTop = kind === 'heading' && level <= 2;
    const merit = isTop ? 3.5 - level - linked / text.length : text.length / (text.length + PROSE);
    return merit + (closestMain(element) ? IN_MAIN : 0);
  };
  return maxBy(blocks.keys(), rank) ?? 0;
}

/**
 * Where an announcement above the site's header ends, or 0. The header is known by its search box, and an announcement
 * by its link to another site, which a warning about the manual's version does not have.
 */
function bannerEnd({ blocks, document, urls }: SegmentedPage, anchor: number): number {
  const isSearchBox = (control: Element): boolean =>
    control.tag === 'input' && /search/i.test(`${control.id} ${control.className} ${control.attribute('type')}`);
  let header = document.controls.find(isSearchBox);
  while (header?.parent && !holdsBlock(header.parent, anchor)) header = header.parent;
  if (!header || header.endBlock > anchor) return 0;
  const above = blocks.slice(0, header.firstBlock);
  if (textLength(above) > STRAY_TEXT || above.some(({ kind }) => kind !== 'paragraph')) return 0;
  const leavesSite = ({ link }: Run): boolean => {
    const href = link?.attribute('href') ?? '';
    return /^https?:/i.test(href) && !href.startsWith(urls.absolute('/'));
  };
  return above.some(({ runs }) => runs.some(leavesSite)) ? above.length : 0;
}

/** Selects a manual's content by rules alone: its markup names the boilerplate, and the model might drop a line. */
export function selectDocsPage(source: SegmentedPage): BlockSelection {
  const { blocks } = source;
  const anchor = findAnchor(blocks);
  const marks = markBoilerplate(blocks, anchor, 'docs');
  marks.fill(NAMED, 0, bannerEnd(source, anchor));
  const hasMain = closestMain(blocks[anchor]?.element) !== undefined;
  const selection = new BlockSelection(blocks.length, 'outside_body');
  blocks.forEach((block, at) => {
    if (marks[at] !== UNMARKED) selection.drop('boilerplate', at);
    else if (isSubstantial(block) && (!hasMain || closestMain(block.element))) selection.keep('document_body', at);
  });
  keepDocument(blocks, selection, marks, anchor);
  // Some themes put the title above the main landmark.
  const title = blocks.findLastIndex(({ kind, level }, at) => at <= anchor && kind === 'heading' && level === 1);
  if (marks[title] === UNMARKED) selection.keep('title', title);
  return selection;
}

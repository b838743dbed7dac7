// Rewrites the main content of a discussion: a header for each post, then its text and nothing else.

import { groupBy, sumBy } from '../../../core/collections.js';
import { formatPostHeading, levelInPost, withReplyTo } from '../../../markdown/posts.js';
import { type Block, BOLD, copyBlock, copyRun, type Nesting, type Run } from '../../blocks/block.js';
import { HEADING } from '../../dom/tags.js';
import type { Element } from '../../dom/tree.js';
import { isSentence, toKey } from '../../values/page-text.js';
import type { Revision } from '../revision.js';
import { pathTo } from '../signature.js';
import { SENTENCE } from './bodies.js';
import { blockOf } from './candidate.js';
import { findDepths } from './depths.js';
import { isQuote } from './patterns.js';
import type { FoundPost } from './posts.js';

const MAX_NESTING = 16;
/** A quotation of up to so many characters is always given whole. */
const SHORT_QUOTE = 200;
/** How many characters of a longer quotation are kept, to show which post it repeats. */
const OPENING = 80;
const ELLIPSIS: Run = { kind: 'mark', text: ' […]', style: 0, link: undefined, source: '' };

/**
 * The lists and quotations of a block inside its post. A post that is itself a list item, or whose whole text the
 * template indents, is no longer one, and a quotation that is only a styled box becomes one.
 */
function nestingInPost(block: Block, frame: Set<Element>, made: Map<Element, Nesting>): Nesting | undefined {
  const original = new Map<Element, Nesting>();
  for (let nesting = block.nesting; nesting; nesting = nesting.outer) original.set(nesting.element, nesting);
  let outer: Nesting | undefined;
  let inBox = false;
  for (const element of pathTo(block.element, undefined).reverse()) {
    if (frame.has(element) || (outer?.depth ?? 0) >= MAX_NESTING) continue;
    const own = original.get(element);
    const quotes = isQuote(element) && !(inBox && element.tag === 'blockquote');
    if (isQuote(element)) inBox = element.tag !== 'blockquote';
    if (!quotes && !own?.list) continue;
    const list = quotes ? undefined : (outer?.list ?? own?.list);
    const { marker, indent, flatLevel } = quotes ? { marker: '> ', indent: '> ', flatLevel: 0 } : (own as Nesting);
    outer = made.get(element) ?? { outer, marker, indent, list, element, depth: (outer?.depth ?? 0) + 1, flatLevel };
    made.set(element, outer);
  }
  return outer;
}

/** Removes the post's byline from a block in which only a `br` separates the byline from the text. */
function withoutByline(block: Block, index: number, { bylines }: FoundPost): Block {
  const keys = bylines
    .filter((line) => blockOf(line) === index && line.text.length < 2 * SENTENCE)
    .map(({ text }) => toKey(text));
  if (keys.length === 0) return block;
  const lines: Run[][] = [[]];
  for (const run of block.runs) if (lines.at(-1)?.push(run) && run.kind === 'break') lines.push([]);
  const textOf = (runs: Run[]): string => runs.map(({ kind, text }) => (kind === 'image' ? '' : text)).join('');
  const runs = lines.filter((line) => !keys.includes(toKey(textOf(line)))).flat();
  return runs.length > 0 && runs.length < block.runs.length ? copyBlock(block, { runs, text: textOf(runs) }) : block;
}

function underHeader(block: Block, depth: number): Block {
  if (block.kind !== 'heading') return block;
  // Some sites give each post's text the role of a heading, for screen readers to jump to.
  if (!(block.element.flags & HEADING)) return copyBlock(block, { kind: 'paragraph' });
  const level = levelInPost(block.level, depth);
  if (level) return copyBlock(block, { level });
  const runs = block.runs.map((run) => copyRun(run, { style: run.style | BOLD }));
  return copyBlock(block, { kind: 'paragraph', runs });
}

/** The thread's title: the last heading above the first post's text that has the page's title, or is an `h1`. */
function findTitle(blocks: Block[], end: number, title: string): number {
  const headings = [...blocks.keys()].slice(0, end + 1).filter((at) => blocks[at]?.kind === 'heading');
  const isMain = (at: number): boolean => at < end && blocks[at]?.level === 1;
  return (
    headings.findLast((at) => isMain(at) && blocks[at]?.text.includes(title)) ??
    headings.findLast((at) => blocks[at]?.text === title) ??
    headings.findLast(isMain) ??
    -1
  );
}

/**
 * What the model kept between and below the posts would read as part of the post above it. Page numbers and "18
 * answers" are dropped; a sentence stays, and a stretch with more prose stays whole.
 */
function clearGaps(posts: FoundPost[], blocks: Block[], kept: Uint8Array, first: number): void {
  const owned = new Set(posts.flatMap(({ candidate }) => candidate.blocks));
  let [start, prose] = [first, 0];
  for (let at = first; at <= blocks.length; at++) {
    const block = blocks[at];
    if (block && !owned.has(at)) {
      const unlinked = block.text.length - block.linked;
      if (kept[at] && (block.kind === 'code' || unlinked >= SENTENCE / 2)) prose += unlinked;
      continue;
    }
    for (let gap = start; gap < at && prose < 2 * SENTENCE; gap++) {
      const { text, linked } = blocks[gap] as Block;
      if (kept[gap] && (text.length - linked < SENTENCE || !isSentence(text))) kept[gap] = 0;
    }
    [start, prose] = [at + 1, 0];
  }
}

/** Gives kept text that follows a post, but is in none, a header of its own, lest it pass for that author's. */
function headStrayText(posts: FoundPost[], { blocks, kept, headers }: Revision): void {
  const owned = new Set(posts.flatMap(({ body }) => body.blocks));
  let isUnderName = false;
  blocks.forEach(({ kind, level }, at) => {
    if (!kept[at] || kind === 'image') return;
    if (owned.has(at)) isUnderName = true;
    else if (isUnderName) {
      if (kind !== 'heading' || level > 2) headers.set(at, formatPostHeading({}, 0));
      isUnderName = false;
    }
  });
}

function outermostQuote({ nesting }: Block): Element | undefined {
  let quote: Element | undefined;
  for (let outer = nesting; outer; outer = outer.outer) if (!outer.list) quote = outer.element;
  return quote;
}

function cutShort(block: Block): Block {
  const runs: Run[] = [];
  let room = OPENING;
  for (const run of block.runs) {
    const end = run.kind === 'text' && run.text.length > room ? run.text.lastIndexOf(' ', room) : run.text.length;
    // A script without spaces can be cut between any two characters.
    const text =
      end > 0 ? run.text.slice(0, end) : runs.length > 0 ? '' : [...run.text.slice(0, room + 1)].slice(0, -1).join('');
    runs.push(copyRun(run, { text }));
    room -= run.text.length;
    if (room <= 0) break;
  }
  runs.push(ELLIPSIS);
  return copyBlock(block, { runs, text: runs.map(({ text }) => text).join('') });
}

/**
 * A reply often quotes a whole earlier post. Where the page already has those very paragraphs, only their first words
 * are given again, then `[…]`.
 */
function shortenRepeatedQuotes(posts: FoundPost[], { blocks, kept }: Revision): void {
  const said = new Set<string>();
  const blockAt = (index: number): Block => blocks[index] as Block;
  for (const { body } of posts) {
    const texts = body.blocks.map((index) => blockAt(index).text);
    for (const [quote, members] of groupBy(body.blocks, (index) => outermostQuote(blockAt(index)))) {
      // A first line that ends in a colon says who is quoted.
      const words = blockAt(members[0] ?? 0).text.endsWith(':') ? members.slice(1) : members;
      const repeated = quote ? words.filter((index) => said.has(blockAt(index).text)) : [];
      const first = repeated.find((index) => blockAt(index).kind === 'paragraph');
      if (first === undefined || sumBy(repeated, (index) => blockAt(index).text.length) <= SHORT_QUOTE) continue;
      for (const index of repeated) if (index > first) kept[index] = 0;
      blocks[first] = cutShort(blockAt(first));
    }
    for (const text of texts) said.add(text);
  }
}

export function reviseThread(posts: FoundPost[], original: Block[], chosen: Uint8Array, pageTitle: string): Revision {
  const revision: Revision = { blocks: original.slice(), kept: chosen.slice(), headers: new Map() };
  const { blocks, kept, headers } = revision;
  const first = posts.find(({ body }) => body.blocks.length > 0)?.body.blocks[0] ?? 0;
  const title = findTitle(original, first, pageTitle);
  for (const { candidate } of posts) for (const index of candidate.blocks) if (index > title) kept[index] = 0;
  clearGaps(posts, original, kept, first);
  if (title >= 0) {
    // A breadcrumb or a bar for small screens repeats the title.
    for (let at = 0; at < first; at++) if (original[at]?.text === original[title]?.text) kept[at] = 0;
    blocks[title] = copyBlock(original[title] as Block, { level: 1, nesting: undefined });
    kept[title] = 1;
  }
  const depths = findDepths(posts);
  const entries = withReplyTo(posts.map((post, at) => ({ ...post.header, post, depth: depths[at] ?? 0 })));
  const nestings = new Map<Element, Nesting>();
  for (const { post, depth, ...header } of entries) {
    const { candidate, body, name } = post;
    const own = body.blocks.filter((index) => index > title);
    const frame = new Set(
      [candidate.element, name?.element].flatMap((element) => (element ? pathTo(element, undefined) : [])),
    );
    if (own[0] !== undefined) headers.set(own[0], formatPostHeading(header, depth));
    for (const index of own) {
      const block = withoutByline(original[index] as Block, index, post);
      blocks[index] = underHeader(copyBlock(block, { nesting: nestingInPost(block, frame, nestings) }), depth);
      kept[index] = 1;
    }
  }
  headStrayText(posts, revision);
  shortenRepeatedQuotes(posts, revision);
  return revision;
}

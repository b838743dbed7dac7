// The three ways to write a page: its main content, all of it, or what a CSS selector matches.
import type { WebError } from '../core/errors.js';
import { formatProduct, type Product } from '../core/metadata.js';
import { type Notice, omissionNotice } from '../core/notice.js';
import type { MainView } from '../core/page.js';
import { escapeText } from '../markdown/escape.js';
import type { Block } from './blocks/block.js';
import { DECLARED_NOTICE, type DeclaredText } from './declared-text.js';
import { dropControlLinks } from './main-content/control-links.js';
import { omitsContent } from './main-content/omission.js';
import { selectMain } from './main-content/select.js';
import type { Metadata } from './metadata/metadata.js';
import type { SegmentedPage } from './segmented-page.js';
import { reviseArticle } from './structure/articles/revise.js';
import { findListing, type ItemGrid } from './structure/listings/find-listing.js';
import { dropOtherProducts } from './structure/listings/other-products.js';
import { reviseListing } from './structure/listings/revise.js';
import { type Revision, withHeaders } from './structure/revision.js';
import { selectPart } from './structure/selector/select.js';
import { findThread } from './structure/threads/find-thread.js';
import { reviseThread } from './structure/threads/revise.js';
import { areMembers } from './structure/threads/thread.js';
import { type Written, write } from './write/write.js';

export interface WrittenView {
  /** The page whose blocks `kept`, `written` and `entries` are indexed by. */
  source: SegmentedPage;
  /** For each block, 1 if its words are in the text. */
  kept: Uint8Array;
  written: Written;
  /** The offset that a link to each block leads to, where that is not the block's start: a post's link leads to its header. */
  entries?: Int32Array;
  omittedLength: number;
  notices: Notice[];
  /** The selector matched nothing visible. */
  unmatched?: WebError;
}

/** Something is left out of nearly every page, so only a loss beyond both of these is worth a warning. */
const NOTABLE_CHARACTERS = 1000;
const NOTABLE_SHARE = 0.3;

function measureOmission(blocks: Block[], kept: Uint8Array): Pick<WrittenView, 'omittedLength' | 'notices'> {
  const total = blocks.reduce((sum, { text }) => sum + text.length, 0);
  const omitted = blocks.reduce((sum, { text }, at) => (kept[at] ? sum : sum + text.length), 0);
  const notices: Notice[] = [];
  if (omitted > 0 && omitted === total) notices.push(omissionNotice('no_main_content', { omitted, total }));
  else if (omitted >= NOTABLE_CHARACTERS && omitted >= total * NOTABLE_SHARE && omitsContent(blocks, kept))
    notices.push(omissionNotice('content_omitted', { omitted, total }));
  return { omittedLength: omitted, notices };
}

export function writeWhole(source: SegmentedPage): WrittenView {
  const kept = new Uint8Array(source.blocks.length).fill(1);
  return { source, kept, written: write(source.blocks, kept, source), omittedLength: 0, notices: [] };
}

export function writeSelected(page: SegmentedPage, html: string, selector: string): WrittenView {
  const { part, unmatched } = selectPart(page, html, selector);
  return { ...writeWhole(part), unmatched };
}

/** The blocks that the model keeps, revised if the page is a product's, an article with appendices, a thread or a listing. */
function chooseMain(page: SegmentedPage, { title, product, language = '' }: Metadata): Revision {
  const kept = selectMain(page);
  const unchanged = { blocks: page.blocks, kept, headers: new Map() };
  if (product) return { ...unchanged, kept: dropOtherProducts(page, kept) };
  const posts = findThread(page, kept, language);
  const article = reviseArticle(page, kept, posts);
  if (article) {
    const isOwn = ({ items }: ItemGrid): boolean => !items.some(({ card }) => article.appended[card.firstBlock]);
    const own = findListing(page, article.kept).filter(isOwn);
    return { ...reviseListing(own, page.blocks, article.kept), notices: article.notices };
  }
  const grids = areMembers(posts) ? [] : findListing(page, kept);
  // Product cards with a maker's name and a date look like posts, so a priced listing wins over a thread.
  if (posts.length > 0 && !grids.some(({ isPriced }) => isPriced)) return reviseThread(posts, page.blocks, kept, title);
  return grids.length > 0 ? reviseListing(grids, page.blocks, kept) : unchanged;
}

/**
 * Adds a product's facts to the Markdown, under its opening title or else at the top. The facts go into the text so
 * that a query and recall find them.
 */
function withProductLine(view: WrittenView, product: Product | undefined): WrittenView {
  const { text } = view.written;
  if (!product || !text) return view;
  const heading = /^# .*\n\n/.exec(text)?.[0] ?? '';
  const name = heading.includes(product.name ?? '') ? undefined : product.name;
  const facts = formatProduct({ ...product, name });
  if (facts.endsWith(': ')) return view;
  const line = `${escapeText(facts, { stars: true, underscores: true, tex: false })}\n\n`;
  return insert(view, heading.length, line);
}

function insert(view: WrittenView, at: number, added: string): WrittenView {
  const { text, starts, ends } = view.written;
  const shift = (offset: number): number => (offset >= at ? offset + added.length : offset);
  const written = {
    text: text.slice(0, at) + added + text.slice(at),
    starts: starts.map(shift),
    ends: ends.map((end) => (end === at ? end : shift(end))),
  };
  return { ...view, written, entries: view.entries?.map(shift) };
}

/** Adds text from the page's JSON-LD: after the last paragraph that `follows` accepts, or else under the title. */
export function withDeclaredText(view: WrittenView, { text, follows }: DeclaredText): WrittenView {
  if (text === '') return view;
  const { starts, ends } = view.written;
  const { blocks } = view.source;
  const isWritten = (at: number): boolean => (starts[at] ?? -1) >= 0;
  const opening = blocks.findLastIndex((block, at) => isWritten(at) && follows(block.text));
  const title = blocks.findIndex(({ kind, level }, at) => isWritten(at) && kind === 'heading' && level === 1);
  const end = ends[opening >= 0 ? opening : title];
  const notices = [...view.notices.filter(({ code }) => code !== 'no_main_content'), DECLARED_NOTICE];
  const added = end === undefined ? text + (view.written.text && '\n\n') : `\n\n${text}`;
  return insert({ ...view, notices }, end ?? 0, added);
}

export function writeMain(source: SegmentedPage, metadata: Metadata): WrittenView {
  const { blocks: chosen, kept, headers, moved = [], notices = [] } = chooseMain(source, metadata);
  const blocks = dropControlLinks(chosen, kept);
  const { entries, ...written } = withHeaders(write(blocks, kept, source), headers);
  for (const at of moved) kept[at] = 1;
  const view = { source: { ...source, blocks }, kept, written, entries, ...measureOmission(source.blocks, kept) };
  view.notices.unshift(...notices);
  return withProductLine(view, metadata.product);
}

/** The blocks that both views have with the same words. */
export function sharedBlocks(whole: WrittenView, main: WrittenView): MainView['blocks'] {
  const blocks: MainView['blocks'] = [];
  main.written.starts.forEach((start, at) => {
    const wholeStart = whole.written.starts[at] ?? -1;
    const isSame = start >= 0 && wholeStart >= 0 && main.source.blocks[at]?.text === whole.source.blocks[at]?.text;
    if (isSame) blocks.push([wholeStart, whole.written.ends[at] ?? 0, start, main.written.ends[at] ?? 0]);
  });
  return blocks;
}

import { type Block, copyBlock, type Layout } from './blocks/block.js';
import { segment } from './blocks/segmenter.js';
import { type Document, type Element, textOf } from './dom/tree.js';
import { keepVisible } from './dom/visible.js';
import { type HeadData, readHeadData } from './metadata/head-data.js';
import { type Hints, readHints } from './metadata/hints.js';
import type { InlineContext } from './write/inline.js';
import { UrlResolver } from './write/urls.js';

/** A page cut into blocks: all that choosing and writing need. */
export interface SegmentedPage extends Layout, InlineContext {
  document: Document;
  head: HeadData;
  hints: Hints;
}

function typesetsTex(element: Element): boolean {
  return element.tag === 'script' && /mathjax|katex/i.test(element.attribute('src') ?? textOf(element).slice(0, 200));
}

/** Some pages draw their title with a styled box, where a reader of the Markdown needs a heading. */
function promoteTitle(blocks: Block[], title: string): void {
  const isTitle = (block: Block): boolean => block.text === title && block.links === 0 && !block.nesting;
  const first = blocks.find((block) => block.kind === 'heading' || (block.kind === 'paragraph' && isTitle(block)));
  if (first?.kind !== 'paragraph' || blocks.length < 2) return;
  if (blocks.some((block) => block.kind === 'heading' && block.text === title)) return;
  blocks[blocks.indexOf(first)] = copyBlock(first, { kind: 'heading', level: 1 });
}

/** Prunes the document to what is visible, and cuts that into blocks. */
export function segmentPage(document: Document, url: string, urls = new UrlResolver(document, url)): SegmentedPage {
  const head = readHeadData(document);
  keepVisible(document);
  const { blocks, targets, entries, noteLinks } = segment(document.root);
  promoteTitle(blocks, head.title);
  const hints = readHints(head, document, urls);
  return { blocks, targets, entries, noteLinks, document, head, hints, urls, hasTex: document.head.some(typesetsTex) };
}

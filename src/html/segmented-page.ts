import type { Block, Layout } from './blocks/block.js';
import { segment } from './blocks/segmenter.js';
import { type Document, type Element, type Node, textOf } from './dom/tree.js';
import { keepVisible } from './dom/visible.js';
import { type HeadData, readHeadData } from './metadata/head-data.js';
import { type Hints, readHints } from './metadata/hints.js';
import type { InlineContext } from './write/inline.js';
import { UrlResolver } from './write/urls.js';

/** A page cut into blocks: all that is needed to choose the main content and to write Markdown. */
export interface SegmentedPage extends Layout, InlineContext {
  document: Document;
  head: HeadData;
  hints: Hints;
  /** Each block element that is hidden, with the children that it had. */
  hidden: Map<Element, Node[]>;
}

function typesetsTex(element: Element): boolean {
  return element.tag === 'script' && /mathjax|katex/i.test(element.attribute('src') ?? textOf(element).slice(0, 200));
}

/** Makes a heading of a paragraph that repeats the page's title before any heading, since some pages only style their title. */
function promoteTitle(blocks: Block[], title: string): void {
  const isTitle = (block: Block): boolean => block.text === title && block.links === 0 && !block.nesting;
  const first = blocks.find((block) => block.kind === 'heading' || (block.kind === 'paragraph' && isTitle(block)));
  if (first?.kind !== 'paragraph' || blocks.length < 2) return;
  if (blocks.some((block) => block.kind === 'heading' && block.text === title)) return;
  blocks[blocks.indexOf(first)] = { ...first, kind: 'heading', level: 1 };
}

/** Prunes the document to what is visible, and cuts that into blocks. */
export function segmentPage(document: Document, url: string, urls = new UrlResolver(document, url)): SegmentedPage {
  const head = readHeadData(document);
  const hidden = keepVisible(document);
  const layout = segment(document.root);
  promoteTitle(layout.blocks, head.title);
  const hints = readHints(head, document, urls);
  return { ...layout, document, head, hints, hidden, urls, hasTex: document.head.some(typesetsTex) };
}

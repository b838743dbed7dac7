import { lineEnd, type Span } from '../../core/page-text.js';
import type { MarkdownBlock } from '../../markdown/blocks.js';
import { type Visible, visibleIn, wordsSpan } from '../../markdown/visible.js';

/** A block as a reader sees it. */
export interface PlainBlock {
  block: MarkdownBlock;
  visible: Visible;
  /** The offset in the page of the source of `visible`. */
  offset: number;
}

/** One line of a block: `[start, end)` in the visible text, and `source` in the page. */
export interface PlainLine extends Span {
  source: Span;
}

export function toPlainBlock(text: string, block: MarkdownBlock): PlainBlock {
  const span = wordsSpan(block);
  return { block, visible: visibleIn(text, block, span), offset: span.start };
}

/** A block's lines. Visible text keeps its source's line breaks, so the nth lines of the two correspond. */
export function plainLines(text: string, { block, visible, offset }: PlainBlock): PlainLine[] {
  const lines: PlainLine[] = [];
  let sourceStart = block.kind === 'heading' ? block.start : offset;
  for (let start = 0, end = 0; start <= visible.text.length; start = end + 1) {
    end = lineEnd(visible.text, start);
    const source = { start: sourceStart, end: lineEnd(text, sourceStart) };
    lines.push({ start, end, source });
    sourceStart = source.end + 1;
  }
  return lines;
}

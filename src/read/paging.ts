import { characterStart, lastAtOrBefore, lineEnd, type Span, startOf } from '../core/page-text.js';
import { oneLine } from '../core/text.js';
import { fenceLines, type MarkdownBlock } from '../markdown/blocks.js';
import type { Structure } from '../markdown/structure.js';
import { withoutLinks } from '../markdown/visible.js';

/** The room for a repeated table header grows with its columns, so that names such as `sales_2020` stay apart. */
const TABLE_HEADER = { least: 500, most: 1500, perColumn: 30 };
/** Places to cut text, best first: after a line, a sentence, a word, an item of minified data. */
const BREAKS = [/^[\s\S]*\n/, /^[\s\S]*(?:[.!?]["')*]{0,2} |[。！？])/, /^[\s\S]*\s/, /^[\s\S]*[,;>}、，]/];

/** Where the part that opens `span` ends: at a block boundary if one lies in the second half of its room. */
export function partEnd(structure: Structure, span: Span, maxLength: number): number {
  const limit = span.start + maxLength;
  if (limit >= span.end) return span.end;
  const { blocks, page } = structure;
  const floor = span.start + Math.floor(maxLength / 2);
  const nearbyTerms = page.definitions.filter(({ start, termEnd }) => termEnd > floor && start < limit);
  let afterHeading: number | undefined;
  for (let index = lastAtOrBefore(blocks, limit, startOf); index > 0; index--) {
    const { start } = blocks[index] as MarkdownBlock;
    const previous = blocks[index - 1] as MarkdownBlock;
    if (start <= floor) break;
    const followsTerm = nearbyTerms.some((term) => term.start <= previous.start && previous.start < term.termEnd);
    if (previous.kind !== 'heading' && previous.kind !== 'marker' && !followsTerm) return start;
    afterHeading ??= start;
  }
  const block = structure.blockAt(limit);
  // Cutting a long block beats leaving its heading behind, once the part holds some of its body.
  if (afterHeading !== undefined && block && (limit >= block.end || limit <= lineEnd(page.text, block.bodyStart))) {
    return afterHeading;
  }
  // The closing fence takes a line of code with it.
  const isInClosingFence = block?.kind === 'fenced' && limit > block.bodyEnd && limit <= block.end;
  return textBreak(page.text, span.start, isInClosingFence && block.bodyEnd > floor ? block.bodyEnd : limit);
}

/** The best place to cut in the second half of `(start, limit]`. It is always past `start`, and between characters. */
export function textBreak(text: string, start: number, limit: number): number {
  const floor = start + Math.floor((limit - start) / 2);
  const room = text.slice(floor, limit);
  for (const pattern of BREAKS) {
    const length = pattern.exec(room)?.[0].length;
    if (length) return floor + length;
  }
  const end = characterStart(text, limit);
  return end > start ? end : limit + 1;
}

/** The fence or table header that text starting at `index` lacks. */
export function missingOpening(structure: Structure, index: number): string | undefined {
  const { text } = structure.page;
  const block = structure.blockAt(index);
  if (!block || index < block.bodyStart || index >= block.end) return undefined;
  if (block.kind === 'fenced') return fenceLines(text, block).opening;
  return block.kind === 'table' ? tableHeader(text.slice(block.start, block.bodyStart).trimEnd()) : undefined;
}

/** The fence that text ending at `index` lacks. */
export function missingClosing(structure: Structure, index: number): string | undefined {
  const block = structure.blockAt(index);
  const isInside = block?.kind === 'fenced' && index >= block.bodyStart && index < block.end;
  return isInside ? fenceLines(structure.page.text, block).closing : undefined;
}

/** The header as it stands, or else with its cells cut short. */
function tableHeader(header: string): string | undefined {
  if (header.length <= TABLE_HEADER.least) return header;
  const row = withoutLinks(header.slice(0, lineEnd(header, 0)), { kind: 'table' }).trim();
  const cells = row.replace(/^\||\|$/g, '').split(/(?<!\\)\|/);
  const room = Math.min(TABLE_HEADER.most, Math.max(TABLE_HEADER.least, cells.length * TABLE_HEADER.perColumn));
  const width = Math.floor((room - 3) / cells.length) - 3;
  if (width < 2) return undefined;
  return `|${cells.map((cell) => oneLine(cell, width)).join('|')}|\n|${'-|'.repeat(cells.length)}`;
}

import { lastAtOrBefore, lineEnd, type Span } from '../../core/page-text.js';
import type { MarkdownBlock } from '../../markdown/blocks.js';
import { isMadeOfLinks, sourceIndex, type Visible, visibleIn, wordsSpan } from '../../markdown/visible.js';
import { textBreak } from '../paging.js';
import type { Excerpt, ExcerptBlock } from './excerpts.js';

/** A paragraph, a list item, a table row, or a part of a long one. Offsets count from the excerpt's start. */
export interface Segment extends Span {
  block: ExcerptBlock & MarkdownBlock;
  /** Where the whole paragraph, item or row starts. */
  wholeStart: number;
  /** The segment's visible text, without link targets. */
  words: string;
  /** The segment is mostly links, as a line of an index or a list of downloads is. */
  isNavigation: boolean;
}

/** The least that a query returns: a segment, with the term or the few words that lead into it. */
export interface Chunk extends Span {
  segments: Segment[];
  /** The chunk's length in visible characters. */
  length: number;
}

const MAX_SEGMENT = 450;
/** A table row may be longer than other segments, since its cells mean little apart. */
const MAX_ROW = 900;
const MAX_CHUNK = 630;
const MAX_LEAD_IN = 100;
const MAX_LABEL = 40;
const SIGNATURE = /^[\w.:]+ ?\(/;
const MAX_INDEX_TERM = 60;

/** Cuts an excerpt into chunks of up to `maxLength` visible characters. Its heading is left out, unless alone. */
export function splitIntoChunks(excerpt: Excerpt, maxLength: number): Chunk[] {
  const { text, blocks, nameEnd } = excerpt;
  const references = excerpt.references && new Set(excerpt.references);
  const chunks: Chunk[] = [];
  for (const block of blocks) {
    if (block.kind === 'heading' && block.end === nameEnd && blocks.length > 1) continue;
    for (const segment of splitBlock(text, { ...block, level: 0, references }, maxLength)) {
      const last = chunks.at(-1);
      const { start, end, words } = segment;
      if (last && last.length + words.length <= Math.min(MAX_CHUNK, maxLength) && leadsInto(last, segment, nameEnd)) {
        last.segments.push(segment);
        last.end = end;
        last.length += words.length + 1;
      } else chunks.push({ start, end, segments: [segment], length: words.length });
    }
  }
  return chunks;
}

/** In JSON, the pointer of the value that holds the chunk. */
export function pointerOf({ segments }: Chunk): string | undefined {
  return segments[0]?.block.json?.pointer;
}

/** Whether the chunk needs `next`, being only a term, a signature, a label, or a lead-in that ends in a colon. */
function leadsInto({ segments, length }: Chunk, next: Segment, nameEnd: number): boolean {
  const { block, start, words, isNavigation } = segments.at(-1) as Segment;
  if (block === next.block) return false;
  if (start < nameEnd || block.kind === 'heading') return true;
  if (block.kind !== 'prose' || isNavigation) return false;
  if (/[:：]\s*$/.test(words.slice(-5))) return next.block.kind === 'fenced' || length < MAX_LEAD_IN;
  const isLabel = (segments.length === 1 && length < MAX_LABEL) || SIGNATURE.test(words);
  return isLabel && !block.group && !/[.!?。]\s*$/.test(words);
}

function* splitBlock(text: string, block: Segment['block'], maxLength: number): Generator<Segment> {
  const size = Math.min(block.kind === 'table' ? MAX_ROW : MAX_SEGMENT, maxLength);
  for (const whole of block.kind === 'table' ? splitRows(text, block) : [wordsSpan(block)]) {
    const visible = visibleIn(text, block, whole);
    const isNavigation =
      isMadeOfLinks(visible) || (block.kind === 'prose' && Boolean(block.group) && isIndexEntry(visible));
    for (let from = 0, to = 0; from < visible.text.length; from = to) {
      to = segmentEnd(visible.text, from, size);
      const words = visible.text.slice(from, to);
      if (words.trim() === '') continue;
      const start = whole.start + (from > 0 ? sourceCut(visible, from) : 0);
      const end = to < visible.text.length ? whole.start + sourceCut(visible, to) : whole.end;
      // The first and last segments take the fences with them.
      yield {
        start: start <= block.bodyStart ? block.start : start,
        end: end >= block.bodyEnd ? block.end : end,
        block,
        wholeStart: whole.start,
        words,
        isNavigation,
      };
    }
  }
}

/** Whether a line reads as an index entry: a term, a comma or colon, and links to the end of the line. */
function isIndexEntry({ text, markup, resumes }: Visible): boolean {
  const term = text.slice(0, resumes[markup.findIndex(({ link }) => link === 'opening')] ?? 0);
  return (
    markup.at(-1)?.link === 'target' &&
    resumes.at(-1) === text.length &&
    term.length <= MAX_INDEX_TERM &&
    /[,:] $/.test(term)
  );
}

/** Where the segment that starts at `from` ends. Segments get about equal sizes, so that the last is no stub. */
function segmentEnd(text: string, from: number, size: number): number {
  const left = text.length - from;
  if (left <= size) return text.length;
  return textBreak(text, from, from + Math.min(size, Math.ceil((1.25 * left) / Math.ceil(left / size))));
}

/** Where to cut the source for visible `index`: after the character before, so opening markup keeps its text. */
function sourceCut(visible: Visible, index: number): number {
  const next = visible.markup[lastAtOrBefore(visible.resumes, index - 1, Number) + 1];
  const before = sourceIndex(visible, index - 1);
  // The character before may stand for an entity or a `<br>`, which must not be cut in two.
  return next && next.start <= before ? next.end : before + 1;
}

function splitRows(text: string, table: MarkdownBlock): Span[] {
  const rows: Span[] = [];
  for (let start = table.start, end = 0; start < table.end; start = end + 1) {
    // The header goes with the first row.
    end = Math.min(lineEnd(text, Math.max(start, table.bodyStart)), table.end);
    rows.push({ start, end });
  }
  return rows;
}

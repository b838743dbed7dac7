// Whether a chunk ends where a reader could stop.
import type { Chunk, Segment } from './chunks.js';
import type { Excerpt } from './excerpts.js';

/** A chunk with the excerpt that its offsets count from. */
export interface PlacedChunk {
  excerpt: Excerpt;
  chunk: Chunk;
}

const SENTENCE_END = /[.!?。！？।؟]["'”’)\]）」*_`]*$/;

/** Whether the chunk is a lead-in whose block follows: it ends in a colon, or runs into code with no full stop. */
export function announces({ excerpt, chunk }: PlacedChunk): boolean {
  const { block, words } = chunk.segments.at(-1) as Segment;
  if (block.kind === 'fenced' || block.kind === 'table') return false;
  const next = excerpt.blocks.find(({ end }) => end > Math.max(chunk.end, block.end));
  if (!next && !excerpt.continues) return false;
  const ending = words.trimEnd().slice(-8);
  return /[:：]$/.test(ending) || (next?.kind === 'fenced' && chunk.end >= block.end && !SENTENCE_END.test(ending));
}

/** Whether the chunk stops inside a sentence, a table's row or a code block, or between a lead-in and its block. */
export function isUnfinished(placed: PlacedChunk): boolean {
  const { excerpt, chunk } = placed;
  const { block, words } = chunk.segments.at(-1) as Segment;
  const rest = excerpt.text.slice(chunk.end, block.end);
  const isInBlock = /\S/.test(rest) || (block.end === excerpt.text.length && excerpt.continues === 'block');
  if (!isInBlock) return announces(placed);
  if (block.kind === 'fenced') return true;
  if (block.kind === 'table') return !excerpt.text.slice(chunk.end - 1, chunk.end + 1).includes('\n');
  // A full stop before a small letter belongs to an abbreviation.
  return !SENTENCE_END.test(words.trimEnd().slice(-8)) || /^\s*\p{Ll}/u.test(rest);
}

/** Whether a passage that ends with the chunk stops inside a sentence, a code block or an entry. */
export function isCut(placed: PlacedChunk): boolean {
  const { entry, continues, text } = placed.excerpt;
  return isUnfinished(placed) || Boolean(entry && (continues || /\S/.test(text.slice(placed.chunk.end))));
}

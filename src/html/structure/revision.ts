import type { Notice } from '../../core/notice.js';
import type { Block } from '../blocks/block.js';
import type { Written } from '../write/write.js';

/** The main content as a thread or a listing has it. Blocks keep their indexes, so offsets still map between views. */
export interface Revision {
  blocks: Block[];
  kept: Uint8Array;
  /** Lines of Markdown to put above blocks, by the block's index. */
  headers: Map<number, string>;
  /** The blocks whose words are written as part of another block, as a price is in its item's line. */
  moved?: number[];
  notices?: Notice[];
}

/** Puts the headers into the text. `entries` is where a link to each block leads: to its header, if it has one. */
export function withHeaders(written: Written, headers: Map<number, string>): Written & { entries: Int32Array } {
  if (headers.size === 0) return { ...written, entries: written.starts };
  const starts = written.starts.slice();
  const ends = written.ends.slice();
  const entries = written.starts.slice();
  const parts: string[] = [];
  let [copied, shift, waiting] = [0, 0, ''];
  written.starts.forEach((start, at) => {
    const header = headers.get(at);
    if (header) waiting += `${header}\n\n`;
    if (start < 0) return;
    if (waiting) {
      parts.push(written.text.slice(copied, start), waiting);
      copied = start;
    }
    entries[at] = start + shift;
    shift += waiting.length;
    waiting = '';
    starts[at] = start + shift;
    ends[at] = (ends[at] ?? 0) + shift;
  });
  return { text: parts.join('') + written.text.slice(copied), starts, ends, entries };
}

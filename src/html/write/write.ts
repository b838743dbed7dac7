import { sumBy } from '../../core/collections.js';
import { enforce, MAX_MARKDOWN } from '../../core/limits.js';
import type { Anchor, Definition } from '../../core/page.js';
import { fencedCode } from '../../markdown/escape.js';
import { writeTable } from '../../markdown/table.js';
import type { Block, Layout, Nesting, Table } from '../blocks/block.js';
import { findEntries } from '../blocks/entries.js';
import { trailsParagraph } from '../blocks/links.js';
import { type InlineContext, writeInline } from './inline.js';

/** The Markdown, and where each block starts and ends in it; -1 for a block that was left out. */
export interface Written {
  text: string;
  starts: Int32Array;
  ends: Int32Array;
}

function tableText({ rows, hasHeader }: Table, context: InlineContext): string {
  const cells = rows.map((row) => row.map((runs) => writeInline(runs, context, '<br>')));
  const maxFilling = 10_000 + 20 * sumBy(rows, (row) => row.length);
  return writeTable(hasHeader ? cells : [[], ...cells], { isCompact: true, maxFilling });
}

function blockText(block: Block, context: InlineContext): string {
  if (block.table) return tableText(block.table, context);
  if (block.kind === 'math') return `$$${block.text}$$`;
  if (block.kind === 'code') return fencedCode(block.text, block.language);
  if (block.kind !== 'heading') return writeInline(block.runs, context, '\n');
  return `${'#'.repeat(block.level)} ${writeInline(block.runs, context, ' ').replace(/(?<=^| )#+$/, '\\$&')}`;
}

/** What goes before a line in `nesting`: markers on the first line of the block at `opening`, else indentation. */
function linePrefix(nesting: Nesting | undefined, opening: number): string {
  if (!nesting) return '';
  const { outer, element, marker, indent } = nesting;
  return linePrefix(outer, opening) + (element.firstBlock === opening ? marker : indent);
}

function separator(previous: Block, block: Block, index: number): string {
  let shared = block.nesting;
  while (shared && shared.element.firstBlock === index) shared = shared.outer;
  const { nesting } = block;
  if (nesting?.list && nesting !== shared && nesting.list === previous.nesting?.list) {
    // Only a list that counts from 1 may start right under a line of text.
    const startsList = nesting.depth > previous.nesting.depth;
    if (!startsList || nesting.marker.startsWith('- ') || nesting.marker.startsWith('1. ')) return '\n';
  }
  return `\n${linePrefix(shared, -1).trimEnd()}\n`;
}

/** Indents all lines but the first. */
function indentLater(text: string, indent: string): string {
  const lines = text.split('\n');
  enforce(lines.length * indent.length, MAX_MARKDOWN, 'characters of Markdown');
  const blank = indent.trimEnd();
  return lines.map((line, at) => (at === 0 ? line : line ? indent + line : blank)).join('\n');
}

export function write(blocks: Block[], kept: Uint8Array, context: InlineContext): Written {
  const starts = new Int32Array(blocks.length).fill(-1);
  const ends = starts.slice();
  let text = '';
  let previous: Block | undefined;
  for (const [index, block] of blocks.entries()) {
    if (!kept[index]) continue;
    let body = blockText(block, context);
    if (body === '') continue;
    if (block.nesting) {
      const indent = linePrefix(block.nesting, -1);
      if (body.includes('\n')) body = indentLater(body, indent);
      const prefix = linePrefix(block.nesting, index);
      // After an item's letter or checkbox, only text can go on the same line.
      const isLabelled = prefix.length > indent.length && block.kind !== 'paragraph' && block.kind !== 'image';
      body = isLabelled ? `${prefix.trimEnd()}\n${indent.trimEnd()}\n${indent}${body}` : prefix + body;
    }
    if (previous) text += separator(previous, block, index);
    starts[index] = text.length;
    text += body;
    ends[index] = text.length;
    enforce(text.length, MAX_MARKDOWN, 'characters of Markdown');
    previous = block;
  }
  return { text, starts, ends };
}

/** For each block, the first written block at or after it; the number of blocks if there is none. */
function nextWritten(starts: Int32Array): Int32Array {
  const next = new Int32Array(starts.length + 1).fill(starts.length);
  for (let at = starts.length - 1; at >= 0; at--) next[at] = starts[at] === -1 ? (next[at + 1] ?? 0) : at;
  return next;
}

export function anchorsOf({ blocks, targets }: Layout, { starts }: Written): Anchor[] {
  const next = nextWritten(starts);
  const anchors = new Map<string, Anchor>();
  for (const { id, first, element } of targets) {
    // A permalink beside its heading, and an id after the last words, belong to the block before.
    const before = blocks[first - 1];
    const isBeside = before?.kind === 'heading' && element.parent?.endBlock === first && element.size === 0;
    const own = isBeside || first === blocks.length ? first - 1 : first;
    const from = trailsParagraph(element) && own + 1 < blocks.length ? own + 1 : own;
    const block = next[from] ?? blocks.length;
    const index = starts[block];
    if (index === undefined || (block > from && block >= element.endBlock)) continue;
    // GitHub prefixes the ids in a README, and its script takes the prefix off again.
    for (const name of [id, id.replace(/^user-content-/, '')])
      if (!anchors.has(name)) anchors.set(name, { id: name, index });
  }
  return [...anchors.values()];
}

export function definitionsOf(layout: Layout, { starts, ends }: Written): Definition[] {
  const next = nextWritten(starts);
  const reach = new Int32Array(ends.length + 1);
  ends.forEach((end, at) => {
    reach[at + 1] = Math.max(end, reach[at] ?? 0);
  });
  return [...layout.entries, ...findEntries(layout)]
    .filter(({ first, termEnd }) => (next[first] ?? termEnd) < termEnd)
    .map(({ first, termEnd, end }) => ({
      start: starts[next[first] ?? 0] ?? 0,
      termEnd: reach[termEnd] ?? 0,
      end: reach[end] ?? 0,
    }))
    .sort((a, b) => a.start - b.start);
}

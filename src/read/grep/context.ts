import { characterStart, lastAtOrBefore, lineEnd, type Span, startOf } from '../../core/page-text.js';
import { oneLine, truncate } from '../../core/text.js';
import type { Structure } from '../../markdown/structure.js';
import { visibleIn } from '../../markdown/visible.js';
import { plainLines, toPlainBlock } from './lines.js';

interface ShownLine {
  /** The offset in the page of the line's start. */
  start: number;
  text: string;
}

const MAX_CONTEXT_LINE = 160;
const MAX_HEADER = 1000;

/** Reads the lines that are not blank on either side of a match. Each is trimmed at the end far from the match. */
export class ContextLines {
  readonly #structure: Structure;
  readonly #linesByBlock = new Map<number, ShownLine[]>();

  constructor(structure: Structure) {
    this.#structure = structure;
  }

  /** The first `amount` lines that start in `gap`, and where the rest of the gap starts. */
  after(gap: Span, amount: number): { lines: string[]; rest: number } {
    const found = this.#walk(gap, amount, 1);
    const lines = found.map(({ text }) =>
      text.length > MAX_CONTEXT_LINE ? `${truncate(text, MAX_CONTEXT_LINE)}…` : text,
    );
    return { lines, rest: (found.at(-1)?.start ?? gap.start - 1) + 1 };
  }

  /** The last `amount` lines that start in `gap`. */
  before(gap: Span, amount: number): string[] {
    return this.#walk(gap, amount, -1)
      .reverse()
      .map(({ text }) => {
        const excess = text.length - MAX_CONTEXT_LINE;
        return excess > 0 ? `…${text.slice(characterStart(text, excess))}` : text;
      });
  }

  /** The header row of the table in whose body `index` lies, unless it names no column. */
  headerAbove(index: number): string | undefined {
    const { text } = this.#structure.page;
    const block = this.#structure.blockAt(index);
    if (block?.kind !== 'table' || index < block.bodyStart || index >= block.end) return undefined;
    const header = visibleIn(text, block, { start: block.start, end: lineEnd(text, block.start) }).text;
    return /[^\s|]/.test(header) ? oneLine(header, MAX_HEADER) : undefined;
  }

  #walk(gap: Span, amount: number, step: 1 | -1): ShownLine[] {
    const { blocks } = this.#structure;
    const from = step > 0 ? gap.start : gap.end - 1;
    const found: ShownLine[] = [];
    for (let index = Math.max(0, lastAtOrBefore(blocks, from, startOf)); found.length < amount; index += step) {
      const block = blocks[index];
      if (!block || (step > 0 ? block.start >= gap.end : block.end < gap.start)) break;
      const lines = this.#readLines(index);
      let at = step > 0 ? lastAtOrBefore(lines, from - 1, startOf) + 1 : lastAtOrBefore(lines, from, startOf);
      for (let line = lines[at]; line && found.length < amount; line = lines[at]) {
        if (line.start < gap.start || line.start >= gap.end) return found;
        found.push(line);
        at += step;
      }
    }
    return found;
  }

  #readLines(index: number): ShownLine[] {
    const { blocks, page } = this.#structure;
    const block = blocks[index];
    let lines = this.#linesByBlock.get(index);
    if (!lines && block) {
      const plain = toPlainBlock(page.text, block);
      lines = plainLines(page.text, plain)
        .map(({ start, end, source }) => ({
          start: source.start,
          text: plain.visible.text.slice(start, end).trimEnd(),
        }))
        .filter(({ text }) => text !== '');
      this.#linesByBlock.set(index, lines);
    }
    return lines ?? [];
  }
}

import { enforce, MAX_BLOCKS } from '../../core/limits.js';
import { ANCHOR } from '../dom/tags.js';
import { descend, type Element } from '../dom/tree.js';
import type { Block, BlockKind, DefinitionRange, Layout, Nesting } from './block.js';
import { menuOf } from './landmarks.js';
import type { LineBuilder } from './line-builder.js';
import { findFootnoteId } from './links.js';

/** Collects finished lines as blocks, with the ids, footnote references and definitions that point into them. */
export class LayoutBuilder {
  readonly layout: Layout = { blocks: [], targets: [], entries: [], noteLinks: [] };
  /** The list item or quotation that new blocks are in. */
  nesting: Nesting | undefined;
  landmark: Element | undefined;
  readonly #openEntries = new Map<Element | undefined, DefinitionRange>();

  constructor(private readonly line: LineBuilder) {}

  /** Makes a block of the line, unless it is empty, and starts the next. */
  flush(kind: BlockKind = 'paragraph'): Block | undefined {
    const line = this.line;
    const runs = line.finish();
    if (runs.length === 0) return undefined;
    const text = line.plainText();
    // A lone run takes the collapsed text, so that the writer need not collapse its white space again.
    if (runs.length === 1 && runs[0]?.kind === 'text') runs[0].text = text;
    const isDrawn = text === '' && runs.some((run) => run.kind === 'image' || run.kind === 'embed');
    const block = this.add(isDrawn ? 'image' : kind, text);
    // A link around several blocks is written once.
    if (text !== '' && line.link) line.showsLink = false;
    line.clear();
    return block;
  }

  add(kind: BlockKind, text: string): Block | undefined {
    if (text === '' && kind !== 'image') return undefined;
    const { container: element, lead = element, links } = this.line;
    const { nesting } = this;
    const linked = Math.min(this.line.linked, text.length);
    // The line goes on using its array while that is empty.
    const runs = this.line.runs.length > 0 ? this.line.runs : [];
    const menu = kind === 'paragraph' ? menuOf(this.landmark, text.length, linked) : undefined;
    const block = {
      kind,
      element,
      lead,
      nesting,
      runs,
      text,
      linked,
      links,
      level: 0,
      language: '',
      table: undefined,
      menu,
    };
    enforce(this.layout.blocks.push(block), MAX_BLOCKS, 'paragraphs');
    return block;
  }

  recordTargets(element: Element): void {
    const first = this.layout.blocks.length;
    if (element.id) this.layout.targets.push({ id: element.id, first, element });
    if (!(element.flags & ANCHOR)) return;
    const name = element.attribute('name');
    if (name) this.layout.targets.push({ id: name, first, element });
    const note = findFootnoteId(element);
    if (note) this.layout.noteLinks.push({ id: note, block: first });
  }

  /** Records the ids inside an element whose children the segmenter does not walk. */
  recordTargetsInside(element: Element): void {
    if (element.elements === 0) return;
    descend(element, (node) => {
      if (typeof node !== 'string') this.recordTargets(node);
      return true;
    });
  }

  /** Makes a definition of a cell that has just ended, if it has a signature and then a description. */
  defineCell(cell: Element): void {
    const { blocks, entries } = this.layout;
    const term = blocks[cell.firstBlock];
    const end = blocks.length;
    if (!term || end - cell.firstBlock < 2 || term.runs.find(({ text }) => text.trim() !== '')?.kind !== 'code') return;
    // A function may have several signatures, which share a class.
    const { className } = term.element;
    let termEnd = cell.firstBlock + 1;
    while (className !== '' && termEnd < end - 1 && blocks[termEnd]?.element.className === className) termEnd++;
    entries.push({ first: cell.firstBlock, termEnd, end });
  }

  /** Adds the blocks of a `dt` or `dd` that has just ended to their definition. */
  define(element: Element): void {
    const end = this.layout.blocks.length;
    let entry = this.#openEntries.get(element.parent);
    if (element.tag === 'dt' && (!entry || entry.end > entry.termEnd || entry.end < element.firstBlock)) {
      entry = { first: element.firstBlock, termEnd: end, end };
      this.layout.entries.push(entry);
      this.#openEntries.set(element.parent, entry);
    }
    if (!entry) return;
    if (element.tag === 'dt') entry.termEnd = end;
    entry.end = end;
  }
}

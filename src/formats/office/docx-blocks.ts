// Word's paragraphs and tables as blocks of Markdown.

import { dropInvisible } from '../../core/text.js';
import { fencedCode } from '../../markdown/escape.js';
import { type StyledSpan, spanText, writeSpans } from '../../markdown/spans.js';
import { writeTable } from '../../markdown/table.js';
import type { DocxNumbering } from './docx-numbering.js';
import { isUnfilled, markUnfilled, RunReader, type StoryContext } from './docx-runs.js';
import { type Cascade, inherited } from './docx-styles.js';
import { checkLimit, MAX_CELLS } from './limits.js';
import { flattenBlocks, type ListBlock, writeParagraph } from './lists.js';
import { child, descendants, value, type XmlElement } from './xml.js';

export interface DocxBlockContext extends StoryContext {
  numbering: DocxNumbering;
  /** The blocks will be put on one line, as in a table's cell, so they take no block markup. */
  isInline?: boolean;
}

const CODE_STYLE = /^(?:source ?code|code(?: ?block)?|html ?preformatted|preformatted ?text)$/i;
const QUOTE_STYLE = /^(?:(?:intense ?|block ?)?quote|quotations|block ?text)$/i;
const BODY_OUTLINE_LEVEL = 9;
const MAX_COLUMNS = 1000;

function headingLevel(styleNames: string[], cascade: Cascade): number | undefined {
  if (/^title$/i.test(styleNames[0] ?? '')) return 1;
  const outline = Number(value(inherited(cascade, 'outlineLvl')));
  if (outline >= BODY_OUTLINE_LEVEL) return undefined;
  const named = styleNames.map((name) => /^heading ?([1-9])$/i.exec(name)?.[1]).find(Boolean);
  const level = outline >= 0 ? outline + 1 : Number(named);
  return level ? Math.min(6, level) : undefined;
}

class BlockReader {
  readonly #blocks: ListBlock[] = [];
  #codeLines: string[] = [];
  /** The text of paragraphs whose end was deleted as a tracked change. It joins the next one. */
  #carried: StyledSpan[] = [];

  constructor(private readonly context: DocxBlockContext) {}

  read(parent: XmlElement): void {
    const { omissions } = this.context;
    for (const element of parent.children) {
      const { name } = element;
      if (name === 'p') this.#readParagraph(element);
      else if (name === 'tbl') this.#readTable(element);
      else if (name === 'altChunk') this.#add({ text: omissions.markObject('embedded document') });
      else if (name === 'del' || name === 'moveFrom') omissions.add('tracked_changes');
      else if (name === 'sdt' && isUnfilled(element) && !descendants(element, 'tbl')[0])
        this.#add({ text: markUnfilled(element) });
      else if (!name.endsWith('Pr')) this.read(element);
    }
  }

  finish(): ListBlock[] {
    this.#add({ text: writeParagraph(writeSpans(this.#carried)) });
    return this.#blocks;
  }

  /** Ends the code before the block, if there is any. */
  #add(block: ListBlock): void {
    const code = this.#codeLines.join('\n').trimEnd();
    if (code) this.#blocks.push({ text: fencedCode(code) });
    this.#codeLines = [];
    if (block.text) this.#blocks.push(block);
  }

  #readParagraph(paragraph: XmlElement): void {
    const { styles, omissions } = this.context;
    const own = child(paragraph, 'pPr');
    const styleId = value(own, 'pStyle') ?? styles.defaultParagraph;
    const runs = new RunReader(this.context, styles.cascade(styleId, 'rPr'));
    runs.read(paragraph);
    for (const span of runs.spans) this.#carried.push(span);
    if (child(own, 'rPr', 'del') ?? child(own, 'rPr', 'moveFrom')) omissions.add('tracked_changes');
    else if (!child(own, 'rPr', 'vanish') || spanText(runs.spans).trim()) {
      this.#writeParagraph(this.#carried.splice(0), [own, ...styles.cascade(styleId, 'pPr')], styleId);
    }
    for (const anchored of runs.anchored) {
      if (typeof anchored === 'string') this.#add({ text: anchored });
      else this.read(anchored);
    }
  }

  #writeParagraph(spans: StyledSpan[], cascade: Cascade, styleId: string | undefined): void {
    const { styles, numbering, isInline } = this.context;
    const names = styles.names(styleId);
    const item = numbering.next(cascade, styleId);
    if (!isInline && !item && names.some((name) => CODE_STYLE.test(name))) {
      this.#codeLines.push(dropInvisible(spanText(spans)));
      return;
    }
    const level = headingLevel(names, cascade);
    const isQuote = names.some((name) => QUOTE_STYLE.test(name));
    const lines = writeSpans(level || isQuote ? spans.map((span) => ({ ...span, emphasis: undefined })) : spans);
    // A paragraph with no text still shows its number, as in a table's first column.
    if (lines.length === 0) this.#add({ text: isInline ? (item?.label ?? '') : '' });
    else if (isInline) this.#add({ text: lines.join('\n'), item });
    else if (level) this.#add({ text: ['#'.repeat(level), item?.label, ...lines].filter(Boolean).join(' ') });
    else
      this.#add({ text: isQuote && !item ? writeParagraph(lines).replace(/^/gm, '> ') : writeParagraph(lines), item });
  }

  #readTable(table: XmlElement): void {
    const { omissions, isInline } = this.context;
    const rows = descendants(table, 'tr').filter((row) => {
      const isDeleted = child(row, 'trPr', 'del');
      if (isDeleted) omissions.add('tracked_changes');
      return !isDeleted;
    });
    // A table of one cell is a frame around ordinary text.
    if (rows.length === 1 && descendants(rows[0], 'tc').length === 1) {
      this.read(rows[0] as XmlElement);
      return;
    }
    const grid: string[][] = [];
    for (const row of rows) {
      grid.push(this.#readRow(row, grid.at(-1) ?? []));
      checkLimit(grid.length * (grid.at(-1)?.length ?? 0), MAX_CELLS, 'cells in one table');
    }
    const filled = grid.filter((cells) => cells.some(Boolean));
    this.#add({
      text: isInline
        ? filled.map((cells) => cells.slice(0, cells.findLastIndex(Boolean) + 1).join('; ')).join('\n')
        : writeTable(filled),
    });
  }

  /** A merged cell's value is repeated in each place that it covers, unless it is the whole row. */
  #readRow(row: XmlElement, above: string[]): string[] {
    const span = (stated: string | undefined): number =>
      Math.min(MAX_COLUMNS, Math.max(0, Math.trunc(Number(stated)) || 0));
    const texts: string[] = Array(span(value(row, 'trPr', 'gridBefore'))).fill('');
    const controls = descendants(row, 'sdt', 'tc').filter((each) => each.name === 'sdt' && isUnfilled(each));
    const prompts = new Map(controls.map((control) => [child(control, 'sdtContent', 'tc'), markUnfilled(control)]));
    const cells = descendants(row, 'tc');
    for (const cell of cells) {
      const continues = (name: string): boolean => {
        const merge = child(cell, 'tcPr', name);
        return merge !== undefined && merge.attributes.val !== 'restart';
      };
      const merged = continues('vMerge') ? above[texts.length] : continues('hMerge') ? texts.at(-1) : undefined;
      const text = merged || prompts.get(cell) || flattenBlocks(readBlocks(cell, { ...this.context, isInline: true }));
      const width = cells.length === 1 ? 1 : span(value(cell, 'tcPr', 'gridSpan')) || 1;
      for (let count = 0; count < width; count++) texts.push(text);
      checkLimit(texts.length, MAX_CELLS, 'cells in one table');
    }
    return texts;
  }
}

export function readBlocks(parent: XmlElement | undefined, context: DocxBlockContext): ListBlock[] {
  const reader = new BlockReader(context);
  if (parent) reader.read(parent);
  return reader.finish();
}

import { lastAtOrBefore, lineEnd, type Span, startOf } from '../core/page-text.js';
import { fenceLines, type MarkdownBlock } from './blocks.js';
import { type BlockContext, inlineMarkup, type Markup } from './inline.js';

/** What a reader sees of some Markdown. It has the same lines as its source. */
export interface Visible {
  text: string;
  /** What was taken out, in order, with offsets in the source. */
  markup: Markup[];
  /** For each piece of markup, the offset in `text` just after it. */
  resumes: number[];
}

const LINE_OPENING = /^(?:[ \t>]|[-*+][ \t]){0,200}(?:#{1,6} )?/;
const TABLE_DELIMITER = /^[\s|:>-]*$/;
const MOSTLY = 0.7;
const ODD_SPACES = /[\u00a0\u2000-\u200a\u202f]/g;

export function toPlainText(source: string, context: BlockContext = { kind: 'prose' }): Visible {
  const lines = context.kind === 'heading' ? [] : lineMarkup(source, context.kind === 'table');
  const visible = apply(source, lines.concat(inlineMarkup(source, context)));
  return { ...visible, text: visible.text.replace(ODD_SPACES, ' ') };
}

/** The part of a block that holds words: no fences, and no marks of a heading. */
export function wordsSpan(block: MarkdownBlock): Span {
  if (block.kind === 'marker') return { start: block.start, end: block.start };
  return block.kind === 'table' ? block : { start: block.bodyStart, end: block.bodyEnd };
}

export function isExact(block: MarkdownBlock): boolean {
  return block.kind === 'fenced' || block.kind === 'verbatim';
}

/** What a reader sees of `span`, which lies in `block`. Code is seen as it is. */
export function visibleIn(text: string, block: MarkdownBlock, span: Span): Visible {
  const source = text.slice(span.start, span.end);
  if (!isExact(block)) return toPlainText(source, block);
  const margin = block.kind === 'fenced' ? fenceLines(text, block).closing.search(/[`~$]/) : 0;
  return margin > 0 ? withoutMargin(source, margin) : { text: source, markup: [], resumes: [] };
}

/** The offset in the source of the character at `index` in the visible text. */
export function sourceIndex({ markup, resumes }: Visible, index: number): number {
  const last = lastAtOrBefore(resumes, index, Number);
  return (markup[last]?.end ?? 0) + index - (resumes[last] ?? 0);
}

/** The link target that holds `index` of the source, if one does. */
export function targetAt({ markup }: Visible, index: number): Span | undefined {
  const piece = markup[lastAtOrBefore(markup, index, startOf)];
  return piece?.link === 'target' && index < piece.end ? piece : undefined;
}

/** Whether most of the text is inside links, as in a table of contents or a list of downloads. */
export function isMadeOfLinks({ text, markup, resumes }: Visible): boolean {
  let linked = 0;
  let opening: number | undefined;
  for (const [index, { link }] of markup.entries()) {
    if (link === 'opening') opening ??= resumes[index];
    else if (link === 'target' && opening !== undefined) {
      linked += (resumes[index] ?? 0) - opening;
      opening = undefined;
    }
  }
  return linked > MOSTLY * text.length;
}

/** Markdown with each link and image reduced to its text. */
export function withoutLinks(source: string, context: BlockContext): string {
  const links = inlineMarkup(source, context).filter((piece) => piece.link);
  return apply(source, links).text;
}

/** Code in a list or a quote, less the indentation or quote marks that put it there. */
function withoutMargin(code: string, width: number): Visible {
  const margins = [...code.matchAll(new RegExp(`(?<![^\\n])[ \\t>]{1,${width}}`, 'g'))];
  return apply(
    code,
    margins.map(({ 0: margin, index }) => ({ start: index, end: index + margin.length, shown: '' })),
  );
}

/** Indentation, quote marks and bullets; in a table, also the outer pipes and the row of dashes. */
function lineMarkup(source: string, inTable: boolean): Markup[] {
  const found: Markup[] = [];
  for (let start = 0, end = 0; start < source.length; start = end + 1) {
    end = lineEnd(source, start);
    const line = source.slice(start, end).trimEnd();
    let opening = LINE_OPENING.exec(line)?.[0].length ?? 0;
    let closing = line.length;
    if (inTable && line.includes('--') && TABLE_DELIMITER.test(line)) opening = closing;
    else if (inTable) {
      if (line[opening] === '|') opening = line.length - line.slice(opening + 1).trimStart().length;
      if (line.endsWith('|') && !line.endsWith('\\|')) closing = Math.max(opening, line.slice(0, -1).trimEnd().length);
    }
    if (opening > 0) found.push({ start, end: start + opening, shown: '' });
    if (start + closing < end && (inTable || end < source.length))
      found.push({ start: start + closing, end, shown: '' });
  }
  return found;
}

function apply(source: string, found: Markup[]): Visible {
  const markup: Markup[] = [];
  const resumes: number[] = [];
  let text = '';
  let at = 0;
  for (const piece of found.sort((a, b) => a.start - b.start)) {
    if (piece.end <= at) continue;
    text += source.slice(at, Math.max(at, piece.start)) + piece.shown;
    at = piece.end;
    markup.push(piece);
    resumes.push(text.length);
  }
  return { text: text + source.slice(at), markup, resumes };
}

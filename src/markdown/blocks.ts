import { lineEnd, type PageText, type Span } from '../core/page-text.js';

/** `verbatim` is text in which Markdown means nothing; `marker` is a rule or a PDF page marker, which has no words. */
type BlockKind = 'heading' | 'prose' | 'fenced' | 'table' | 'verbatim' | 'marker';

/** Whole lines, without the last line break. */
export interface MarkdownBlock extends Span {
  kind: BlockKind;
  /** The body is a heading's words, the code between fences or the rows under a table's header; else the block. */
  bodyStart: number;
  bodyEnd: number;
  /** Of a heading, 1 to 6; else 0. */
  level: number;
  /** The labels of the page's reference links, in lower case, if it has any. */
  references?: ReadonlySet<string>;
}

/** The indentation, quote marks and list markers before a line's own text. */
export const CONTAINER = /^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]){0,200}/;
export const PAGE_MARKER = /^<!-- page (\d+)(?:, OCR|, scanned and not read)? -->\s*$/;

const FRONT_MATTER =
  /^\ufeff?(---|\+\+\+)[ \t]*\r?\n(?=(?:#.*\r?\n){0,20}["'\w-]+ ?[:=])[\s\S]{0,20000}?\n(?:\1|\.\.\.)[ \t]*(?=\r?\n|$)/;
const OPENING_FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,}|\$\$(?=\s*$))/;
const HEADING_MARK = /^\ufeff? {0,3}(#{1,6})(?:[ \t]+|$)/;
const HEADING_TAIL = /(?:[ \t]#{1,20})?(?:[ \t]\{ ?#[^\s{}]{1,200} ?\})?$/;
const UNDERLINE = /^ {0,3}(?:=+|-{2,})$/;
const RULE = /^ {0,3}([-*_])(?: {0,3}\1){2,200}$/;
const TABLE_DELIMITER = /^[ \t>]{0,200}[|:-][ \t|:-]*$/;
const REFERENCE_DEFINITION = /^\[(?!\^)([^[\]]{1,200})\]:/;
const MAX_UNDERLINED_HEADING = 300;

/** The YAML or TOML block that opens a text, with its delimiters. Empty if there is none. */
export function frontMatterOf(text: string): string {
  return FRONT_MATTER.exec(text)?.[0] ?? '';
}

/** Splits a page into blocks in one pass. Each list item is a block of its own. */
export function scanBlocks({ text, isMarkdown }: Pick<PageText, 'text' | 'isMarkdown'>): MarkdownBlock[] {
  const blocks: MarkdownBlock[] = [];
  const frontMatter = isMarkdown ? frontMatterOf(text).length : 0;
  if (frontMatter > 0) blocks.push(block('verbatim', 0, frontMatter));
  let open: MarkdownBlock | undefined;
  let inList = false;
  const references = new Set<string>();

  for (let start = frontMatter, next = 0; start < text.length; start = next) {
    next = lineEnd(text, start) + 1;
    const line = text.slice(start, next - 1).trimEnd();
    const end = next - (text[next - 2] === '\r' ? 2 : 1);
    const prefix = isMarkdown ? (CONTAINER.exec(line)?.[0] ?? '') : '';
    const startsItem = prefix !== '' && /[^ \t>]/.test(prefix);
    if (line.length === prefix.length && !startsItem) {
      open = undefined;
      continue;
    }
    const isIndentedCode = !inList && open?.kind !== 'prose' && /^(?: {4}|\t)/.test(prefix);
    if (startsItem && !isIndentedCode) inList = true;
    else if (prefix === '' && !open) inList = false;

    const own = isMarkdown ? selfContained(text, start, end, line, prefix) : undefined;
    if (open?.kind === 'prose' && UNDERLINE.test(line) && canBeUnderlined(text, open)) {
      Object.assign(open, { kind: 'heading', end, level: line.endsWith('=') ? 1 : 2 });
      open = undefined;
    } else if (own) {
      blocks.push(own);
      open = undefined;
      next = lineEnd(text, own.end) + 1;
    } else if (isMarkdown && open?.kind !== 'table' && line.includes('|') && isTableDelimiter(text, next)) {
      const delimiterEnd = lineEnd(text, next);
      next = delimiterEnd + 1;
      open = { ...block('table', start, delimiterEnd), bodyStart: Math.min(next, text.length) };
      blocks.push(open);
    } else {
      const label = isMarkdown && line.startsWith('[') && REFERENCE_DEFINITION.exec(line)?.[1];
      if (label) references.add(label.toLowerCase());
      const kind = !isMarkdown || isIndentedCode ? 'verbatim' : 'prose';
      const continues = open?.kind === 'table' ? line.includes('|') : open?.kind === kind;
      if (open && continues && (!startsItem || kind === 'verbatim')) open.end = open.bodyEnd = end;
      else {
        open = block(kind, start, end);
        blocks.push(open);
      }
    }
  }
  if (references.size > 0) for (const each of blocks) each.references = references;
  return blocks;
}

/** The lines that open and close a fenced block, for text that is cut inside it. */
export function fenceLines(text: string, fenced: MarkdownBlock): { opening: string; closing: string } {
  const line = text.slice(fenced.start, fenced.bodyStart).trimEnd();
  const prefix = CONTAINER.exec(line)?.[0] ?? '';
  const [, fence = '', language = ''] = /^([`~$]+) ?([\w+#.-]{0,30})/.exec(line.slice(prefix.length)) ?? [];
  const closing = prefix.replace(/[^\t>]/g, ' ') + fence.slice(0, 100);
  return { opening: closing + language, closing };
}

function block(kind: BlockKind, start: number, end: number): MarkdownBlock {
  return { kind, start, end, bodyStart: start, bodyEnd: end, level: 0 };
}

/** The block that starts on this line whatever came before it, if there is one. */
function selfContained(
  text: string,
  start: number,
  end: number,
  line: string,
  prefix: string,
): MarkdownBlock | undefined {
  const first = line.charAt(prefix.length);
  if (!'`~$#<-*_\ufeff'.includes(first)) return undefined;
  if (RULE.test(line) || PAGE_MARKER.test(line)) return block('marker', start, end);
  const fence = OPENING_FENCE.exec(line.slice(prefix.length))?.[0];
  if (fence) return fencedBlock(text, start, prefix, fence);
  const [mark, hashes = ''] = HEADING_MARK.exec(line) ?? [];
  if (!mark) return undefined;
  const bodyEnd = start + line.length - (HEADING_TAIL.exec(line.slice(-250))?.[0].length ?? 0);
  const bodyStart = Math.min(start + mark.length, bodyEnd);
  return { kind: 'heading', start, end, bodyStart, bodyEnd, level: hashes.length };
}

function fencedBlock(text: string, start: number, prefix: string, fence: string): MarkdownBlock {
  const quotes = prefix.split('>').length;
  const opensItem = /[^ \t>]/.test(prefix);
  const bodyStart = Math.min(lineEnd(text, start) + 1, text.length);
  const opening = { ...block('fenced', start, bodyStart), bodyStart };
  const upTo = (bodyEnd: number, end: number): MarkdownBlock => ({ ...opening, end, bodyEnd });
  for (let at = bodyStart, end = 0; at < text.length; at = end + 1) {
    end = lineEnd(text, at);
    const line = text.slice(at, end);
    // Code ends with the quote or list item that it opened in, and a formula with its paragraph.
    const hasLeft = quotes > 1 ? !/^\s*>/.test(line) : opensItem && /^[^\s`~]/.test(line);
    if (hasLeft || (fence === '$$' && line.trim() === '')) return upTo(at - 1, at - 1);
    const indent = line.indexOf(fence);
    if (indent < 0 || indent > prefix.length + 3 || !/^[ \t>]*(?:`+|~+|\$\$)\s*$/.test(line)) continue;
    if (line.split('>').length === quotes) return upTo(Math.max(bodyStart, at - 1), end);
  }
  return upTo(text.length, text.length);
}

function canBeUnderlined(text: string, paragraph: MarkdownBlock): boolean {
  if (paragraph.end - paragraph.start > MAX_UNDERLINED_HEADING) return false;
  const words = text.slice(paragraph.start, paragraph.end);
  return !/^\s*(?:>|[-*+]\s)/.test(words);
}

function isTableDelimiter(text: string, start: number): boolean {
  const line = text.slice(start, lineEnd(text, start)).trimEnd();
  return line.includes('|') && line.includes('-') && TABLE_DELIMITER.test(line);
}

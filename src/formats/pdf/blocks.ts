import { escapeLineStart, fencedCode } from '../../markdown/escape.js';
import { type StyledSpan, writeSpans } from '../../markdown/spans.js';
import { writeTable } from '../../markdown/table.js';
import { isRightToLeft } from './lines.js';
import { LEADER, LIST_MARKER, type PdfTable, tableAt } from './tables.js';
import type { PdfLine } from './types.js';
import type { Unwrapper } from './wrapping.js';

const BULLET = /^[•◦▪▫■●○‣⁃∙\ue000-\uf8ff] ?/;
const MAX_CODE_GAP = 80;
/** In font sizes. */
const MIN_PROSE_WIDTH = 18;

/** How far `line` sits below `above`, in font sizes. */
function drop(above: PdfLine, line: PdfLine): number {
  return (line.y - above.y) / Math.max(above.size, line.size);
}

/** The usual distance between the lines of a paragraph, in font sizes. */
export function measureLeading(pages: PdfLine[][]): number {
  const drops = pages
    .flatMap((lines) => lines.slice(1).map((line, index) => drop(lines[index] as PdfLine, line)))
    .filter((distance) => distance > 0.8 && distance < 3)
    .sort((a, b) => a - b);
  return drops.length < 8 ? 1.2 : (drops[Math.floor(drops.length / 4)] ?? 1.2);
}

function renderInline(spans: StyledSpan[]): string {
  return writeSpans(spans).join(' ');
}

function renderTable({ rows }: Pick<PdfTable, 'rows'>, unwrapper: Unwrapper): string {
  return writeTable(rows.map((row) => row.map((cell) => renderInline(unwrapper.join(cell)))));
}

function renderCode(lines: PdfLine[], leading: number): string {
  const left = lines.reduce((least, line) => Math.min(least, line.x), Number.POSITIVE_INFINITY);
  const texts = lines.map((line, index) => {
    const pitch = line.size * 0.6;
    const [sample] = line.cells[0]?.runs ?? [];
    const advance = sample?.isMonospace ? (sample.right - sample.x) / sample.text.length : pitch;
    let edge = left;
    let text = drop(lines[index - 1] ?? line, line) > leading * 1.5 ? '\n' : '';
    for (const run of line.cells.flatMap((cell) => cell.runs)) {
      text += ' '.repeat(Math.min(MAX_CODE_GAP, Math.max(0, Math.round((run.x - edge) / advance)))) + run.text;
      edge = run.right;
    }
    return text;
  });
  const code = texts.join('\n');
  return fencedCode(code);
}

/** Whether `line` broke only because the first word of `next` did not fit. */
function wraps(line: PdfLine, next: PdfLine, block: { x: number; right: number }): boolean {
  if (LEADER.test(line.text) || BULLET.test(next.text) || line.right - line.x < 8 * line.size) return false;
  if (LIST_MARKER.test(next.text) && (/[.:;]$/.test(line.text) || LIST_MARKER.test(line.text))) return false;
  // In a short block, such as an address, the longest line looks full though it ends where it was meant to.
  if (block.right - block.x < MIN_PROSE_WIDTH * line.size && /^[\p{Lu}\d]/u.test(next.text)) return false;
  const room = isRightToLeft(line.text) ? line.x - block.x : block.right - line.right;
  const firstWord = /^[^\s\u3000-\u9fff]*/.exec(next.text)?.[0].length ?? 0;
  return room < ((next.right - next.x) / next.text.length) * (firstWord + 1) + 2 * line.size;
}

function renderProse(lines: PdfLine[], unwrapper: Unwrapper): string {
  const block = {
    x: lines.reduce((least, line) => Math.min(least, line.x), Number.POSITIVE_INFINITY),
    right: lines.reduce((most, line) => Math.max(most, line.right), Number.NEGATIVE_INFINITY),
  };
  const sentences: PdfLine[][] = [];
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1];
    if (above && wraps(above, line, block)) sentences.at(-1)?.push(line);
    else sentences.push([line]);
  }
  return sentences
    .map((wrapped) => renderInline(unwrapper.join(wrapped)).replace(LEADER, ' … '))
    .map((text) => (LIST_MARKER.test(text) ? text : escapeLineStart(text)).replace(BULLET, '- '))
    .join('\n');
}

function continuesProse(above: PdfLine, line: PdfLine, below: PdfLine | undefined, leading: number): boolean {
  if (line.table || line.rotation !== above.rotation) return false;
  const distance = drop(above, line);
  if (distance < -0.5 || distance > leading * 1.25 || Math.abs(line.size - above.size) > 0.15 * line.size) return false;
  // One line in a typewriter font may be a long name that wrapped; two, or one after a colon, are code.
  if (line.isMonospace && (above.text.endsWith(':') || below?.isMonospace)) return false;
  const indent = (line.x - above.x) / line.size;
  const opensParagraph = indent > 0.7 && indent < 4 && /[.!?:。”"]$/.test(above.text) && !LIST_MARKER.test(above.text);
  return !opensParagraph || (below !== undefined && below.x >= line.x - 1);
}

/** One page's lines as Markdown blocks. */
export function writeBlocks(lines: PdfLine[], style: { leading: number; unwrapper: Unwrapper }): string[] {
  const { leading, unwrapper } = style;
  const blocks: string[] = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    const first = lines[start] as PdfLine;
    const table = first.level || first.table ? undefined : tableAt(lines, start);
    const takeWhile = (belongs: (above: PdfLine, line: PdfLine) => boolean): PdfLine[] => {
      for (let line = lines[end]; line && !line.level && belongs(lines[end - 1] as PdfLine, line); line = lines[end])
        end++;
      return lines.slice(start, end);
    };
    if (first.table) blocks.push(renderTable(first.table, unwrapper));
    else if (first.level) blocks.push(`${'#'.repeat(first.level)} ${renderInline(first.spans)}`);
    else if (table) {
      blocks.push(renderTable(table, unwrapper));
      end = start + table.lineCount;
    } else if (first.isMonospace) {
      const code = takeWhile((above, line) => line.isMonospace && Math.abs(drop(above, line)) < leading * 3.5);
      blocks.push(renderCode(code, leading));
    } else {
      const prose = takeWhile(
        (above, line) => continuesProse(above, line, lines[end + 1], leading) && !tableAt(lines, end),
      );
      blocks.push(renderProse(prose, unwrapper));
    }
  }
  return blocks;
}

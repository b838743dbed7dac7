import { escapeLineStart } from '../../markdown/escape.js';
import { writeSpans } from '../../markdown/spans.js';
import { drop, runsOn } from './leading.js';
import { isRightToLeft } from './lines.js';
import { bulletOf, type ListNesting } from './lists.js';
import { LEADER, LIST_MARKER } from './tables.js';
import { OUT_OF_FLOW_ROTATION, type PdfLine } from './types.js';
import type { Unwrapper } from './wrapping.js';

/** In font sizes. */
const MIN_PROSE_WIDTH = 18;
const MAX_TAB_MISS = 0.02;

interface Margins {
  x: number;
  right: number;
}

/** Whether `line` heads the column after that of `above`. */
function headsNextColumn(above: PdfLine, line: PdfLine): boolean {
  return drop(above, line) < -0.5 && (isRightToLeft(line.text) ? line.right < above.x : line.x > above.right);
}

/** Whether a line opens with a footnote's number or sign, raised or set apart from the note. */
function opensFootnote({ spans, cells }: PdfLine): boolean {
  const mark = spans[0]?.script === 'sup' ? spans[0].text : cells.length === 2 ? cells[0]?.text : undefined;
  return /^(?:\d{1,3}|[*†‡§]+)$/.test(mark ?? '');
}

/** Whether a line is an entry in the contents, which reaches the margin only with its page number. */
function endsInPageNumber({ cells, size }: PdfLine): boolean {
  const [title, number] = cells.slice(-2);
  return Boolean(title && number && number.x - title.right > 2 * size && /^(?:\d+|[ivxl]+)$/.test(number.text));
}

/** Whether `line` jumps a gap to a tab stop at which `other` starts a run too, as terms with their descriptions do. */
function sharesTabStop(line: PdfLine, other: PdfLine): boolean {
  const isAt = (a: { x: number }, b: { x: number }): boolean => Math.abs(a.x - b.x) < MAX_TAB_MISS * line.size;
  const [, stop, third] = line.cells;
  // A loosely justified line has several wide gaps, and one may line up by chance.
  return (
    stop !== undefined &&
    !third &&
    isAt(line, other) &&
    other.cells.some(({ runs }) => runs.some((run) => isAt(run, stop)))
  );
}

/** Whether `line` broke only because the first word of `next` did not fit. */
function wraps(line: PdfLine, next: PdfLine, margins: Margins): boolean {
  if (LEADER.test(line.text) || bulletOf(next) || opensFootnote(next) || line.right - line.x < 8 * line.size)
    return false;
  // A row of values that was not taken for a table keeps its own line.
  const [before, last] = line.cells.slice(-2);
  if (before && last && last.x - before.right > 4 * line.size) return false;
  if (endsInPageNumber(line) || sharesTabStop(line, next) || sharesTabStop(next, line)) return false;
  if (LIST_MARKER.test(next.text) && (/[.:;]$/.test(line.text) || LIST_MARKER.test(line.text))) return false;
  // In a short block, such as an address, the longest line looks full though it ends where it was meant to.
  if (margins.right - margins.x < MIN_PROSE_WIDTH * line.size && /^[\p{Lu}\d]/u.test(next.text)) return false;
  // Beside a picture the lines are shorter than the paragraph is wide.
  if (runsOn(line, next) && Math.abs(line.right - line.x - (next.right - next.x)) < line.size / 4) return true;
  const room = isRightToLeft(line.text) ? line.x - margins.x : margins.right - line.right;
  const firstWord = /^[^\s\u3000-\u9fff]*/.exec(next.text)?.[0].length ?? 0;
  return room < ((next.right - next.x) / next.text.length) * (firstWord + 1) + 2 * line.size;
}

/** For each line of a paragraph, the margins of the column that the line is in. */
function marginsOf(lines: PdfLine[]): Margins[] {
  let margins: Margins | undefined;
  return lines.map((line, index) => {
    if (!margins || headsNextColumn(lines[index - 1] ?? line, line)) margins = { x: line.x, right: line.right };
    margins.x = Math.min(margins.x, line.x);
    margins.right = Math.max(margins.right, line.right);
    return margins;
  });
}

/** A paragraph or a list as Markdown, with its wrapped lines joined. */
export function renderProse(lines: PdfLine[], unwrapper: Unwrapper, nesting: ListNesting): string {
  const margins = marginsOf(lines);
  const sentences: [PdfLine, ...PdfLine[]][] = [];
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1];
    if (above && (headsNextColumn(above, line) || wraps(above, line, margins[index] ?? line)))
      sentences.at(-1)?.push(line);
    else sentences.push([line]);
  }
  return sentences
    .map((wrapped) => {
      const text = writeSpans(unwrapper.join(wrapped)).join(' ').replace(LEADER, ' … ');
      const bullet = bulletOf(wrapped[0]);
      const item = bullet && text.startsWith(bullet) ? `- ${text.slice(bullet.length).trimStart()}` : text;
      return nesting.indent(wrapped[0], LIST_MARKER.test(item) ? item : escapeLineStart(item));
    })
    .join('\n');
}

/** Whether `line` belongs to the paragraph of `above`. `below` is the line after both. */
export function continuesProse(above: PdfLine, line: PdfLine, below: PdfLine | undefined, leading: number): boolean {
  if (line.table || line.rotation !== above.rotation) return false;
  if (line.rotation === OUT_OF_FLOW_ROTATION && Math.abs(drop(above, line)) > 0.5) return false;
  if (headsNextColumn(above, line)) return runsOn(above, line) && below !== undefined && drop(line, below) > 0;
  const distance = drop(above, line);
  if (distance < -0.5 || distance > leading * 1.25 || Math.abs(line.size - above.size) > 0.15 * line.size) return false;
  // One line in a typewriter font may be a long name that wrapped; two, or one after a colon, are code.
  if (line.isMonospace && (above.text.endsWith(':') || below?.isMonospace)) return false;
  const indent = (isRightToLeft(line.text) ? above.right - line.right : line.x - above.x) / line.size;
  const opensParagraph = indent > 0.7 && indent < 4 && /[.!?:。”"]$/.test(above.text) && !LIST_MARKER.test(above.text);
  return !opensParagraph || (below !== undefined && below.x >= line.x - 1 && !isRightToLeft(line.text));
}

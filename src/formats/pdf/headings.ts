import { rankHeadings } from './heading-levels.js';
import { HEADING_LABEL, headingLine, MAX_HEADING_LINES, SECTION_NUMBER } from './heading-line.js';
import { couldBeHeading, isContentsEntry, isInCapitals, readsAsProse } from './heading-words.js';
import type { PageLines, PdfArea, PdfLine } from './types.js';

export interface BodyFont {
  size: number;
  font: string;
}

/** Consecutive lines that are set alike: a wrapped heading, or a piece of a paragraph. */
interface Passage {
  lines: PdfLine[];
  first: PdfLine;
  last: PdfLine;
  text: string;
  isHeading?: boolean;
}

interface Surroundings {
  before?: Passage;
  after?: Passage;
  body: BodyFont;
  pageHeight: number;
  /** The page's charts and pictures, but not its backgrounds and banners. */
  figures: PdfArea[];
  /** Bookmarks name the document's headings, so only strong signs add more. */
  hasOutline: boolean;
  /** The page has sound tags, so text with no tag is an artifact, such as a watermark. */
  isTagged: boolean;
}

// As shares of the body's font size.
const SMALLEST = 0.85;
const LARGER = 1.12;
const DISPLAY = 1.45;

/** As a share of the page's height. */
const MARGIN = 0.085;
const MIN_PROSE_LENGTH = 45;
const MAX_PLAIN_LENGTH = 70;
const MAX_BOLD_LENGTH = 130;
const MAX_FIGURES = 100;

function isAllBold(line: PdfLine): boolean {
  return line.cells.every((cell) =>
    cell.runs.every((run) => run.isBold || run.isMonospace || !/\p{L}/u.test(run.text)),
  );
}

const isBold = (line: PdfLine): boolean => Boolean(line.isBold) && isAllBold(line);
const overlaps = (a: PdfLine, b: PdfLine): boolean => a.x < b.right && b.x < a.right;

const isWithin = ({ x, right, y }: PdfLine, area: PdfArea): boolean =>
  x >= area.left && right <= area.right && y > area.top && y < area.bottom;
const isChartSized = ({ top, bottom }: PdfArea, pageHeight: number): boolean =>
  bottom - top > 0.12 * pageHeight && bottom - top < 0.6 * pageHeight;

function isSetAlike(a: PdfLine, b: PdfLine): boolean {
  if (Math.abs(a.size - b.size) > 0.03 * a.size || isBold(a) !== isBold(b)) return false;
  return a.font === b.font || isBold(a) || !a.hasOneFont || !b.hasOneFont;
}

function continuesPassage({ last, lines }: Passage, line: PdfLine, body: BodyFont): boolean {
  if (line.level || last.level || line.rotation !== last.rotation || line.table || last.table) return false;
  const drop = (line.y - last.y) / line.size;
  if (drop <= 0 || !overlaps(last, line) || !isSetAlike(last, line)) return false;
  // A wrapped line may open with a figure too, but then the line above is no heading of a higher level.
  if (SECTION_NUMBER.test(line.text) && lines.length < MAX_HEADING_LINES) return false;
  const isFull = last.text.length > MIN_PROSE_LENGTH && isBold(last) && !/[.?!:]$/.test(last.text);
  const isUnfinished = isFull || /^\p{Ll}/u.test(line.text);
  return drop <= (isUnfinished ? 2.1 : line.size >= body.size * LARGER ? 1.7 : 1.5);
}

function splitIntoPassages(lines: PdfLine[], body: BodyFont): Passage[] {
  const passages: Passage[] = [];
  for (const line of lines) {
    const open = passages.at(-1);
    if (open && continuesPassage(open, line, body)) {
      open.lines.push(line);
      open.last = line;
      open.text += ` ${line.text}`;
    } else passages.push({ lines: [line], first: line, last: line, text: line.text });
  }
  return passages;
}

/** The body of one page. Small print in tables, charts or notes may outnumber the prose, which is then the body still. */
function bodyOfPage(passages: Passage[], body: BodyFont): BodyFont {
  const longLines = new Map<number, number>();
  let largest = body;
  for (const { lines, text } of passages) {
    for (const line of lines) {
      if (line.text.length < MIN_PROSE_LENGTH || line.table || isBold(line) || !/[.。](?: |$)/.test(text)) continue;
      const count = (longLines.get(line.size) ?? 0) + 1;
      longLines.set(line.size, count);
      if (count >= 4 && line.size > largest.size) largest = { size: line.size, font: line.font };
    }
  }
  return largest;
}

/** The distance between two passages' nearest baselines, in font sizes. A new column counts as far. */
function distance(above: Passage | undefined, below: Passage | undefined): number {
  if (!above || !below || above.last.rotation !== below.first.rotation) return Number.POSITIVE_INFINITY;
  const drop = (below.first.y - above.last.y) / Math.min(above.last.size, below.first.size);
  return drop < -1 ? Number.POSITIVE_INFINITY : drop;
}

/** Whether more than the usual distance between lines parts `passage` from the text before. */
function hasRoomAbove(passage: Passage, before: Passage | undefined): boolean {
  if (!before || before.isHeading || before.last.level) return true;
  const above = before.lines.at(-2);
  const leading = above ? (before.last.y - above.y) / before.last.size : 1.25;
  return distance(before, passage) > Math.min(1.9, leading * 1.15);
}

/** Whether `other` starts level with `passage`, as the next cell of a table's row does. */
function isBeside({ first, last }: Passage, other: Passage | undefined): boolean {
  return other !== undefined && other.first.y > first.y - first.size && other.first.y < last.y + last.size / 2;
}

function looksLikeHeading(
  passage: Passage,
  { before, after, body, pageHeight, figures, hasOutline, isTagged }: Surroundings,
): boolean {
  const { lines, first, last, text } = passage;
  const scale = first.size / body.size;
  if (first.level || first.rotation !== 0 || scale < SMALLEST || first.tag?.isInTable || (isTagged && !first.tag))
    return false;
  if (lines.length > MAX_HEADING_LINES || !couldBeHeading(lines, text)) return false;
  if (scale >= DISPLAY) return !(readsAsProse(text) && (lines.length > 2 || /^\p{Ll}.*\.$/u.test(text)));
  const isNumbered = SECTION_NUMBER.test(text);
  const isHeavy = lines.every(isBold);
  const isFooter = last.y > pageHeight * (1 - MARGIN) && !isNumbered;
  if (
    lines.length === MAX_HEADING_LINES ||
    isFooter ||
    (isContentsEntry(before?.last) && isContentsEntry(after?.first))
  )
    return false;
  if (
    readsAsProse(text) &&
    !(isHeavy && lines.length === 1 && /^[^\p{Ll}]/u.test(text) && (isNumbered || scale >= LARGER))
  )
    return false;
  const opensText =
    after !== undefined && after.first.y > last.y && (overlaps(last, after.first) || after.first.x < last.x);
  const opensProse =
    opensText && after.first.text.length >= MIN_PROSE_LENGTH * 0.6 && after.first.size <= first.size / SMALLEST;
  const isChartLabel = !opensProse && !isNumbered && figures.some((figure) => isWithin(first, figure));
  const isInRow = [before, after].some((other) => other && isBeside(passage, other) && isSetAlike(first, other.first));
  if (isChartLabel || isInRow) return false;
  if (scale >= LARGER) return true;
  // Near the body's size, a heading needs room above, and a type or a number that sets the heading off from the text below.
  if (first.isMonospace || !hasRoomAbove(passage, before) || (hasOutline && !isNumbered)) return false;
  const isHeader = !before && first.y < pageHeight * MARGIN && !isNumbered && distance(passage, after) > 2.5;
  if (isHeader || isBeside(passage, after) || isBeside(passage, before)) return false;
  if (isHeavy && first.font !== body.font)
    return text.length <= MAX_BOLD_LENGTH && (isNumbered || (opensText && (scale > 0.95 || opensProse)));
  if (text.endsWith(':') || !first.hasOneFont) return false;
  const isDistinct = first.font !== body.font || scale > 1.04;
  if (isNumbered && isDistinct) return text.length <= MAX_BOLD_LENGTH;
  if (!opensProse || lines.length > 1 || text.length > MAX_PLAIN_LENGTH || after.first.cells.length > 1) return false;
  if (isDistinct) return after.first.font === body.font && /^[\p{Lu}\p{Lo}]/u.test(text);
  const isSubsection =
    Boolean(SECTION_NUMBER.exec(text)?.[1]) && ![before, after].some((other) => SECTION_NUMBER.test(other?.text ?? ''));
  return (isInCapitals(text) || isSubsection) && after.text.length > MAX_PLAIN_LENGTH;
}

/** Unmarks what has a heading's type but heads nothing: a list in large type, and a slide's topic over its title. */
function unmarkEmptyHeadings(passages: Passage[]): void {
  const marked = passages.map((passage) => passage.isHeading);
  const isListed = (index: number): boolean => {
    const [above, below] = [passages[index], passages[index + 1]];
    if (!above || !below || !marked[index] || !marked[index + 1]) return false;
    const depth = ({ text }: Passage): number | undefined => SECTION_NUMBER.exec(text)?.[1]?.length;
    return isSetAlike(above.last, below.first) && below.first.y > above.last.y && depth(above) === depth(below);
  };
  for (const [index, passage] of passages.entries()) {
    const next = passages[index + 1];
    const isInList = [index - 2, index - 1, index].some((start) => isListed(start) && isListed(start + 1));
    const isOverTitle =
      next !== undefined &&
      marked[index + 1] &&
      next.first.size > passage.first.size * LARGER &&
      next.first.y > passage.last.y &&
      !SECTION_NUMBER.test(passage.text);
    if (isInList || isOverTitle) passage.isHeading = false;
  }
}

/** Whether `label`, such as "Chapter 3" or "IV.", is printed on a line of its own just over the heading `title`. */
function isLabelOf(label: Passage | undefined, title: Passage, body: BodyFont): label is Passage {
  if (!label || label.first.level || label.first.rotation !== 0 || !HEADING_LABEL.test(label.text)) return false;
  const drop = (title.first.y - label.last.y) / Math.max(title.first.size, label.last.size);
  const isDisplayed = Math.min(label.first.size, title.first.size) >= body.size * LARGER;
  return isDisplayed && drop > -0.5 && drop < 2.6 && !SECTION_NUMBER.test(title.text);
}

/** Finds the headings that bookmarks and tags have not named, by their size, weight, capitals, numbers and the room around. */
export function markHeadingsByFont(pages: PageLines[], documentBody: BodyFont, hasOutline: boolean): void {
  const declared = pages.flatMap((page) => page.lines).filter((line) => line.level && line.size > 0);
  const found: PdfLine[] = [];
  for (const page of pages) {
    const passages = splitIntoPassages(page.lines, documentBody);
    const body = bodyOfPage(passages, documentBody);
    const setting = {
      body,
      pageHeight: page.height,
      figures: (page.figures ?? []).filter((figure) => isChartSized(figure, page.height)).slice(0, MAX_FIGURES),
      hasOutline: hasOutline && declared.length > 0,
      isTagged: page.lines.some((line) => line.tag),
    };
    for (const [index, passage] of passages.entries())
      passage.isHeading = looksLikeHeading(passage, {
        ...setting,
        before: passages[index - 1],
        after: passages[index + 1],
      });
    unmarkEmptyHeadings(passages);
    page.lines = passages.flatMap((passage, index) => {
      const [before, after] = [passages[index - 1], passages[index + 1]];
      if (after?.isHeading && isLabelOf(passage, after, body)) return [];
      if (!passage.isHeading) return passage.lines;
      const label = isLabelOf(before, passage, body) ? before.lines : [];
      const heading = { ...headingLine([...label, ...passage.lines], 1), size: passage.first.size };
      found.push(heading);
      return [heading];
    });
  }
  rankHeadings(found, declared);
}

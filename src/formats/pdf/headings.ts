import { joinCells } from './lines.js';
import { type Bookmark, OUT_OF_FLOW_ROTATION, type PageLines, type PdfLine } from './types.js';

export interface BodyFont {
  size: number;
  font: string;
}

const MAX_LEVEL = 6;
const MAX_LINES = 4;
const MAX_LENGTH = 160;
const LARGER = 1.12;
const SECTION_NUMBER = /^(?:\d{1,2}|[A-Z](?=\.)|[IVX]+(?=\.))((?:\.\d{1,3})*)\.? +[^\s\d]/;
/** What a page may print before a bookmark's title: "2.1", "IV.", "Chapter 3", "第3章". */
const LABEL =
  /^(?:\p{L}{1,12} ?(?:\d+|(?<= )[A-Z]|(?<= )[IVX]+)[.:]? ?[章部节節장]?|(?:\d+|[A-Z]|[IVX]+)(?:\.\d+)*[.):]?)$/u;

function lettersOnly(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

function heading(lines: PdfLine[], level: number): PdfLine {
  return { ...joinCells(lines.flatMap((line) => line.cells)), level: Math.min(level, MAX_LEVEL) };
}

/** Whether `text` is `title`, perhaps after a label. */
function isTitled(text: string, normalized: string, title: string): boolean {
  if (!normalized.endsWith(title)) return false;
  const extra = normalized.length - title.length;
  if (extra === 0 || extra > 20) return extra === 0;
  const label = new RegExp(`^(?:[^\\p{L}\\p{N}]*[\\p{L}\\p{N}]){${extra}}`, 'u').exec(text)?.[0] ?? '';
  return LABEL.test(label);
}

/** The lines that print a bookmark's title. Of several matches, the nearest to the bookmark's target wins, or else the largest. */
function findTitle(
  lines: PdfLine[],
  normalized: (line: PdfLine) => string,
  bookmark: Bookmark,
): { start: number; length: number } | undefined {
  const title = lettersOnly(bookmark.title);
  let best: { start: number; length: number; cost: number } | undefined;
  for (const [start, first] of lines.entries()) {
    if (start < (best ? best.start + best.length : 0)) continue;
    let text = '';
    let letters = '';
    for (const [index, line] of lines.slice(start, start + MAX_LINES).entries()) {
      if (line.level || line.rotation === OUT_OF_FLOW_ROTATION || !normalized(line) || (index > 0 && line.y < first.y))
        break;
      text += `${line.text} `;
      letters += normalized(line);
      if (!isTitled(text, letters, title)) continue;
      const cost = Math.abs(first.y - (bookmark.y ?? first.y)) - 10 * line.size;
      if (!best || cost < best.cost) best = { start, length: index + 1, cost };
      break;
    }
  }
  return best;
}

/** Makes a heading of every bookmark: from the lines that print it, or else from its own title, where it points. */
export function markBookmarks(pages: PageLines[], bookmarks: Bookmark[]): void {
  const known = new Map<PdfLine, string>();
  const normalized = (line: PdfLine): string =>
    known.get(line) ?? (known.set(line, lettersOnly(line.text)).get(line) as string);
  for (const bookmark of bookmarks) {
    const lines = pages[bookmark.pageIndex]?.lines ?? [];
    const found = findTitle(lines, normalized, bookmark);
    const [model] = lines;
    if (found) {
      lines.splice(
        found.start,
        found.length,
        heading(lines.slice(found.start, found.start + found.length), bookmark.level),
      );
    } else if (model) {
      const below = lines.findIndex((line) => line.y >= (bookmark.y ?? 0) && line.size > 0);
      const title = {
        ...model,
        text: bookmark.title,
        spans: [{ text: bookmark.title }],
        size: 0,
        level: Math.min(bookmark.level, MAX_LEVEL),
      };
      lines.splice(below < 0 ? lines.length : below, 0, title);
    }
  }
}

/** The lines from `start` that are set alike and close together. */
function groupAt(lines: PdfLine[], start: number, first: PdfLine): PdfLine[] {
  const group = [first];
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index] as PdfLine;
    const drop = line.y - (group.at(-1) ?? first).y;
    const isAlike = line.size === first.size && line.font === first.font && !line.level;
    if (!isAlike || drop <= 0 || drop > 1.5 * line.size || SECTION_NUMBER.test(line.text)) break;
    group.push(line);
  }
  return group;
}

function looksLikeHeading(
  group: PdfLine[],
  around: { before?: PdfLine; after?: PdfLine },
  body: BodyFont,
  isSure: boolean,
): boolean {
  const { text, size, font, rotation, y, isMonospace, hasOneFont } = joinCells(group.flatMap((line) => line.cells));
  if (group.length >= MAX_LINES || text.length > MAX_LENGTH || rotation !== 0 || !/\p{L}{2}/u.test(text)) return false;
  const isNumbered = SECTION_NUMBER.test(text);
  // A row of a table, or an entry in the contents.
  if (group.some((line, index) => line.cells.length > (index === 0 && isNumbered ? 2 : 1)) || /(?:\. ?){4}/.test(text))
    return false;
  if (size >= body.size * LARGER) return !/[,;]$/.test(text);
  // At the body's size, only another font and room above tell a heading.
  const { before, after } = around;
  const hasRoom = !before || Boolean(before.level) || Math.abs((group[0]?.y ?? y) - before.y) > 1.6 * size;
  if (size < body.size * 0.88 || font === body.font || !hasOneFont || isMonospace || !hasRoom || /[.,;:]$/.test(text))
    return false;
  if (isNumbered) return true;
  const opensProse = after?.font === body.font && after.cells.length === 1 && after.y > y;
  return (
    !isSure &&
    opensProse &&
    group.length === 1 &&
    text.length <= 60 &&
    /^\p{Lu}/u.test(text) &&
    !/^(?:table|fig)/i.test(text)
  );
}

/** Finds headings by their font. A heading in a bookmarked heading's font takes that level; the rest rank by size. */
export function markHeadingsByFont(pages: PageLines[], body: BodyFont): void {
  const bookmarked = pages.flatMap((page) => page.lines).filter((line) => line.level && line.size > 0);
  const found: PdfLine[] = [];
  for (const page of pages) {
    const { lines } = page;
    page.lines = [];
    for (let start = 0; start < lines.length; ) {
      const first = lines[start] as PdfLine;
      let group = first.level ? [first] : groupAt(lines, start, first);
      const around = { before: lines[start - 1], after: lines[start + group.length] };
      start += group.length;
      if (!first.level && looksLikeHeading(group, around, body, bookmarked.length > 0)) {
        group = [heading(group, 1)];
        found.push(...group);
      }
      for (const line of group) page.lines.push(line);
    }
  }
  const levels = new Map(bookmarked.toReversed().map((line) => [line.size, line.level ?? 1]));
  const uses = new Map<number, number>();
  for (const { size } of found) uses.set(size, (uses.get(size) ?? 0) + 1);
  let next = 1;
  for (const size of [...new Set([...levels.keys(), ...uses.keys()])].sort((a, b) => b - a)) {
    const level = levels.get(size) ?? next;
    levels.set(size, level);
    // The many sizes of a title page must not push the real sections down.
    if (level === 1 || uses.get(size) !== 1) next = level + 1;
  }
  for (const line of found) {
    const numbered = SECTION_NUMBER.exec(line.text)?.[1]?.split('.').length ?? 1;
    line.level = Math.min(MAX_LEVEL, Math.max(levels.get(line.size) ?? 1, numbered));
  }
}

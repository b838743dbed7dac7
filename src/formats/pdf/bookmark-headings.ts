import { HEADING_LABEL, headingLine, MAX_HEADING_LEVEL, MAX_HEADING_LINES } from './heading-line.js';
import { type Bookmark, OUT_OF_FLOW_ROTATION, type PageLines, type PdfLine } from './types.js';

function lettersOnly(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Whether `text` is `title`, perhaps after a label. */
function isTitled(text: string, normalized: string, title: string): boolean {
  if (!normalized.endsWith(title)) return false;
  const extra = normalized.length - title.length;
  if (extra === 0 || extra > 20) return extra === 0;
  const label = new RegExp(`^(?:[^\\p{L}\\p{N}]*[\\p{L}\\p{N}]){${extra}}`, 'u').exec(text)?.[0] ?? '';
  return HEADING_LABEL.test(label);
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
    for (const [index, line] of lines.slice(start, start + MAX_HEADING_LINES).entries()) {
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
        headingLine(lines.slice(found.start, found.start + found.length), bookmark.level),
      );
    } else if (model) {
      const below = lines.findIndex((line) => line.y >= (bookmark.y ?? 0) && line.size > 0);
      const title = {
        ...model,
        text: bookmark.title,
        spans: [{ text: bookmark.title }],
        size: 0,
        level: Math.min(bookmark.level, MAX_HEADING_LEVEL),
      };
      lines.splice(below < 0 ? lines.length : below, 0, title);
    }
  }
}

import { oneLine } from '../../core/text.js';
import type { PdfDocument } from './read-page.js';
import type { Bookmark } from './types.js';

type Entry = Awaited<ReturnType<PdfDocument['getOutline']>>[number];

const MAX_BOOKMARKS = 20_000;
const MAX_TITLE_LENGTH = 300;

async function resolveDestination(
  document: PdfDocument,
  entry: Entry,
): Promise<Pick<Bookmark, 'pageIndex' | 'y'> | undefined> {
  const destination = typeof entry.dest === 'string' ? await document.getDestination(entry.dest) : entry.dest;
  if (!destination) return undefined;
  const [target, mode, first, second] = destination;
  const pageIndex = typeof target === 'number' ? target : await document.getPageIndex(target);
  const top = mode?.name === 'XYZ' ? second : /^FitB?H$/.test(mode?.name) ? first : undefined;
  if (typeof top !== 'number') return { pageIndex };
  const page = await document.getPage(pageIndex + 1);
  return { pageIndex, y: page.getViewport({ scale: 1 }).convertToViewportPoint(0, top)[1] };
}

/** The outline in document order. A bookmark that leads nowhere is left out. */
export async function readBookmarks(document: PdfDocument): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  const outline = (await document.getOutline().catch(() => undefined)) ?? [];
  const pending = outline.map((entry) => ({ entry, level: 1 })).reverse();
  for (let next = pending.pop(); next && bookmarks.length < MAX_BOOKMARKS; next = pending.pop()) {
    const { entry, level } = next;
    const title = oneLine(entry.title, MAX_TITLE_LENGTH);
    const place = await resolveDestination(document, entry).catch(() => undefined);
    if (place && /[\p{L}\p{N}]/u.test(title)) bookmarks.push({ title, level, ...place });
    for (const child of entry.items.toReversed()) pending.push({ entry: child, level: level + 1 });
  }
  return bookmarks;
}

// Puts the words that OCR found on the scanned pages, and marks those pages in the text.
import { type Notice, notice } from '../../core/notice.js';
import type { Anchor, Scans } from '../../core/page.js';
import { listPages } from '../../core/page-numbers.js';
import { commonest } from './lines.js';
import type { PageContent } from './read-page.js';
import type { PdfRun, RecognisedPage } from './types.js';

type Recognised = Record<number, RecognisedPage>;

/** OCR measures a line's size from its letters, so lines of one type differ by up to this factor. */
const SIZE_NOISE = 1.3;
const MIN_CONFIDENCE = 75;

/** Whether `run` is mostly a second reading of `own`, text that the page really has, such as a stamp. */
function repeats(run: PdfRun, own: PdfRun): boolean {
  const shared = Math.min(run.right, own.right) - Math.max(run.x, own.x);
  return run.rotation === own.rotation && Math.abs(run.y - own.y) < own.size / 2 && shared > 0.8 * (run.right - run.x);
}

/** Adds the recognised runs to their pages, in points. Gives which scanned pages are read, if there are any. */
export function addRecognised(pages: PageContent[], recognised: Recognised): Scans | undefined {
  const scans: Scans = { read: [], unread: [] };
  const added: PdfRun[] = [];
  for (const [index, page] of pages.entries()) {
    if (!page.isScanned) continue;
    const found = recognised[index + 1];
    scans[found ? 'read' : 'unread'].push(index + 1);
    if (!found) continue;
    const scale = page.height / found.height;
    const runs = found.runs
      .map((run) => ({ ...run, x: run.x * scale, right: run.right * scale, y: run.y * scale }))
      .map((run) => ({ ...run, size: Math.max(1, Math.round(run.size * scale)) }))
      .filter((run) => !page.runs.some((own) => repeats(run, own)));
    page.runs = runs.concat(page.runs);
    // The picture is the page itself, so its words are no labels of a figure.
    page.figures = [];
    for (const run of runs) added.push(run);
  }
  const sizeOf = (run: PdfRun): number => run.size;
  const body = commonest(added, sizeOf, (run) => run.text.length) ?? 0;
  for (const run of added) if (run.size < body * SIZE_NOISE && run.size > body / SIZE_NOISE) run.size = body;
  return scans.read.length + scans.unread.length > 0 ? scans : undefined;
}

/** Says in each scanned page's marker whether OCR read the page, so that the fact stays with any copy of the text. */
export function markScans(
  laidOut: { text: string; anchors: Anchor[] },
  { read, unread }: Scans,
): { text: string; anchors: Anchor[] } {
  const labels = new Map<string, string>([
    ...read.map((number) => [`page=${number}`, ', OCR'] as const),
    ...unread.map((number) => [`page=${number}`, ', scanned and not read'] as const),
  ]);
  let [text, copied] = ['', 0];
  const anchors = laidOut.anchors.map(({ id, index }) => {
    const moved = { id, index: index + text.length - copied };
    const label = labels.get(id);
    if (label) {
      const end = laidOut.text.indexOf(' -->', index);
      text += laidOut.text.slice(copied, end) + label;
      copied = end;
    }
    return moved;
  });
  return { text: text + laidOut.text.slice(copied), anchors };
}

export function ocrNotices(recognised: Recognised): Notice[] {
  const pagesWith = (test: (page: RecognisedPage) => boolean): string =>
    listPages(Object.entries(recognised).flatMap(([number, page]) => (test(page) ? [Number(number)] : [])));
  const worded = pagesWith(({ runs }) => runs.length > 0);
  const poor = pagesWith(({ runs, confidence }) => runs.length > 0 && confidence < MIN_CONFIDENCE);
  const wordless = pagesWith(({ runs }) => runs.length === 0);
  const sentences = [
    worded && `The text of ${worded} is from OCR, which can misread or miss words and figures.`,
    poor && `It is unreliable on ${poor}: a poor scan, handwriting or another language.`,
    wordless && `OCR found no words on ${wordless}.`,
  ].filter(Boolean);
  if (sentences.length === 0) return [];
  return [notice('ocr_text', `${sentences.join(' ')} \`screenshot: true\` with \`section\` "page N" shows a page.`)];
}

import type { getDocumentProxy } from 'unpdf';
import { Util } from 'unpdf/pdfjs';
import type { Link } from '../../core/page.js';
import { dropInvisible } from '../../core/text.js';
import { applyAnnotations } from './annotations.js';
import { looksScanned, markPictures } from './pictures.js';
import type { PdfArea, PdfRun } from './types.js';

export type PdfDocument = Awaited<ReturnType<typeof getDocumentProxy>>;
type PdfPage = Awaited<ReturnType<PdfDocument['getPage']>>;
type TextItem = Extract<Awaited<ReturnType<PdfPage['getTextContent']>>['items'][number], { str: string }>;

export interface PageContent {
  height: number;
  runs: PdfRun[];
  links: Link[];
  /** The page shows a picture, or letters drawn as shapes, in place of text. */
  isScanned: boolean;
  hasPictures?: boolean;
}

/** A scan may carry a stamp or a page number as real text. */
const MAX_STAMP_LENGTH = 100;

function toRun(item: TextItem, toPage: number[], isFixedPitch: boolean): PdfRun {
  const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: number[] = Util.transform(toPage, item.transform);
  const isVertical = item.dir === 'ttb';
  const rotation = (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + (isVertical ? 5 : 4)) % 4;
  const [x = 0, y = 0] =
    [
      [e, f],
      [f, -e],
      [-e, -f],
      [-f, e],
    ][rotation] ?? [];
  const size = Math.max(0.1, Math.round(Math.hypot(c, d) * 10) / 10);
  const width = isVertical ? item.height : item.width;
  // CJK fonts and the invisible font of OCR layers claim a fixed pitch too; a typewriter's is near 0.6 of its size.
  const pitch = width / item.str.length / size;
  // A soft hyphen at the end is the one that shows, where a word was broken.
  const text = dropInvisible(item.str.replace(/\s/g, ' ')) + (item.str.endsWith('\u00ad') ? '\u00ad' : '');
  return {
    text,
    x,
    right: x + width,
    y,
    size,
    font: item.fontName,
    isMonospace: isFixedPitch && pitch > 0.48 && pitch < 0.64,
    rotation,
  };
}

/** `findsPictures` costs a second pass over the page. */
export async function readPdfPage(page: PdfPage, url: string, findsPictures: boolean): Promise<PageContent> {
  const viewport = page.getViewport({ scale: 1 });
  const [{ items, styles }, annotations] = await Promise.all([page.getTextContent(), page.getAnnotations()]);
  const runs = items
    .filter((item): item is TextItem => 'str' in item && item.str.trim() !== '')
    .map((item) => toRun(item, viewport.transform, styles[item.fontName]?.fontFamily === 'monospace'))
    .filter((run) => run.text !== '' && Number.isFinite(run.right + run.y + run.size));
  const length = runs.reduce((sum, run) => sum + run.text.length, 0);
  const { width, height, transform } = viewport;
  const isScanned =
    length <= MAX_STAMP_LENGTH && looksScanned(await page.getOperatorList(), transform, width * height, length > 0);
  const hasPictures = findsPictures && !isScanned && markPictures(runs, await page.getOperatorList(), transform);
  const toArea = (rectangle: number[]): PdfArea => {
    const [left = 0, top = 0, right = 0, bottom = 0] = Util.normalizeRect(
      viewport.convertToViewportRectangle(rectangle),
    );
    return { left, top, right, bottom };
  };
  const links = applyAnnotations(runs, annotations, { height, url, toArea });
  page.cleanup();
  return { height, runs, links, isScanned, hasPictures };
}

import { OPS } from 'unpdf/pdfjs';
import type { Link } from '../../core/page.js';
import { applyAnnotations } from './annotations.js';
import { type Matrix, placeRectangle, shortSide } from './areas.js';
import { describeFont, type LoadedFont, type PdfFont } from './fonts.js';
import { type InkContext, type Operators, traceInk } from './ink.js';
import { type PdfDocument, type PdfPage, readAnnotations, readOperators } from './pdfjs.js';
import { joinStrips, MAX_STAMP_LENGTH, MIN_PICTURE_SIDE, markPictures, showsPictureOfText } from './pictures.js';
import { applyTags, MAX_TAGGED_PAGES } from './read-tags.js';
import { joinIntoRuns } from './runs.js';
import { sortShapes } from './shapes.js';
import { markStrikes } from './strikes.js';
import type { PageShapes, PdfArea, PdfRun } from './types.js';
import { keepVisibleText } from './visible-text.js';

export type { PdfDocument };

export interface PageContent extends PageShapes {
  width: number;
  height: number;
  runs: PdfRun[];
  links: Link[];
  /** The page shows a picture, or letters drawn as shapes, in place of text. */
  isScanned: boolean;
  hasPictures?: boolean;
  /** Words that a reader of the page cannot see were left out. */
  hasHiddenText?: boolean;
  /** Text is set in a font that PDF.js could not load, and is missing. */
  hasBrokenFont?: boolean;
  /** An error ended the page, so the rest of its content is missing. */
  isBroken?: boolean;
}

/** The fonts that a page sets. PDF.js gives the reason, as a string, in place of a font that it cannot load. */
async function loadFonts(page: PdfPage, { fnArray, argsArray }: Operators): Promise<Map<string, LoadedFont | string>> {
  const ids = new Set<string>();
  for (const [index, operator] of fnArray.entries()) {
    if (operator === OPS.setFont) ids.add((argsArray[index] as [string])[0]);
    else if (operator === OPS.setGState)
      for (const [key, value] of (argsArray[index] as [[string, [string]][]])[0]) if (key === 'Font') ids.add(value[0]);
  }
  const fonts = new Map<string, LoadedFont | string>();
  for (const id of ids) fonts.set(id, await new Promise((resolve) => page.commonObjs.get(id, resolve)));
  return fonts;
}

export async function readPdfPage(
  document: PdfDocument,
  number: number,
  url: string,
  isLayerShown: InkContext['isLayerShown'],
): Promise<PageContent> {
  const page = await document.getPage(number);
  const { width, height, transform } = page.getViewport({ scale: 1 });
  const toPage = transform as Matrix;
  const bounds: PdfArea = { left: 0, top: 0, right: width, bottom: height };
  const [{ operators, isBroken }, annotations] = await Promise.all([
    readOperators(page),
    readAnnotations(document, page),
  ]);
  const loaded = await loadFonts(page, operators);
  const fonts = new Map<string, PdfFont>();
  for (const [id, font] of loaded) if (typeof font !== 'string') fonts.set(id, describeFont(font));
  const ink = traceInk(operators, { page: bounds, toPage, fonts, isLayerShown });
  page.cleanup();
  ink.pictures = joinStrips(ink.pictures);
  const { strings, hasHiddenText } = keepVisibleText(ink, bounds);
  const runs = joinIntoRuns(strings);
  const { rules: lines, fills, drawings } = sortShapes(ink.paths, bounds);
  const rules = markStrikes(runs, lines, drawings, bounds);
  const length = runs.reduce((sum, run) => sum + run.text.length, 0);
  const hasTextLayer = strings.some((string) => !string.colour);
  const isScanned = !hasTextLayer && length <= MAX_STAMP_LENGTH && showsPictureOfText(ink, bounds, length > 0);
  const hasPictures = !isScanned && markPictures(runs, ink.pictures, bounds);
  const links = applyAnnotations(runs, annotations, {
    height,
    url,
    toArea: (corners) => placeRectangle(toPage, corners),
  });
  // A broken structure tree leaves the page to geometry.
  if (document.numPages <= MAX_TAGGED_PAGES && runs.some((run) => run.markedId !== undefined))
    applyTags(runs, await page.getStructTree().catch(() => undefined));
  for (const run of runs) run.middles = undefined;
  const figures = [...ink.pictures.filter((picture) => shortSide(picture) >= MIN_PICTURE_SIDE), ...drawings];
  const hasBrokenFont = fonts.size < loaded.size;
  return {
    width,
    height,
    runs,
    links,
    rules,
    fills,
    figures,
    isScanned,
    hasPictures,
    hasHiddenText,
    hasBrokenFont,
    isBroken,
  };
}

// Pictures cannot be read as text: each leaves a marker, and a page that is one picture is a scan.

import { marker } from '../../markdown/spans.js';
import { areaAround, areasMeet, shortSide } from './areas.js';
import type { PageInk } from './ink.js';
import { OUT_OF_FLOW_ROTATION, type PdfArea, type PdfRun } from './types.js';

/** A scan may carry a stamp or a page number as real text. */
export const MAX_STAMP_LENGTH = 100;
const MIN_SCAN_COVER = 0.5;
const MIN_OUTLINED_SHAPES = 100;
/** In points. A smaller picture is an icon, a logo or a rule, unless it is placed or shaped as a formula is. */
export const MIN_PICTURE_SIDE = 48;
const MIN_FORMULA_HEIGHT = 6;
const MIN_FORMULA_ASPECT = 1.5;
/** The share of the page's height, at its top and at its foot, where a small picture is taken for a logo. */
const MARGIN = 0.1;
const MAX_MARKERS = 200;

/** Joins the strips and tiles that some programs cut a picture into. */
export function joinStrips(pictures: PdfArea[]): PdfArea[] {
  const joined: PdfArea[] = [];
  const isNear = (a: number, b: number): boolean => Math.abs(a - b) < 1;
  for (let picture of pictures) {
    for (let last = joined.at(-1); last && areasMeet(last, picture, 0.5); last = joined.at(-1)) {
      const isInColumn = isNear(last.left, picture.left) && isNear(last.right, picture.right);
      if (!isInColumn && !(isNear(last.top, picture.top) && isNear(last.bottom, picture.bottom))) break;
      picture = { ...last, ...areaAround(last, picture) };
      joined.pop();
    }
    joined.push(picture);
  }
  return joined;
}

/** Whether a page with next to no text is a picture, or has its letters drawn as shapes. */
export function showsPictureOfText({ pictures, paths }: PageInk, page: PdfArea, hasText: boolean): boolean {
  const covered = pictures.reduce((sum, { left, right, top, bottom }) => sum + (right - left) * (bottom - top), 0);
  if (covered >= page.right * page.bottom * (hasText ? MIN_SCAN_COVER : 0.01)) return true;
  return !hasText && paths.length >= MIN_OUTLINED_SHAPES;
}

function markerAt(
  { left, right, markedId }: PageInk['pictures'][number],
  y: number,
  { size, font }: PdfRun,
  rotation: number,
): PdfRun {
  return { text: marker('image'), x: left, right, y, size, font, isMonospace: false, rotation, markedId };
}

/** Marks a small picture in the line of text that it is part of. False if it is part of none. */
function markInLine(runs: PdfRun[], picture: PdfArea, isWide: boolean): boolean {
  const { left, right, top, bottom } = picture;
  const isLevel = (run: PdfRun): boolean =>
    run.rotation === 0 && run.y - run.size / 3 > top && run.y - run.size / 3 < bottom && bottom - top < 3 * run.size;
  const before = runs.findLastIndex((run) => isLevel(run) && Math.abs(left - run.right) < run.size);
  const after = runs.findIndex((run) => isLevel(run) && Math.abs(run.x - right) < run.size);
  // A square picture with text on one side only is a bullet or an icon.
  const model = isWide || (before >= 0 && after >= 0) ? (runs[before] ?? runs[after]) : undefined;
  if (model) runs.splice(before < 0 ? after : before + 1, 0, markerAt(picture, model.y, model, 0));
  return model !== undefined;
}

/** Marks each picture before the text that follows it, except backgrounds, which have text on top. True if any was marked. */
export function markPictures(runs: PdfRun[], pictures: PdfArea[], page: PdfArea): boolean {
  const count = runs.length;
  const isLarge = (picture: PdfArea): boolean => shortSide(picture) >= MIN_PICTURE_SIDE;
  const mayBeFormula = ({ top, bottom }: PdfArea): boolean =>
    bottom - top >= MIN_FORMULA_HEIGHT && bottom > MARGIN * page.bottom && top < (1 - MARGIN) * page.bottom;
  for (const picture of pictures.filter((each) => isLarge(each) || mayBeFormula(each)).slice(0, MAX_MARKERS)) {
    const { left, right, top, bottom } = picture;
    const below = runs.filter((run) => run.x < right - 1 && run.right > left + 1 && run.y > top);
    const model = below[0] ?? runs.at(-1);
    if (!model || below.some((run) => run.y < bottom && run.rotation !== OUT_OF_FLOW_ROTATION)) continue;
    const isWide = right - left >= MIN_FORMULA_ASPECT * (bottom - top);
    if (!isLarge(picture) && (markInLine(runs, picture, isWide) || !isWide)) continue;
    const next = runs.findIndex((run) => run.y > bottom && Math.abs(run.y - model.y) < run.size / 2);
    runs.splice(next < 0 ? runs.length : next, 0, markerAt(picture, bottom, model, OUT_OF_FLOW_ROTATION));
  }
  return runs.length > count;
}

// Keeps the text that a reader of the page sees, once.

import { AreaGrid } from './areas.js';
import { isPaperWhite, type PageInk } from './ink.js';
import { MAX_STAMP_LENGTH, showsPictureOfText } from './pictures.js';
import type { PlacedString } from './strings.js';
import type { PdfArea } from './types.js';

/** In font sizes. */
const MAX_OVERPRINT_SHIFT = 0.1;
/** In points. A thinner line is no background for text. */
const MIN_BACKGROUND_LINE = 3;

/** In points. Letters that are both lower and narrower than this show as specks. */
const MIN_LETTER_SIZE = 0.5;

function isSpeck({ size, edges }: PlacedString): boolean {
  return size < MIN_LETTER_SIZE && Math.abs((edges[1] ?? 0) - (edges[0] ?? 0)) < MIN_LETTER_SIZE;
}

function countLetters(strings: PlacedString[]): number {
  return strings.reduce((sum, string) => sum + string.letters.length, 0);
}

/** The unpainted strings that spell out a picture. A picture with more painted text on it is a background, not a scan. */
function findTextLayer(strings: PlacedString[], ink: PageInk, page: PdfArea): Set<PlacedString> {
  const unpainted = strings.filter((string) => !string.colour);
  if (unpainted.length === 0) return new Set();
  const isBare = countLetters(strings) - countLetters(unpainted) <= MAX_STAMP_LENGTH;
  if (isBare && showsPictureOfText(ink, page, false)) return new Set(unpainted);
  const pictures = ink.pictures.map((area) => ({ ...area, painted: 0, layer: [] as PlacedString[] }));
  const grid = new AreaGrid(page, pictures);
  for (const string of strings) {
    const picture = grid.find(string);
    if (picture && string.colour) picture.painted += string.letters.length;
    else picture?.layer.push(string);
  }
  return new Set(pictures.flatMap(({ painted, layer }) => (painted <= countLetters(layer) ? layer : [])));
}

function findBackgrounds({ paths, pictures }: PageInk, page: PdfArea): AreaGrid<PdfArea> {
  const coloured = paths.filter(
    ({ fill, stroke, lineWidth, left, right, top, bottom }) =>
      (fill && !isPaperWhite(fill) && Math.max(right - left, bottom - top) >= MIN_BACKGROUND_LINE) ||
      (stroke && !isPaperWhite(stroke) && lineWidth >= MIN_BACKGROUND_LINE),
  );
  return new AreaGrid(page, [...coloured, ...pictures]);
}

/** The level line through the middle of a string, which an underline or a table's rule does not touch. */
function midline({ left, right, top, bottom }: PdfArea): PdfArea {
  return { left, right, top: (top + bottom) / 2, bottom: (top + bottom) / 2 };
}

/** Bold is sometimes faked, and a shadow made, by drawing a string again almost in the same place. */
function dropOverprints(strings: PlacedString[], page: PdfArea): PlacedString[] {
  const starts = new AreaGrid<PdfArea & { string: PlacedString }>(page);
  return strings.filter((string) => {
    const { left, top, letters, edges, size } = string;
    const reach = Math.min(MAX_OVERPRINT_SHIFT * size, Math.abs((edges.at(-1) ?? 0) - (edges[0] ?? 0)) / 2);
    const first = starts.find(
      { left: left - reach, right: left + reach, top: top - reach, bottom: top + reach },
      ({ string: other }) =>
        other.size === size &&
        other.letters.length === letters.length &&
        other.letters.every((each, at) => each === letters[at]),
    )?.string;
    if (!first) starts.add({ left, right: left, top, bottom: top, string });
    else if (first.colour === string.colour && (first.left !== left || first.top !== top)) first.isBold = true;
    return !first;
  });
}

/** Drops text that is out of sight, unpainted, too small to see, or white on blank paper. A scan's text layer stays. */
export function keepVisibleText(ink: PageInk, page: PdfArea): { strings: PlacedString[]; hasHiddenText: boolean } {
  const inSight = ink.strings.filter((string) => !string.isOutOfSight);
  const textLayer = findTextLayer(inSight, ink, page);
  let backgrounds: AreaGrid<PdfArea> | undefined;
  let hasHiddenText = false;
  const shows = (string: PlacedString): boolean => {
    if (string.isOutOfSight) return false;
    if (!string.colour) return textLayer.has(string);
    if (isSpeck(string)) return false;
    if (!isPaperWhite(string.colour)) return true;
    backgrounds ??= findBackgrounds(ink, page);
    return backgrounds.find(midline(string)) !== undefined;
  };
  const visible = ink.strings.filter((string) => {
    if (shows(string)) return true;
    hasHiddenText ||= /[\p{L}\p{N}]/u.test(string.letters.join(''));
    return false;
  });
  return { strings: dropOverprints(visible, page), hasHiddenText };
}

// Joins placed glyphs into runs of text, with a space wherever the gap between two glyphs is one.

import { normalizeUnicode } from 'unpdf/pdfjs';
import { dropInvisible } from '../../core/text.js';
import { isRightToLeft } from './lines.js';
import { logicalOrder } from './right-to-left.js';
import type { PlacedString } from './strings.js';
import type { PdfRun } from './types.js';

// As shares of the font size.
const MIN_SPACE = 0.102;
/** A space character that moves the pen less than this does not show. */
const MIN_WRITTEN_SPACE = 0.03;
const MAX_SPACE = 0.6;
const MAX_OVERLAP = 0.2;
const MAX_SHIFT = 0.1;

/** TeX's bitmap fonts name no characters, and keep their ligatures at these control codes (OT1, then T1). */
const TEX_LIGATURES = new Map(
  [11, 27].flatMap((first) =>
    ['ff', 'fi', 'fl', 'ffi', 'ffl'].map((text, index) => [String.fromCharCode(first + index), text] as const),
  ),
);
const SOFT_HYPHEN = '\u00ad';
const ARABIC_FORMS = /[\ufb50-\ufdef\ufe70-\ufefc]/g;

interface OpenRun {
  style: PlacedString;
  letters: string[];
  middles: number[];
  x: number;
  right: number;
  y: number;
  followsSpace: boolean;
}

function cleanLetters(letters: string, isType3: boolean): string {
  if (letters.length === 1 && letters >= ' ' && letters <= '~') return letters;
  const ligature = isType3 && TEX_LIGATURES.get(letters);
  if (ligature) return ligature;
  if (letters === SOFT_HYPHEN) return letters;
  const plain = normalizeUnicode(letters).replace(ARABIC_FORMS, (form: string) => form.normalize('NFKC').trim());
  const text = dropInvisible(plain.replace(/\s+/g, ' '));
  return text.trim() || text;
}

function closeRun({ style, letters, middles, x, right, y, followsSpace }: OpenRun): PdfRun {
  const { size, font, rotation, isBold, isItalic, markedId } = style;
  let text = letters.join('');
  if (text.length !== letters.length || isRightToLeft(text) || text.includes(SOFT_HYPHEN)) {
    const [drawn, places] = [letters, middles];
    // A soft hyphen at the end is the one that shows, where a word was broken.
    const order = logicalOrder(drawn).filter((at) => drawn[at] !== SOFT_HYPHEN || at === drawn.length - 1);
    text = order.map((at) => drawn[at]).join('');
    middles = order.flatMap((at) => Array<number>(drawn[at]?.length ?? 0).fill(places[at] ?? x));
  }
  // CJK fonts and the invisible font of OCR layers claim a fixed pitch too; a typewriter's is near 0.6 of its size.
  const pitch = (right - x) / text.length / size;
  const isMonospace = font.isFixedPitch && pitch > 0.48 && pitch < 0.64;
  return {
    text,
    x,
    right,
    y,
    size,
    font: font.id,
    isMonospace,
    isBold,
    isItalic,
    rotation,
    markedId,
    followsSpace,
    middles,
  };
}

function hasSameStyle(a: PlacedString, b: PlacedString): boolean {
  return (
    a.font === b.font &&
    a.size === b.size &&
    a.rotation === b.rotation &&
    a.isBold === b.isBold &&
    a.isItalic === b.isItalic &&
    a.markedId === b.markedId
  );
}

export function joinIntoRuns(strings: PlacedString[]): PdfRun[] {
  const runs: PdfRun[] = [];
  let open: OpenRun | undefined;
  let [sawSpace, lastEnd, lastY, tracking] = [false, 0, 0, 0];
  for (const string of strings) {
    const { letters, edges, size, slope, font } = string;
    for (let index = 0; index < letters.length; index++) {
      const text = cleanLetters(letters[index] ?? '', font.isType3);
      const [start, end] = [edges[2 * index] ?? 0, edges[2 * index + 1] ?? 0];
      if (text === ' ') sawSpace = true;
      if (text === ' ' || text === '') continue;
      const y = string.y + slope * (start - (edges[0] ?? 0));
      const gap = (start - lastEnd) / size;
      const shift = Math.abs(y - lastY) / size;
      // A combining mark stands over a letter, wherever the pen is.
      const isMark = text >= '\u0300' && shift < 1 && Math.abs(gap) < 1 && /^\p{Mn}+$/u.test(text);
      if (!open || !isMark) {
        const isSpaced = gap - tracking / size > (sawSpace ? MIN_WRITTEN_SPACE : MIN_SPACE);
        const isInLine =
          shift <= MAX_SHIFT + Math.abs(slope) && gap >= -MAX_OVERLAP && gap <= MAX_SPACE + tracking / size;
        if (!open || !isInLine || !(open.style === string || hasSameStyle(open.style, string))) {
          if (open) runs.push(closeRun(open));
          open = {
            style: string,
            letters: [],
            middles: [],
            x: start,
            right: end,
            y,
            followsSpace: sawSpace && isSpaced && isInLine,
          };
        } else if (isSpaced) {
          open.letters.push(' ');
          open.middles.push((lastEnd + start) / 2);
        }
        open.right = Math.max(open.right, end);
        sawSpace = false;
        lastEnd = end;
        lastY = y;
        tracking = string.tracking;
      }
      open.letters.push(text);
      open.middles.push((start + end) / 2);
    }
  }
  if (open) runs.push(closeRun(open));
  return runs;
}

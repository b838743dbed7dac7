// What layout needs to know of a font, from the object that PDF.js makes of it.

import { createHash } from 'node:crypto';

/** The fields that we use of PDF.js's font. */
export interface LoadedFont {
  name?: string;
  fallbackName?: string;
  fontMatrix?: number[];
  vertical?: boolean;
  isType3Font?: boolean;
  widths?: Record<number, number>;
  /** The font's program, rewritten as OpenType. */
  data?: Uint8Array;
}

export interface PdfFont {
  /** The same on every thread, unlike PDF.js's ids, which count fonts in the order that they load. */
  id: string;
  /** Turns a glyph's width into a share of the size that the font is set at. */
  widthScale: number;
  /** The size that the letters show at, as a share of the size that the font is set at. */
  sizeScale: number;
  isBold: boolean;
  isItalic: boolean;
  isFixedPitch: boolean;
  isVertical: boolean;
  isType3: boolean;
}

/** Weights as foundries spell them, and TeX's names, such as CMBX10 and SFBX1000. */
const BOLD_NAME =
  /bold|black|heavy|demi(?!light)|-medi(?:ital)?$|[-.,](?:s?bd?|w[6-9])(?:it?|cn)?$|^(?:cm|sf|ec)\w*?bx|^cm(?:mi)?b\d|^Lin(?:Libertine|Biolinum)[TO][BZ]/i;
const ITALIC_NAME = /ital|oblique|slanted|[-.,](?:bd?)?it?$|^(?:cm|sf|ec)(?:bx)?(?:ti|sl|mi)\d/i;
/** The mean width of letters, as a share of their size. */
const USUAL_WIDTH = 0.55;

/** `macStyle` of the OpenType `head` table: 1 for bold, 2 for italic. It tells the style of a font named like "F1". */
function readStyleBits(data: Uint8Array | undefined): number {
  if (!data) return 0;
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const entry = bytes.subarray(0, 12 + 16 * (bytes[5] ?? 0)).indexOf('head');
  return entry < 0 || entry + 12 > bytes.length ? 0 : (bytes[bytes.readUInt32BE(entry + 8) + 45] ?? 0);
}

/** A Type 3 font may draw in any unit, such as a printer's dots. If so, only its widths tell how large its letters are. */
function measureType3(font: LoadedFont, widthScale: number): number {
  const widths = Object.values(font.widths ?? {}).filter((width) => width > 0);
  const mean = Math.abs(widthScale * widths.reduce((sum, width) => sum + width, 0)) / widths.length;
  return mean < USUAL_WIDTH / 3 || mean > USUAL_WIDTH * 3 ? mean / USUAL_WIDTH : 1;
}

const fingerprints = new WeakMap<LoadedFont, string>();

/** Tells fonts apart by name and widths, as some have no name, or share one. */
function fingerprint(font: LoadedFont): string {
  const id =
    fingerprints.get(font) ??
    createHash('sha256')
      .update(JSON.stringify([font.name, font.fontMatrix, font.widths, readStyleBits(font.data)]))
      .digest('base64')
      .slice(0, 8);
  fingerprints.set(font, id);
  return id;
}

export function describeFont(font: LoadedFont): PdfFont {
  const name = (font.name ?? '').replace(/^[A-Z]{6}\+/, '');
  const widthScale = font.fontMatrix?.[0] ?? 0.001;
  const style = readStyleBits(font.data);
  return {
    id: fingerprint(font),
    widthScale,
    sizeScale: font.isType3Font ? measureType3(font, widthScale) : 1,
    isBold: BOLD_NAME.test(name) || (style & 1) > 0,
    isItalic: ITALIC_NAME.test(name) || (style & 2) > 0,
    isFixedPitch: font.fallbackName === 'monospace',
    isVertical: font.vertical === true,
    isType3: font.isType3Font === true,
  };
}

// Draws one page of a PDF with PDFium, which is WebAssembly: ending the thread stops it, and it can reach no file or socket.
import { PDFiumLibrary } from '@hyzyla/pdfium';
import { messageOf, WebError } from '../../core/errors.js';
import { type EncodedImage, JPEG_QUALITIES, MAX_PICTURE_SIDE } from '../../core/image.js';
import { oneLine } from '../../core/text.js';

interface Bitmap {
  width: number;
  height: number;
  data: Uint8Array;
}

/** About 250 dots an inch on A4 or letter paper. More costs tesseract time and finds no more words. */
const OCR_SIDE = 2800;
const SHRINK = 0.8;
const MIN_SIDE = 200;

/** The page with its longer side `side` pixels long, whatever size it claims, so that the pixels are bounded. */
async function draw(bytes: Uint8Array, number: number, side: number, colorSpace: 'BGRA' | 'Gray'): Promise<Bitmap> {
  // WebAssembly memory never shrinks, so each drawing has an instance of its own, which is then collected.
  const library = await PDFiumLibrary.init();
  try {
    const document = await library.loadDocument(bytes);
    document.initializeFormFields();
    const page = document.getPage(number - 1);
    const { originalWidth, originalHeight } = page.getOriginalSize();
    const scale = side / Math.max(originalWidth, originalHeight);
    if (!Number.isFinite(scale)) throw new Error('The page has no size.');
    const [width, height] = [originalWidth, originalHeight].map((points) => Math.max(1, Math.round(points * scale)));
    return await page.render({ width, height, scale: 1, colorSpace, render: 'bitmap', renderFormFields: true });
  } catch (error) {
    const message = `Page ${number} of this PDF cannot be drawn: the file is broken there. Try another page or another copy.`;
    throw new WebError('bad_response', message, { quote: oneLine(messageOf(error), 100), cause: error });
  }
}

/** The page in grey, as a PGM file. */
export async function drawForOcr(bytes: Uint8Array, number: number): Promise<Uint8Array> {
  const { width, height, data } = await draw(bytes, number, OCR_SIDE, 'Gray');
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
}

/** A PNG if that is within `maxBytes` or was asked for. Otherwise a JPEG, as coarse and then as small as it must be. */
export async function drawPicture(
  bytes: Uint8Array,
  number: number,
  { format, maxBytes }: { format?: 'png' | 'jpeg'; maxBytes: number },
): Promise<EncodedImage> {
  const encoded = (type: string, file: Uint8Array): EncodedImage => ({
    mimeType: `image/${type}`,
    base64: Buffer.from(file).toString('base64'),
  });
  // Under the name BGRA, the library gives its bytes in the order RGBA.
  let bitmap = await draw(bytes, number, MAX_PICTURE_SIDE, 'BGRA');
  if (format !== 'jpeg') {
    const png = (await import('fast-png')).encode(withFewestChannels(bitmap));
    if (format === 'png' || png.length <= maxBytes) return encoded('png', png);
  }
  const { default: jpeg } = await import('jpeg-js');
  for (let side = MAX_PICTURE_SIDE; ; ) {
    for (const quality of JPEG_QUALITIES) {
      const { data } = jpeg.encode(bitmap, quality);
      if (data.length <= maxBytes || side < MIN_SIDE) return encoded('jpeg', data);
    }
    side = Math.floor(side * SHRINK);
    bitmap = await draw(bytes, number, side, 'BGRA');
  }
}

/** RGBA pixels as grey if they have no colour, and else as RGB. A page is drawn on white, so nothing is transparent. */
function withFewestChannels({ width, height, data }: Bitmap): Bitmap & { channels: number } {
  let channels = 1;
  for (let at = 0; at < data.length && channels === 1; at += 4) {
    if (data[at] !== data[at + 1] || data[at] !== data[at + 2]) channels = 3;
  }
  const packed = new Uint8Array(width * height * channels);
  for (let from = 0, to = 0; from < data.length; from += 4) {
    for (let channel = 0; channel < channels; channel++) packed[to++] = data[from + channel] ?? 0;
  }
  return { width, height, data: packed, channels };
}

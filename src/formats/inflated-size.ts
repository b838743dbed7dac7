import { createInflateRaw } from 'node:zlib';

const LOCAL_HEADER = Buffer.from('PK\x03\x04', 'latin1');
const LOCAL_HEADER_LENGTH = 30;
const MAX_DICTIONARY_LENGTH = 2000;
const MIN_PDF_STREAM = 10_000;
/** A stream takes room as a file does on disk, so that a great many tiny ones are refused too. */
const MIN_STREAM_COST = 4096;

/** How much a deflate stream holds, counted without keeping any of it, and only until `limit` is passed. */
async function measure(deflated: Buffer, limit: number): Promise<number> {
  let size = 0;
  try {
    for await (const chunk of createInflateRaw({ chunkSize: 1 << 18 }).end(deflated)) {
      size += chunk.length;
      if (size > limit) break;
    }
  } catch {
    // A broken entry is for the converter to report. What it gave until then still counts.
  }
  return size;
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Whatever looks like an entry of a zip. Its stated sizes may lie, and its directory may point anywhere. */
export function* zipStreams(zip: Buffer): Generator<Buffer> {
  for (let at = zip.indexOf(LOCAL_HEADER); at >= 0; at = zip.indexOf(LOCAL_HEADER, at + 1)) {
    if (at + LOCAL_HEADER_LENGTH > zip.length) return;
    yield zip.subarray(at + LOCAL_HEADER_LENGTH + zip.readUInt16LE(at + 26) + zip.readUInt16LE(at + 28));
  }
}

/** The larger streams of a PDF, past their zlib header. Images are never decoded, so they do not count. */
export function* pdfStreams(pdf: Buffer): Generator<Buffer> {
  for (let at = pdf.indexOf('stream'); at >= 0; ) {
    const start = pdf.indexOf('\n', at) + 1;
    const end = start > 0 ? pdf.indexOf('endstream', start) : -1;
    if (end < 0) return;
    const before = pdf.toString('latin1', Math.max(0, at - MAX_DICTIONARY_LENGTH), at);
    const dictionary = before.split(' obj').at(-1) ?? '';
    if (end - start >= MIN_PDF_STREAM && !/\/Subtype\s*\/Image/.test(dictionary)) yield pdf.subarray(start + 2, end);
    at = pdf.indexOf('stream', end + 'endstream'.length);
  }
}

/** Whether deflate streams hold more than `limit` bytes together. */
export async function inflatesPast(streams: Iterable<Buffer>, limit: number): Promise<boolean> {
  let left = limit;
  for (const stream of streams) {
    left -= Math.max(MIN_STREAM_COST, await measure(stream, left));
    if (left < 0) return true;
  }
  return false;
}

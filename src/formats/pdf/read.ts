import { getDocumentProxy } from 'unpdf';
import { messageOf, WebError } from '../../core/errors.js';
import { byteSize, oneLine } from '../../core/text.js';
import { asBuffer, inflatesPast, pdfStreams } from '../inflated-size.js';
import { readBookmarks } from './bookmarks.js';
import { type PageContent, type PdfDocument, readPdfPage } from './read-page.js';
import type { Bookmark } from './types.js';

const MAX_PAGES = 3000;
/** Finding a page's pictures takes about as long as reading its text. */
export const MAX_PAGES_WITH_MARKERS = 100;
const TRAILER_BYTES = 8192;
const MAX_INFLATED_BYTES = 300_000_000;

export interface PdfContent {
  pages: (PageContent & { isBroken?: boolean })[];
  bookmarks: Bookmark[];
  info: Record<string, unknown>;
  /** A font needs one of Adobe's CJK character maps, which PDF.js keeps outside its code. */
  lacksCharacterMap: boolean;
  /** The file lacks its end mark. PDF.js reads what it can of such a file, without a word. */
  isCut: boolean;
  /** The file holds images, and has pages that were not searched for them. */
  mayHaveUnmarkedPictures: boolean;
}

// Node 20 lacks this method. Without it, PDF.js silently ends a page's operators at the first font.
if (!('transferToFixedLength' in ArrayBuffer.prototype)) {
  Object.defineProperty(ArrayBuffer.prototype, 'transferToFixedLength', {
    configurable: true,
    writable: true,
    value(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
      const moved = new Uint8Array(length);
      moved.set(new Uint8Array(structuredClone(this, { transfer: [this] })).subarray(0, length));
      return moved.buffer;
    },
  });
}

function unreadable(error: unknown): WebError {
  if (error instanceof Error && error.name === 'PasswordException') {
    return new WebError('unsupported', 'This PDF is encrypted and needs a password. Look for an unprotected copy.');
  }
  const details = { quote: oneLine(messageOf(error), 100), cause: error };
  return new WebError('bad_response', 'This PDF is broken or cut short. Look for another copy.', details);
}

async function open(bytes: Uint8Array, onCharacterMap: () => void): Promise<PdfDocument> {
  /** Stands in for PDF.js's loader, so that no document can make it read a file or a URL. */
  class NoResources {
    async fetch({ kind }: { kind: string }): Promise<never> {
      if (kind === 'cMapUrl') onCharacterMap();
      throw new Error('No resources are loaded.');
    }
  }
  // PDF.js takes the buffer over, hence the copy. Its warnings would go to stdout.
  const options = {
    verbosity: 0,
    isEvalSupported: false,
    useWorkerFetch: false,
    useWasm: false,
    maxImageSize: 0,
    BinaryDataFactory: NoResources,
  };
  try {
    return await getDocumentProxy(new Uint8Array(bytes), options);
  } catch (error) {
    throw unreadable(error);
  }
}

export async function readPdf(bytes: Uint8Array, url = ''): Promise<PdfContent> {
  if (await inflatesPast(pdfStreams(asBuffer(bytes)), MAX_INFLATED_BYTES)) {
    const limit = byteSize(MAX_INFLATED_BYTES);
    throw new WebError(
      'too_large',
      `This PDF unpacks to more than ${limit}, images aside. Look for an HTML version, or a smaller one.`,
    );
  }
  let lacksCharacterMap = false;
  const document = await open(bytes, () => {
    lacksCharacterMap = true;
  });
  try {
    if (document.numPages > MAX_PAGES) {
      const message = `This PDF has ${document.numPages} pages, over the limit of ${MAX_PAGES}. Look for an HTML version, or one split into parts.`;
      throw new WebError('too_large', message);
    }
    const hasImages = ['/Subtype/Image', '/Subtype /Image'].some((entry) => asBuffer(bytes).includes(entry));
    const pages: PdfContent['pages'] = [];
    for (let number = 1; number <= document.numPages; number++) {
      const broken = { height: 0, runs: [], links: [], isScanned: false, isBroken: true };
      pages.push(
        await document
          .getPage(number)
          .then((page) => readPdfPage(page, url, hasImages && number <= MAX_PAGES_WITH_MARKERS))
          .catch(() => broken),
      );
    }
    const metadata = await document.getMetadata().catch(() => undefined);
    const isCut = !asBuffer(bytes).subarray(-TRAILER_BYTES).includes('%%EOF');
    return {
      pages,
      isCut,
      mayHaveUnmarkedPictures: hasImages && pages.length > MAX_PAGES_WITH_MARKERS,
      bookmarks: await readBookmarks(document),
      info: { ...metadata?.info },
      lacksCharacterMap,
    };
  } finally {
    await document.destroy();
  }
}

import { messageOf, WebError } from '../../core/errors.js';
import { byteSize, oneLine } from '../../core/text.js';
import { asBuffer, inflatesPast, pdfStreams } from '../inflated-size.js';
import { readBookmarks } from './bookmarks.js';
import { openDocument } from './pdfjs.js';
import { type PageContent, readPdfPage } from './read-page.js';
import { MAX_TAGGED_PAGES } from './read-tags.js';
import type { Bookmark } from './types.js';

const MAX_PAGES = 3000;
const TRAILER_BYTES = 8192;
const MAX_INFLATED_BYTES = 300_000_000;

export interface PdfContent {
  pages: PageContent[];
  bookmarks: Bookmark[];
  info: Record<string, unknown>;
  /** The file lacks its end mark. PDF.js reads what it can of such a file, without a word. */
  isCut: boolean;
}

function unreadable(error: unknown): WebError {
  if (error instanceof Error && error.name === 'PasswordException') {
    return new WebError('unsupported', 'This PDF is encrypted and needs a password. Look for an unprotected copy.');
  }
  const details = { quote: oneLine(messageOf(error), 100), cause: error };
  return new WebError('bad_response', 'This PDF is broken or cut short. Look for another copy.', details);
}

export async function readPdf(bytes: Uint8Array, url = ''): Promise<PdfContent> {
  if (await inflatesPast(pdfStreams(asBuffer(bytes)), MAX_INFLATED_BYTES)) {
    const limit = byteSize(MAX_INFLATED_BYTES);
    throw new WebError(
      'too_large',
      `This PDF unpacks to more than ${limit}, images aside. Look for an HTML version, or a smaller one.`,
    );
  }
  const document = await openDocument(bytes).catch((error) => {
    throw unreadable(error);
  });
  try {
    if (document.numPages > MAX_PAGES) {
      const message = `This PDF has ${document.numPages} pages, over the limit of ${MAX_PAGES}. Look for an HTML version, or one split into parts.`;
      throw new WebError('too_large', message);
    }
    const layers = await document.getOptionalContentConfig().catch(() => undefined);
    const isLayerShown = (layer: unknown): boolean => layers?.isVisible(layer) !== false;
    const pages: PdfContent['pages'] = [];
    for (let number = 1; number <= document.numPages; number++) {
      const broken = {
        width: 0,
        height: 0,
        runs: [],
        links: [],
        rules: [],
        fills: [],
        figures: [],
        isScanned: false,
        isBroken: true,
      };
      pages.push(
        await document
          .getPage(number)
          .then((page) => readPdfPage(page, url, isLayerShown, document.numPages <= MAX_TAGGED_PAGES))
          .catch(() => broken),
      );
    }
    const metadata = await document.getMetadata().catch(() => undefined);
    const isCut = !asBuffer(bytes).subarray(-TRAILER_BYTES).includes('%%EOF');
    return {
      pages,
      isCut,
      bookmarks: await readBookmarks(document),
      info: { ...metadata?.info },
    };
  } finally {
    await document.destroy();
  }
}

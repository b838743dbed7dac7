import { deserialize, serialize } from 'node:v8';
import { messageOf, WebError } from '../../core/errors.js';
import { byteSize, oneLine } from '../../core/text.js';
import { asBuffer, inflatesPast, pdfStreams } from '../inflated-size.js';
import { readBookmarks } from './bookmarks.js';
import { openDocument, type PdfDocument } from './pdfjs.js';
import { type PageContent, readPdfPage } from './read-page.js';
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

/** What one thread read of a PDF: some pages, by index, and perhaps everything else. */
interface PdfShare {
  pages: Map<number, PageContent>;
  rest?: Omit<PdfContent, 'pages'>;
}

function unreadable(error: unknown): WebError {
  if (error instanceof Error && error.name === 'PasswordException') {
    return new WebError('unsupported', 'This PDF is encrypted and needs a password. Look for an unprotected copy.');
  }
  const details = { quote: oneLine(messageOf(error), 100), cause: error };
  return new WebError('bad_response', 'This PDF is broken or cut short. Look for another copy.', details);
}

function brokenPage(): PageContent {
  return {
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
}

async function withDocument<T>(bytes: Uint8Array, work: (document: PdfDocument) => Promise<T>): Promise<T> {
  const document = await openDocument(bytes).catch((error) => {
    throw unreadable(error);
  });
  try {
    if (document.numPages > MAX_PAGES) {
      const message = `This PDF has ${document.numPages} pages, over the limit of ${MAX_PAGES}. Look for an HTML version, or one split into parts.`;
      throw new WebError('too_large', message);
    }
    return await work(document);
  } finally {
    await document.destroy();
  }
}

/** Does the jobs that it draws from the counter `nextJob`. Job 0 is the outline and metadata, and job N is page N. */
async function readJobs(document: PdfDocument, bytes: Uint8Array, url: string, nextJob: Int32Array): Promise<PdfShare> {
  const layers = await document.getOptionalContentConfig().catch(() => undefined);
  const isLayerShown = (layer: unknown): boolean => layers?.isVisible(layer) !== false;
  const share: PdfShare = { pages: new Map() };
  const draw = (): number => Atomics.add(nextJob, 0, 1);
  for (let job = draw(); job <= document.numPages; job = draw()) {
    if (job > 0) share.pages.set(job - 1, await readPdfPage(document, job, url, isLayerShown).catch(brokenPage));
    else {
      const metadata = await document.getMetadata().catch(() => undefined);
      const isCut = !asBuffer(bytes).subarray(-TRAILER_BYTES).includes('%%EOF');
      share.rest = { isCut, bookmarks: await readBookmarks(document), info: { ...metadata?.info } };
    }
  }
  return share;
}

function joinShares(shares: PdfShare[]): PdfContent {
  const content: PdfContent = { pages: [], bookmarks: [], info: {}, isCut: false };
  for (const { pages, rest } of shares) {
    for (const [index, page] of pages) content.pages[index] = page;
    Object.assign(content, rest);
  }
  return content;
}

/** Reads a whole PDF on this thread. One with more pages than `mostPages` is only checked, and gives undefined. */
export async function readPdf(bytes: Uint8Array, url?: string): Promise<PdfContent>;
export async function readPdf(bytes: Uint8Array, url: string, mostPages: number): Promise<PdfContent | undefined>;
export async function readPdf(bytes: Uint8Array, url = '', mostPages = MAX_PAGES): Promise<PdfContent | undefined> {
  if (await inflatesPast(pdfStreams(asBuffer(bytes)), MAX_INFLATED_BYTES)) {
    const limit = byteSize(MAX_INFLATED_BYTES);
    throw new WebError(
      'too_large',
      `This PDF unpacks to more than ${limit}, images aside. Look for an HTML version, or a smaller one.`,
    );
  }
  return withDocument(bytes, async (document) =>
    document.numPages > mostPages ? undefined : joinShares([await readJobs(document, bytes, url, new Int32Array(1))]),
  );
}

/**
 * Reads this thread's share of a PDF that `readPdf` has checked. Threads share the counter `nextJob`, so one that starts
 * late or meets slow pages takes fewer. The share is serialised, so that the main thread passes it on without parsing it.
 */
export function readPdfShare(bytes: Uint8Array, url: string, nextJob: Int32Array): Promise<Uint8Array> {
  return withDocument(bytes, async (document) => serialize(await readJobs(document, bytes, url, nextJob)));
}

/** A whole PDF as one share, so that a later conversion need not read it again. */
export function toPdfShare({ pages, ...rest }: PdfContent): Uint8Array {
  return serialize({ pages: new Map(pages.entries()), rest } satisfies PdfShare);
}

export function joinPdfShares(shares: Uint8Array[]): PdfContent {
  return joinShares(shares.map((share) => deserialize(share)));
}

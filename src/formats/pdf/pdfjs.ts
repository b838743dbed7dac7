// Sets PDF.js up to read drawing operators on this thread, without the work that only drawing them needs.

import { AnnotationMode, getDocument, PDFWorker, VerbosityLevel } from 'unpdf/pdfjs';
import type { Annotation } from './annotations.js';
import { CharacterMapLoader } from './character-maps.js';
import type { Operators } from './ink.js';

export type PdfDocument = Awaited<ReturnType<typeof getDocument>['promise']>;
export type PdfPage = Awaited<ReturnType<PdfDocument['getPage']>>;

interface Message {
  action?: string;
  /** For the action `commonobj`: an id, a type such as `Font`, and the object. */
  data?: [string, string, { extra?: { attached?: boolean } } | null];
  chunk?: { fnArray?: unknown[]; argsArray: unknown[] };
}
/** Fonts are large, and `readAnnotations` sends a function, which cannot be cloned. */
const SHARED_ACTIONS = new Set<string | undefined>(['commonobj', 'GetAnnotationsByType']);
type Listener = (event: { data: Message }) => void;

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

// At an error in a page, such as a missing pattern, PDF.js ends the operators and tells of it only in a warning. So its
// warnings are turned on, and counted here instead of printed. This module loads only in our own threads.
let abandonedStreams = 0;
const printWarning = console.warn;
console.warn = (message: unknown, ...rest: unknown[]): void => {
  if (!String(message).startsWith('Warning: ')) printWarning(message, ...rest);
  else if (String(message).includes('getOperatorList - ignoring errors')) abandonedStreams++;
};

/** A page's drawing operators, and whether an error cut them short. A thread reads one page at a time. */
export async function readOperators(page: PdfPage): Promise<{ operators: Operators; isBroken: boolean }> {
  const before = abandonedStreams;
  const operators = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  return { operators, isBroken: abandonedStreams > before };
}

/** The annotation flags Invisible and NoView. */
const NOT_VIEWED = 1 | 32;

/**
 * The annotations that a page shows. Asked for just those, PDF.js reads the text of the whole page again to label the
 * links, which takes longer than reading its operators. So this has them parsed as for print, and then lists them all.
 */
export async function readAnnotations(document: PdfDocument, page: PdfPage): Promise<Annotation[]> {
  await page.getAnnotations({ intent: 'print' });
  const otherPages = { has: (index: number): boolean => index !== page.pageNumber - 1 };
  const all = (await document.getAnnotationsByType(null as never, otherPages as Set<number>)) as Annotation[] | null;
  return (all ?? []).filter(
    ({ annotationFlags, quadPoints }) => !(annotationFlags & NOT_VIEWED) && quadPoints !== null,
  );
}

/**
 * Carries messages between PDF.js's parser and its API. PDF.js's own port clones each message, which for operators and
 * fonts costs as much as parsing them. Nothing changes those once they are sent, so this port shares them.
 */
class SharingPort {
  readonly #listeners = new Set<Listener>();

  postMessage(message: Message, transfer?: ArrayBuffer[]): void {
    const { action, chunk } = message;
    let data = message;
    // The parser empties and reuses the two lists.
    if (chunk?.fnArray)
      data = { ...message, chunk: { ...chunk, fnArray: [...chunk.fnArray], argsArray: [...chunk.argsArray] } };
    else if (!SHARED_ACTIONS.has(action)) data = structuredClone(message, { transfer: transfer ?? [] });
    // A font that passes for installed is left alone. Otherwise PDF.js works out the outline of every glyph.
    const font = action === 'commonobj' ? message.data?.[2]?.extra : undefined;
    if (font) font.attached = true;
    queueMicrotask(() => {
      for (const listener of this.#listeners) listener({ data });
    });
  }

  addEventListener(_type: string, listener: Listener, options?: { signal?: AbortSignal }): void {
    this.#listeners.add(listener);
    options?.signal?.addEventListener('abort', () => this.#listeners.delete(listener));
  }
}

/** PDF.js's bundle puts its parser here as it loads. */
declare const pdfjsWorker: { WorkerMessageHandler: { initializeFromPort(port: SharingPort): void } };

export function openDocument(bytes: Uint8Array): Promise<PdfDocument> {
  const port = new SharingPort();
  pdfjsWorker.WorkerMessageHandler.initializeFromPort(port);
  // PDF.js takes the buffer over, hence the copy.
  const options = {
    data: new Uint8Array(bytes),
    worker: PDFWorker.create({ port: port as never, verbosity: VerbosityLevel.WARNINGS }),
    verbosity: VerbosityLevel.WARNINGS,
    isEvalSupported: false,
    useWorkerFetch: false,
    useWasm: false,
    useSystemFonts: true,
    disableFontFace: false,
    fontExtraProperties: true,
    maxImageSize: 0,
    BinaryDataFactory: CharacterMapLoader,
  };
  return getDocument(options).promise;
}

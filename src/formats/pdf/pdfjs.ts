// Sets PDF.js up to read drawing operators on this thread, without the work that only drawing them needs.

import { AnnotationMode, getDocument, PDFWorker, VerbosityLevel } from 'unpdf/pdfjs';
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
    else if (action !== 'commonobj') data = structuredClone(message, { transfer: transfer ?? [] });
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

// Sets PDF.js up to read drawing operators on this thread, without the work that only drawing them needs.

import { getDocument, PDFWorker } from 'unpdf/pdfjs';
import { CharacterMapLoader } from './character-maps.js';

export type PdfDocument = Awaited<ReturnType<typeof getDocument>['promise']>;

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
  // PDF.js takes the buffer over, hence the copy. Its warnings would go to stdout.
  const options = {
    data: new Uint8Array(bytes),
    worker: PDFWorker.create({ port: port as never, verbosity: 0 }),
    verbosity: 0,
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

import { createReadStream } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { systemCode, WebError } from '../core/errors.js';

/** A file's bytes, or stdin's for `-`. It stops just past `maxBytes`, so a longer result means that there was more. */
export async function readInput(file: string, maxBytes: number, signal: AbortSignal): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for await (const chunk of addAbortSignal(signal, file === '-' ? process.stdin : createReadStream(file))) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > maxBytes) break;
    }
  } catch (error) {
    const nextStep = /^https?:/i.test(file) ? 'For a URL, use "webtrawl fetch".' : 'Check the path.';
    throw new WebError('invalid_input', `Cannot read ${file} (${systemCode(error)}). ${nextStep}`);
  }
  return Buffer.concat(chunks);
}

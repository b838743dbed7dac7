// OpenDocument, RTF and Office 97-2003 files, which the native library @firecrawl/anydoc reads. Ending a thread cannot
// interrupt native code, and a crash in it would end the program, so each file gets a process: `run` starts and kills
// it, `child` is its entry, and `read` calls the library there, after `prepare`.
// This file is the check that comes first, in a thread.

import { WebError } from '../../core/errors.js';
import type { Page } from '../../core/page.js';
import { byteSize } from '../../core/text.js';
import { checkUnpackedSize } from '../office/package.js';
import { newPage, type Source } from '../source.js';
import { type AnydocFormat, MAX_INPUT_BYTES } from './protocol.js';

/** An empty page that `runConversion` fills, for a file within the limits. */
export async function deferToAnydoc({ url, bytes }: Source, format: AnydocFormat): Promise<Page> {
  if (bytes.length > MAX_INPUT_BYTES) {
    const message = `This ${format} file has ${byteSize(bytes.length)}, over the limit of ${byteSize(MAX_INPUT_BYTES)}. Look for a smaller version, or a PDF export.`;
    throw new WebError('too_large', message);
  }
  if (format.startsWith('od')) {
    await checkUnpackedSize(bytes).catch((cause: unknown) => {
      if (cause instanceof WebError) throw cause;
      throw new WebError('bad_response', `This ${format} file is broken or cut short. Look for another copy.`, {
        cause,
      });
    });
  }
  return newPage(url, format, { text: '', isMarkdown: true, needsAnydoc: true });
}

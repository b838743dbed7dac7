import { WebError } from '../core/errors.js';
import type { Page } from '../core/page.js';
import { byteSize } from '../core/text.js';
import { newPage, type Source } from './source.js';

/** As base64 this is 1 MB, the most that some MCP clients take in one result. */
const MAX_IMAGE_BYTES = 750_000;

export function convertImage({ url, bytes }: Source, mimeType: string): Page {
  const name = `${mimeType.replace('image/', '').toUpperCase()} image of ${byteSize(bytes.length)}`;
  if (bytes.length > MAX_IMAGE_BYTES) {
    const limit = byteSize(MAX_IMAGE_BYTES);
    throw new WebError(
      'too_large',
      `This is a ${name}, over the limit of ${limit}. Look for a thumbnail or a smaller version.`,
    );
  }
  const image = { mimeType, base64: Buffer.from(bytes).toString('base64') };
  return newPage(url, 'image', { text: `A ${name}.`, isMarkdown: false, image });
}

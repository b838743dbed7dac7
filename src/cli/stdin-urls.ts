import { WebError } from '../core/errors.js';
import { byteSize } from '../core/text.js';
import { readInput } from './read-input.js';

const MAX_LIST_BYTES = 50_000_000;

/** The operands, with the URLs on stdin in place of `-`. Blank lines and lines that start with `#` are skipped. */
export async function withStdinUrls(operands: string[], signal: AbortSignal): Promise<string[]> {
  if (!operands.includes('-')) return operands;
  const bytes = await readInput('-', MAX_LIST_BYTES, signal);
  if (bytes.length > MAX_LIST_BYTES)
    throw new WebError('too_large', `The list of URLs on stdin is larger than ${byteSize(MAX_LIST_BYTES)}. Split it.`);
  // Windows PowerShell saves text as UTF-16.
  const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8').decode(bytes);
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  // After a tab comes a link's text, as `fetch --links` prints it.
  const urls = lines.filter((line) => line && !line.startsWith('#')).map((line) => line.replace(/\t.*/, ''));
  if (urls.length === 0) throw new WebError('invalid_input', 'There are no URLs on stdin. Give one URL a line.');
  const at = operands.indexOf('-');
  return operands.flatMap((operand, index) => (index === at ? urls : operand === '-' ? [] : operand));
}

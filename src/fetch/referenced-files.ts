// Downloads the files that an API description's `$ref`s name, and those that they name in turn.
import type { Page } from '../core/page.js';
import type { LinkedTexts } from '../formats/source.js';
import type { LinkedFileLimits, LinkedFiles } from './linked-files.js';

export const REFERENCE_LIMITS: LinkedFileLimits = {
  files: 200,
  fileBytes: 5_000_000,
  totalBytes: 10_000_000,
  timeShare: 0.6,
};
/** Each round converts the description again. */
const MAX_ROUNDS = 8;

export async function withReferencedFiles(
  first: Page,
  files: LinkedFiles,
  convert: (linked: LinkedTexts) => Promise<Page>,
): Promise<Page> {
  let page = first;
  const linked: LinkedTexts = {};
  for (let round = 0; round < MAX_ROUNDS && page.referencedFiles; round++) {
    const addresses = page.referencedFiles.slice(0, REFERENCE_LIMITS.files);
    const read = await Promise.all(addresses.map((address) => files.read(URL.parse(address))));
    if (!read.some(Boolean)) break;
    for (const [at, address] of addresses.entries()) linked[address] = read[at] ?? null;
    page = await convert({ ...linked });
  }
  return page;
}

import type { Page } from '../core/page.js';
import type { Provenance } from '../fetch/types.js';
import type { PageRecord } from './types.js';

/**
 * The longest text that is indexed: several times the longest book. Tokenizing it holds searches up for some seconds.
 */
export const MAX_INDEXED_LENGTH = 20_000_000;

/** A page as it is stored, or undefined if it has no text or too much. */
export function toRecord(
  page: Page,
  { storable, requestedUrl, scope, fetchedAt }: Pick<Provenance, 'storable' | 'requestedUrl' | 'scope' | 'fetchedAt'>,
): PageRecord | undefined {
  if (page.image || !/\S/.test(page.text) || page.text.length > MAX_INDEXED_LENGTH) return undefined;
  return { page: { ...page, main: undefined }, requestedUrl, scope, storable, fetchedAt: Math.floor(fetchedAt) };
}

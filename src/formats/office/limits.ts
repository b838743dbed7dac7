import { WebError } from '../../core/errors.js';

/** A sheet of 100,000 rows and 30 columns unpacks to about 130 MB. */
export const MAX_INFLATED_BYTES = 150_000_000;
/** In one part. A sheet's rows are not kept as XML, so they do not count. */
export const MAX_XML_ELEMENTS = 2_000_000;
export const MAX_XML_DEPTH = 256;
/** In one table, with the cells that merges fill. */
export const MAX_CELLS = 10_000_000;

export function tooLarge(fault: string): WebError {
  return new WebError('too_large', `This document ${fault}. Look for a smaller version, or a CSV or PDF export.`);
}

export function checkLimit(amount: number, limit: number, unit: string): void {
  if (amount > limit) throw tooLarge(`has more than ${limit.toLocaleString('en')} ${unit}`);
}

import { WebError } from './errors.js';

/** The single-page HTML standard, about the largest real page, has 15 million characters and 300,000 elements. */
export const MAX_CHARACTERS = 50_000_000;
export const MAX_ELEMENTS = 1_500_000;
export const MAX_BLOCKS = 500_000;
export const MAX_MARKDOWN = 100_000_000;

/** Elements nested deeper than this become siblings, as in browsers. */
export const MAX_DEPTH = 256;

/** A `class` or `style` attribute is read up to so many characters. */
export const MAX_CLASS_LENGTH = 1000;
export const MAX_STYLE_LENGTH = 2000;

export function enforce(amount: number, limit: number, unit: string): void {
  if (amount <= limit) return;
  throw new WebError(
    'too_large',
    `The page has more than ${limit.toLocaleString('en')} ${unit}, too many to convert. Read its source with \`raw: true\`, or use a smaller page.`,
  );
}

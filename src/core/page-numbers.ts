// Numbers of a PDF's pages, as a caller names them and as a notice lists them.

const PAGE_RANGE = /^(?:pages?|pp?\.?) ?(\d+)(?: ?(?:[-–—]|to) ?(?:page )?(\d+))?$/;
const MAX_LISTED_RANGES = 20;

/** Both ends are included, and the first page is 1. */
export interface PageRange {
  first: number;
  last: number;
}

/** The range in a `section` such as "page 33" or "pages 33-34". */
export function parsePageRange(section: string): PageRange | undefined {
  const [, from, to = from] =
    PAGE_RANGE.exec(section.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()) ?? [];
  return from ? { first: Math.min(Number(from), Number(to)), last: Math.max(Number(from), Number(to)) } : undefined;
}

/** The page in a URL's fragment such as `#page=7&zoom=50`. */
export function pageInFragment(fragment: string): number | undefined {
  const digits = /(?:^#?|&)page=(\d+)/i.exec(fragment)?.[1];
  return digits ? Number(digits) : undefined;
}

/** Ascending numbers as "pages 2, 5-9", or an empty string for none. */
export function listPages(numbers: number[]): string {
  const ranges: number[][] = [];
  for (const number of numbers) {
    const range = ranges.at(-1);
    if (range?.at(-1) === number - 1) range[1] = number;
    else ranges.push([number]);
  }
  const listed = ranges
    .slice(0, MAX_LISTED_RANGES)
    .map((range) => range.join('-'))
    .join(', ');
  return (
    listed &&
    `${numbers.length === 1 ? 'page' : 'pages'} ${listed}${ranges.length > MAX_LISTED_RANGES ? ' and more' : ''}`
  );
}

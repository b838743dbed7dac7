const PAGE_NUMBER_ONLY = /^(?:page|of|[\s#*/|.()–—-])*$/i;

/** Each distinct page header or footer, unless it only counts the pages. In `texts`, `#` stands for a page number. */
export function writeHeadersOrFooters(label: 'Header' | 'Footer', texts: string[]): string[] {
  return [...new Set(texts)].filter((text) => !PAGE_NUMBER_ONLY.test(text)).map((text) => `${label}: ${text}`);
}

import type { FetchOptions, FetchResult } from '../api/fetch/types.js';

/**
 * The line that gives a page's next page, once the caller has nothing left to read in this one. `mark` wraps the
 * address, which the site chose.
 */
export function nextPageLine(
  { nextPage, nextIsSeparate, nextIndex, startIndex, content, totalLength, passages, weakMatch }: FetchResult,
  { outline }: FetchOptions,
  mark: (url: string) => string = (url) => url,
): string | undefined {
  if (!nextPage || nextIndex !== undefined) return undefined;
  // Backticks in our own lines mark arguments, which are respelled.
  const address = mark(nextPage.replaceAll('`', '%60'));
  const isAtEnd = !passages && !outline && startIndex + content.length >= totalLength;
  if (nextIsSeparate) return isAtEnd || weakMatch ? `Next on this site, a separate page: ${address}` : undefined;
  if (passages || weakMatch) return `Only this page was searched. The text continues on a next page: ${address}`;
  return isAtEnd || outline ? `The text continues on a next page: ${address}` : undefined;
}

import type { Page } from './page.js';

/** As much of a page as reading and grep need. */
export type PageText = Pick<Page, 'text' | 'isMarkdown' | 'anchors' | 'definitions' | 'title'> & {
  /** With it, the page's links to its own sections help to rank them. */
  url?: string;
  format?: Page['format'];
};

/** As much of a page as is worth copying to a thread. */
export function toPageText({
  url,
  format,
  text,
  isMarkdown,
  anchors,
  definitions,
  title,
}: Page): PageText & { url: string } {
  return { url, format, text, isMarkdown, anchors, definitions, title };
}

/** The offsets `[start, end)` in a text. */
export interface Span {
  start: number;
  end: number;
}

/** The index of the last item whose key is at most `limit`, or -1. Keys ascend. */
export function lastAtOrBefore<T>(items: readonly T[], limit: number, keyOf: (item: T) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(items[middle] as T) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function startOf(span: { start: number }): number {
  return span.start;
}

/** `index`, or the offset before it where `index` lies between the halves of a character. */
export function characterStart(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

/** The offset of the line break that ends the line holding `index`, or the text's length. */
export function lineEnd(text: string, index: number): number {
  const end = text.indexOf('\n', index);
  return end < 0 ? text.length : end;
}

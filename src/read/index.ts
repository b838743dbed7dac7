/**
 * Reading a converted page: a part of it, a section, its outline, or the passages that answer a query. No I/O.
 *
 * - Everything starts from a `Structure` (`../markdown/`).
 * - `read.ts` chooses between paging, `section`, the outline, a URL's fragment and a query.
 * - `rank/` is the one ranker, for a page, a crawl, search results and the index. Pages are cut into excerpts, BM25 and
 *   link text shortlist them, a linear model scores their chunks, and the best chunks are joined into passages.
 *   `rank/rank.ts` runs those steps; training/ranking fits the weights.
 * - `grep/` finds lines.
 *
 * This folder and `../recall/` cut a page's Markdown into these units:
 * - A block is a heading, paragraph, list item, table or piece of code, as `../markdown/blocks.ts` finds it.
 * - An excerpt is the blocks of one section, or about 2,500 characters of a long one. The index stores excerpts.
 * - A segment is a block or table row within an excerpt, or a part of a long one.
 * - A chunk is a segment with any label or term that leads into it.
 * - A run is chosen chunks with only white space between them.
 * - A passage is a run as the caller gets it: with its heading, its offset, and any fence or table header that it needs.
 */
export type { OutlineEntry } from './outline.js';
export type { Passage } from './rank/passages.js';

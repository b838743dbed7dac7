/**
 * Reading a converted page: a part of it, a section, its outline, or the passages that answer a query. No I/O.
 *
 * - Everything starts from a `Structure` (`../markdown/`). docs/architecture.md defines excerpt, chunk and passage.
 * - `read.ts` chooses between paging, `section`, the outline, a URL's fragment and a query.
 * - `rank/` is the one ranker, for a page, a crawl, search results and the index. Pages are cut into excerpts, BM25 and
 *   link text shortlist them, a linear model scores their chunks, and the best chunks are joined into passages.
 *   `rank/rank.ts` runs those steps; training/ranking fits the weights.
 * - `grep/` finds lines.
 */
export type { OutlineEntry } from './outline.js';
export type { Passage } from './rank/passages.js';

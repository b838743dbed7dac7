/**
 * Reading a converted page: a part of it, a section, its outline, or the passages that answer a query. No I/O.
 *
 * - `markdown/` finds the blocks, sections and visible text of Markdown. Everything else here starts from its `Structure`.
 * - `read.ts` chooses between paging, `section`, the outline, a URL's fragment and a query.
 * - `rank/` is the one ranker, for a page, a crawl, search results and the index. Pages are cut into excerpts, BM25 and
 *   link text shortlist them, a linear model scores their chunks, and the best chunks are joined into passages.
 *   `rank/rank.ts` runs those steps; training/ranking fits the weights.
 * - `grep/` finds lines.
 */

export { type PageText, toPageText } from '../core/page-text.js';
export { formatOutline, formatPassages } from './format.js';
export type { OutlineEntry } from './outline.js';
export type { Corpus, ExcerptedPage } from './rank/candidates.js';
export { type Excerpt, excerptWords, splitIntoExcerpts } from './rank/excerpts.js';
export { findLinkTexts, type LinkText, pageAddress } from './rank/link-text.js';
export type { Passage } from './rank/passages.js';
export { type SearchTerm, searchTerms, splitWordings } from './rank/query.js';
export {
  type MatchQuality,
  type PagePassages,
  type Ranking,
  type RankOptions,
  rankExcerpts,
  rankPages,
} from './rank/rank.js';
export { TOKENIZER_VERSION, terms } from './rank/terms.js';
export { QUERY_LENGTH, type Reading, type ReadRequest, read } from './read.js';
export { summarize } from './summary.js';
export { weakMatchNotice } from './weak-match.js';

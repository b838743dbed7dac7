/**
 * The index of pages read: SQLite with FTS5, in one file that processes share.
 *
 * - Main thread: `PageIndex` hears of pages through the loader's hooks, batches them in a `WriteQueue`, and decides which
 *   sources today's settings may see. `ThreadClient` carries its calls.
 * - The index's thread (`thread.ts`) runs `operations.ts`. A page is stored first (`pages.ts`) and tokenized later
 *   (`indexer.ts`, `postings.ts`), so a new page and one from an older tokenizer take the same path.
 * - A search shortlists excerpts of its `SearchSpace` by BM25 (`shortlist.ts`), follows matching links (`search.ts`), and calls the ranker.
 * - `sites.ts` writes added sites' pages and frontiers, and `reads.ts` the pages that were merely read. Neither changes
 *   the other's text. `eviction.ts` and `removal.ts` delete, and `prepare-file.ts` upgrades an older file.
 */

/**
 * Bytes to a `Page`. No I/O, so it runs in worker threads.
 *
 * - `formats/` recognises a body, and converts PDF, Office files, feeds, JSON and text. HTML goes on to html-page.ts:
 * - `html/` parses it once, and works out what a browser would show. `blocks/` cuts that into paragraphs, code and tables.
 * - `main-content/` scores each block with a trained model, and drops the boilerplate.
 * - `metadata/` reads the title, author, dates and product facts, and detects bot challenges and SPA shells.
 * - `structure/` finds the posts of a thread, the items of a listing, and what a CSS selector matches.
 * - `markdown/` writes the blocks that were kept.
 */
export { type Extraction, type ExtractOptions, extract } from './extract.js';
export type { BlockReason, ExplainedBlock, FeatureEffect } from './main-content/explained-block.js';

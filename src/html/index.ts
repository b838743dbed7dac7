/**
 * HTML to a `Page`. No I/O, so it runs in worker threads. Each part imports only from those listed before it.
 *
 * - `dom/` parses the page, and prunes the tree to what a browser would show.
 * - `blocks/` cuts that tree into blocks: paragraphs, headings, code, tables and pictures.
 * - `write/` writes blocks as Markdown.
 * - `values/` parses the values that `metadata/` and `structure/` both look for, such as dates and prices.
 * - `metadata/` reads the title, author, dates and product facts, and detects bot challenges and SPA shells.
 * - `main-content/` scores each block with a trained model, and drops the boilerplate.
 * - `structure/` finds the posts of a thread, the items of a listing, and what a CSS selector matches.
 * - views.ts writes the main content, the whole page or a selection, and extract.ts runs all the steps.
 */
export { type Extraction, type ExtractOptions, extract } from './extract.js';
export type { BlockReason, ExplainedBlock, FeatureEffect } from './main-content/explained-block.js';

/**
 * Reading and writing Markdown, for every other folder.
 *
 * - `blocks.ts` and `inline.ts` are the scanner. On them, `visible.ts` gives the text that a reader sees, and
 *   `structure.ts` a page's sections.
 * - `links.ts` finds the URLs that a text leads to, and `link-syntax.ts` counts and strips links without scanning.
 * - `escape.ts`, `spans.ts`, `scripts.ts`, `table.ts`, `tex.ts` and `posts.ts` write the parts that formats share.
 */

export {};

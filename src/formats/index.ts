/**
 * Turns a download's bytes into a page. `convert.ts` is the entry, and runs in a worker thread.
 *
 * - `recognise.ts` names the format, and `decode.ts` finds a text's charset.
 * - `text.ts` hands HTML to ../html, and other text to `markdown.ts`, `feed.ts`, `csv.ts`, `notebook.ts`, `json.ts` or `xml.ts`.
 * - `pdf/` and `office/` read the binary formats, and `openapi/` API descriptions. Each is loaded on first use.
 */

export {};

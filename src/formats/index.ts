/**
 * Turns a download's bytes into a page. `run-conversion.ts` is the entry, and runs `convert.ts` in a worker thread.
 *
 * - `recognise.ts` names the format, and `decode.ts` finds a text's charset.
 * - `text.ts` hands HTML to ../html, and other text to `markdown.ts`, `feed.ts`, `csv.ts`, `notebook.ts`, `json.ts` or `xml.ts`.
 * - `pdf/`, `office/`, `epub/`, `email.ts` and `anydoc/` read the other formats, and `openapi/` API descriptions. Each is
 *   loaded on first use.
 */

export {};

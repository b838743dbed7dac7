/**
 * The library as a REST API that works with Firecrawl clients and Open WebUI. Only `serve --http` loads it.
 *
 * - routes.ts lists the endpoints, and router.ts runs one for a request that `mcp/http/` has let in.
 * - scrape.ts, search.ts, map.ts, key-checks.ts and open-webui.ts hold the endpoints.
 * - fields.ts reads a request's fields, and names those that are not obeyed. scrape-options.ts reads a scrape's.
 * - document.ts makes a client's document from a page, and failure.ts its error from a `WebError`.
 * - `jobs/` has the endpoints of crawls and batches, which `api/jobs/` runs and keeps.
 */
export {};

/**
 * A URL to a `Page`. Every fetch, grep, crawl and search result that is read goes through `PageLoader`.
 *
 * - page-loader.ts adds snapshots and hooks around page-request.ts, which does one load. Every step of it is
 *   given the same `LoadContext` (load-context.ts).
 * - redirects.ts is the one redirect loop. Each hop passes the guard and `robots/`, and then goes to a site reader in
 *   `sites/`, or to caching-client.ts (HTTP cache, rate limit, retry) and downloader.ts.
 * - page-converter.ts converts the response in a thread, and has `browser/` render it if it is an SPA's shell.
 * - `cache/` has three stores: responses, conversions, and the snapshots that offsets point into.
 */
export {};

/**
 * Reading many pages of a site.
 *
 * - crawler.ts is the loop: it takes URLs from the frontier, sends them out as jobs, and handles the results.
 * - `frontier/` holds what a crawl knows: its scope, its priority queue, duplicates and crawler traps.
 *   link-priority.ts orders the queue, and sitemap-discovery.ts decides which sitemaps join it.
 * - `search-data/` reads the data behind a manual's search box, and leads.ts puts the pages that it names in the frontier:
 *   with a query the best, and with `task.listsUrls` all of them, each entry with its `title`.
 * - executor.ts runs jobs in this process (`api/redis/` on other machines). process-job.ts does one, through `fetch/`.
 * - site-store.ts is what keeps a site, as `export/` does in a folder. resume.ts turns what was kept into the start of the next crawl.
 */

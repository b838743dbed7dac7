/**
 * Reading many pages of a site.
 *
 * - crawler.ts is the loop: it takes URLs from the frontier, sends them out as jobs, and handles the results.
 * - `frontier/` holds what a crawl knows: its scope, its priority queue, duplicates and crawler traps.
 *   link-priority.ts orders the queue, and sitemap-discovery.ts decides which sitemaps join it.
 * - executor.ts runs jobs in this process (`api/redis/` on other machines). process-job.ts does one, through `fetch/`.
 * - site-store.ts is what keeps a site, as `export/` does in a folder. resume.ts turns what was kept into the start of the next crawl.
 */
export { type CrawlConfig, type CrawlDeps, type CrawledPage, Crawler, type Loss, type RunOptions } from './crawler.js';
export { JOBS_AT_ONCE, type JobExecutor, LocalExecutor } from './executor.js';
export type { CrawlCheckpoint } from './frontier/crawl-state.js';
export type { Job, JobResult, PageResult, PageTask } from './job.js';
export { processJob } from './process-job.js';
export type { CrawlReport } from './report.js';
export type { EarlierCrawl } from './resume.js';

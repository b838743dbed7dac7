import { workerTask } from '../core/workers/task.js';
import type { assessPage } from './link-relevance.js';
import type { readSearchData } from './search-data/read.js';
import type { parseSitemap } from './sitemap.js';

export const assessPageTask = workerTask<typeof assessPage>('crawl/link-relevance', 'assessPage');
export const readSearchDataTask = workerTask<typeof readSearchData>('crawl/search-data/read', 'readSearchData');
export const parseSitemapTask = workerTask<typeof parseSitemap>('crawl/sitemap', 'parseSitemap');

import { workerTask } from '../core/workers/task.js';
import type { assessPage } from './link-relevance.js';
import type { readSearchData } from './search-data/read.js';
import type { parseSitemap } from './sitemap.js';

export const assessPageTask = workerTask<typeof assessPage>(import.meta.url, './link-relevance.js', 'assessPage');
export const readSearchDataTask = workerTask<typeof readSearchData>(
  import.meta.url,
  './search-data/read.js',
  'readSearchData',
);
export const parseSitemapTask = workerTask<typeof parseSitemap>(import.meta.url, './sitemap.js', 'parseSitemap');

import type { RestJobs } from './jobs/routes.js';
import { KEY_CHECK_ROUTES } from './key-checks.js';
import { MAP_ROUTE } from './map.js';
import { OPEN_WEBUI_ROUTES } from './open-webui.js';
import type { RestRoute } from './route.js';
import { SCRAPE_ROUTE } from './scrape.js';
import { SEARCH_ROUTES } from './search.js';

/** Every REST endpoint of one service. */
export function createRoutes(jobs: RestJobs): RestRoute[] {
  return [SCRAPE_ROUTE, ...SEARCH_ROUTES, MAP_ROUTE, ...jobs.routes, ...KEY_CHECK_ROUTES, ...OPEN_WEBUI_ROUTES];
}

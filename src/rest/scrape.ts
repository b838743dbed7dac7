import { URL_OPTION } from '../core/options/specs.js';
import { scrapeDocument } from './document.js';
import { readFields } from './fields.js';
import type { Route } from './route.js';
import { parseScrapeOptions } from './scrape-options.js';

export const SCRAPE_ROUTE: Route = {
  method: 'POST',
  path: '/v2/scrape',
  async run({ web, body, signal }) {
    const { values, rest } = readFields({ url: URL_OPTION }, body);
    return { success: true, data: await scrapeDocument(web, values.url, parseScrapeOptions(rest), signal) };
  },
};

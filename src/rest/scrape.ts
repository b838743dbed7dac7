import { URL_OPTION } from '../core/options/specs.js';
import { scrapeDocument } from './document.js';
import { readFields } from './fields.js';
import type { RestRoute } from './route.js';
import { parseScrapeOptions } from './scrape-options.js';

export const SCRAPE_ROUTE: RestRoute = {
  method: 'POST',
  path: '/v2/scrape',
  async run({ web, body, signal }) {
    const { values, rest } = readFields({ url: URL_OPTION }, body);
    return { success: true, data: await scrapeDocument(web, values.url, parseScrapeOptions(rest), signal) };
  },
};

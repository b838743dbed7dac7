import { type OptionSpecs, QUERY_OPTION, URL_OPTION } from '../core/options/specs.js';
import { pluralize } from '../core/text.js';
import { describeCoverage } from '../present/map.js';
import { readFields, TIMEOUT_FIELD, timeoutSeconds, unobeyedWarnings } from './fields.js';
import type { RestRoute } from './route.js';
import { toWarning } from './wording.js';

const MAP_FIELDS = {
  url: URL_OPTION,
  search: { ...QUERY_OPTION, description: 'List first the URLs whose title and path match this' },
  limit: { type: 'integer', description: 'Most URLs to list', default: 5000, min: 1, max: 100_000 },
  timeout: TIMEOUT_FIELD,
} as const satisfies OptionSpecs;

/** The values of other options that describe what happens anyway. */
const USUAL = { sitemap: 'include', includeSubdomains: false };
/** The most pages that are read for their links, on a site that does not list its own. */
const MAX_PAGES_READ = 100;
/** Reading stops at this share of `timeout`, which leaves time to order and send the list. */
const READING_SHARE = 0.9;

export const MAP_ROUTE: RestRoute = {
  method: 'POST',
  path: '/v2/map',
  async run({ web, body, signal }) {
    const { values, rest } = readFields(MAP_FIELDS, body);
    const { url, search, limit, timeout } = values;
    const { urls, report, warnings } = await web.map(url, {
      query: search,
      maxPages: search ? MAX_PAGES_READ : Math.min(limit, MAX_PAGES_READ),
      timeLimit: timeoutSeconds(timeout) * READING_SHARE,
      signal,
    });
    return {
      success: true,
      links: urls.slice(0, limit),
      ...toWarning([
        ...unobeyedWarnings(rest, USUAL),
        ...(warnings ?? []),
        ...(urls.length > limit ? [`limit left out ${pluralize(urls.length - limit, 'URL')}.`] : []),
        ...(report.stopped === 'complete' ? [] : [describeCoverage(report)]),
      ]),
    };
  },
};

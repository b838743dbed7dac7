// From a request for a crawl or a batch to the work of its job.
import { batchSource, crawlSource, type PageSource, type PageWishes } from '../../api/crawl/outcomes.js';
import type { JobWork } from '../../api/jobs/runner.js';
import type { JobList } from '../../api/jobs/store.js';
import type { Runtime } from '../../api/runtime.js';
import { type Failure, toWebError, WebError } from '../../core/errors.js';
import type { Fields } from '../../core/json.js';
import { type OptionSpecs, URL_OPTION } from '../../core/options/specs.js';
import { oneLine, pluralize } from '../../core/text.js';
import { parseUrl } from '../../net/guard/url.js';
import { toDocument } from '../document.js';
import { isAsked, readFields, unobeyedWarnings } from '../fields.js';
import { parseScrapeOptions, type ScrapeOptions } from '../scrape-options.js';
import { pathFilter } from './path-filter.js';
import { reportWarnings } from './report-warnings.js';

/** An item of a job's `failures`. */
export interface PageFailure extends Failure {
  url: string;
  timestamp: string;
}

type OnFailure = (failure: Failure) => void;

const MAX_CRAWL_PAGES = 10_000;
const MAX_BATCH_URLS = 1000;
const PATHS = { type: 'list', description: 'Regular expressions', isPhrases: true, max: 100 } as const;

const CRAWL_FIELDS = {
  url: URL_OPTION,
  limit: { type: 'integer', description: 'Most pages', min: 1, max: MAX_CRAWL_PAGES, default: MAX_CRAWL_PAGES },
  includePaths: PATHS,
  excludePaths: PATHS,
  regexOnFullURL: { type: 'boolean', description: 'The patterns see the whole URL' },
  maxDiscoveryDepth: { type: 'integer', description: 'Most links away from the start', min: 0 },
  sitemap: { type: 'string', description: 'Whether to read sitemaps', choices: ['include', 'skip', 'only'] },
  crawlEntireDomain: { type: 'boolean', description: "Leave the start page's folder" },
} as const satisfies OptionSpecs;

const BATCH_FIELDS = {
  urls: { type: 'list', description: 'The pages to read', isUrls: true, required: true, min: 1, max: MAX_BATCH_URLS },
  ignoreInvalidURLs: { type: 'boolean', description: 'List invalid URLs in the reply, and read the others' },
} as const satisfies OptionSpecs;

export function crawlWork(runtime: Runtime, body: Fields, onFailure: OnFailure): JobWork {
  const { values, rest } = readFields(CRAWL_FIELDS, body);
  const { url, limit, includePaths = [], excludePaths = [], regexOnFullURL = false, sitemap } = values;
  const { scrapeOptions, ...others } = rest;
  refuseAsked(others, 'zeroDataRetention');
  const options = parseJobOptions(scrapeOptions, [
    ...unobeyedWarnings(others, { deduplicateSimilarURLs: true }),
    ...(sitemap === 'only' ? ['sitemap "only" was not obeyed: links are followed too.'] : []),
  ]);
  const site = {
    url,
    maxPages: limit,
    maxDepth: values.maxDiscoveryDepth,
    pathFilter: pathFilter(includePaths, excludePaths, regexOnFullURL),
    isWholeSite: values.crawlEntireDomain,
    skipsSitemaps: sitemap === 'skip',
  };
  return toWork('crawl', crawlSource(runtime, site, toWishes(options)), options, onFailure);
}

export function batchWork(runtime: Runtime, body: Fields, onFailure: OnFailure): JobWork & { invalidURLs: string[] } {
  const { values, rest } = readFields(BATCH_FIELDS, body);
  refuseAsked(rest, 'appendToId');
  const options = parseJobOptions(rest, []);
  const invalidURLs: string[] = [];
  const urls = values.urls.map((typed) => {
    try {
      return { typed, url: parseUrl(typed) };
    } catch (thrown) {
      const error = toWebError(thrown);
      if (values.ignoreInvalidURLs === false)
        throw new WebError(error.code, `urls has "${oneLine(typed, 100)}". ${error.message}`);
      invalidURLs.push(typed);
      return { typed, url: error };
    }
  });
  return { ...toWork('batch', batchSource(runtime, urls, toWishes(options)), options, onFailure), invalidURLs };
}

function refuseAsked(fields: Fields, name: string): void {
  if (isAsked(fields[name])) throw new WebError('invalid_input', `${name} is not supported. Leave it out.`);
}

/** A job loads each page once, as a crawl does, so it takes fewer options than a scrape. */
function parseJobOptions(given: unknown, warnings: string[]): ScrapeOptions {
  const options = parseScrapeOptions(given);
  const { formats, fetch, hasScreenshotAction } = options;
  const possible = formats.filter((format) => format !== 'html' && format !== 'rawHtml');
  const refused = [
    (hasScreenshotAction || formats.includes('screenshot')) && 'screenshots',
    (fetch.click || fetch.loadMore) && 'click or scroll actions',
    fetch.cacheOnly && 'lockdown',
    possible.length === 0 && 'the formats html and rawHtml',
  ].find(Boolean);
  if (refused)
    throw new WebError('invalid_input', `A crawl or batch does not support ${refused}. Use /v2/scrape for each page.`);
  const timeout = Object(given).timeout ? ["timeout was not obeyed: in a job, the service's own applies."] : [];
  const html = possible.length < formats.length ? ['A job gives no html or rawHtml. /v2/scrape does.'] : [];
  return { ...options, formats: possible, warnings: [...warnings, ...options.warnings, ...timeout, ...html] };
}

function toWishes({ formats, fetch: { wholePage, selector, maxAge, render }, query }: ScrapeOptions): PageWishes {
  return { view: wholePage ? 'whole' : 'main', selector, maxAge, render, query, links: formats.includes('links') };
}

/** The official SDK drops a job's `warning`, so each document repeats the warnings about the options. */
function toWork(kind: JobWork['kind'], source: PageSource, options: ScrapeOptions, onFailure: OnFailure): JobWork {
  let failed = 0;
  return {
    kind,
    async *items(signal): AsyncGenerator<{ list: JobList; value: unknown }> {
      for await (const outcome of source.outcomes(signal)) {
        if ('failure' in outcome) {
          failed++;
          onFailure(outcome.failure);
          const value: PageFailure = { ...outcome.failure, url: outcome.url, timestamp: new Date().toISOString() };
          yield { list: 'failures', value };
        } else {
          const { url, page, best } = outcome;
          const warnings = [...options.warnings, ...(best?.warnings ?? [])];
          yield {
            list: 'pages',
            value: toDocument(page, { ...options, warnings }, url, { highlights: best?.content }),
          };
        }
      }
    },
    total: source.total,
    warnings: () => [
      ...(source.report ? reportWarnings(source.report()) : []),
      ...(failed > 0
        ? [`${pluralize(failed, 'URL')} could not be read. Add /errors to this job's URL for the causes.`]
        : []),
      ...options.warnings,
    ],
  };
}

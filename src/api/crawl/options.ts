import {
  BYTE_LIMIT_OPTION,
  MAX_AGE_OPTION,
  MAX_LENGTH_OPTION,
  MAX_PAGES_OPTION,
  type OptionSpecs,
  QUERY_OPTION,
  SELECTOR_OPTION,
  URL_OPTION,
} from '../../core/options/specs.js';

export const DEFAULT_PAGES = 25;
export const MAX_PAGES_WHEN_UNSURE = 100;

/** The most pages that a survey may read. */
export function mostPages({ maxPages, query }: { maxPages?: number; query?: string }): number {
  return maxPages ?? (query ? MAX_PAGES_WHEN_UNSURE : DEFAULT_PAGES);
}

export const CRAWL_OPTIONS = {
  url: { ...URL_OPTION, description: 'Where to start, staying in its site and folder; or a package: npm:zod@4' },
  query: {
    ...QUERY_OPTION,
    description: 'Visit likely pages first and return the best passages. Give 3 wordings, as "a | b | c"',
  },
  maxPages: { ...MAX_PAGES_OPTION, description: 'Most pages to read. Default 25; with query, up to 100 if unsure' },
  maxDepth: { type: 'integer', description: 'Most links away from the start', min: 0 },
  include: { type: 'list', description: 'Path globs to visit instead of the folder, e.g. /docs/**', max: 100 },
  exclude: { type: 'list', description: 'Path globs to skip', max: 100 },
  maxLength: MAX_LENGTH_OPTION,
  byteLimit: BYTE_LIMIT_OPTION,
  maxAge: MAX_AGE_OPTION,
  selector: { ...SELECTOR_OPTION, libraryOnly: true },
  cursor: { type: 'string', description: 'Continues an earlier crawl', max: 100 },
} as const satisfies OptionSpecs;

const { url, maxPages, maxDepth, include, exclude, selector } = CRAWL_OPTIONS;

/** Of a crawl whose pages are kept, in a folder or the index. */
export const KEEP_OPTIONS = {
  url,
  query: { ...QUERY_OPTION, description: 'Visit likely pages first' },
  maxPages: { ...maxPages, description: 'Most pages to read', default: 10_000 },
  maxDepth,
  include,
  exclude,
  selector,
  forceRemove: { type: 'boolean', description: 'Remove pages that are gone even if they are most of the site' },
} as const satisfies OptionSpecs;

export const SAVE_OPTIONS = {
  ...KEEP_OPTIONS,
  dir: { type: 'string', description: 'The folder to write', required: true, max: 4096 },
  // Taken so that any `CrawlOptions` will do. A saved page is always whole and current.
  maxLength: MAX_LENGTH_OPTION,
  maxAge: MAX_AGE_OPTION,
} as const satisfies OptionSpecs;

import {
  BYTE_LIMIT_OPTION,
  CLICK_OPTION,
  LOAD_MORE_OPTION,
  MAX_AGE_OPTION,
  MAX_LENGTH_OPTION,
  MAX_PAGES_OPTION,
  type OptionSpecs,
  SELECTOR_OPTION,
  URL_OPTION,
} from '../../core/options/specs.js';
import { CRAWL_OPTIONS } from '../crawl/options.js';

export const GREP_OPTIONS = {
  url: { ...URL_OPTION, description: 'A URL, or a package: npm:zod@4' },
  pattern: { type: 'string', description: 'Text to find within a line', required: true, max: 1000 },
  regex: { type: 'boolean', description: 'Read pattern as an RE2 regular expression' },
  caseSensitive: { type: 'boolean', description: 'Match letter case' },
  wholeWord: { type: 'boolean', description: 'Match whole words' },
  context: { type: 'integer', description: 'Lines around each match', default: 1, min: 0, max: 100 },
  maxMatches: { type: 'integer', description: 'Most matches to return', default: 30, min: 1, max: 100_000 },
  maxPages: { ...MAX_PAGES_OPTION, description: "Above 1, also search linked pages in the URL's folder", default: 1 },
  include: { ...CRAWL_OPTIONS.include, libraryOnly: true },
  exclude: CRAWL_OPTIONS.exclude,
  raw: { type: 'boolean', description: 'Search the source' },
  selector: { ...SELECTOR_OPTION, description: 'CSS selector: search only what matches', libraryOnly: true },
  click: { ...CLICK_OPTION, description: 'As in fetch' },
  loadMore: { ...LOAD_MORE_OPTION, description: 'As in fetch' },
  maxAge: MAX_AGE_OPTION,
  maxLength: { ...MAX_LENGTH_OPTION, libraryOnly: true },
  byteLimit: BYTE_LIMIT_OPTION,
  cursor: { type: 'string', description: 'Continues an earlier result', max: 100 },
} as const satisfies OptionSpecs;

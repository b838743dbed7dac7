import type { ParsedOptions } from '../../core/options/parse.js';
import {
  BYTE_LIMIT_OPTION,
  CLICK_OPTION,
  LOAD_MORE_OPTION,
  MAX_AGE_OPTION,
  MAX_LENGTH_OPTION,
  type OptionSpecs,
  QUERY_OPTION,
  SELECTOR_OPTION,
  TIME_LIMIT_OPTION,
  URL_OPTION,
} from '../../core/options/specs.js';

export const FETCH_OPTIONS = {
  url: { ...URL_OPTION, description: 'A URL (a #fragment starts there) or package: npm:zod@4, pypi:…, crate:…, go:…' },
  query: {
    ...QUERY_OPTION,
    description: 'Return only the passages that answer this. Give 3 wordings in the page\'s likely terms: "a | b | c"',
  },
  section: { ...QUERY_OPTION, description: 'Return only this heading, API entry, caption, JSON Pointer or "page 3-4"' },
  outline: { type: 'boolean', description: 'List the headings with their size and start_index' },
  changes: { type: 'boolean', description: 'Only what changed since the last read; with two urls, first to second' },
  diffFormat: {
    type: 'string',
    description: 'How changes are written. The command line defaults to unified',
    choices: ['compact', 'unified'],
    libraryOnly: true,
  },
  maxLength: MAX_LENGTH_OPTION,
  startIndex: { type: 'integer', description: 'Start at this offset, given by an earlier result', min: 0 },
  wholePage: { type: 'boolean', description: 'All visible text, not just the main content' },
  selector: SELECTOR_OPTION,
  raw: { type: 'boolean', description: 'The source, unconverted' },
  render: { type: 'boolean', description: 'Run its scripts in a browser first (automatic for empty pages)' },
  screenshot: { type: 'boolean', description: 'Add a picture of the page, selector or PDF page' },
  screenshotFormat: {
    type: 'string',
    description: "The screenshot's format. By default PNG, or JPEG where that is over the image limit",
    choices: ['png', 'jpeg'],
    libraryOnly: true,
  },
  click: CLICK_OPTION,
  loadMore: LOAD_MORE_OPTION,
  archived: { type: 'boolean', description: "Read the Wayback Machine's copy" },
  maxAge: MAX_AGE_OPTION,
  cacheOnly: { type: 'boolean', description: 'Make no request: give the cached copy, or fail', libraryOnly: true },
  links: { type: 'boolean', description: "List the page's links too, navigation included" },
  byteLimit: BYTE_LIMIT_OPTION,
} as const satisfies OptionSpecs;

export type FetchRequest = Omit<ParsedOptions<typeof FETCH_OPTIONS>, 'url'>;

const { url: _url, ...PAGE_OPTIONS } = FETCH_OPTIONS;

export const FETCH_MANY_OPTIONS = {
  urls: { type: 'list', description: 'The pages to read', isUrls: true, required: true, min: 1, max: 200 },
  ...PAGE_OPTIONS,
  timeLimit: TIME_LIMIT_OPTION,
} as const satisfies OptionSpecs;

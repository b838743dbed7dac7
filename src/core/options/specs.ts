/** One option, defined once for MCP, the library, the command line and the docs. */
export interface OptionSpec {
  type: 'string' | 'integer' | 'number' | 'boolean' | 'list';
  /** Read by a model at every turn, so every word costs. */
  description: string;
  required?: boolean;
  default?: number;
  min?: number;
  /** The largest number, the longest string or the most items. */
  max?: number;
  choices?: readonly string[];
  /** A list of URLs, which may themselves hold commas. */
  isUrls?: boolean;
  /** A list of a page's own words, which may hold commas, so that plain text is one item. */
  isPhrases?: boolean;
  /** Not offered over MCP, where each option costs a model tokens at every turn. */
  libraryOnly?: boolean;
}

export type OptionSpecs = Readonly<Record<string, OptionSpec>>;

export const URL_OPTION = { type: 'string', description: 'An http(s) URL', required: true, max: 16_384 } as const;
export const MAX_LENGTH_OPTION = {
  type: 'integer',
  description: 'Most characters to return',
  min: 1,
  max: 100_000_000,
} as const;
export const MAX_PAGES_OPTION = { type: 'integer', min: 1, max: 2_000_000 } as const;
export const QUERY_OPTION = { type: 'string', max: 2000 } as const;
export const MAX_AGE_OPTION = {
  type: 'integer',
  description: 'Accept a cached copy up to this many seconds old; 0 asks the site',
  min: 0,
} as const;
export const SELECTOR_OPTION = {
  type: 'string',
  description: 'CSS selector: convert only what matches',
  max: 2000,
} as const;
export const CLICK_OPTION = {
  type: 'list',
  description: 'Labels or CSS selectors to click first, in order',
  isPhrases: true,
  max: 10,
} as const;
export const LOAD_MORE_OPTION = {
  type: 'integer',
  description: 'Scroll to the end or press "load more", up to this many times',
  min: 1,
  max: 50,
} as const;
export const TIME_LIMIT_OPTION = {
  type: 'number',
  description: 'Seconds after which the call ends with what it has',
  min: 0,
  libraryOnly: true,
} as const;
export const BYTE_LIMIT_OPTION = {
  type: 'integer',
  description: 'Most bytes of UTF-8 to return',
  min: 100,
  libraryOnly: true,
} as const;

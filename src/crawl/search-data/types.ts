import type { SearchData } from '../../core/page.js';

/** One thing that search data says of a page. Its fields are as the site wrote them, so they may be of any type. */
export interface Entry {
  /** Relative to the manual's root. A fragment is dropped. */
  path: unknown;
  title?: unknown;
  /** A heading, an API object or an index entry on the page. */
  name?: unknown;
  /** The text under `name`. */
  text?: unknown;
  /** In place of `text`: the page's words, stemmed, each once. */
  stems?: string[];
}

/**
 * Reads one generator's data. It yields the paths of the files that it needs next, and is given their bytes, which are
 * empty for a file that could not be had. It may throw on malformed data.
 */
export type FormatReader = (data: SearchData, query: string | undefined) => Generator<string[], Entry[], Buffer[]>;

/** A page that a site's search data lists. */
export interface ListedPage {
  url: string;
  title: string;
  /** With a query: how well it matches, where higher is better. */
  score?: number;
}

/** A line that matches a grep's pattern. */
export interface Match {
  /** The page, after redirects. */
  url: string;
  /** The path of headings and defined terms above the line. In JSON, the JSON Pointer of the value that holds the hits. */
  heading: string;
  /** From 1, in the whole page's text. */
  line: number;
  /** At or just before the first hit. `fetch` opens it. */
  startIndex: number;
  /** A URL that opens a browser, or `fetch`, at the line. For a line of HTML source, the page's URL. */
  link: string;
  /** `startIndex` is an offset into the whole page, since the main content lacks this line. */
  wholePage?: boolean;
  /** `startIndex` is an offset into the source. */
  raw?: boolean;
  /** What a reader sees of the line. A long line is trimmed with `…`, and its distant hits are separate matches. */
  text: string;
  /** The hits within `text`. */
  ranges: [number, number][];
  /** For a row of a table, the table's header row. */
  tableHeader?: string;
  /** The lines of context above the match. */
  before: string[];
  /** The lines of context below the match. */
  after: string[];
  /** In a PDF, the page number, from 1. */
  page?: number;
  /** On how many pages this line stands, if it is outside their main content and is given once for them all. */
  repeatedOn?: number;
  /** With `repeatedOn`, the first ten of the other pages. */
  otherUrls?: string[];
}

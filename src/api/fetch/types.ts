import type { WebError } from '../../core/errors.js';
import type { PageMetadata } from '../../core/metadata.js';
import type { Warnings } from '../../core/notice.js';
import type { Format, Link } from '../../core/page.js';
import type { OutlineEntry } from '../../read/outline.js';
import type { Passage } from '../../read/rank/passages.js';
import type { CallOptions } from '../call-options.js';

export interface FetchOptions extends CallOptions {
  /** The most characters of `content`. By default a page is uncut, and a query's passages get 9,000. */
  maxLength?: number;
  /** An offset that an earlier result gave. It opens the version of the page that it belongs to. Default: 0. */
  startIndex?: number;
  /** Return only the passages that answer this. ` | ` separates up to four wordings of one question. */
  query?: string;
  /** Return only this heading, API entry, table row, caption or range of PDF pages. */
  section?: string;
  /** List the headings with their size and offset, in place of the text. Default: false. */
  outline?: boolean;
  /**
   * Ask the site, and return only what differs from the copy read before. The first notice says which was the case:
   * `changes`, `no_changes` or `no_earlier_copy`. `fetchMany` compares two URLs, and gives one outcome. Default: false.
   */
  changes?: boolean;
  /** With `changes`: changed words and lines under their headings, or a unified diff. Default: `compact`. */
  diffFormat?: 'compact' | 'unified';
  /** All visible text, not just the main content. Default: false. */
  wholePage?: boolean;
  /** A CSS selector: convert only the elements that match, in place of the main content. */
  selector?: string;
  /** The source, unconverted. Default: false. */
  raw?: boolean;
  /** Run the page's scripts in a browser first. By default only an empty SPA shell is rendered. */
  render?: boolean;
  /**
   * Render the page, and add a picture of it, or of what `selector` matches, as `image`. A `section` such as
   * "screen 2", a heading or the URL's fragment says which part of a long page. Default: false.
   */
  screenshot?: boolean;
  /** By default a screenshot is a PNG, or a JPEG where that would be over 750 kB. A PNG asked for here has no limit. */
  screenshotFormat?: 'png' | 'jpeg';
  /** Up to 10 visible labels or CSS selectors, pressed in order in a browser before the page is read. None by default. */
  click?: string[];
  /** Scroll to the end, or press the page's "load more" control, up to this many times (at most 50). None by default. */
  loadMore?: number;
  /** Read the Wayback Machine's newest good copy in place of the site. Default: false. */
  archived?: boolean;
  /** Accept a cached copy up to this many seconds old; 0 asks the site. By default the site's headers decide. */
  maxAge?: number;
  /** Make no request: give the cached copy, of any age unless `maxAge` is set, or fail. Default: false. */
  cacheOnly?: boolean;
  /** Add `links` to the result, unless `startIndex` is given. Default: false. */
  links?: boolean;
  /** Shorten the result until its text takes at most this many bytes of UTF-8. No limit by default. */
  byteLimit?: number;
}

/** `maxLength` and `byteLimit` are shared between the pages, and `startIndex` needs a list of one. */
export interface FetchManyOptions extends FetchOptions {
  /** Seconds after which the pages that have not arrived fail with `timeout`. No limit by default. */
  timeLimit?: number;
}

export interface FetchResult extends PageMetadata, Warnings {
  /** After redirects. */
  url: string;
  /** Without the site's name. Empty if the page has none. */
  title: string;
  /** The bare text. The parts of a page, joined, equal the whole. */
  content: string;
  /** Characters in the whole text, of which `content` is a part. */
  totalLength: number;
  /** The offset at which `content` starts. */
  startIndex: number;
  /** The `startIndex` that continues the same call, if more is left. */
  nextIndex?: number;
  /** The URL that continues this one, from a pager, `rel="next"` or a `Link` header. The site chose it. */
  nextPage?: string;
  /** Set if `nextPage` is the next chapter or post, and not the rest of this text. */
  nextIsSeparate?: boolean;
  /** What the document was before conversion. */
  format: Format;
  /** Seconds since the server was last asked, if it was not asked now. */
  cacheAge?: number;
  /** Set if a browser ran the page's scripts. */
  rendered?: boolean;
  /** With `section`: a URL that opens a browser, or `fetch`, at it. */
  link?: string;
  /** With `outline`, and with the first part of a page that was cut. */
  outline?: OutlineEntry[];
  /** With a query: the best passages, best first. */
  passages?: Passage[];
  /** With a query: `true` when nothing found is likely to answer it. */
  weakMatch?: boolean;
  /** With a query: its words that the page never uses. */
  unusedWords?: string[];
  /** Set if a query was answered, or a fragment found, outside the main content. Its offsets then need `wholePage`. */
  wholePage?: true;
  /** The fence or table header that makes a part readable when it starts inside code or a table. */
  reopen?: string;
  /** In JSON, the JSON Pointer of the value at which a later part or a section starts. */
  pointer?: string;
  /** The fence that closes a part which ends inside code. */
  reclose?: string;
  /** With the option `links`: every link of the page, navigation included, each URL once. */
  links?: Link[];
  /** The screenshot, or the image that the URL is. */
  image?: { mimeType: string; base64: string };
}

/** A response's body, unconverted. */
export interface Download {
  /** After redirects. */
  url: string;
  /** By a binary file's own bytes, and otherwise as the site declared it. Empty if neither tells. */
  mimeType: string;
  /** It is not text: an image, a PDF, an Office file, an archive or the like. */
  isBinary: boolean;
  bytes: Uint8Array;
}

/** What became of one URL of `fetchMany`: a page or an error. */
export interface FetchOutcome {
  /** As it was given. */
  url: string;
  page?: FetchResult;
  error?: WebError;
}

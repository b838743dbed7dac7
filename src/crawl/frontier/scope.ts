import { siteOf } from '../../core/normalize-url.js';
import type { SkipReason } from '../report.js';
import { globMatcher } from './glob.js';

const ASSET =
  /\.(png|jpe?g|gif|webp|avif|svgz?|ico|bmp|tiff?|mp[34]|m4[av]|mov|avi|mkv|webm|ogg|wav|flac|css|m?js|map|wasm|woff2?|[ot]tf|eot|zip|tar|t?gz|bz2|xz|zst|7z|rar|dmg|exe|msi|deb|rpm|apk|jar|whl|iso|bin|inv)$/i;

/** `Node.js` and `Array.prototype.map` are pages, so for such names the content type decides. */
const API_NAME = /\/[A-Z][^/]*\.(js|map|zip|bin)$/;

const PAGE_FILE = /\.(?:[sx]?html?|php|aspx?|jsp|md|txt|pdf)$/i;

/** A page's folder. A last segment with no extension, as in /docs, is taken for a folder only if pages lie below it. */
function folderOf(url: URL, links: { url: string }[]): string {
  if (linksBelow(url, `${url.pathname}/`, links)) return `${url.pathname}/`;
  return url.pathname.slice(0, url.pathname.lastIndexOf('/') + 1);
}

function linksBelow({ origin }: URL, folder: string, links: { url: string }[]): boolean {
  return links.some(({ url }) => url.startsWith(`${origin}${folder}`));
}

/**
 * The folder to crawl, for a URL that was `given` and a start page that `landed` somewhere. A redirect neither narrows
 * the folder that was given nor widens it. Only one to another folder or site moves it.
 */
export function startFolder(given: URL, landed: URL, links: { url: string }[]): string {
  const own = folderOf(landed, links);
  if (given.pathname === landed.pathname) return own;
  const isFile = PAGE_FILE.test(given.pathname);
  const meant = isFile ? folderOf(given, []) : given.pathname.replace(/\/?$/, '/');
  const isSameSite = siteOf(given) === siteOf(landed);
  // A site that moved into a folder of another one, as docs.example.com to example.com/docs/, is that folder.
  if (`${landed.pathname}/`.startsWith(meant)) return isSameSite || meant !== '/' ? meant : own;
  if (!isSameSite || !meant.startsWith(own)) return own;
  // A last segment with no slash may be a page that was renamed within its folder.
  const isFolder = given.pathname.endsWith('/') || linksBelow(landed, meant, links);
  return isFolder || (!isFile && own === '/' && landed.pathname !== '/') ? meant : own;
}

/** Narrows a crawl by rules that globs cannot state. Gives the reason for leaving a URL out. */
export type PathFilter = (url: URL) => SkipReason | undefined;

/** Which URLs belong to a crawl: its site and folder, as `include` and `exclude` adjust them. */
export class CrawlScope {
  /** The start page's origin and folder. */
  readonly root: URL;
  readonly #isIncluded: ((url: URL) => boolean) | undefined;
  readonly #isIncludedElsewhere: (url: URL) => boolean;
  readonly #isExcluded: (url: URL) => boolean;

  constructor(
    root: string,
    include: string[],
    exclude: string[],
    private readonly pathFilter?: PathFilter,
  ) {
    this.root = new URL(root);
    const elsewhere = include.filter((glob) => /^https?:\/\//i.test(glob));
    this.#isIncluded = include.length > 0 ? globMatcher(include) : undefined;
    this.#isIncludedElsewhere = globMatcher(elsewhere);
    this.#isExcluded = globMatcher(exclude);
  }

  /** The URL on the origin that is known to answer, if it is on the same site. */
  toCanonicalOrigin(url: URL): URL {
    if (url.origin === this.root.origin || !this.#isOnSite(url) || url.username || url.password) return url;
    return new URL(`${this.root.origin}${url.pathname}${url.search}${url.hash}`);
  }

  /** Why `url` is left out, or undefined if it belongs. */
  skipReason(url: URL): SkipReason | undefined {
    if (!this.#isOnSite(url) && !this.#isIncludedElsewhere(url)) return 'on other sites';
    if (ASSET.test(url.pathname) && !API_NAME.test(url.pathname)) return 'assets';
    if (this.#isExcluded(url)) return 'excluded';
    if (this.#isIncluded) return this.#isIncluded(url) ? this.pathFilter?.(url) : 'not included';
    return `${url.pathname}/`.startsWith(this.root.pathname) ? this.pathFilter?.(url) : 'outside the folder';
  }

  #isOnSite(url: URL): boolean {
    return siteOf(url) === siteOf(this.root);
  }
}

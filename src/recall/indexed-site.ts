/** An added site, or the pages of one origin that were merely read. */
export interface IndexedSite {
  /** The URL under which the site's pages lie. Recall's `site` option and `index.remove` take this value. */
  site: string;
  /** The site was added, so its pages are never evicted. */
  kept: boolean;
  pages: number;
  /** About how many bytes of the index the site takes. */
  bytes: number;
  /** When the server last sent or confirmed the site's oldest page, in ISO 8601. */
  fetchedAt: string;
  /** The site's crawl is running or was interrupted. `add` or `refresh` resumes it. */
  unfinished?: boolean;
}

/** One line of a site's map. */
export interface MappedUrl {
  url: string;
  /** The page's own if it was read, or else what search data, llms.txt or a link calls it. */
  title?: string;
}

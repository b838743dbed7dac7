/** Of all the files of one manual together. Python's searchindex.js has 4 MB. */
export const MAX_BYTES = 30_000_000;
/** For fetching, parsing and scoring. A crawl with a query waits this long at most. */
export const MAX_MILLISECONDS = 20_000;
export const MAX_PAGES = 100_000;

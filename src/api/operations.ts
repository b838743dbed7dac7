// Everything that a call needs and start-up does not. `createWeb` loads it on first use.
export { mapSite } from './crawl/map.js';
export { crawlPages } from './crawl/pages.js';
export { saveCrawl } from './crawl/save.js';
export { crawlSummary } from './crawl/summary.js';
export { fetchPage } from './fetch/fetch.js';
export { fetchMany } from './fetch/many.js';
export { grep } from './grep/grep.js';
export { addFolder } from './recall/add-folder.js';
export { addSite, refreshSites } from './recall/add-site.js';
export { clearIndex, listIndex, removeFromIndex } from './recall/manage.js';
export { recall } from './recall/recall.js';
export { Runtime } from './runtime.js';
export { search } from './search/search.js';

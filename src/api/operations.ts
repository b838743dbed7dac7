// Everything that a call needs and start-up does not. `createWeb` loads it on first use.
export { download } from './fetch/download.js';
export { fetchPage } from './fetch/fetch.js';
export { fetchMany } from './fetch/many.js';
export { addFolder } from './recall/add-folder.js';
export { refreshSites } from './recall/add-site.js';
export { clearIndex, listIndex, removeFromIndex } from './recall/manage.js';
export { recall } from './recall/recall.js';
export { Runtime } from './runtime.js';
export { search } from './search/search.js';
export { addTarget, crawlTarget, grepTarget, mapTarget, saveTarget, surveyTarget } from './site-calls.js';

// The code of each call, which `createWeb` loads when that call is first made.
export const OPERATIONS = {
  search: () => import('./search/search.js'),
  fetch: () => import('./fetch/fetch.js'),
  fetchMany: () => import('./fetch/many.js'),
  download: () => import('./fetch/download.js'),
  site: () => import('./site-calls.js'),
  recall: () => import('./recall/recall.js'),
  addFolder: () => import('./recall/add-folder.js'),
  refresh: () => import('./recall/add-site.js'),
  manageIndex: () => import('./recall/manage.js'),
};

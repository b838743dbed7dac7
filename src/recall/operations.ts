// The operations of the index's thread. Each is safe to call again after a locked file made it throw.
import type { Database } from './database.js';
import { evict } from './eviction.js';
import { busyError, isBusy } from './failures.js';
import type { IndexedSite } from './indexed-site.js';
import { encodePage, filterSql, findPageIds, listSources, readPage } from './pages.js';
import { type Reader, saveGone, saveRead } from './reads.js';
import { removeAll, removeSignedIn, removeSite } from './removal.js';
import { type Found, searchIndex } from './search.js';
import { hasOrigin, keyOf, type SiteSelector, withoutSlash } from './site-selector.js';
import { beginCrawl, deleteVisit, endCrawl, saveVisit, summarizeSites, updateSite } from './sites.js';
import type { CrawledSite, PageFilter, ReadRecord, SaveOutcome, SiteVisit, StoredPage } from './types.js';

export { indexPending } from './indexer.js';
export { findPackageDocs, listUrls, savePackageDocs } from './packages.js';
export { sourcesAt } from './reads.js';
export { compact } from './removal.js';
export { addedSites } from './sites.js';
export { listSources };

export const noteGone = inTransaction(saveGone);
export const beginSite = inTransaction(beginCrawl);
export const endSite = inTransaction(endCrawl);
export const removePages = inTransaction(removeSite);
export const removePagesOfLogin = inTransaction(removeSignedIn);
export const removeAllPages = inTransaction(removeAll);

function inTransaction<Input extends unknown[], Result>(
  change: (database: Database, ...input: Input) => Result,
): typeof change {
  return (database, ...input) => database.write(() => change(database, ...input));
}

export function savePages(database: Database, records: ReadRecord[], reader: Reader): void {
  const encoded = records.map((record) => ({ ...record, ...encodePage(record) }));
  database.write(() => {
    for (const record of encoded) saveRead(database, record, reader);
  });
  evict(database);
}

/** The copies of a URL's page, the added ones first. */
export function findPages(database: Database, url: string): StoredPage[] {
  return database.read(() => findPageIds(database, url).flatMap((id) => readPage(database, id) ?? []));
}

export function getPage(database: Database, id: number): StoredPage | undefined {
  return database.read(() => readPage(database, id));
}

/**
 * The pages that `site` stands for, among the `visible` ones. The URL that a site was added by, or is listed by, stands
 * for the whole site. A prefix matches whole path segments or, if that finds no page, any URL that starts with it.
 */
export function selectPages(database: Database, visible: PageFilter, site: SiteSelector | undefined): PageFilter {
  if (!site) return visible;
  const shown = new Set(visible.sources);
  const own = listSources(database).filter(({ id, origin }) => shown.has(id) && hasOrigin(site, new URL(origin)));
  const filter = { ...visible, sources: own.map(({ id }) => id), prefix: site.hasPath ? site.key : '' };
  const added = database
    .all<{ id: number; key: string; root: string }>('SELECT id, key, root FROM sites')
    .map(({ id, key, root }) => ({ id, key, root: withoutSlash(keyOf(root)) }))
    .filter(({ key, root }) => key === site.key || root === site.key);
  const [first] = added;
  if (!first) return countPages(database, filter) > 0 ? filter : { ...filter, isPartial: true };
  const held = { sites: added.map(({ id }) => id), sources: visible.sources };
  return site.hasPath || own.length === 0 ? { ...visible, prefix: first.root, held } : { ...filter, held };
}

export function countPages(database: Database, filter: PageFilter): number {
  const [condition, ...parameters] = filterSql(filter);
  return database.memo(['count', filter], () =>
    database.value(`SELECT count(*) FROM pages WHERE ${condition}`, ...parameters),
  );
}

export function searchPages(database: Database, filter: PageFilter, query: string, maxLength: number): Found {
  return database.read(() =>
    database.memo(['search', filter, query, maxLength], () => searchIndex(database, filter, query, maxLength)),
  );
}

export function listSites(database: Database, filter: PageFilter): IndexedSite[] {
  return database.memo(['sites', filter], () => summarizeSites(database, filter));
}

export function saveVisits(database: Database, site: CrawledSite, visits: SiteVisit[]): SaveOutcome[] {
  const encoded = visits.map(({ change }) => (typeof change === 'object' ? encodePage(change.record) : undefined));
  return database.write(() => {
    updateSite(database, site);
    return visits.map((visit, index) => saveVisit(database, site, visit, encoded[index]));
  });
}

export function deleteVisits(database: Database, site: number, urls: string[]): string[] {
  return database.write(() => urls.filter((url) => deleteVisit(database, site, url)));
}

export function truncateWal(database: Database): void {
  if (!database.checkpoint()) throw busyError();
}

export function checkWritable(database: Database): void {
  try {
    database.checkWritable();
  } catch (error) {
    // A locked file is one that another process is writing to, so it is writable.
    if (!isBusy(error)) throw error;
  }
}

export function countStoredPages(database: Database): number {
  return database.value('SELECT count(*) FROM pages');
}

export function usedBytes(database: Database): number {
  return database.usedBytes();
}

/** Reads the whole file, and throws if it is damaged. */
export function checkIntegrity(database: Database): void {
  const verdict = database.value<string>('SELECT quick_check FROM pragma_quick_check LIMIT 1');
  if (verdict !== 'ok') throw new Error(verdict);
}

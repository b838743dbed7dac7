import { WebError } from '../core/errors.js';
import { tookCredentialsOf } from '../fetch/access-scope.js';
import type { Database } from './database.js';
import { forgetPackageDocs } from './packages.js';
import { deletePages, deleteUnusedSources, IN_LIST, listSources, READ_COPY } from './pages.js';
import { hasUrl, namesPage, type SiteSelector } from './site-selector.js';
import { deleteSite } from './sites.js';

export interface Removal {
  /** The URLs of the pages that were deleted. */
  urls: string[];
  /** Pages that stay because an added site that was not removed holds them too. */
  stayed: number;
}

/**
 * Removes the added sites that start or lie under `site`, with the pages that no other site holds. If no added site
 * does, the pages under `site` are taken out of the sites that hold them. Either way, the pages under `site` that were
 * merely read are deleted, even those that today's settings hide.
 */
export function removeSite(database: Database, site: SiteSelector): Removal {
  const named = namedSites(database, site);
  const pages = database.all<{
    id: number;
    key: string;
    copy: string;
    url: string;
    isNamed: number;
    isHeldElsewhere: number;
  }>(
    `SELECT id, key, copy, url,
         EXISTS (SELECT 1 FROM frontier WHERE page = pages.id AND +site ${IN_LIST}) AS isNamed,
         EXISTS (SELECT 1 FROM frontier WHERE page = pages.id AND +site NOT ${IN_LIST}) AS isHeldElsewhere
       FROM pages`,
    JSON.stringify(named),
    JSON.stringify(named),
  );
  const namedKeys = new Set(pages.flatMap(({ key, isNamed }) => (isNamed ? key : [])));
  const chosen = pages.filter(
    ({ key, copy, url, isNamed }) => isNamed || hasUrl(site, url) || (copy === READ_COPY && namedKeys.has(key)),
  );
  // If the named sites hold no page, `index list` never showed them, so the user meant the pages and all are deleted.
  const deleted = chosen.filter(({ isHeldElsewhere }) => namedKeys.size === 0 || !isHeldElsewhere);
  database.run(`DELETE FROM sites WHERE id ${IN_LIST}`, JSON.stringify(named));
  for (const { id } of deleted) keepOutOfRefresh(database, id, site);
  deletePages(
    database,
    deleted.map(({ id }) => id),
  );
  deleteUnusedSources(database);
  forgetPackageDocs(database, site);
  return { urls: deleted.map(({ url }) => url), stayed: chosen.length - deleted.length };
}

function namedSites(database: Database, site: SiteSelector): number[] {
  const sites = database.all<{ id: number; url: string; root: string }>('SELECT id, url, root FROM sites');
  if (!site.isPage) return sites.flatMap(({ id, url, root }) => (hasUrl(site, url) || hasUrl(site, root) ? id : []));
  if (!sites.some(({ url }) => namesPage(url) && hasUrl(site, url))) return [];
  throw new WebError(
    'invalid_input',
    'Nothing was removed: that URL is one page, but a whole site was added by it. To remove the site, give its folder, as "webtrawl index list" shows it.',
  );
}

/** Records a removed page and prefix for each site that holds the page, so that no refresh brings them back. */
function keepOutOfRefresh(database: Database, page: number, { key, hasPath, isPage }: SiteSelector): void {
  database.run('INSERT OR IGNORE INTO removals SELECT site, key, 0 FROM frontier WHERE page = ?', page);
  if (hasPath && !isPage)
    database.run('INSERT OR IGNORE INTO removals SELECT site, ?, 1 FROM frontier WHERE page = ?', key, page);
  database.run('UPDATE frontier SET page = NULL, saved = NULL WHERE page = ?', page);
}

/**
 * Deletes the pages that took the credentials of `origin`, and gives their URLs. An added site of that origin goes too,
 * since its links came from those pages, unless all that it holds was read without signing in.
 */
export function removeSignedIn(database: Database, origin: string): string[] {
  const sources = listSources(database).filter((source) => tookCredentialsOf(origin, source.origin, source.scope));
  const pages = database.all<{ id: number; url: string }>(
    `SELECT id, url FROM pages WHERE source ${IN_LIST}`,
    JSON.stringify(sources.map(({ id }) => id)),
  );
  const ids = pages.map(({ id }) => id);
  const sites = database.all<{ id: number; url: string; root: string }>(
    `SELECT id, url, root FROM sites
     WHERE EXISTS (SELECT 1 FROM frontier WHERE site = sites.id AND +page ${IN_LIST})
       OR NOT EXISTS (SELECT 1 FROM frontier WHERE site = sites.id AND page IS NOT NULL)`,
    JSON.stringify(ids),
  );
  database.run(`DELETE FROM frontier WHERE page ${IN_LIST}`, JSON.stringify(ids));
  deletePages(database, ids);
  for (const { id, url, root } of sites) {
    if ([url, root].some((each) => URL.parse(each)?.origin === origin)) deleteSite(database, id);
  }
  deleteUnusedSources(database);
  return pages.map(({ url }) => url);
}

/** Deletes everything, and gives the number of pages that there were. */
export function removeAll(database: Database): number {
  const pages = database.value('SELECT count(*) FROM pages');
  for (const table of ['sites', 'packages', 'pages', 'sources', 'excerpts', 'targets'])
    database.exec(`DELETE FROM ${table}`);
  database.exec("INSERT INTO postings (postings) VALUES ('delete-all')");
  return pages;
}

/**
 * Deleted text lives on in three places: FTS5 only marks its terms as deleted, free pages keep their bytes, and the WAL
 * holds old copies of pages. This rewrites the first two. Truncate the WAL after it.
 */
export function compact(database: Database): void {
  releaseFreePages(database);
  database.write(() => database.exec("INSERT INTO postings (postings) VALUES ('optimize')"));
  database.checkpoint();
  database.exec('VACUUM');
}

/** Shrinks the file in steps that double, each with the room that the last one freed, so that it works on a full disk. */
function releaseFreePages(database: Database): void {
  const free = database.value('PRAGMA freelist_count');
  for (let step = 1; step <= free && database.checkpoint(); step *= 2) {
    database.write(() => database.exec(`PRAGMA incremental_vacuum(${step})`));
  }
  database.checkpoint();
}

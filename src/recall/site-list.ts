import type { Database } from './database.js';
import type { IndexedSite } from './indexed-site.js';
import { filterSql, IN_LIST } from './pages.js';
import type { AddedSite, PageFilter } from './types.js';

/** The added sites that have a page from one of `sources`. */
export function addedSites(database: Database, sources: number[]): AddedSite[] {
  const rows = database.all<Omit<AddedSite, 'options'> & { options: string }>(
    `SELECT id, url, root, options, max_pages AS maxPages FROM sites WHERE EXISTS (
       SELECT 1 FROM frontier JOIN pages ON pages.id = page
       WHERE site = sites.id AND source ${IN_LIST})`,
    JSON.stringify(sources),
  );
  return rows.map((row) => ({ ...row, options: JSON.parse(row.options) }));
}

/** Added sites, then the origins of other pages, the largest first. Only the pages of `filter` count. */
export function summarizeSites(database: Database, filter: PageFilter): IndexedSite[] {
  const totals = 'count(*) AS pages, sum(bytes) AS bytes, min(fetched_at) AS oldest';
  const [isVisible, ...parameters] = filterSql(filter);
  const rows = database.all<{ site: string; kept: number; done: number; pages: number; bytes: number; oldest: number }>(
    `SELECT root AS site, 1 AS kept, is_finished AS done, ${totals}
     FROM sites JOIN (SELECT DISTINCT site, page FROM frontier) AS own ON own.site = sites.id
       JOIN (SELECT id, bytes, fetched_at FROM pages WHERE ${isVisible}) AS shown ON shown.id = page
     GROUP BY sites.id
     UNION ALL
     SELECT origin || '/', 0, 1, ${totals} FROM pages JOIN sources ON sources.id = source
     WHERE ${isVisible} AND copy = '' GROUP BY origin
     ORDER BY 2 DESC, 4 DESC, 1`,
    ...parameters,
    ...parameters,
  );
  return rows.map(({ site, kept, done, pages, bytes, oldest }) => ({
    site,
    kept: kept === 1,
    pages,
    bytes,
    fetchedAt: new Date(oldest).toISOString(),
    ...(done === 0 && { unfinished: true }),
  }));
}

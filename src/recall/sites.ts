// Added sites. A site holds a page through a row of its frontier, and an added page lasts while some site holds it.
import { WebError } from '../core/errors.js';
import { hasSecrets, withoutSecrets } from '../core/secrets.js';
import type { Database } from './database.js';
import type { IndexedSite } from './indexed-site.js';
import {
  addedCopy,
  deletePages,
  type EncodedPage,
  filterSql,
  IN_LIST,
  SECRET_MARK,
  SOURCE_JSON,
  savePage,
  storedKey,
} from './pages.js';
import { keyOf, withoutSlash } from './site-selector.js';
import type { AddedSite, CrawledSite, FrontierUrl, PageFilter, SaveOutcome, SiteVisit } from './types.js';

export interface SitePlan extends Pick<AddedSite, 'url' | 'options' | 'maxPages'> {
  /** Take back the pages that the user removed from the site, as `add` does and `refresh` does not. */
  restoresRemoved?: boolean;
}

/** A crawl of an added site, as far as it has come. */
export interface SiteCrawl {
  id: number;
  /** The crawl's scope, which is unknown until its first page has been read. */
  root?: string;
  frontier: FrontierUrl[];
}

export interface SiteEnding {
  /** The pages that the site has. */
  pages: number;
  /** Pages that stay because the same URL was added with other options, which reached them. */
  pagesOfOtherOptions: number;
}

const WITHOUT_VALIDATORS = "json_remove(saved, '$.etag', '$.lastModified')";

/**
 * Goes on with an interrupted crawl of the site, or else starts one that revalidates what the last one found.
 * A site is a URL and its options: under other options links are judged differently, so the crawl starts afresh.
 */
export function beginCrawl(database: Database, { url, options, maxPages, restoresRemoved }: SitePlan): SiteCrawl {
  const identity = [withoutSlash(keyOf(url)), JSON.stringify(options)];
  database.run(
    'UPDATE frontier SET is_done = 0 WHERE site IN (SELECT id FROM sites WHERE key = ? AND options = ? AND is_finished)',
    ...identity,
  );
  const id = database.value(
    `INSERT INTO sites (key, options, url, root, max_pages, is_finished) VALUES (?, ?, ?, ?, ?, 0)
     ON CONFLICT (key, options) DO UPDATE SET max_pages = excluded.max_pages, is_finished = 0 RETURNING id`,
    ...identity,
    withoutSecrets(url),
    withoutSecrets(url),
    maxPages,
  );
  if (restoresRemoved) database.run('DELETE FROM removals WHERE site = ?', id);
  // URLs with secrets are left out: they were stored without them, and would not open. The crawl finds them again by
  // links.
  const rows = database.all<{ link: string; isDone: number; saved: string | null; source: string }>(
    `SELECT link, is_done AS isDone, iif(page IS NULL, NULL, saved) AS saved, ${SOURCE_JSON} AS source
     FROM frontier LEFT JOIN pages ON pages.id = page LEFT JOIN sources ON sources.id = source
     WHERE site = ? AND NOT instr(frontier.key, '${SECRET_MARK}')`,
    id,
  );
  const frontier: FrontierUrl[] = rows.map(({ isDone, saved, source, link }) => ({
    ...JSON.parse(link),
    isDone: isDone === 1,
    saved: saved ? { ...JSON.parse(saved), source: JSON.parse(source) } : undefined,
  }));
  if (frontier.length === 0) return { id, frontier };
  if (hasSecrets(url)) frontier.unshift({ url, depth: 0, isDone: false });
  return { id, root: database.value<string>('SELECT root FROM sites WHERE id = ?', id), frontier };
}

/** Records a crawl's scope. */
export function updateSite(database: Database, { id, root }: CrawledSite): void {
  if (database.run('UPDATE sites SET root = ? WHERE id = ?', withoutSecrets(root), id).changes === 0) {
    throw new WebError('cancelled', 'The site was removed from the index while it was being added. Add it again.');
  }
}

/** Stores a page together with the links that it gave, so that a kill cannot keep one without the other. */
export function saveVisit(
  database: Database,
  { id: site, options }: CrawledSite,
  { url, depth, found, change }: SiteVisit,
  encoded: EncodedPage | undefined,
): SaveOutcome {
  const storedLinks = found.filter((link) => !hasSecrets(link.url));
  for (const link of storedLinks) {
    const row = [site, keyOf(link.url), JSON.stringify(link)];
    database.run('INSERT OR IGNORE INTO frontier (site, key, link) VALUES (?, ?, ?)', ...row);
  }
  if (hasSecrets(url) && !encoded) return typeof change === 'string' ? change : 'unstorable';
  // Links with secrets are not stored, so the next crawl must download this page to find them.
  const mustReread = storedLinks.length < found.length;
  const key = encoded ? storedKey(url, encoded.page) : keyOf(url);
  const before = pageOf(database, site, key);
  database.run(
    `INSERT INTO frontier (site, key, link, is_done) VALUES (?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET link = excluded.link, is_done = excluded.is_done`,
    site,
    key,
    JSON.stringify({ url: withoutSecrets(url), depth }),
    // A page that must be read again stays not done, so that a resumed crawl reads it too.
    Number(!mustReread || hasSecrets(url)),
  );
  if (change === 'unchanged') {
    database.run('UPDATE pages SET fetched_at = ?, changed_at = NULL WHERE id = ?', Date.now(), before);
  }
  if (change === 'unchanged' || change === 'unread') return change;
  if (change === 'unstorable' || !encoded) {
    release(database, site, key);
    return 'unstorable';
  }
  if (isRemoved(database, site, key) || isRemoved(database, site, encoded.key)) return 'unread';

  const { id, outcome } = savePage(database, { ...change.record, ...encoded }, addedCopy(options.selector));
  if (before !== id) release(database, site, key);
  // A site's validators must be those of the stored text, or a 304 would confirm another version.
  if (outcome === 'changed') database.run(`UPDATE frontier SET saved = ${WITHOUT_VALIDATORS} WHERE page = ?`, id);
  const { finalUrl } = change.saved;
  const saved = {
    ...change.saved,
    title: encoded.page.title,
    finalUrl: finalUrl && withoutSecrets(finalUrl),
    ...((mustReread || outcome === 'older') && { etag: undefined, lastModified: undefined }),
  };
  database.run(
    'UPDATE frontier SET page = ?, saved = ? WHERE site = ? AND key = ?',
    id,
    JSON.stringify(saved),
    site,
    key,
  );
  if (!before) return 'added';
  if (before !== id) return 'changed';
  return outcome === 'older' ? 'unchanged' : outcome;
}

/** Releases the site's page for `url`, and tells whether there was one. The next crawl tries the URL again. */
export function deleteVisit(database: Database, site: number, url: string): boolean {
  const key = keyOf(url);
  database.run(
    "UPDATE frontier SET link = json_set(link, '$.isGone', json('true')) WHERE site = ? AND key = ?",
    site,
    key,
  );
  // Another site may still hold the page, and recall must then say that a refresh is due.
  database.run('UPDATE pages SET changed_at = ? WHERE id = ?', Date.now(), pageOf(database, site, key));
  return release(database, site, key);
}

/** Deletes the site if it has no pages. If it finished, deletes earlier sites of its URL whose pages it all has. */
export function endCrawl(database: Database, site: number, isFinished: boolean): SiteEnding {
  if (isFinished) releaseOldVersions(database, site);
  const pages = database.value('SELECT count(DISTINCT page) FROM frontier WHERE site = ?', site);
  if (pages === 0 && (isFinished || !database.value('SELECT 1 FROM frontier WHERE site = ?', site))) {
    database.run('DELETE FROM sites WHERE id = ?', site);
  } else database.run('UPDATE sites SET is_finished = ? WHERE id = ?', Number(isFinished), site);

  const earlier = database.all<{ id: number; lacking: number }>(
    `SELECT id, (SELECT count(*) FROM frontier WHERE site = sites.id AND page IS NOT NULL
                 AND key NOT IN (SELECT key FROM frontier WHERE site = ? AND page IS NOT NULL)) AS lacking
     FROM sites WHERE id < ? AND key = (SELECT key FROM sites WHERE id = ?)`,
    site,
    site,
    site,
  );
  for (const { id, lacking } of earlier) if (isFinished && lacking === 0) deleteSite(database, id);
  return { pages, pagesOfOtherOptions: earlier.reduce((sum, { lacking }) => sum + lacking, 0) };
}

export function deleteSite(database: Database, site: number): void {
  const held = database.json<number[]>('SELECT json_group_array(page) FROM frontier WHERE site = ? AND page', site);
  database.run('DELETE FROM sites WHERE id = ?', site);
  for (const page of held) deleteIfUnheld(database, page);
}

/** Releases old versions of pages with secret URLs. Those are keyed by text, so a new version replaces nothing. */
function releaseOldVersions(database: Database, site: number): void {
  const rows = database.all<{ key: string; isDone: number }>(
    `SELECT key, is_done AS isDone FROM frontier WHERE site = ? AND instr(key, '${SECRET_MARK}')`,
    site,
  );
  const urlKey = (key: string): string => key.slice(0, key.lastIndexOf(SECRET_MARK));
  const seen = new Set(rows.flatMap(({ key, isDone }) => (isDone ? urlKey(key) : [])));
  for (const { key, isDone } of rows) {
    if (isDone || !seen.has(urlKey(key))) continue;
    release(database, site, key);
    database.run('DELETE FROM frontier WHERE site = ? AND key = ?', site, key);
  }
}

/** Drops the site's hold on the page under `key`, and tells whether it held one. */
function release(database: Database, site: number, key: string): boolean {
  const page = pageOf(database, site, key);
  if (!page) return false;
  database.run('UPDATE frontier SET page = NULL, saved = NULL WHERE site = ? AND key = ?', site, key);
  deleteIfUnheld(database, page);
  return true;
}

/** Deletes a page that no site holds, with its read copy, or recall would still show the dropped text. */
function deleteIfUnheld(database: Database, page: number): void {
  const ids = database.json<number[]>(
    `SELECT json_group_array(copies.id) FROM pages JOIN pages AS copies USING (key)
     WHERE pages.id = ? AND NOT EXISTS (SELECT 1 FROM frontier WHERE page = pages.id)
       AND (copies.id = pages.id OR (copies.copy = '' AND copies.source = pages.source))`,
    page,
  );
  deletePages(database, ids);
}

function isRemoved(database: Database, site: number, key: string): boolean {
  const sql = `SELECT 1 FROM removals WHERE site = ? AND is_prefix
                 AND substr(?, 1, length(key) + 1) IN (key, key || '/', key || '?', key || '#')
               UNION ALL SELECT 1 FROM removals WHERE site = ? AND key = ?`;
  return Boolean(database.value(sql, site, key, site, key));
}

function pageOf(database: Database, site: number, key: string): number | null {
  return database.value('SELECT page FROM frontier WHERE site = ? AND key = ?', site, key) ?? null;
}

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

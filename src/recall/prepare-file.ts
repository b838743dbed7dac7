import { hasSecrets, withoutSecrets } from '../core/secrets.js';
import type { Database } from './database.js';
import { busyError, foreignIndex, newerIndex } from './failures.js';
import { decodePage, encodePage, markUntokenized, storedKey } from './pages.js';
import { compact } from './removal.js';
import { APPLICATION_ID, INDEX_FORMAT, SCHEMA } from './schema.js';
import { keyOf, withoutSlash } from './site-selector.js';

/** Creates a new file's tables, or upgrades an older file. It is safe to retry if the file was locked. */
export function prepareFile(database: Database): void {
  const format = database.read(() => formatOf(database));
  if (format === 0) database.exec('PRAGMA auto_vacuum = INCREMENTAL');
  database.configure();
  // Another process may have done the work since the check.
  if (format === 0) database.write(() => formatOf(database) === 0 && database.exec(SCHEMA));
  if (format === 1) upgrade(database);
  if (database.value("SELECT 1 FROM sqlite_schema WHERE name = 'needs_compacting'")) eraseDeletedText(database);
}

function upgrade(database: Database): void {
  database.exec('PRAGMA foreign_keys = OFF');
  try {
    database.write(() => {
      if (formatOf(database) !== 1) return;
      migrateFormat1(database);
      // VACUUM cannot be part of this transaction, so a table records that it is still due, in case of a kill.
      database.exec('CREATE TABLE needs_compacting (unused)');
    });
  } finally {
    database.exec('PRAGMA foreign_keys = ON');
  }
}

/** Erases the secrets that the migration removed, which are still in the file's free pages and in the WAL. */
function eraseDeletedText(database: Database): void {
  compact(database);
  if (!database.checkpoint()) throw busyError();
  database.write(() => database.exec('DROP TABLE IF EXISTS needs_compacting'));
}

/** The file's format version, or 0 for an empty file. Throws for another program's file or a newer format. */
function formatOf(database: Database): number {
  const [application, version] = [database.value('PRAGMA application_id'), database.value('PRAGMA user_version')];
  if (application === 0 && database.value('SELECT count(*) FROM sqlite_schema') === 0) return 0;
  if (application !== APPLICATION_ID) throw foreignIndex(database.path);
  if (version > INDEX_FORMAT) throw newerIndex(database.path);
  return version;
}

/**
 * Upgrades format 1, in which a URL had one row in `pages` and URLs were stored with their secrets. Call it with
 * foreign keys off, and inside one transaction, so that a kill leaves the old format whole.
 */
function migrateFormat1(database: Database): void {
  rebuildTables(database);
  const pages = database.all<{ id: number; key: string; hash: string }>('SELECT id, key, hash FROM pages');
  for (const page of pages) migratePage(database, page);
  migrateFrontiers(database);
  for (const { key } of database.all<{ key: string }>('SELECT key FROM redirects')) {
    if (hasSecrets(key)) database.run('DELETE FROM redirects WHERE key = ?', key);
  }
  for (const { id, url } of database.all<{ id: number; url: string }>('SELECT id, url FROM sites')) {
    const sql = 'UPDATE sites SET key = ?, url = ?, root = iif(root = url, ?, root) WHERE id = ?';
    const [key, bare] = [withoutSlash(keyOf(url)), withoutSecrets(url)];
    // Two sites whose URLs differed only in a secret keep their own keys.
    const isTaken = database.value('SELECT 1 FROM sites WHERE key = ? AND id != ?', key, id);
    database.run(sql, isTaken ? `${key}#${id}` : key, bare, bare, id);
  }
}

/** SQLite cannot change a table's unique keys, so these tables are copied out and made anew. */
function rebuildTables(database: Database): void {
  const tables = ['pages', 'redirects', 'sites'];
  for (const table of tables) database.exec(`CREATE TABLE old_${table} AS SELECT * FROM ${table}; DROP TABLE ${table}`);
  database.exec(`${SCHEMA}
    INSERT INTO sites SELECT * FROM old_sites;
    INSERT INTO pages (id, key, source, url, title, hash, fetched_at, read_at, bytes, tokenizer, excerpts, copy)
      SELECT *, coalesce((
        SELECT 'added:' || coalesce(options ->> '$.selector', '')
        FROM frontier JOIN sites ON sites.id = site WHERE page = old_pages.id), '')
      FROM old_pages;
    INSERT INTO redirects SELECT old_redirects.key, copy, page FROM old_redirects JOIN pages ON pages.id = page;
    -- In format 1 a read cleared \`saved\`, without which no refresh can remove the page.
    UPDATE frontier SET saved = '{"hash":""}' WHERE page IS NOT NULL AND saved IS NULL;
  `);
  for (const table of tables) database.exec(`DROP TABLE old_${table}`);
}

function migratePage(database: Database, { id, key, hash }: { id: number; key: string; hash: string }): void {
  const page = decodePage(database.value('SELECT body FROM bodies WHERE page = ?', id));
  const redirects = database.value<string>(
    "SELECT coalesce(group_concat(key, ' '), '') FROM redirects WHERE page = ?",
    id,
  );
  const encoded = encodePage({ page, requestedUrl: redirects });
  if (encoded.key === key && JSON.stringify(encoded.page) === JSON.stringify(page)) return;
  // The same text may be stored under several signed URLs.
  const isTaken = database.value('SELECT 1 FROM pages WHERE key = ? AND id != ?', encoded.key, id);
  const values = [isTaken ? `${encoded.key}-${id}` : encoded.key, encoded.page.url, encoded.title, encoded.hash];
  database.run('UPDATE pages SET key = ?, url = ?, title = ?, hash = ? WHERE id = ?', ...values, id);
  database.run('UPDATE bodies SET body = ? WHERE page = ?', encoded.body, id);
  if (encoded.hash !== hash) markUntokenized(database, id, encoded);
}

function migrateFrontiers(database: Database): void {
  const rows = database.all<{ site: number; key: string; link: string; page: number | null; saved: string | null }>(
    "SELECT site, key, link, page, saved FROM frontier WHERE instr(link, '=') OR instr(saved, '=') OR instr(link, 'eyJ')",
  );
  const clean = (json: string): string =>
    JSON.stringify(JSON.parse(json), (_name, value) => (typeof value === 'string' ? withoutSecrets(value) : value));
  for (const { site, key, link, page, saved } of rows) {
    const { url } = JSON.parse(link);
    if (hasSecrets(url) && !page) database.run('DELETE FROM frontier WHERE site = ? AND key = ?', site, key);
    const text = page && hasSecrets(url) && decodePage(database.value('SELECT body FROM bodies WHERE page = ?', page));
    const values = [text ? `${storedKey(url, text)}-${page}` : key, clean(link), saved && clean(saved)];
    database.run(
      'UPDATE OR REPLACE frontier SET key = ?, link = ?, saved = ? WHERE site = ? AND key = ?',
      ...values,
      site,
      key,
    );
  }
}

import { createHash } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Page } from '../core/page.js';
import { hasSecrets, maskSecrets, secretsOf, withoutSecrets } from '../core/secrets.js';
import { oneLine } from '../core/text.js';
import type { Database } from './database.js';
import { deleteExcerpts } from './postings.js';
import { keyOf } from './site-selector.js';
import type { IndexSource, PageFilter, PageRecord, SaveOutcome, StoredPage } from './types.js';

export const SOURCE_JSON = "json_object('id', sources.id, 'origin', origin, 'scope', json(scope))";
export const IN_LIST = 'IN (SELECT value FROM json_each(?))';
/** The `copy` of a page that was merely read. */
export const READ_COPY = '';
/** URLs that differ only in a secret share a `keyOf`, so their stored keys add this mark and a hash of the text. */
export const SECRET_MARK = '#~';

const MAX_TITLE = 120;
/** About how many bytes a page's row and B-tree entries take, besides its URL. */
const ROW_BYTES = 200;
const FAST_BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };

/** A page ready to insert: secrets removed, hashed and compressed. That work is done before the write lock is taken. */
export interface EncodedPage {
  page: Page;
  key: string;
  title: string;
  hash: string;
  body: Buffer;
}

export function addedCopy(selector = ''): string {
  return `added:${selector}`;
}

export function encodePage({ page: original, requestedUrl }: Pick<PageRecord, 'page' | 'requestedUrl'>): EncodedPage {
  const known = [...secretsOf(original.url), ...secretsOf(requestedUrl)];
  const json = JSON.stringify(original, (name, value) => {
    if (typeof value !== 'string') return value;
    return name === 'url' || name === 'canonical' ? withoutSecrets(value) : maskSecrets(value, known);
  });
  const page: Page = JSON.parse(json);
  return {
    page,
    key: storedKey(original.url, page),
    title: oneLine(page.title, MAX_TITLE),
    hash: hashOf(page),
    body: brotliCompressSync(json, FAST_BROTLI),
  };
}

/** The key under which `page`, which `url` gave, is stored. */
export function storedKey(url: string, page: Page): string {
  if (!hasSecrets(url)) return keyOf(url);
  return keyOf(url) + SECRET_MARK + createHash('sha1').update(page.text).digest('hex').slice(0, 12);
}

/** Stores a page in place of the older text of that `copy`. `indexPending` makes it searchable. */
export function savePage(
  database: Database,
  record: PageRecord & EncodedPage,
  copy: string,
): { id: number; outcome: SaveOutcome | 'older' } {
  const { page, key, title, fetchedAt, storable, hash, body } = record;
  const [before] = database.all<{ id: number; hash: string; fetchedAt: number }>(
    'SELECT id, hash, fetched_at AS fetchedAt FROM pages WHERE key = ? AND copy = ?',
    key,
    copy,
  );
  // A cache or a crawl folder may still hold the text that has since been replaced.
  const isOlder = before && fetchedAt < before.fetchedAt && before.fetchedAt <= Date.now();
  if (isOlder) return { id: before.id, outcome: 'older' };

  const id = database.value(
    `INSERT INTO pages (key, copy, source, url, title, hash, fetched_at, read_at, is_no_store, bytes)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)
     ON CONFLICT (key, copy) DO UPDATE SET source = excluded.source, url = excluded.url, title = excluded.title,
       hash = excluded.hash, fetched_at = excluded.fetched_at, read_at = excluded.read_at,
       is_no_store = excluded.is_no_store, changed_at = iif(changed_at > excluded.fetched_at, changed_at, NULL)
     RETURNING id`,
    key,
    copy,
    sourceId(database, record),
    page.url,
    title,
    hash,
    fetchedAt,
    Date.now(),
    Number(!storable),
  );
  database.run('DELETE FROM redirects WHERE key = ? AND copy = ?', key, copy);
  const from = keyOf(record.requestedUrl);
  if (from !== key && !hasSecrets(record.requestedUrl)) {
    database.run('REPLACE INTO redirects VALUES (?, ?, ?)', from, copy, id);
  }
  database.run('REPLACE INTO bodies VALUES (?, ?)', id, body);
  if (before?.hash === hash) return { id, outcome: 'unchanged' };
  markUntokenized(database, id, record);
  return { id, outcome: before ? 'changed' : 'added' };
}

/** Drops the excerpts of a page whose text was replaced, so that `indexPending` makes new ones. */
export function markUntokenized(database: Database, id: number, { page, body }: EncodedPage): void {
  deleteExcerpts(database, id);
  database.run('UPDATE pages SET tokenizer = 0, excerpts = 0, bytes = ? WHERE id = ?', storedBytes(page, body), id);
}

/** The bytes that a page takes in the index before its excerpts are added. */
function storedBytes({ url }: Page, body: { byteLength: number }): number {
  return body.byteLength + ROW_BYTES + 4 * url.length;
}

/**
 * The pages that `url` gave or redirected to: added ones first, and of those the ones with no selector. A URL with a
 * secret finds none, since the index cannot tell which of the pages under its key that secret opened.
 */
export function findPageIds(database: Database, url: string): number[] {
  if (hasSecrets(url)) return [];
  const key = keyOf(url);
  return database
    .all<{ id: number }>(
      `SELECT id FROM pages
       WHERE key = ? OR (key > ? AND key < ?) OR id IN (SELECT page FROM redirects WHERE key = ?)
       ORDER BY copy = '', copy, key != ?, read_at DESC`,
      key,
      key + SECRET_MARK,
      `${key + SECRET_MARK}\x7f`,
      key,
      key,
    )
    .map(({ id }) => id);
}

export function readPage(database: Database, id: number): StoredPage | undefined {
  const [row] = database.all<{ source: string; hash: string; fetchedAt: number; copy: string; isNoStore: number }>(
    `SELECT ${SOURCE_JSON} AS source, hash, fetched_at AS fetchedAt, copy, is_no_store AS isNoStore
     FROM pages JOIN sources ON sources.id = source WHERE pages.id = ?`,
    id,
  );
  if (!row) return undefined;
  const { source, hash, fetchedAt, copy, isNoStore } = row;
  const body = database.value<Uint8Array>('SELECT body FROM bodies WHERE page = ?', id);
  const page = decodePage(body);
  // Neither SQLite nor Brotli has a checksum.
  if (hashOf(page) !== hash) throw new Error('A page does not match its hash.');
  const [isKept, bytes] = [copy !== READ_COPY, storedBytes(page, body)];
  const isSelection = isKept && copy !== addedCopy();
  return { page, source: JSON.parse(source), hash, fetchedAt, storable: !isNoStore, isKept, isSelection, bytes };
}

export function decodePage(body: Uint8Array): Page {
  return JSON.parse(brotliDecompressSync(body).toString());
}

export function listSources(database: Database): IndexSource[] {
  return database.json(`SELECT json_group_array(${SOURCE_JSON}) FROM sources`);
}

export function deletePages(database: Database, ids: number[]): void {
  for (const id of ids) {
    deleteExcerpts(database, id);
    database.run('DELETE FROM pages WHERE id = ?', id);
  }
}

export function deleteUnusedSources(database: Database): void {
  database.run('DELETE FROM sources WHERE NOT EXISTS (SELECT 1 FROM pages WHERE source = sources.id)');
}

/** A condition on `pages`, and its parameters. */
export function filterSql(filter: PageFilter): [condition: string, ...parameters: string[]] {
  const { sources, prefix, isPartial, addedOnly, held, others } = filter;
  if (others) {
    const parts = [{ ...filter, others: undefined }, ...others].map(filterSql);
    return [`(${parts.map(([each]) => `(${each})`).join(' OR ')})`, ...parts.flatMap(([, ...values]) => values)];
  }
  let condition = `source ${IN_LIST}`;
  const parameters = [JSON.stringify(sources)];
  if (addedOnly) condition += " AND copy != ''";
  else {
    condition += ` AND (copy != '' OR NOT EXISTS (
      SELECT 1 FROM pages AS added WHERE added.key = pages.key AND added.copy != '' AND +added.source ${IN_LIST}))`;
    parameters.push(JSON.stringify(sources));
  }
  if (prefix !== '') {
    // Keys are ASCII, so every key with the prefix sorts before the prefix followed by DEL.
    condition += ' AND key >= ? AND key < ?';
    parameters.push(prefix, `${prefix}\x7f`);
  }
  if (prefix !== '' && !isPartial) {
    condition += " AND substr(key, length(?) + 1, 1) IN ('', '/', '?', '#')";
    parameters.push(prefix);
  }
  if (!held) return [condition, ...parameters];
  const isHeld = `source ${IN_LIST} AND pages.id IN (SELECT page FROM frontier WHERE site ${IN_LIST})`;
  return [`((${condition}) OR (${isHeld}))`, ...parameters, JSON.stringify(held.sources), JSON.stringify(held.sites)];
}

function hashOf({ text, title, metadata, anchors, definitions }: Page): string {
  return createHash('sha1')
    .update(JSON.stringify([title, metadata, anchors, definitions]))
    .update(text)
    .digest('base64url');
}

export function sourceId(database: Database, { page, scope }: PageRecord): number {
  const source = [new URL(page.url).origin, JSON.stringify(scope)];
  return (
    database.value('SELECT id FROM sources WHERE origin = ? AND scope = ?', ...source) ??
    database.value('INSERT INTO sources (origin, scope) VALUES (?, ?) RETURNING id', ...source)
  );
}

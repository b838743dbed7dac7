// Pages that were merely read. They are stored beside added pages: a read can mark one as changed, but never replaces
// it.
import { withoutAnchor } from '../core/hosts.js';
import { hasSecrets } from '../core/secrets.js';
import type { Database } from './database.js';
import {
  addedCopy,
  deletePages,
  type EncodedPage,
  IN_LIST,
  READ_COPY,
  readPage,
  SOURCE_JSON,
  savePage,
  sourceId,
} from './pages.js';
import { keyOf } from './site-selector.js';
import type { IndexSource, ReadRecord, StoredPage } from './types.js';

/** A read affects only the stored pages of `sources`, since a site may answer other credentials differently. */
export interface Reader {
  sources: number[];
  /** Store no page that was merely read. */
  addedOnly: boolean;
}

/** The sources of the pages that are stored under these URLs. */
export function sourcesAt(database: Database, urls: string[]): IndexSource[] {
  return database.json(
    `SELECT json_group_array(${SOURCE_JSON}) FROM sources WHERE id IN (SELECT source FROM pages WHERE key ${IN_LIST})`,
    JSON.stringify(urls.map(keyOf)),
  );
}

export function saveRead(database: Database, record: ReadRecord & EncodedPage, reader: Reader): void {
  const { key, page, requestedUrl, fetchedAt, selector, storable } = record;
  const hasMoved = keyOf(requestedUrl) !== key && !hasSecrets(requestedUrl);
  if (hasMoved && !selector) saveGone(database, requestedUrl, fetchedAt, reader);

  let isRedundant = false;
  for (const { id, copy, added } of addedPages(database, key, reader)) {
    const isChanged = fetchedAt < added.fetchedAt ? undefined : differs(database, record, { id, copy, added });
    if (isChanged !== undefined)
      database.run('UPDATE pages SET changed_at = ? WHERE id = ?', isChanged ? fetchedAt : null, id);
    isRedundant ||=
      copy === addedCopy() && !isChanged && JSON.stringify(added.source.scope) === JSON.stringify(record.scope);
  }
  if (selector || reader.addedOnly) return;
  if (!storable || isRedundant) {
    deleteRead(database, page.url, fetchedAt, reader);
    return;
  }
  savePage(database, record, READ_COPY);
  // The page's source may be new. It joins `reader`, so that a later read in this batch can find the page moved.
  reader.sources.push(sourceId(database, record));
}

/** `url` gave no page at `goneAt`: deletes its read copy and marks its added ones, unless fetched since. */
export function saveGone(database: Database, url: string, goneAt: number, reader: Reader): void {
  if (hasSecrets(url)) return;
  deleteRead(database, url, goneAt, reader);
  for (const { id } of pagesAt(database, url, goneAt, reader)) {
    database.run('UPDATE pages SET changed_at = ? WHERE id = ?', goneAt, id);
  }
}

function deleteRead(database: Database, url: string, time: number, reader: Reader): void {
  deletePages(
    database,
    pagesAt(database, url, time, reader).flatMap(({ id, copy }) => (copy === READ_COPY ? id : [])),
  );
}

/** The copies of exactly `url` fetched by `time`. `/` and `/index.html` share a key, but a server may lack one. */
function pagesAt(database: Database, url: string, time: number, { sources }: Reader): { id: number; copy: string }[] {
  return database
    .all<{ id: number; copy: string; url: string }>(
      `SELECT id, copy, url FROM pages WHERE key = ? AND fetched_at <= ? AND +source ${IN_LIST}`,
      keyOf(url),
      time,
      JSON.stringify(sources),
    )
    .filter((row) => withoutAnchor(row.url) === withoutAnchor(url));
}

interface AddedPage {
  id: number;
  copy: string;
  added: StoredPage;
}

function addedPages(database: Database, key: string, { sources }: Reader): AddedPage[] {
  return database
    .all<{ id: number; copy: string }>(
      `SELECT id, copy FROM pages WHERE key = ? AND copy != '' AND +source ${IN_LIST}`,
      key,
      JSON.stringify(sources),
    )
    .map((row) => ({ ...row, added: readPage(database, row.id) as StoredPage }));
}

/** Whether a read shows that an added page has changed, or undefined if it cannot tell. */
function differs(database: Database, read: ReadRecord, { id, copy, added }: AddedPage): boolean | undefined {
  // A fetch prefers the site's own Markdown, which differs from the HTML that a crawl converts.
  if (read.isRendered || (read.page.format === 'markdown' && added.page.format === 'html')) return undefined;
  // A scan's text grows as OCR reads on.
  if (String(read.page.scans?.unread) !== String(added.page.scans?.unread)) return undefined;
  const words = ({ text }: { text: string }): string => text.replace(/\s+/g, ' ').trim();
  if (copy === addedCopy(read.selector)) return words(read.page) !== words(added.page);
  // Texts from different selectors cannot be compared, but the server's validators can.
  const saved = database.json<Partial<ReadRecord['validators']> | null>(
    'SELECT saved FROM frontier WHERE page = ?',
    id,
  );
  const name = (['etag', 'lastModified'] as const).find((each) => saved?.[each] && read.validators[each]);
  return name && saved?.[name] !== read.validators[name];
}

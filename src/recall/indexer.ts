import { TOKENIZER_VERSION } from '../read/rank/terms.js';
import type { Database } from './database.js';
import { evict } from './eviction.js';
import { filterSql, readPage } from './pages.js';
import { deleteExcerpts, insertRows, type PageRows, toRows } from './postings.js';
import type { PageFilter } from './types.js';

/** Tokenizing a batch stops after this long, since other calls to the thread wait for it. */
const BATCH_MILLISECONDS = 60;
const MAX_BATCH = 200;
/** A page is tokenized in one step, which takes about half a second at this length and holds up a process's exit. */
const HUGE_PAGE_CHARACTERS = 1_000_000;

/**
 * Makes a batch of stored pages searchable, and tells whether it found any. With no filter it takes new pages.
 * With one it also takes those that another release tokenized differently, so only what is searched is rebuilt.
 * With `postponed`, huge pages are noted in it and left for a call without it.
 */
export function indexPending(database: Database, filter?: PageFilter, postponed?: Set<number>): boolean {
  const pending = pendingIds(database, filter).filter((id) => !postponed?.has(id));
  const deadline = performance.now() + BATCH_MILLISECONDS;
  const batch: { id: number; hash: string; rows: PageRows; bytes: number }[] = [];
  for (const id of pending) {
    const stored = readPage(database, id);
    if (postponed && stored && stored.page.text.length > HUGE_PAGE_CHARACTERS) {
      postponed.add(id);
      continue;
    }
    if (stored) batch.push({ id, hash: stored.hash, rows: toRows(stored.page), bytes: stored.bytes });
    if (performance.now() > deadline) break;
  }
  if (batch.length === 0) return false;
  database.write(() => {
    // Another process may have changed, removed or indexed a page meanwhile.
    const current = batch.filter(({ id, hash, rows, bytes }) => {
      const sql =
        'UPDATE pages SET tokenizer = ?, excerpts = ?, bytes = ? WHERE id = ? AND hash = ? AND tokenizer != ?';
      const values = [TOKENIZER_VERSION, rows.excerpts.length, bytes + rows.bytes];
      return database.run(sql, ...values, id, hash, TOKENIZER_VERSION).changes > 0;
    });
    for (const { id } of current) deleteExcerpts(database, id);
    // With the ids in order and no other kind of statement between, FTS5 writes the batch as one b-tree.
    for (const { id, rows } of current.sort((a, b) => a.id - b.id)) insertRows(database, id, rows);
  });
  evict(database);
  return true;
}

/** The stored size of the new pages that are not yet searchable. */
export function pendingBytes(database: Database): number {
  return database.value('SELECT total(bytes) FROM pages INDEXED BY pages_by_tokenizer WHERE tokenizer = 0');
}

function pendingIds(database: Database, filter: PageFilter | undefined): number[] {
  const [condition, ...parameters] = filter ? filterSql(filter) : ['tokenizer = 0'];
  return database.json(
    `SELECT json_group_array(id) FROM (
       SELECT id FROM pages INDEXED BY pages_by_tokenizer WHERE tokenizer < ${TOKENIZER_VERSION} AND ${condition}
       UNION ALL
       SELECT id FROM pages INDEXED BY pages_by_tokenizer WHERE tokenizer > ${TOKENIZER_VERSION} AND ${condition}
       LIMIT ${MAX_BATCH})`,
    ...parameters,
    ...parameters,
  );
}

import type { Database } from './database.js';
import { deletePages, deleteUnusedSources } from './pages.js';

/** Eviction shrinks the index to this share of its limit, so that it does not run again at every write. */
const TARGET_SHARE = 0.9;
/** The pages read most recently keep this share of the limit, even if added sites alone exceed it. */
const RESERVED_SHARE = 0.1;

/** Past `maxBytes`, deletes pages that were merely read, starting with the one that was read longest ago. */
export function evict(database: Database): void {
  if (database.value('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size') <= database.maxBytes)
    return;
  database.write(() => {
    // The excess may be only the free pages that FTS5's merges leave.
    if (database.usedBytes() > database.maxBytes) deleteOldest(database);
    // SQLite frees one page for each row that this yields.
    database.all('PRAGMA incremental_vacuum');
  });
}

function deleteOldest(database: Database): void {
  const { maxBytes } = database;
  const oldest = database.json<number[]>(
    `SELECT json_group_array(id) FROM (
         SELECT id,
           sum(bytes) OVER (ORDER BY read_at, id) - bytes AS older,
           sum(bytes) OVER (ORDER BY read_at DESC, id DESC) AS from_here
         FROM pages WHERE copy = '')
       WHERE older < ? AND from_here > ?`,
    database.usedBytes() - maxBytes * TARGET_SHARE,
    maxBytes * RESERVED_SHARE,
  );
  if (oldest.length === 0) return;
  deletePages(database, oldest);
  deleteUnusedSources(database);
}

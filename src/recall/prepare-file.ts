import type { Database } from './database.js';
import { busyError, foreignIndex, newerIndex } from './failures.js';
import { migrateFormat1 } from './migration.js';
import { compact } from './removal.js';
import { APPLICATION_ID, INDEX_FORMAT, SCHEMA } from './schema.js';

/** Creates the tables of a new file, or upgrades an older one. It may be called again after it found the file locked. */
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

/** The secrets that the migration removed are still in the file's free pages and in the WAL. */
function eraseDeletedText(database: Database): void {
  compact(database);
  if (!database.checkpoint()) throw busyError();
  database.write(() => database.exec('DROP TABLE IF EXISTS needs_compacting'));
}

/** 0 for an empty file. */
function formatOf(database: Database): number {
  const [application, version] = [database.value('PRAGMA application_id'), database.value('PRAGMA user_version')];
  if (application === 0 && database.value('SELECT count(*) FROM sqlite_schema') === 0) return 0;
  if (application !== APPLICATION_ID) throw foreignIndex(database.path);
  if (version > INDEX_FORMAT) throw newerIndex(database.path);
  return version;
}

import type { Database } from './database.js';
import { foreignIndex, newerIndex } from './failures.js';
import { APPLICATION_ID, INDEX_FORMAT, SCHEMA } from './schema.js';

/** Checks the file's format, and creates the tables of a new one. It may be called again after it found the file locked. */
export function prepareFile(database: Database): void {
  const isNew = database.read(() => formatOf(database)) === 0;
  if (isNew) database.exec('PRAGMA auto_vacuum = INCREMENTAL');
  database.configure();
  // Another process may have created the tables since the check.
  if (isNew) database.write(() => formatOf(database) === 0 && database.exec(SCHEMA));
}

/** 0 for an empty file. */
function formatOf(database: Database): number {
  const [application, version] = [database.value('PRAGMA application_id'), database.value('PRAGMA user_version')];
  if (application === 0 && database.value('SELECT count(*) FROM sqlite_schema') === 0) return 0;
  if (application !== APPLICATION_ID) throw foreignIndex(database.path);
  if (version > INDEX_FORMAT) throw newerIndex(database.path);
  return version;
}

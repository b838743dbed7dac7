// The index's thread. It answers calls, and tokenizes new pages whenever no call has come for a moment.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Database, loadSqlite } from './database.js';
import { isBusy, lacksSharedMemory, toIndexError } from './failures.js';
import type { IndexFile } from './index-file.js';
import { pendingBytes } from './indexer.js';
import { NativeCallLock } from './native-calls.js';
import * as operations from './operations.js';
import { prepareFile } from './prepare-file.js';
import type { ThreadCall, ThreadMessage, ThreadReply } from './thread-client.js';

const IDLE_MILLISECONDS = 100;
/** Closing tokenizes for this long: enough for a short crawl. The next search does the rest. */
const CLOSING_MILLISECONDS = 250;
/** Closing leaves fewer stored bytes than this to the next search, since the tokenizer's first run costs more than a few pages do. */
const SMALL_BACKLOG_BYTES = 50_000;

const port = parentPort as MessagePort;
const lock = new NativeCallLock(workerData as SharedArrayBuffer);
/** The huge pages that wait for a search, so that closing never waits for one. */
const postponed = new Set<number>();
let file: IndexFile;
let database: Database | undefined;
let isInitialized = false;
let isExclusive = false;
let hasNewPages = false;
let idleTimer: NodeJS.Timeout | undefined;

try {
  lock.hold(loadSqlite);
} catch {
  // The first call loads the driver again, and reports the failure.
}

port.on('message', (call: ThreadMessage) => {
  clearTimeout(idleTimer);
  if (call === 'close') return close();
  if ('catchUp' in call) {
    file = call.catchUp;
    const isBacklogDone = !indexBatch() || !indexBatch();
    if (isBacklogDone && call.search) searchAllPages(...call.search);
    return;
  }
  file = call.file;
  port.postMessage({ ...answer(call), isExclusive });
  hasNewPages ||= call.name === 'savePages' || call.name === 'saveVisits';
  indexWhenIdle(IDLE_MILLISECONDS);
});

function answer({ id, name, input }: ThreadCall): ThreadReply {
  try {
    const operation = Reflect.get(operations, name) as (database: Database, ...input: unknown[]) => unknown;
    return { id, value: withDatabase((opened) => operation(opened, ...input)) };
  } catch (error) {
    return { id, failure: toIndexError(error, file.path).toJSON(), isBusy: isBusy(error) };
  }
}

/**
 * Even a read creates the -shm file, which a full disk refuses. A connection in exclusive mode needs none, but it locks
 * other processes out. The driver lets go of that lock only when its thread ends, so the reply asks for that.
 */
function withDatabase<Result>(work: (database: Database) => Result): Result {
  try {
    return work(open());
  } catch (error) {
    if (isInitialized || !lacksSharedMemory(error)) throw error;
  }
  database?.close();
  database = connect();
  database.exec('PRAGMA locking_mode = EXCLUSIVE');
  isExclusive = true;
  return work(open());
}

function connect(): Database {
  return new Database(file.path, file.maxBytes, lock);
}

function open(): Database {
  database ??= connect();
  if (isInitialized) return database;
  // The first read opens the WAL. Only `exec` tells exactly why that failed.
  database.exec('PRAGMA user_version');
  prepareFile(database);
  isInitialized = true;
  return database;
}

function indexWhenIdle(delay: number): void {
  if (hasNewPages) idleTimer = setTimeout(() => indexBatch() && indexWhenIdle(0), delay);
}

/** Tokenizes a batch, if there is one. A failure is left to the next search, which repeats and reports it. */
function indexBatch(): boolean {
  try {
    hasNewPages = operations.indexPending(open(), undefined, postponed);
    return hasNewPages;
  } catch {
    return false;
  }
}

/** The database remembers the result, which is used only if the real search turns out to see the same pages. */
function searchAllPages(query: string, maxLength: number): void {
  try {
    const opened = open();
    // A search checks this first, and the check is a write, which would clear what is remembered.
    opened.checkWritable();
    const sources = operations.listSources(opened).map(({ id }) => id);
    operations.searchPages(opened, { sources, addedOnly: false, prefix: '' }, query, maxLength);
  } catch {
    // The real search reports the failure.
  }
}

function hasLargeBacklog(): boolean {
  try {
    return pendingBytes(open()) >= SMALL_BACKLOG_BYTES;
  } catch {
    return false;
  }
}

function close(): void {
  const deadline = performance.now() + CLOSING_MILLISECONDS;
  hasNewPages &&= hasLargeBacklog();
  while (hasNewPages && performance.now() < deadline && indexBatch());
  database?.close();
  port.close();
}

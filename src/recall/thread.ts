// The index's thread. It answers calls, and tokenizes new pages whenever no call has come for a moment.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { Database } from './database.js';
import { isBusy, toIndexError } from './failures.js';
import { NativeCallLock } from './native-calls.js';
import * as operations from './operations.js';
import { prepareFile } from './prepare-file.js';
import type { ThreadCall, ThreadData, ThreadReply } from './thread-client.js';

const IDLE_MILLISECONDS = 100;
/** On closing, this is enough for the pages of a fetch or a short crawl. The next search tokenizes any others. */
const CLOSING_MILLISECONDS = 250;

const port = parentPort as MessagePort;
const { path, maxBytes, lock } = workerData as ThreadData;
let database: Database | undefined;
let isInitialized = false;
let hasNewPages = false;
let idleTimer: NodeJS.Timeout | undefined;

port.on('message', (call: ThreadCall | 'close') => {
  clearTimeout(idleTimer);
  if (call === 'close') return close();
  port.postMessage(answer(call));
  hasNewPages ||= call.name === 'savePages' || call.name === 'saveVisits';
  indexWhenIdle(IDLE_MILLISECONDS);
});

function answer({ id, name, input }: ThreadCall): ThreadReply {
  try {
    const operation = Reflect.get(operations, name) as (database: Database, ...input: unknown[]) => unknown;
    return { id, value: operation(open(), ...input) };
  } catch (error) {
    return { id, failure: toIndexError(error, path).toJSON(), isBusy: isBusy(error) };
  }
}

function open(): Database {
  database ??= new Database(path, maxBytes, new NativeCallLock(lock));
  if (!isInitialized) prepareFile(database);
  isInitialized = true;
  return database;
}

function indexWhenIdle(delay: number): void {
  if (hasNewPages) idleTimer = setTimeout(() => indexBatch() && indexWhenIdle(0), delay);
}

/** A failure here is left for the next search, which does the same work and reports it. */
function indexBatch(): boolean {
  try {
    hasNewPages = operations.indexPending(open());
    return hasNewPages;
  } catch {
    return false;
  }
}

function close(): void {
  const deadline = performance.now() + CLOSING_MILLISECONDS;
  while (hasNewPages && performance.now() < deadline && indexBatch());
  database?.close();
  port.close();
}

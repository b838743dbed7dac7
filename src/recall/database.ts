import { closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type * as Sqlite from '@photostructure/sqlite';
import { LRUCache } from 'lru-cache';
import { missingBinary } from './failures.js';
import type { NativeCallLock } from './native-calls.js';

type Parameter = string | number | Buffer | null;

/** How long SQLite waits for a lock. It is short, since waiting blocks the thread; `ThreadClient` retries the call. */
const BUSY_MILLISECONDS = 100;
const MAX_MEMOS = 24;
const PAGE_BYTES = 4096;
const MAX_WAL_BYTES = 16_000_000;
const MIN_WAL_BYTES = 64_000;
const WAL_SHARE = 0.05;

/** One connection to the index, in WAL mode. It creates the file if there is none, and never replaces one. */
export class Database {
  readonly #connection: Sqlite.DatabaseSyncInstance;
  readonly #statements = new Map<string, Sqlite.StatementSyncInstance>();
  readonly #memos = new LRUCache<string, { value: unknown }>({ max: MAX_MEMOS });
  #dataVersion = 0;
  #isWritable = false;

  constructor(
    readonly path: string,
    readonly maxBytes: number,
    private readonly lock: NativeCallLock,
  ) {
    const { DatabaseSync } = lock.hold(loadSqlite);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // The file is created private, and SQLite gives the WAL the same mode. One that exists is not opened here, since
    // closing it would drop this process's locks on it.
    if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
    this.#connection = lock.hold(() => new DatabaseSync(path, { timeout: BUSY_MILLISECONDS }));
  }

  /** Sets the connection's pragmas. It is safe to call again after a locked file made it throw. */
  configure(): void {
    const walBytes = Math.round(Math.min(MAX_WAL_BYTES, Math.max(MIN_WAL_BYTES, this.maxBytes * WAL_SHARE)));
    this.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      PRAGMA foreign_keys = ON;
      PRAGMA cache_size = -16000;
      PRAGMA wal_autocheckpoint = ${Math.round(walBytes / PAGE_BYTES)};
      PRAGMA journal_size_limit = ${walBytes};
    `);
  }

  exec(sql: string): void {
    this.lock.hold(() => this.#connection.exec(sql));
  }

  run(sql: string, ...parameters: Parameter[]): { changes: number; lastInsertRowid: number | bigint } {
    return this.lock.hold(() => this.#prepare(sql).run(...parameters.map(toBinding)));
  }

  /** Every query is read to its end, since a statement that stops early holds its transaction open. */
  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.lock.hold(() => this.#prepare(sql).all(...parameters.map(toBinding)));
  }

  /** The first column of the first row. */
  value<Value = number>(sql: string, ...parameters: Parameter[]): Value {
    return Object.values(this.all<object>(sql, ...parameters)[0] ?? {})[0] as Value;
  }

  /** As `value`, for JSON. One long value crosses from SQLite much faster than many rows do. */
  json<Value>(sql: string, ...parameters: Parameter[]): Value {
    return JSON.parse(this.value<string | undefined>(sql, ...parameters) ?? 'null');
  }

  /** Runs `work` on one state of the index, whatever other processes write meanwhile. */
  read<Result>(work: () => Result): Result {
    return this.#transaction('BEGIN', work);
  }

  write<Result>(work: () => Result): Result {
    this.#memos.clear();
    return this.#transaction('BEGIN IMMEDIATE', work);
  }

  /** Throws if the file can be read but not written. It checks once, since any later failure ends the connection. */
  checkWritable(): void {
    if (!this.#isWritable) this.write(() => this.exec(`PRAGMA user_version = ${this.value('PRAGMA user_version')}`));
    this.#isWritable = true;
  }

  /** Caches `compute` under `key` until this or another process writes. Use it for results that scan all pages. */
  memo<Value>(key: unknown[], compute: () => Value): Value {
    const version = this.value('PRAGMA data_version');
    if (version !== this.#dataVersion) this.#memos.clear();
    this.#dataVersion = version;
    const known = this.#memos.get(JSON.stringify(key)) ?? { value: compute() };
    this.#memos.set(JSON.stringify(key), known);
    return known.value as Value;
  }

  /** The size of the file, less its free pages. */
  usedBytes(): number {
    return this.value(
      'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size',
    );
  }

  /** Moves the WAL into the file and empties it. False if another process is using it. */
  checkpoint(): boolean {
    // A first try goes through `exec`, whose errors carry SQLite's extended code; those of `value` do not.
    this.exec('PRAGMA wal_checkpoint(PASSIVE)');
    return this.value('PRAGMA wal_checkpoint(TRUNCATE)') === 0;
  }

  close(): void {
    this.lock.hold(() => this.#connection.close());
  }

  #transaction<Result>(begin: string, work: () => Result): Result {
    this.exec(begin);
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } catch (error) {
      // After some errors, such as a full disk, SQLite has rolled back already.
      if (this.lock.hold(() => this.#connection.isTransaction)) this.exec('ROLLBACK');
      throw error;
    }
  }

  #prepare(sql: string): Sqlite.StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}

export function loadSqlite(): typeof Sqlite {
  try {
    return createRequire(import.meta.url)('@photostructure/sqlite');
  } catch (error) {
    throw missingBinary(error);
  }
}

/**
 * Works around the driver. It ends a string at its first NUL, so NULs are replaced. It binds a number beyond 32 bits as
 * a float, which FTS5 ignores as a bound on `rowid`, so integers go as bigints.
 */
function toBinding(parameter: Parameter): Parameter | bigint {
  if (typeof parameter === 'string') return parameter.replaceAll('\0', '\uFFFD');
  return Number.isSafeInteger(parameter) ? BigInt(parameter as number) : parameter;
}

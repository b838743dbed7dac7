import { messageOf, systemCode, WebError } from '../core/errors.js';
import { oneLine } from '../core/text.js';

const START_AFRESH = 'Restore it from a backup, or run "webtrawl index clear" to start an empty one.';

const NO_ROOM = /SQLITE_(FULL|IOERR_(WRITE|SHMOPEN|SHMSIZE|TRUNCATE))|disk is full|ENOSPC|EDQUOT|EFBIG/;
const CANNOT_GROW = 'cannot grow: the disk is full or refused a write.';

/** What SQLite and the file system report, by cause. The first that matches counts. */
const CAUSES: [pattern: RegExp, problem: string][] = [
  [NO_ROOM, `${CANNOT_GROW} Free some space, or set index.dir to another folder.`],
  [
    /SQLITE_(READONLY|CANTOPEN|PERM)|EACCES|EPERM|EROFS|ENOTDIR|EISDIR|EEXIST|ENOENT|unable to open|readonly database/,
    'is read-only or cannot be opened. Check its path and permissions, or set index.dir to another folder.',
  ],
  [
    /SQLITE_IOERR|disk I\/O error/,
    'could not be read or written. Check that its disk is local and has room, or set index.dir to another folder.',
  ],
];

/** The driver names only the primary result codes. These extended ones say that an I/O error came from a write. */
const EXTENDED_CODES: Record<number, string> = {
  778: 'SQLITE_IOERR_WRITE',
  1546: 'SQLITE_IOERR_TRUNCATE',
  4618: 'SQLITE_IOERR_SHMOPEN',
  4874: 'SQLITE_IOERR_SHMSIZE',
};

/** An error's code and message. Where a statement fails while it yields rows, the driver gives only SQLite's message. */
function reportOf(error: unknown): string {
  const { errcode = 0, sqliteCodeName } = Object(error) as { errcode?: number; sqliteCodeName?: string };
  return `${EXTENDED_CODES[errcode] ?? sqliteCodeName ?? systemCode(error)} ${messageOf(error)}`;
}

/** Another process holds a lock that the call needs. */
export function isBusy(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED|PROTOCOL)|database (table )?is locked|locking protocol/.test(reportOf(error));
}

/** Whether the disk is full, from SQLite's error or from what `toIndexError` made of that. */
export function isDiskFull(error: unknown): boolean {
  return NO_ROOM.test(reportOf(error));
}

/** The disk has no room for the -shm file, through which processes share the WAL. */
export function lacksSharedMemory(error: unknown): boolean {
  return reportOf(error).startsWith('SQLITE_IOERR_SHM');
}

export function busyError(): Error {
  return new Error('database is locked');
}

/** Words an error for the user. One with no known cause, such as a row that does not parse, means damage. */
export function toIndexError(error: unknown, path: string): WebError {
  if (error instanceof WebError) return error;
  if (isBusy(error)) {
    return new WebError('storage', `The index at ${path} is locked by another process. Try again when that is done.`, {
      retryable: true,
    });
  }
  const reported = reportOf(error);
  const [, problem = `is corrupt. ${START_AFRESH}`] = CAUSES.find(([pattern]) => pattern.test(reported)) ?? [];
  return new WebError('storage', `The index at ${path} ${problem}`, { quote: oneLine(messageOf(error), 200) });
}

export function foreignIndex(path: string): WebError {
  return new WebError(
    'unsupported',
    `${path} is not webtrawl's index. Move it away, or set index.dir to another folder.`,
  );
}

export function newerIndex(path: string): WebError {
  return new WebError(
    'unsupported',
    `The index at ${path} is from a newer webtrawl. Upgrade, or set index.dir to another folder.`,
  );
}

export function missingBinary(cause: unknown): WebError {
  return new WebError(
    'storage',
    `The index needs SQLite, whose binary for ${process.platform}-${process.arch} did not load. Install webtrawl with its optional dependencies, or set index to false.`,
    { quote: oneLine(messageOf(cause).replace(/\n.*/s, ''), 200) },
  );
}

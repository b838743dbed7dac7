// Writes a batch of cache entries with blocking calls, in a thread that does nothing else.
import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Writes `entries` to `folder`, and removes the batch's `ticket` file. A purge removes every ticket
 * before it lists the entries, so each entry is either seen by the purge or deleted here.
 */
export function writeEntries(folder: string, ticket: string, entries: Map<string, Uint8Array>): void {
  const isValid = (): boolean => existsSync(join(folder, ticket));
  if (!isValid()) return;
  for (const [key, bytes] of entries) writeEntry(join(folder, key), bytes);
  if (!isValid()) for (const key of entries.keys()) remove(join(folder, key));
  remove(join(folder, ticket));
}

function writeEntry(path: string, bytes: Uint8Array): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, bytes, { mode: 0o600, flag: 'wx' });
    renameSync(draft, path);
  } catch {
    remove(draft);
  }
}

function remove(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // A store never fails.
  }
}

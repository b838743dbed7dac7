// Deleting from SQLite takes room for the WAL first. A file beside the index holds that room until a full disk needs it.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';

const MAX_RESERVE_BYTES = 2_000_000;
/** The reserve's size, as a share of the index's limit. */
const RESERVE_SHARE = 0.01;

export function reserveBytes(maxBytes: number): number {
  return Math.min(MAX_RESERVE_BYTES, Math.floor(maxBytes * RESERVE_SHARE));
}

/** Writes the reserve file, or none if it does not fit whole. Its bytes are random, since some disks compress. */
export async function keepReserve(indexPath: string, maxBytes: number): Promise<void> {
  if (existsSync(reservePath(indexPath))) return;
  const bytes = randomBytes(reserveBytes(maxBytes));
  await writeFile(reservePath(indexPath), bytes, { mode: 0o600 }).catch(() => releaseReserve(indexPath));
}

export async function releaseReserve(indexPath: string): Promise<void> {
  await rm(reservePath(indexPath), { force: true }).catch(() => {});
}

function reservePath(indexPath: string): string {
  return `${indexPath}-reserve`;
}

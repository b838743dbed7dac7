import { join } from 'node:path';
import { reserveBytes } from './reserve.js';
import { INDEX_FILE } from './schema.js';

export interface IndexFile {
  path: string;
  /** The file's own limit, which leaves room for the reserve. */
  maxBytes: number;
}

/** The file that the index's settings stand for. */
export function indexFileOf({ dir, maxBytes }: { dir: string; maxBytes: number }): IndexFile {
  return { path: join(dir, INDEX_FILE), maxBytes: maxBytes - reserveBytes(maxBytes) };
}

import { mkdirSync, statSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { userFolders } from '../core/user-folders.js';

const WRITABLE_BY_OTHERS = 0o022;

/** Makes the folder if it is missing. Node runs what it finds there, so nobody else may be able to write to it. */
function isPrivateFolder(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = statSync(folder);
    // Windows has no such modes, and keeps a user's profile private.
    return !process.getuid || (uid === process.getuid() && (mode & WRITABLE_BY_OTHERS) === 0);
  } catch {
    return false;
  }
}

/**
 * Has Node keep the compiled form of the code that is loaded from here on, for later runs. Node 20 has no such cache.
 * The cache is a setting of the whole process, so only the command line turns it on, never the library.
 */
export function useCompileCache(): void {
  const { enableCompileCache } = Module as { enableCompileCache?: (folder: string) => unknown };
  if (!enableCompileCache || process.env.NODE_COMPILE_CACHE || process.env.NODE_DISABLE_COMPILE_CACHE) return;
  const folder = join(userFolders().cache, 'compiled');
  if (!isPrivateFolder(folder)) return;
  enableCompileCache(folder);
  // Threads and child processes read the folder from this variable.
  process.env.NODE_COMPILE_CACHE = folder;
}

// Where the package's own files are. No other module may go by its own location, because the bundle moves code between files.

/** This module is two folders deep wherever it runs: in src/core, build/core or a chunk of dist/. */
const ROOT = new URL('../../', import.meta.url);

export function packageFile(path: string): URL {
  return new URL(path, ROOT);
}

/**
 * The bundled form of a module that a thread or child process loads. `module` is its path in src/, with no extension.
 * Write it as a literal: the build finds its entry points by searching for these calls, and for those of `workerTask`.
 */
export function threadEntry(module: string): URL {
  return packageFile(`dist/threads/${module.replaceAll('/', '.')}.js`);
}

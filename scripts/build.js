// npm run build. tsc checks the types and writes each module to build/, for tests of single modules, benchmarks and
// training. Meanwhile esbuild bundles the sources into dist/, which is what ships.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { bundle } from './bundle/bundle.js';
import { copyPublicTypes } from './bundle/declarations.js';
import { filesIn } from './bundle/files.js';
import { licencesOf } from './bundle/licences.js';
import { MAIN_PATHS, THREAD_PATHS } from './bundle/start-up-paths.js';

const MAIN_ENTRIES = { index: './src/index.ts', 'cli/main': './src/cli/main.ts', internals: './src/internals.ts' };

/** The modules that the sources name in `threadEntry('…')` and `workerTask<…>('…')`, by their file's name in dist/. */
function threadEntries() {
  const calls = filesIn('src').flatMap((file) => [
    ...readFileSync(file, 'utf8').matchAll(/\b(?:threadEntry|workerTask<[^(]*>)\(\s*'([^']+)'/g),
  ]);
  return Object.fromEntries(
    calls.map(([, module]) => [`threads/${module.replaceAll('/', '.')}`, `./src/${module}.ts`]),
  );
}

/** The conversion cache keys on this, so a change to the extractor, its model or a package converts cached pages again. */
function converterVersion() {
  const folders = ['src/formats', 'src/html', 'src/markdown', 'src/core', 'model'];
  const hash = createHash('sha256');
  for (const file of [...folders.flatMap(filesIn), 'package.json', 'package-lock.json'])
    hash.update(readFileSync(file));
  return hash.digest('hex');
}

/** tsc builds incrementally, and leaves the output of a source that is gone. */
function removeOrphans() {
  for (const file of filesIn('build')) {
    if (!existsSync(file.replace(/^build(.*)\.(js|d\.ts)$/, 'src$1.ts'))) rmSync(file);
  }
}

rmSync('dist', { recursive: true, force: true });
const compiling = once(spawn(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' }), 'exit');

// Threads share no objects with the main thread, so their code is bundled apart, and neither cuts up the other's chunks.
const bundling = Promise.all([
  bundle(MAIN_ENTRIES, 'chunks', MAIN_PATHS),
  bundle({ ...threadEntries(), 'chunks/worker': './node_modules/piscina/dist/worker.js' }, 'threads', THREAD_PATHS),
]).catch((error) => console.error(error.message));

const [[status], inputs] = await Promise.all([compiling, bundling]);
if (status !== 0 || !inputs) process.exit(1);

removeOrphans();
copyPublicTypes();
writeFileSync('dist/LICENSES.txt', licencesOf(inputs.flat()));
// Adobe's character maps for CJK fonts in PDFs, with their licence.
cpSync('node_modules/pdfjs-dist/cmaps', 'dist/character-maps', { recursive: true });
chmodSync('dist/cli/main.js', 0o755);
// Written last, because set-up.js takes this file as the sign of a finished build.
writeFileSync('dist/converter-version.txt', converterVersion());

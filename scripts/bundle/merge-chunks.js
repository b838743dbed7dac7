// esbuild makes a chunk for each set of entry points that share code, and each `import()` is an entry point. So every
// lazy feature would cut the start-up code into more files, and Node pays for each file. This plugin has a lazy module
// import the sources that are always loaded before it. Those then belong to the same entry points, and share a chunk.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';

const importsOf = (inputs, file, isLazy) =>
  inputs[file].imports
    .filter(({ kind, external }) => !external && (kind === 'dynamic-import') === isLazy)
    .map(({ path }) => path);

/** A module and all that it imports statically. */
function loadedWith(inputs, entry) {
  const files = new Set([entry]);
  for (const file of files) for (const path of importsOf(inputs, file, false)) files.add(path);
  return files;
}

/** For each lazily imported module, the files that are loaded before it on every path from an entry point. */
function loadedBefore(inputs, entries) {
  const before = new Map(entries.map((entry) => [entry, []]));
  const pending = new Set(entries);
  for (const entry of pending) {
    pending.delete(entry);
    const own = loadedWith(inputs, entry);
    const loaded = new Set([...before.get(entry), ...own]);
    for (const lazy of [...own].flatMap((file) => importsOf(inputs, file, true))) {
      const known = before.get(lazy);
      const common = (known ?? [...loaded]).filter((file) => loaded.has(file));
      if (common.length === known?.length) continue;
      before.set(lazy, common);
      pending.add(lazy);
    }
  }
  return before;
}

/** `inputs` is the import graph, from the metafile of a build without this plugin. */
export function mergeChunks(inputs, entries) {
  const imported = new Set(Object.keys(inputs).flatMap((file) => importsOf(inputs, file, false)));
  const additions = new Map();
  for (const [lazy, files] of loadedBefore(inputs, entries)) {
    // A module that is also imported statically would pass the added imports on to its importer.
    if (imported.has(lazy)) continue;
    // An entry point may be waiting at its top level for the lazy module, which must not wait for it in turn.
    const sources = files.filter((file) => file.startsWith('src/') && !entries.includes(file));
    additions.set(resolve(lazy), sources.map((file) => `\nimport ${JSON.stringify(resolve(file))};`).join(''));
  }
  return {
    name: 'merge-chunks',
    setup(build) {
      build.onLoad({ filter: /\.[mt]?[jt]s$/ }, async ({ path }) => {
        if (!additions.get(path)) return undefined;
        return { contents: (await readFile(path, 'utf8')) + additions.get(path), loader: 'default' };
      });
    },
  };
}

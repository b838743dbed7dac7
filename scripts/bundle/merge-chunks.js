// esbuild makes a chunk for each set of entry points that share code, and each `import()` is an entry point. So every
// lazy feature would cut the start-up code into more files, and Node pays for each file. This plugin groups the files
// that the start-up paths load together, and has an entry point that needs one file of a group import all of them.
// A group's files then belong to the same entry points, and share a chunk.
import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';

const staticImports = ({ imports }) =>
  imports.filter(({ kind, external }) => !external && kind !== 'dynamic-import').map(({ path }) => path);

/** The modules and all that they import statically. */
function loadedWith(inputs, modules) {
  const files = new Set(modules);
  for (const file of files) {
    if (!inputs[file]) throw new Error(`${file} is not in the bundle. Correct scripts/bundle/start-up-paths.js.`);
    for (const path of staticImports(inputs[file])) files.add(path);
  }
  return files;
}

/** Maps each file on a start-up path to its group: the files that every path first loads at the same step, or never. */
function groupFiles(inputs, paths) {
  const loaded = paths.map((steps) => steps.map((modules) => loadedWith(inputs, modules)));
  const [byKey, byFile] = [new Map(), new Map()];
  // A module that is only ever an entry point stays out, as it may run something when loaded.
  for (const file of new Set(Object.values(inputs).flatMap(staticImports))) {
    const steps = loaded.map((path) => path.findIndex((files) => files.has(file)));
    if (steps.every((step) => step < 0)) continue;
    const group = byKey.get(steps.join()) ?? [];
    group.push(file);
    byKey.set(steps.join(), group);
    byFile.set(file, group);
  }
  return byFile;
}

/** The sources that an entry point must import besides its own, so that it has the whole of each group that it touches. */
function restOfGroups(inputs, groups, entry) {
  const own = loadedWith(inputs, [entry]);
  const files = new Set(own);
  const touched = new Set();
  for (const file of files) {
    const group = groups.get(file);
    if (!group || touched.has(group)) continue;
    touched.add(group);
    for (const path of loadedWith(inputs, group)) files.add(path);
  }
  return [...files].filter((file) => !own.has(file) && file.startsWith('src/'));
}

/** `inputs` is the import graph, from the metafile of a build without this plugin. */
export function mergeChunks(inputs, paths) {
  const groups = groupFiles(inputs, paths);
  return {
    name: 'merge-chunks',
    setup(build) {
      build.onResolve({ filter: /^\./, namespace: 'file' }, ({ path, resolveDir, kind }) => {
        if (kind !== 'entry-point' && kind !== 'dynamic-import') return undefined;
        const entry = relative('.', resolve(resolveDir, path)).replaceAll('\\', '/').replace(/\.js$/, '.ts');
        const rest = inputs[entry] ? restOfGroups(inputs, groups, entry) : [];
        return rest.length > 0 ? { path: entry, namespace: 'with-groups', pluginData: rest } : undefined;
      });
      build.onLoad({ filter: /./, namespace: 'with-groups' }, ({ path, pluginData: rest }) => {
        const lines = [`export * from './${path}';`, ...rest.map((file) => `import './${file}';`)];
        if (/^export default /m.test(readFileSync(path, 'utf8'))) lines.push(`export { default } from './${path}';`);
        return { contents: lines.join('\n'), resolveDir: '.' };
      });
    },
  };
}

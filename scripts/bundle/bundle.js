import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { mergeChunks } from './merge-chunks.js';

const { dependencies, optionalDependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Puts a file of stand-ins/ in place of a module, for some importers. Each file says what it spares a starting process. */
const standIn = (filter, importers, file) => ({
  name: file,
  setup: (build) =>
    build.onResolve({ filter }, ({ importer }) =>
      importer.startsWith(resolve(importers)) ? { path: resolve('scripts/bundle/stand-ins', file) } : undefined,
    ),
});

const OPTIONS = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  outdir: 'dist',
  // What npm installs for a user is loaded from there. Every other package is bundled.
  // Piscina loads its one native package only to change a thread's priority, which we never ask for.
  external: [...Object.keys({ ...dependencies, ...optionalDependencies, ...peerDependencies }), '@napi-rs/nice'],
  // Piscina starts its threads from the worker.js beside it, which the build puts among the chunks.
  define: { __dirname: 'import.meta.dirname' },
  mainFields: ['module', 'main'],
  plugins: [
    standIn(/^@modelcontextprotocol\/server\/_shims$/, '/', 'mcp-shims.js'),
    standIn(/^entities\/decode$/, 'src', 'entities.js'),
    standIn(/^node:http$/, 'src', 'http.js'),
    standIn(/^node:process$/, 'node_modules/env-paths', 'process.js'),
  ],
  metafile: true,
  logLevel: 'silent',
};

const OUTPUT = {
  // Names stay, so that a stack trace or a profile can be read without the maps.
  minifyWhitespace: true,
  lineLimit: 200,
  sourcemap: true,
  sourcesContent: false,
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
};

/** esbuild gives a lazily imported CommonJS module only a default export, where Node and the types give named ones too. */
function refuseLazyCommonJs(inputs) {
  for (const [file, { imports }] of Object.entries(inputs)) {
    const found = imports.find(({ kind, path }) => kind === 'dynamic-import' && inputs[path]?.format === 'cjs');
    if (found)
      throw new Error(`${file} imports ${found.original}, which is CommonJS, lazily. List it in "dependencies".`);
  }
}

/**
 * Bundles `entries`, a map from a name in dist/ to a source, with their chunks in dist/`folder` and few of them on each of
 * the start-up `paths`. Returns the files whose code is in the bundle.
 */
export async function bundle(entries, folder, paths) {
  const options = { ...OPTIONS, entryPoints: entries };
  const { inputs } = (await build({ ...options, write: false })).metafile;
  refuseLazyCommonJs(inputs);
  const plugins = [...OPTIONS.plugins, mergeChunks(inputs, paths)];
  const { metafile } = await build({ ...options, ...OUTPUT, chunkNames: `${folder}/[name]-[hash]`, plugins });
  return Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
}

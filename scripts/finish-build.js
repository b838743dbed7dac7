// After tsc: bundles the packages that src/core/bundled names, lists their licences, copies the character
// maps, stamps the converter, and makes the program runnable.
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const { metafile } = await build({
  entryPoints: ['src/core/bundled/*.ts'],
  outdir: 'dist/core/bundled',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  lineLimit: 200,
  metafile: true,
});

const folders = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
const notices = [...folders].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, 'utf8')}`;
});
writeFileSync('dist/core/bundled/LICENSES.txt', notices.join('\n\n'));

// Adobe's character maps for CJK fonts in PDFs, with their licence.
cpSync('node_modules/pdfjs-dist/cmaps', 'dist/formats/pdf/character-maps', { recursive: true });

// The conversion cache keys on this, so any change to the extractor or its model converts cached pages again.
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`);
const converter = [
  ...['dist/formats', 'dist/html', 'dist/markdown', 'dist/core', 'model'].flatMap(filesIn),
  'package.json',
];
const hash = createHash('sha256');
for (const file of converter.filter((file) => /\.js(on)?$/.test(file)).sort()) hash.update(readFileSync(file));
writeFileSync('dist/converter-version.txt', hash.digest('hex'));

chmodSync('dist/cli/main.js', 0o755);

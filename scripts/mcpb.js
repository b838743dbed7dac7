// node scripts/mcpb.js [FILE], after a build. Writes the .mcpb bundle: a zip of manifest.json, the built package and the
// installed packages that it needs. npm installs @firecrawl/anydoc for one system, so the bundle has only that build.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { sep } from 'node:path';
import { zipSync } from 'fflate';
import { filesIn } from './bundle/files.js';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { name, version, files } = readJson('package.json');
const [output = `${name}-${version}.mcpb`] = process.argv.slice(2);

const dependencies = Object.entries(readJson('package-lock.json').packages)
  .filter(([folder, { dev, devOptional }]) => folder && !dev && !devOptional && existsSync(folder))
  .map(([folder]) => folder);
const shipped = files.filter((path) => !path.startsWith('!'));
const excluded = files.filter((path) => path.startsWith('!')).map((path) => path.replace(/^!|\*$/g, ''));

const paths = ['manifest.json', 'package.json', 'LICENSE', ...shipped, ...dependencies]
  .flatMap((path) => (statSync(path).isDirectory() ? filesIn(path) : path))
  .map((path) => path.replaceAll(sep, '/'))
  .filter((path) => !excluded.some((prefix) => path.startsWith(prefix)));

writeFileSync(output, zipSync(Object.fromEntries(paths.map((path) => [path, readFileSync(path)]))));
console.log(output);

import { readdirSync, readFileSync } from 'node:fs';
import { filesIn } from './files.js';

function noticeOf(folder, inPlaceOfVersion) {
  const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  const heading = [`${name} ${inPlaceOfVersion ?? version}`, license, author?.name ?? author]
    .filter(Boolean)
    .join(', ');
  return [heading, ...texts].join('\n\n');
}

const PACKAGE_FOLDER = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

/** Some packages are bundles themselves. Their source maps name what they hold, and ours repeat those names. */
function nestedPackages() {
  const maps = filesIn('dist').filter((file) => file.endsWith('.js.map'));
  const sources = maps.flatMap((file) => JSON.parse(readFileSync(file, 'utf8')).sources);
  const nested = sources.filter((path) => /node_modules\/.*node_modules\//.test(path));
  return new Set(nested.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[1] ?? []));
}

/** The name, version and licence text of each package that one of these files belongs to or holds. */
export function licencesOf(files) {
  const names = new Map(files.map((path) => PACKAGE_FOLDER.exec(path)?.slice(0, 2)).filter(Boolean));
  const inner = [...nestedPackages()].filter((name) => ![...names.values()].includes(name));
  const notices = [
    ...[...names.keys()].map((folder) => noticeOf(folder)),
    ...inner.map((name) => noticeOf(`node_modules/${name}`, '(inside another package)')),
  ];
  return `${notices.sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}

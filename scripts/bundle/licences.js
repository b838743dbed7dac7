import { readdirSync, readFileSync } from 'node:fs';

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  const heading = [`${name} ${version}`, license, author?.name ?? author].filter(Boolean).join(', ');
  return [heading, ...texts].join('\n\n');
}

/** The name, version and licence text of each package that one of these files belongs to. */
export function licencesOf(files) {
  const folders = new Set(files.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return `${[...folders]
    .sort()
    .map(noticeOf)
    .join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { textOfHtml } from '../../bench/extraction/text.js';

const FOLDER = new URL('../fixtures/quality/', import.meta.url);

/** The pages of test/fixtures/quality, each with its true main content. */
export const QUALITY_PAGES = readdirSync(FOLDER)
  .filter((file) => file.endsWith('.html'))
  .map((file) => {
    const name = file.slice(0, -'.html'.length);
    const marked = readFileSync(new URL(file, FOLDER), 'utf8');
    const parts = [...marked.matchAll(/<!--main-->(.*?)<!--\/main-->/gs)].map(([, part]) => part);
    return {
      name,
      type: name.split('-')[0],
      url: `https://${name}.example/`,
      html: marked.replace(/<!--\/?main-->/g, ''),
      truth: textOfHtml(parts.join('\n'), '\n'),
    };
  });

/** Writes the pages into `folder` in the layout of the two training corpora. */
export function writeCorpus(folder) {
  const write = (path, text) => {
    mkdirSync(join(folder, path, '..'), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  for (const { name, type, url, html, truth } of QUALITY_PAGES) {
    const record = { url, _internal: { page_type: { primary: type } }, ground_truth: { main_content: truth } };
    write(`wcxb/dev/html/${name}.html`, html);
    write(`wcxb/dev/ground-truth/${name}.json`, JSON.stringify(record));
  }
  const { url, html } = QUALITY_PAGES.find(({ name }) => name === 'article-blog-german');
  const snippets = { with: ['Roggen verzeiht vieles'], without: ['Datenschutzerklärung'] };
  write('multilingual/html/1.html', html);
  write('multilingual/pages.json', JSON.stringify([{ file: '1.html', url, ...snippets }]));
  return folder;
}

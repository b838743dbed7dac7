// Search data that holds the pages' text.

import { parseLiteral } from './literal.js';
import type { Entry, FormatReader } from './types.js';

interface MkDocsIndex {
  docs: { location: string; title: string; text: string }[];
}

interface MdBookIndex {
  doc_urls: string[];
  index: { documentStore: { docs: Record<string, { title: string; body: string }> } };
}

/** A page's first entry has its title, and those that follow are its sections. */
export const readMkDocs: FormatReader = function* () {
  const [file] = yield ['search/search_index.json'];
  const { docs } = parseLiteral<MkDocsIndex>(file);
  return docs.map(({ location, title, text }) => ({ path: location, title, name: title, text }));
};

export const readMdBook: FormatReader = function* ({ file = 'searchindex.js' }) {
  const [script] = yield [file];
  const { doc_urls: paths, index } = parseLiteral<MdBookIndex>(script);
  return paths.map((path, id) => {
    const { title, body } = index.documentStore.docs[id] ?? {};
    return { path, title, name: title, text: body };
  });
};

const ADDRESS_LINE = /^(?:source|url|source_url|canonical): *["'<]?((?:https?:\/)?\/[^\s"'>]*)["'>]?$/i;
const TITLE_LINE = /^(?:# |title: *)"?(.*?)"?(?: \(((?:https?:\/)?\/[^\s()]*)\))?$/;
const MAX_LINE = 500;
/** How far a page's address may be from its title, in lines. */
const NEAR = 6;

/** The file has no standard. A page is known by an address beside its title: `Source: …`, `url: …` or `# Title (…)`. */
export const readLlmsFull: FormatReader = function* () {
  const [file] = yield ['llms-full.txt'];
  const entries: (Entry & { text: string })[] = [];
  let title = { text: '', line: -NEAR };
  let isCode = false;
  for (const [number, line] of String(file).split(/\r?\n/).entries()) {
    if (line.startsWith('```')) isCode = !isCode;
    const short = isCode || line.length > MAX_LINE ? '' : line.trimEnd();
    const [, heading, inTitle] = TITLE_LINE.exec(short) ?? [];
    if (heading) title = { text: heading, line: number };
    const path = inTitle ?? ADDRESS_LINE.exec(short)?.[1];
    const last = entries.at(-1);
    if (path && number - title.line < NEAR) entries.push({ path, title: title.text, name: title.text, text: '' });
    else if (last && /^##+ /.test(short)) entries.push({ path: last.path, name: short, text: '' });
    else if (last && !heading) last.text += `${line}\n`;
  }
  return entries;
};

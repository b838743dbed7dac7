import { decodeHTML } from 'entities/decode';
import type { SearchData } from '../../core/page.js';
import { oneLine } from '../../core/text.js';
import { readDoxygen, readJavadoc, readRustdoc } from './api-names.js';
import { readLlmsFull, readMdBook, readMkDocs } from './full-text.js';
import { MAX_PAGES } from './limits.js';
import { type PageData, scoreListedPages } from './score.js';
import { readSphinx } from './sphinx.js';
import type { Entry, FormatReader, ListedPage } from './types.js';

const READERS: Record<SearchData['format'], FormatReader> = {
  sphinx: readSphinx,
  mkdocs: readMkDocs,
  mdbook: readMdBook,
  javadoc: readJavadoc,
  rustdoc: readRustdoc,
  doxygen: readDoxygen,
  'llms-full': readLlmsFull,
};
const TITLE_LENGTH = 200;
/** Enough that a crawl of one folder of a large manual finds its own pages among them. */
const MAX_SCORED_PAGES = 5000;

/**
 * The pages that a manual's search data lists: all of them, or with a query those that match, best first. Malformed data
 * lists none. A thread cannot fetch, so while `files` lacks some, the result names them, and the caller asks again.
 */
export function readSearchData(
  data: SearchData,
  files: Record<string, Uint8Array>,
  query: string | undefined,
): { needs: string[] } | { pages: ListedPage[] } {
  let pages: Map<string, PageData>;
  try {
    const reader = READERS[data.format](data, query);
    let step = reader.next();
    while (!step.done) {
      const needs = step.value.filter((path) => !files[path]);
      if (needs.length > 0) return { needs };
      step = reader.next(step.value.map((path) => Buffer.from(files[path] ?? [])));
    }
    pages = groupByPage(step.value, data.root);
  } catch {
    return { pages: [] };
  }
  const listed = [...pages].map(([url, { title }]) => ({ url, title }));
  if (!query) return { pages: listed };
  const scores = scoreListedPages([...pages.values()], query);
  const ranked = listed
    .map((page, index) => ({ ...page, score: scores[index] ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  return { pages: ranked.slice(0, MAX_SCORED_PAGES) };
}

function groupByPage(entries: Entry[], root: string): Map<string, PageData> {
  const pages = new Map<string, PageData>();
  const urls = new Map<string, string>();
  for (const { path, title, name, text, stems } of entries) {
    if (typeof path !== 'string') continue;
    const [file = ''] = path.split('#', 1);
    const url = urls.get(file) ?? URL.parse(file, root)?.href ?? '';
    urls.set(file, url);
    if (!/^https?:/.test(url) || (pages.size >= MAX_PAGES && !pages.has(url))) continue;
    const page = pages.get(url) ?? { title: '', names: [], sections: [] };
    pages.set(url, page);
    page.title ||= oneLine(plainText(title), TITLE_LENGTH);
    if (name) page.names.push(plainText(name));
    if (text || stems) page.sections.push({ name: plainText(name), text: plainText(text), stems });
  }
  return pages;
}

/** Titles and text may have tags and entities. */
function plainText(value: unknown): string {
  return typeof value === 'string' ? decodeHTML(value.replace(/<\/?[a-z][^<>]{0,500}>/g, ' ')) : '';
}

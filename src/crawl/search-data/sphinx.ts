import { inflateSync } from 'node:zlib';
import type { SearchData } from '../../core/page.js';
import { MAX_BYTES } from './limits.js';
import { parseLiteral } from './literal.js';
import type { Entry, FormatReader } from './types.js';

/** Pages are numbered by their place in `docnames`. */
interface SearchIndex {
  docnames: string[];
  titles: string[];
  terms: Record<string, number | number[]>;
  titleterms?: SearchIndex['terms'];
  alltitles?: Record<string, [page: number][]>;
  indexentries?: SearchIndex['alltitles'];
  /** By prefix. Before Sphinx 4.3 the names were keys. */
  objects?: Record<string, [page: number, ...rest: unknown[]][] | Record<string, [page: number]>>;
}

const INVENTORY_LINE = /^(.{1,300}?) (\w+:[\w:-]+) -?\d+ (\S*) (.*)$/;

/** `objects.inv` is small and has every page, but only `searchindex.js` has their words. Each stands in for the other. */
export const readSphinx: FormatReader = function* (data, query) {
  const sources = [
    ['objects.inv', readInventory],
    ['searchindex.js', readSearchIndex],
  ] as const;
  for (const [file, read] of query ? sources.toReversed() : sources) {
    const files = yield [file];
    try {
      return read(Buffer.concat(files), data);
    } catch {}
  }
  return [];
};

function readSearchIndex(bytes: Buffer, { hasFolderUrls }: SearchData): Entry[] {
  const index = parseLiteral<SearchIndex>(bytes);
  const pages = index.docnames.map((name, page) => {
    const escaped = name.replace(/[%?#]/g, encodeURIComponent);
    const path = hasFolderUrls ? `${escaped}/`.replace(/(?<=^|\/)index\/$/, '') : `${escaped}.html`;
    return { path, title: index.titles[page], stems: [] as string[] };
  });
  for (const terms of [index.terms, index.titleterms ?? {}]) {
    for (const [stem, found] of Object.entries(terms)) for (const page of [found].flat()) pages[page]?.stems.push(stem);
  }
  const entries: Entry[] = [...pages];
  for (const names of [index.alltitles, index.indexentries]) {
    for (const [name, places] of Object.entries(names ?? {}))
      for (const [page] of places) entries.push({ path: pages[page]?.path, name });
  }
  for (const [prefix, objects] of Object.entries(index.objects ?? {})) {
    for (const [key, object] of Object.entries<[number, ...unknown[]]>(objects))
      entries.push({ path: pages[object[0]]?.path, name: `${prefix && `${prefix}.`}${object[4] ?? key}` });
  }
  return entries;
}

/** Four lines of comments, then deflated lines of `name type priority address label`. */
function readInventory(bytes: Buffer): Entry[] {
  let start = 0;
  for (let line = 0; line < 4; line++) start = bytes.indexOf('\n', start) + 1;
  const lines = inflateSync(bytes.subarray(start), { maxOutputLength: MAX_BYTES }).toString().split(/\r?\n/);
  return lines.flatMap((line) => {
    const [, name, type, address, label] = INVENTORY_LINE.exec(line) ?? [];
    if (!name) return [];
    const [path, shown] = [address?.replace(/\$$/, () => name), label === '-' ? name : label];
    return type === 'std:doc' ? { path, title: shown } : { path, name: shown };
  });
}

// Search data that holds the names of an API's objects, and not their text.

import { RankQuery } from '../../read/rank/query.js';
import { parseLiteral } from './literal.js';
import type { Entry, FormatReader } from './types.js';

/** Module, package, class, label and address. */
type JavadocItem = { m?: string; p?: string; c?: string; l: string; u?: string };
/** Columns of items: names, summaries, modules where they change, and parents, which count from 1 in `p`. */
type Crate = { n: string[]; d?: string[]; q: (string | [number, string])[]; i: number[]; p: [number, string][] };
type DoxygenItem = [id: string, [name: string, ...places: [path: string, isLocal: number, scope: string][]]];

/** Doxygen has a file for each first letter. A query asks for those of its own words. */
const MAX_LETTERS = { query: 6, all: 40 };

export const readJavadoc: FormatReader = function* (_, query) {
  const files = yield ['package', 'type', ...(query ? ['member'] : [])].map((kind) => `${kind}-search-index.js`);
  const [packages = [], types = [], members = []] = files.map((file) =>
    file.length > 0 ? parseLiteral<JavadocItem[]>(file) : [],
  );
  const modules = new Map(packages.map(({ l, m }) => [l, m]));
  const folder = (name = '', module = modules.get(name)): string =>
    [module, ...name.split('.')].map((part) => (part && part !== '<Unnamed>' ? `${part}/` : '')).join('');
  return [
    ...packages.filter(({ u }) => !u).map(({ m, l }) => ({ path: `${folder(l, m)}package-summary.html`, title: l })),
    ...types.filter(({ u }) => !u).map(({ m, p, l }) => ({ path: `${folder(p, m)}${l}.html`, title: l })),
    ...members.map(({ m, p, c, l }) => ({ path: `${folder(p, m)}${c}.html`, name: `${c}.${l.split('(')[0]}` })),
  ];
};

/** `all.html` lists a crate's items in every release. The search index, if it is in `file`, adds members and summaries. */
export const readRustdoc: FormatReader = function* ({ root, file }, query) {
  const [list, index] = yield ['all.html', ...(file && query ? [file] : [])];
  const items = [...String(list).matchAll(/<li><a href=["']([^"'<>]{1,500})["']>([^<>]{1,500})<\/a>/g)];
  const entries: Entry[] = items.map(([, path, title]) => ({ path, title }));
  try {
    const crates = parseLiteral<Record<string, Crate> | [string, Crate][]>(index);
    const crate = new Map(Array.isArray(crates) ? crates : Object.entries(crates)).get(root.split('/').at(-2) ?? '');
    return crate
      ? entries.concat(crateMembers(crate, new Map(items.map(([, path, title]) => [title, path]))))
      : entries;
  } catch {
    return entries;
  }
};

function crateMembers(
  { n: names, d: summaries, q, i: parents, p: types }: Crate,
  paths: Map<unknown, unknown>,
): Entry[] {
  const modules = new Map(q.map((module, item) => (typeof module === 'string' ? [item, module] : module)));
  let module = '';
  return names.map((name, item) => {
    module = modules.get(item) || module;
    const parent = types[(parents[item] ?? 0) - 1]?.[1];
    const path = paths.get([...module.split('::').slice(1), parent ?? name].join('::'));
    return { path, name: parent ? `${parent}::${name}` : name, text: summaries?.[item] };
  });
}

export const readDoxygen: FormatReader = function* (_, query) {
  const [contents] = yield ['search/searchdata.js'];
  const letters = [...(/\b0: "([^"]{1,5000})"/.exec(String(contents))?.[1] ?? '')];
  const wanted = query ? [...new RankQuery(query).words.keys()].flatMap(initials) : letters;
  const numbers = [...new Set(wanted)].map((letter) => letters.indexOf(letter)).filter((number) => number >= 0);
  const paths = numbers.map((number) => `search/all_${number.toString(16)}.js`);
  const files = yield paths.slice(0, query ? MAX_LETTERS.query : MAX_LETTERS.all);
  return files
    .flatMap((file) => (file.length > 0 ? parseLiteral<DoxygenItem[]>(file) : []))
    .flatMap(([, [name, ...places]]) =>
      places.map(([address, , scope]): Entry => {
        const path = address.replace(/^\.\.\//, '');
        return path.includes('#') ? { path, name: `${scope.split(/[(&]/)[0]} ${name}` } : { path, title: name };
      }),
    );
};

function initials(word: string): string[] {
  return word.split(/::|\./).map((part) => part.charAt(0).toLowerCase());
}

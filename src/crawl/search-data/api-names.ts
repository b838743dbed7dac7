// Search data that holds only the names of an API's objects.

import { RankQuery } from '../../read/rank/query.js';
import { parseLiteral } from './literal.js';
import type { Entry, Reader } from './types.js';

/** Module, package, class, label and address. */
type JavadocItem = { m?: string; p?: string; c?: string; l: string; u?: string };
type DoxygenItem = [id: string, [name: string, ...places: [path: string, isLocal: number, scope: string][]]];

/** Doxygen has a file for each first letter. A query asks for those of its own words. */
const MAX_LETTERS = { query: 8, all: 40 };

export const readJavadoc: Reader = function* (_, query) {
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

/** A crate's list of all items. rustdoc's search index is private, and changes its encoding every few releases. */
export const readRustdoc: Reader = function* () {
  const [list] = yield ['all.html'];
  const items = String(list).matchAll(/<li><a href=["']([^"'<>]{1,500})["']>([^<>]{1,500})<\/a>/g);
  return [...items].map(([, path, title]) => ({ path, title }));
};

export const readDoxygen: Reader = function* (_, query) {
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

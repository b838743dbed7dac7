// Reads the public API out of the declaration files in dist/, so build first.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const DIST = fileURLToPath(new URL('../dist/', import.meta.url));
const HEADER = '// The public API, as "npm run reference" writes it. A change here is a change for users.';

export function withoutComments(text: string): string {
  return text.replace(/^ *\/\*.*?\*\/\n?/gms, '');
}

/** The names that a declaration file exports, through `export *` too. */
export function exportsOf(file: string): string[] {
  const text = withoutComments(readFileSync(join(DIST, file), 'utf8'));
  const named = [...text.matchAll(/^export (?:type )?\{(.*?)\}/gms)].flatMap(
    ([, list = '']) => list.match(/\w+(?=\s*(,|$))/g) ?? [],
  );
  const starred = [...text.matchAll(/^export \* from '\.\/(.*)\.js'/gm)].flatMap(([, path]) =>
    exportsOf(`${path}.d.ts`),
  );
  return [...named, ...starred];
}

/** The text of each declaration in the package, by name. Exported names are unique, so the name is enough. */
export function declarations(): Map<string, string> {
  const files = readdirSync(DIST, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.d.ts'));
  const texts = files.flatMap((path) => readFileSync(join(DIST, path), 'utf8').split(/^(?=[a-z]|\/\*)/m));
  return new Map(
    texts.flatMap((text) => {
      const name = /^export (?:declare )?(?:abstract )?(?:interface|type|class|function|const) (\w+)/.exec(text)?.[1];
      return name ? [[name, text]] : [];
    }),
  );
}

/** Every exported declaration and those that it names, sorted and without comments, so that only a real change shows. */
export function publicApi(): string {
  const declared = declarations();
  const exported = exportsOf('index.d.ts');
  const texts = new Map(exported.map((name) => [name, withoutComments(declared.get(name) as string)]));
  for (const text of texts.values()) {
    for (const used of text.match(/(?<!')\b[A-Z]\w+/g) ?? []) {
      const inner = declared.get(used);
      if (inner && !texts.has(used)) texts.set(used, withoutComments(inner).replace(/^export /, ''));
    }
  }
  const sorted = [...texts.keys()].sort().map((name) => texts.get(name)?.replace(/^ *#private;\n/m, ''));
  return [`${HEADER}\n`, ...sorted].join('\n');
}

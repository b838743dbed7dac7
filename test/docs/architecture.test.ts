import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';

const SRC = fileURLToPath(new URL('../../src/', import.meta.url));
const page = readFileSync(join(SRC, '../docs/architecture.md'), 'utf8');
const tiers = new Map([...page.matchAll(/^\| (\d+) \| `(\w+)\/` \|/gm)].map(([, tier, name]) => [name, Number(tier)]));
const files = readdirSync(SRC, { recursive: true }).filter((path) => path.endsWith('.ts') && path.includes(sep));
const source = (path) => readFileSync(join(SRC, path), 'utf8');

it('lists every folder of src, and each has an index.ts that opens with a comment', () => {
  const folders = readdirSync(SRC).filter((name) => !name.endsWith('.ts'));
  expect([...tiers.keys()].sort()).toEqual(folders.sort());
  expect(folders.filter((name) => !/^\/[/*]/.test(source(join(name, 'index.ts'))))).toEqual([]);
});

const imports = files.flatMap((path) =>
  [...source(path).matchAll(/(?:from |import\()'(\.[^']+)\.js'/g)].map(([, target]) => ({
    from: path,
    to: `${join(dirname(path), target)}.ts`,
  })),
);

it('a folder imports only from lower tiers', () => {
  const isAllowed = (from, to) => from === to || tiers.get(to) < tiers.get(from);
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ from, to }) => !isAllowed(from.split(sep)[0], to.split(sep)[0]))).toEqual([]);
});

const subfolders = [...page.matchAll(/^\| `(\w+)\/` \| (`.*`) \|/gm)].map(([, name, list]) => [
  name,
  list.match(/[\w-]+/g),
]);

it.for(subfolders)('a subfolder of %s imports only from those before it', ([folder, order]) => {
  const place = (path) => order.findIndex((name) => path.startsWith(join(folder, name) + sep));
  expect(readdirSync(join(SRC, folder)).filter((name) => !name.endsWith('.ts'))).toEqual(order.toSorted());
  expect(imports.filter(({ from, to }) => place(from) >= 0 && place(to) > place(from))).toEqual([]);
});

it('no files import each other in a circle', () => {
  // Dropping the files that import nothing or that nothing imports, again and again, leaves only circles.
  let left = imports;
  for (let before = 0; before !== left.length; ) {
    const [importers, imported] = [new Set(left.map(({ from }) => from)), new Set(left.map(({ to }) => to))];
    before = left.length;
    left = left.filter(({ from, to }) => importers.has(to) && imported.has(from));
  }
  expect(left).toEqual([]);
});

it('no name is exported twice', () => {
  const declared = files.flatMap((path) =>
    [...source(path).matchAll(/^export (?:async |abstract )?(?:function\*?|class|const|interface|type) (\w+)/gm)].map(
      ([, name]) => ({ name, path }),
    ),
  );
  // Each command's entry point is called `run`.
  const hasTwin = ({ name, path }) =>
    name !== 'run' && declared.some((other) => other.name === name && other.path !== path);
  expect(
    declared
      .filter(hasTwin)
      .map(({ name, path }) => `${name} in ${path}`)
      .sort(),
  ).toEqual([]);
});

it('the diagrams name files that exist', () => {
  const named = [...page.matchAll(/^```text\n(.*?)^```/gms)].flatMap(([, diagram]) => diagram.match(/[\w/-]+\.ts/g));
  expect(named.length).toBeGreaterThan(15);
  expect(named.filter((path) => !existsSync(join(SRC, path)))).toEqual([]);
});

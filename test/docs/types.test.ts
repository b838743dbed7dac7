import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { declarations, exportsOf, withoutComments } from '../../scripts/public-api.js';

it("the public types compile on their own, with no other package's", () => {
  const cwd = fileURLToPath(new URL('../../', import.meta.url));
  const flags = ['--ignoreConfig', '--noEmit', '--strict', '--listFiles', '--module', 'nodenext', '--target', 'es2022'];
  const args = ['node_modules/typescript/bin/tsc', ...flags, 'dist/index.d.ts'];
  const files = execFileSync(process.execPath, args, { cwd, encoding: 'utf8' }).trim().split(/\r?\n/);
  expect(files.filter((file) => file.includes('node_modules') && !/[/\\]lib\.[\w.]+$/.test(file))).toEqual([]);
  expect(files.at(-1)).toMatch(/index\.d\.ts$/);
});

it('every type that a public signature or field names is exported', () => {
  const [exported, declared] = [new Set(exportsOf('index.d.ts')), declarations()];
  const missing = [...exported].flatMap(
    (name) =>
      withoutComments(declared.get(name))
        .replace(/^export declare class \w+ extends \w+/, '')
        .match(/(?<!typeof )\b[A-Z]\w+/g)
        ?.filter((used) => declared.has(used) && !exported.has(used))
        .map((used) => `${used} in ${name}`) ?? [],
  );
  expect(exported.size).toBeGreaterThan(40);
  expect([...new Set(missing)]).toEqual([]);
});

it('every public option has a doc comment', () => {
  const declared = declarations();
  const groups = exportsOf('index.d.ts').filter((name) => /(Options|Settings)$/.test(name));
  const bare = groups.flatMap((name) =>
    [...declared.get(name).matchAll(/(?<!\*\/)\n {4}(\w+)\??[:(]/g)].map(([, field]) => `${name}.${field}`),
  );
  expect(groups.length).toBeGreaterThan(10);
  expect(bare).toEqual([]);
});

it("each call's option spec agrees with its interface", () => {
  const cwd = fileURLToPath(new URL('../../', import.meta.url));
  const flags = ['--ignoreConfig', '--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  const args = ['node_modules/typescript/bin/tsc', ...flags, 'test/docs/option-types.ts'];
  const { stdout, status } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});

import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';

const DIST = fileURLToPath(new URL('../../dist/', import.meta.url));
const read = (path) => readFileSync(join(DIST, path), 'utf8');
const filesEnding = (end) => readdirSync(DIST, { recursive: true }).filter((path) => path.endsWith(end));
const packageOf = (path) => /^(?:@[^/]+\/)?[^/]+/.exec(path)[0];

it('the sources load by `createRequire` only packages that are installed for a user', () => {
  const { dependencies, optionalDependencies } = JSON.parse(read('../package.json'));
  const required = readdirSync(join(DIST, '../src'), { recursive: true })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => read(join('../src', path)))
    .filter((text) => text.includes('createRequire('))
    .flatMap((text) => [...text.matchAll(/(?:import\.meta\.url\)|\bload|\brequire)\('([^']+)'\)/g)])
    .map(([, name]) => name);
  expect(required).toContain('re2js');
  const installed = { ...dependencies, ...optionalDependencies };
  expect(required.filter((name) => !isBuiltin(name) && !(packageOf(name) in installed))).toEqual([]);
});

it('each package in the bundle has its licence', () => {
  const sources = filesEnding('.js.map').flatMap((path) => JSON.parse(read(path)).sources);
  const names = new Set(sources.flatMap((path) => /.*node_modules\/(.*)/.exec(path)?.slice(1).map(packageOf) ?? []));
  const licences = `\n${read('LICENSES.txt')}`;
  // A part of the MCP SDK, which its source maps name by its folder in that project.
  names.delete('@modelcontextprotocol/core-internal');
  expect(names).toContain('zod');
  expect([...names].filter((name) => !licences.includes(`\n${name} `))).toEqual([]);
});

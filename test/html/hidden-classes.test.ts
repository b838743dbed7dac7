import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

const SCRIPT = `
import { readdirSync, readFileSync } from 'node:fs';
import { extract } from './dist/extract/html-page.js';
const folder = 'test/fixtures/quality/';
const pages = readdirSync(folder).filter((name) => name.endsWith('.html')).map((name) => readFileSync(folder + name, 'utf8'));
const convertAll = () => pages.forEach((html) => extract(html, { url: 'https://example.test/' }));
for (let round = 0; round < 40; round++) convertAll();
for (let round = 0; round < 3; round++) gc();`;

test('the optimised code outlives the garbage collection of an idle process', () => {
  const flags = ['--expose-gc', '--trace-opt', '--trace-deopt', '--input-type=module'];
  const trace = execFileSync(process.execPath, [...flags, '--eval', SCRIPT], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  const count = (pattern) => trace.match(pattern)?.length ?? 0;
  expect(count(/completed (?:optimizing|compiling)/g)).toBeGreaterThan(50);
  // Code that was compiled for one closure goes with it. Without the held instances, about a hundred functions do.
  expect(count(/marking dependent code.*weak objects/g)).toBeLessThan(25);
});

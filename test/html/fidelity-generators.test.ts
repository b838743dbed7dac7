// The same things as in the cases, written as other highlighters, editors, shops and icon sets write them.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { extract } from '../../src/html/extract.js';

const folder = new URL('../fixtures/cases/generators/', import.meta.url);
const samples = readdirSync(folder).flatMap((file) =>
  readFileSync(new URL(file, folder), 'utf8')
    .split(/^=== /m)
    .slice(1)
    .map((sample) => /^(.*?)\n(.*)\n--- gives\n(.*?)\n*$/s.exec(sample).slice(1)),
);
const convert = (html) =>
  extract(`<html lang="en"><p>Before.</p>${html}`, { url: 'https://example.test/a', wholePage: true }).markdown;

test.each(samples)('%s', (_, html, markdown) => {
  expect(convert(html)).toBe(`Before.\n\n${markdown}`);
  expect(convert(html.replaceAll('\n', '\r\n'))).toBe(`Before.\n\n${markdown}`);
});

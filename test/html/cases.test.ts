import { readdirSync, readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniff from 'html-encoding-sniffer';
import { expect, test } from 'vitest';
import { extract } from '../../src/html/extract.js';

const folder = new URL('../fixtures/cases/', import.meta.url);
const origin = 'https://example.test';
const names = readdirSync(folder).flatMap((file) => (file.endsWith('.html') ? [file.slice(0, -5)] : []));

test.each(names)('%s', (name) => {
  const { contentType, must, mustNot, mustMatch } = JSON.parse(readFileSync(new URL(`${name}.json`, folder), 'utf8'));
  const bytes = readFileSync(new URL(`${name}.html`, folder));
  const label = /charset=(.+)/.exec(contentType)?.[1];
  const html = legacyHookDecode(bytes, sniff(bytes, { transportLayerEncodingLabel: label, defaultEncoding: 'UTF-8' }));
  const { markdown, nextPage = '' } = extract(html, { url: `${origin}/cases/${name}.html` });
  for (const text of must) expect(`${markdown}\n${nextPage}`).toContain(text.replace('{origin}', origin));
  for (const text of mustNot) expect(markdown).not.toContain(text);
  for (const pattern of mustMatch) expect(markdown).toMatch(new RegExp(pattern));
});

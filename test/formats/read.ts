import { readFileSync } from 'node:fs';
import { convert } from '../../src/formats/convert.js';

export const fixture = (name) => readFileSync(new URL(`../fixtures/documents/${name}`, import.meta.url));
export const readBytes = (bytes) => convert({ url: 'https://example.com/dir/file', bytes }, { view: 'main' });
export const textOf = async (bytes) => (await readBytes(bytes)).text;
export const noticeCodes = (page) => page.notices.map(({ code }) => code);
export const escapeXml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

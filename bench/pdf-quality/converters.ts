import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { convert } from '../../build/formats/convert.js';

/** A PDF file to Markdown. */
export type PdfConverter = (path: string) => Promise<string> | string;

/** `peers` is a folder in which `npm install @llamaindex/liteparse` was run. Without `peers`, webtrawl runs alone. */
export async function loadConverters(peers: string | undefined): Promise<Record<string, PdfConverter>> {
  const webtrawl: PdfConverter = async (path) =>
    (await convert({ url: '', bytes: readFileSync(path) }, { view: 'main' })).text;
  if (!peers) return { webtrawl };
  const folder = resolve(peers, 'node_modules/@llamaindex/liteparse');
  const { main } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const { LiteParse } = await import(pathToFileURL(join(folder, main)).href);
  const parser = new LiteParse({ ocrEnabled: false, outputFormat: 'markdown', imageMode: 'off', quiet: true });
  return {
    webtrawl,
    liteparse: async (path) => (await parser.parse(path)).text,
    pdftotext: (path) => execFileSync('pdftotext', ['-q', path, '-'], { encoding: 'utf8', maxBuffer: 1e9 }),
  };
}

// Downloads the style sheets that a page's prices depend on.
import { notice } from '../core/notice.js';
import type { LinkedTexts } from '../formats/source.js';
import type { LinkedFileLimits, LinkedFiles } from './linked-files.js';

export const SHEET_LIMITS: LinkedFileLimits = {
  files: 12,
  fileBytes: 2_000_000,
  totalBytes: 4_000_000,
  timeShare: 0.3,
  wrongType: /html|json/i,
};
const IMPORT = /@import\s*(?:url\(\s*)?["']?([^"'()\s;]{1,2000})["']?\s*\)?\s*(?:screen|all)?\s*;/gi;

export const UNREAD_SHEET_NOTICE = notice(
  'styles_unread',
  'A style sheet of the page could not be read, so an old price may not be struck, and a hidden stock line may show.',
);

/** Reads `urls`, each with what it imports. Those of the page's host come first. */
export async function readStyleSheets(urls: string[], pageUrl: URL, files: LinkedFiles): Promise<LinkedTexts> {
  const asked = new Set<string>();
  const read = async (address: string, base: string): Promise<string | undefined> => {
    const url = URL.parse(address, base);
    if (url && asked.has(url.href)) return '';
    if (url) asked.add(url.href);
    const sheet = await files.read(url);
    if (!sheet) return undefined;
    const imports = [...sheet.text.matchAll(IMPORT)].slice(0, SHEET_LIMITS.files + 1).map(([, target = '']) => target);
    const imported = await Promise.all(
      imports.filter((each) => !/\/\/fonts\./.test(each)).map((each) => read(each, sheet.url)),
    );
    return [...imported, sheet.text].join('\n');
  };

  const isForeign = (url: string): number => Number(URL.parse(url)?.host !== pageUrl.host);
  const ordered = urls.toSorted((one, other) => isForeign(one) - isForeign(other));
  const texts = await Promise.all(ordered.map((url) => read(url, pageUrl.href)));
  return Object.fromEntries(ordered.map((url, at) => [url, texts[at] === undefined ? null : { url, text: texts[at] }]));
}

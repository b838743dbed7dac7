// `fetch -o FILE`: a screenshot, a file as it came, or a page's text.
import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Download, FetchOptions, FetchResult } from '../api/fetch/types.js';
import type { Web } from '../api/types.js';
import { systemCode, toWebError, WebError } from '../core/errors.js';
import { byteSize } from '../core/text.js';
import { note } from './context.js';

const TEXT_NAME = /^\.(?:md|markdown|txt)$/;
/** Text must never be saved under one of these names, where it would pass for a damaged file. */
const BINARY_NAME = /^\.(?:pdf|png|jpe?g|gif|webp|avif|svg|docx?|xlsx?|pptx?|od[tsp]|rtf|epub|eml|mht|zip)$/;
const SCREENSHOT_FORMATS: Record<string, FetchOptions['screenshotFormat']> = {
  '.png': 'png',
  '.jpg': 'jpeg',
  '.jpeg': 'jpeg',
};
/** These options shape a document's text, or choose another copy of it. */
const TEXT_OPTIONS = [
  'query',
  'section',
  'outline',
  'startIndex',
  'maxLength',
  'selector',
  'links',
  'wholePage',
  'render',
  'click',
  'loadMore',
  'archived',
] as const;

/** Saves a screenshot in the format that the file's name gives. The result is the page, for its text to be printed. */
export async function saveScreenshot(web: Web, url: string, file: string, options: FetchOptions): Promise<FetchResult> {
  const extension = extname(file).toLowerCase();
  const named = SCREENSHOT_FORMATS[extension];
  if (extension && !named)
    throw new WebError('invalid_input', `A screenshot cannot be saved as ${extension}. Give -o a .png or .jpg name.`);
  if (options.startIndex)
    throw new WebError('invalid_input', '`startIndex` continues the text, and takes no picture. Leave out it or -o.');
  const page = await web.fetch(url, { ...options, screenshotFormat: options.screenshotFormat ?? named });
  const { base64 = '', mimeType = '' } = page.image ?? {};
  await save(file, Buffer.from(base64, 'base64'), mimeType);
  return page;
}

/** Saves an image, a PDF or another binary file as it came, and gives undefined. For a page, it gives the page to save. */
export async function saveDownload(
  web: Web,
  url: string,
  file: string,
  options: FetchOptions,
): Promise<FetchResult | undefined> {
  const extension = extname(file).toLowerCase();
  const textOption = TEXT_OPTIONS.find((name) => options[name]);
  if (textOption && BINARY_NAME.test(extension)) {
    const message = `\`${textOption}\` gives text, which cannot be saved as ${extension}. Leave it out, or give -o a .md name.`;
    throw new WebError('invalid_input', message);
  }
  if (textOption || TEXT_NAME.test(extension)) return web.fetch(url, options);

  const attempt = (each: string): Promise<Download | WebError> =>
    web.download(each, { signal: options.signal }).catch(toWebError);
  let download = await attempt(url);
  if (download instanceof WebError || !suitsName(download, extension)) {
    // A fetch has the better error for a sign-in form, and finds the file behind a site reader or a meta refresh.
    const page = await web.fetch(url, options);
    if (page.image) return save(file, Buffer.from(page.image.base64, 'base64'), page.image.mimeType);
    const isDocument = BINARY_NAME.test(`.${page.format}`);
    if (isDocument) download = await attempt(page.url);
    else if (!BINARY_NAME.test(extension)) return page;
  }
  if (download instanceof WebError) throw download;
  if (suitsName(download, extension)) return save(file, download.bytes, download.mimeType);
  const message = `This URL gives a page of text, which cannot be saved as ${extension || 'a file'}. Give -o a .md name, or add \`screenshot\` for a picture of it.`;
  throw new WebError('invalid_input', message);
}

/** Whether to save the bytes as they came: a binary file or an SVG always, and source text under a name such as .csv. */
function suitsName({ isBinary, mimeType }: Download, extension: string): boolean {
  if (isBinary || mimeType === 'image/svg+xml') return true;
  if (!extension || BINARY_NAME.test(extension)) return false;
  return !/html/.test(mimeType) || /^\.x?html?$/.test(extension);
}

/** `kind` names the content in the line that confirms it. */
export async function save(file: string, content: Uint8Array | string, kind: string): Promise<undefined> {
  await writeFile(file, content).catch((error: unknown) => {
    const message = `Cannot write ${file} (${systemCode(error)}). Give -o a file in a folder that exists and can be written.`;
    throw new WebError('storage', message, { cause: error });
  });
  const type = /^[\w.+/-]{1,100}$/.test(kind) ? `${kind}, ` : '';
  note(`Saved ${file} (${type}${byteSize(Buffer.byteLength(content))}).`);
}

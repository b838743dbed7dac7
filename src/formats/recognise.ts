import { isomorphicDecode } from '@exodus/bytes/encoding.js';
import { tryParseJson } from '../core/json.js';
import { hasLinks } from '../markdown/link-syntax.js';
import { decode, detectEncoding } from './decode.js';
import type { DeclaredType } from './source.js';

export type TextKind = 'html' | 'markdown' | 'json' | 'csv' | 'notebook' | 'feed' | 'xml' | 'prose' | 'code';

export interface BinaryKind {
  /** The usual extension, or an empty string for bytes that nobody recognises. */
  ext: string;
  mime: string;
}

const SNIFFED_BYTES = 8192;
const EMAIL_HEADER_BYTES = 65_536;
const EMAIL_TYPE = /^(?:message\/rfc822|multipart\/related|application\/x-mimearchive)$/;
const OPENING_BLANKS = /^(?:\xef\xbb\xbf)?\s*/;
const STRAY_CONTROLS = 1;
/** Compressed data has about one control byte in ten. */
const BINARY_SHARE = 0.02;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the MIME Sniffing standard's binary data bytes, less backspace and bell
const BINARY_BYTE = /[\0-\x06\x0b\x0e-\x1a\x1c-\x1f]/g;

const PROLOG_OR_ROOT =
  /\s*(?:<\?[^>]*>|<!--.*?-->|<!doctype\s+([\w:]+)[^[>]*(?:\[[^\]]*\]\s*)?>|<([a-z][\w:.-]*)[\s/>])/gisy;
const HTML_DOCUMENT_TAG = /^(?:html|head)$/;
const HTML_FRAGMENT_TAG =
  /^(?:a|article|b|blockquote|body|br|center|div|dl|font|form|h[1-6]|header|iframe|img|link|main|meta|nav|ol|p|pre|script|section|span|style|table|title|ul)$/;
const HTML_EXTENSION = /^[sx]?html?$/;
const MARKDOWN_EXTENSION = /^(?:md|mdx|markdown|mdown|mkd|qmd|rmd)$/;
/** Files whose source may open as an HTML page does. */
const TEMPLATE_EXTENSION =
  /^(?:astro|cshtml|ejs|erb|gohtml|handlebars|hbs|heex|j2|jinja2?|jsx|liquid|mustache|njk|razor|rst|svelte|tmpl|tpl|tsx|twig|txt|vue)$/;
const SERVER_PAGE_EXTENSION = /^(?:aspx?|jsp|php)$/;
const CSV_TYPE = /\/(?:x-)?(?:[ct]sv|(?:comma|tab)-separated-values)$/;
const OPENAPI_JSON_KEY = /(?:openapi|swagger)["']?\s*:\s*["']?[23]\b/;
const OPENAPI_YAML_KEY = /^["']?(?:openapi|swagger)["']? *:\s+["']?[23]\b/m;

function isPdf(start: string, bytes: Uint8Array): boolean {
  // Readers allow junk before the header, but a page about PDF may quote it: then the trailer decides.
  const at = start.slice(0, 1024).search(/%PDF-\d/);
  if (at < 0) return false;
  return /^(?:\xef\xbb\xbf)?\s*$/.test(start.slice(0, at)) || /%%EOF\s*$/.test(isomorphicDecode(bytes.subarray(-32)));
}

/** Whether the file opens with a message's headers. A patch has such headers too, but whoever fetches one wants its source. */
function isEmail(bytes: Uint8Array, { mimeType, extension }: DeclaredType): boolean {
  const isLabelled = /^(?:eml|mht|mhtml)$/.test(extension) || EMAIL_TYPE.test(mimeType);
  if (!isLabelled && /^(?:patch|diff)$/.test(extension)) return false;
  const start = isomorphicDecode(bytes.subarray(0, EMAIL_HEADER_BYTES)).replace(OPENING_BLANKS, '');
  const opening = isLabelled ? start.replace(/^From .*\r?\n/, '') : start;
  if (!/^[\w-]+:/.test(opening)) return false;
  const [headers = ''] = opening.split(/\n\r?\n/, 1);
  const has = (names: string): boolean => new RegExp(`^(?:${names}):`, 'im').test(headers);
  if (isLabelled) return has('from|to|subject|received|mime-version|content-type');
  return has('mime-version|message-id|received') && (has('from') || /^content-type:\s*multipart\//im.test(headers));
}

/** What kind of binary file this is, or undefined for text. RTF and e-mail count as binary, as their source is not fit to read. */
export async function recogniseBinary(bytes: Uint8Array, label: DeclaredType): Promise<BinaryKind | undefined> {
  const start = isomorphicDecode(bytes.subarray(0, SNIFFED_BYTES));
  // Before PDF, as a message may hold one unencoded.
  if (isEmail(bytes, label)) return { ext: 'eml', mime: 'message/rfc822' };
  if (start.replace(OPENING_BLANKS, '').startsWith('{\\rtf')) return { ext: 'rtf', mime: 'application/rtf' };
  if (isPdf(start, bytes)) return { ext: 'pdf', mime: 'application/pdf' };
  const controls = start.match(BINARY_BYTE)?.length ?? 0;
  // Checked before any signature, as some are only two letters: a text may well open with "BM" or "MZ".
  if (controls <= STRAY_CONTROLS || detectEncoding(bytes, label.charset, false).startsWith('utf-16')) return undefined;
  const { fileTypeFromBuffer } = await import('file-type');
  const known = await fileTypeFromBuffer(bytes).catch(() => undefined);
  if (known && known.ext !== 'xml') return known;
  return controls > start.length * BINARY_SHARE ? { ext: '', mime: '' } : undefined;
}

/** The name of the doctype or first element, if the text opens with markup. */
function findRootName(start: string): string {
  for (const [, doctype, element] of start.matchAll(PROLOG_OR_ROOT)) {
    const name = doctype ?? element;
    if (name) return name.toLowerCase();
  }
  return '';
}

function isJson(bytes: Uint8Array, start: string, label: DeclaredType): boolean {
  // JSON with comments may open with one.
  if (/json/.test(label.mimeType) || /^(?:json[cl]?|ndjson)$/.test(label.extension))
    return /^\s*(?:[[{]|\/[/*])/.test(start);
  if (!/^\s*[[{]/.test(start)) return false;
  const text = decode(bytes, label.charset, false);
  const isValid = (source: string): boolean => tryParseJson(source) !== undefined;
  return isValid(text) || text.trim().split(/\n\s*/).every(isValid);
}

/** Jupyter sorts a notebook's keys, which puts `nbformat` at the end; Colab puts it first. */
function isNotebook(bytes: Uint8Array, start: string, { mimeType, extension }: DeclaredType): boolean {
  if (!/^\s*\{/.test(start)) return false;
  if (extension === 'ipynb' || mimeType.includes('ipynb')) return true;
  return (
    /^\s*\{\s*"nbformat"/.test(start) || /"nbformat"\s*:\s*\d[^{}]*\}\s*$/.test(isomorphicDecode(bytes.subarray(-100)))
  );
}

function isHtml(root: string, { mimeType, extension }: DeclaredType): boolean {
  if (mimeType === 'text/html' || mimeType === 'application/xhtml+xml') return true;
  if (mimeType === 'text/plain') {
    // A host of raw files serves them all as text/plain, and whoever asks it for index.html wants the source.
    const sources = [HTML_EXTENSION, MARKDOWN_EXTENSION, TEMPLATE_EXTENSION, SERVER_PAGE_EXTENSION];
    return HTML_DOCUMENT_TAG.test(root) && !sources.some((source) => source.test(extension));
  }
  if (mimeType && !mimeType.endsWith('/octet-stream')) return HTML_DOCUMENT_TAG.test(root);
  if (MARKDOWN_EXTENSION.test(extension) || TEMPLATE_EXTENSION.test(extension)) return false;
  if (HTML_EXTENSION.test(extension) || HTML_DOCUMENT_TAG.test(root)) return true;
  return extension !== 'xml' && HTML_FRAGMENT_TAG.test(root);
}

export function recogniseText(bytes: Uint8Array, label: DeclaredType): TextKind {
  const { mimeType, extension, fileName } = label;
  const start = decode(bytes.subarray(0, SNIFFED_BYTES), label.charset, false);
  const root = findRootName(start);
  if (root === 'rss' || (root === 'feed' && /\/atom\b|<entry[\s>]/i.test(start))) return 'feed';
  if (root === 'rdf:rdf' && start.includes('purl.org/rss/')) return 'feed';
  if (isNotebook(bytes, start, label)) return 'notebook';
  if (isJson(bytes, start, label)) return 'json';
  const isCsv = CSV_TYPE.test(mimeType) || /^[ctp]sv$/.test(extension);
  if (isCsv && !root && !(mimeType === 'text/html' && /<\/(?:p|div|body|h1)>/i.test(start))) return 'csv';
  // A body with neither tag nor entity is text under a server's default label, and its line ends matter.
  if (isHtml(root, label) && (bytes.includes(0x3c) || /&#?\w+;/.test(start))) return 'html';
  if (/markdown$/.test(mimeType) || MARKDOWN_EXTENSION.test(extension)) return 'markdown';
  if (/^llms[\w-]*\.txt$/i.test(fileName)) return 'markdown';
  if (root && (/[/+]xml$/.test(mimeType) || /^(?:xml|svg)$/.test(extension) || /^\s*<\?xml/.test(start))) return 'xml';
  if (!/^(?:txt|text|)$/.test(extension) || !/^(?:text\/(?:plain|html)|\w+\/octet-stream|)$/.test(mimeType))
    return 'code';
  // A "#" alone may open a comment, so the text counts as Markdown only if it also has a link or a fence.
  return /^\s*# \S/.test(start) && (hasLinks(start) || /^```/m.test(start)) ? 'markdown' : 'prose';
}

/** Whether JSON or YAML has the key that gives an OpenAPI version. Keys may be sorted, so it can be anywhere. A fence marks an article that quotes one. */
export function mayBeOpenApi(text: string): boolean {
  if (/^\s*</.test(text)) return false;
  return /^\s*\{/.test(text) ? OPENAPI_JSON_KEY.test(text) : OPENAPI_YAML_KEY.test(text) && !/^```/m.test(text);
}

import { WebError } from '../core/errors.js';
import { notice } from '../core/notice.js';
import type { ConvertOptions, Page } from '../core/page.js';
import { dropInvisible, dropTerminalEscapes } from '../core/text.js';
import { extractPage } from '../html/extract.js';
import { findLinks } from '../markdown/links.js';
import { decode } from './decode.js';
import { describeMarkdown } from './markdown.js';
import { mayBeOpenApi, type TextKind } from './recognise.js';
import { type DeclaredType, newPage, type Source } from './source.js';

/** Up to this share of undecodable characters is a slip in the page, not a wrong charset. */
const GARBLED_SHARE = 0.002;
const OPENS_AS_OPENAPI = /^[\s{-]*["']?(?:openapi|swagger)["']? *: *["']?[23]\.\d/;

function clean(source: string): string {
  return dropInvisible(dropTerminalEscapes(source).replace(/\r\n?/g, '\n'));
}

async function read(
  kind: TextKind,
  source: string,
  url: string,
  { view, ...options }: ConvertOptions,
  linked?: Source['linked'],
): Promise<Page> {
  if (mayBeOpenApi(source)) {
    const reference = await (await import('./openapi/index.js')).readOpenApi(clean(source), url, linked);
    if (reference) return reference;
  }
  if (kind === 'html') return extractPage(source, { ...options, url, wholePage: view !== 'main' }, linked);
  const text = clean(source);
  switch (kind) {
    case 'feed':
      return (await import('./feed.js')).readFeed(text, url, view);
    case 'csv':
      return (await import('./csv.js')).readCsv(text, url);
    case 'notebook':
      return (await import('./notebook.js')).readNotebook(text, url) ?? read('json', source, url, { view });
    case 'markdown':
      return newPage(url, 'markdown', { ...describeMarkdown(text, url), text, isMarkdown: true });
    case 'json':
      return newPage(url, 'json', { text: (await import('./json.js')).layOutJson(text), isMarkdown: false });
    case 'xml':
      return newPage(url, 'text', { text: (await import('./xml.js')).layOutXml(text), isMarkdown: false });
    case 'prose':
      return newPage(url, 'text', { text, isMarkdown: false, links: findLinks(text, url) });
    case 'code':
      return newPage(url, 'text', { text, isMarkdown: false });
  }
}

/** The source as it is, with what a crawl needs to know of the page. */
async function readRaw(kind: TextKind, source: string, url: string): Promise<Page> {
  const raw = { text: source, isMarkdown: false };
  if (kind === 'csv' || kind === 'notebook') return newPage(url, kind, raw);
  if (kind === 'json' || kind === 'xml') return newPage(url, kind === 'json' ? kind : 'text', raw);
  if (kind !== 'markdown' && mayBeOpenApi(source)) return newPage(url, 'text', raw);
  try {
    const page = await read(kind, source, url, { view: 'whole' });
    const { format, title, links, metadata, nofollow, redirect, challenge, signIn, nextPage, nextIsSeparate } = page;
    return newPage(url, format, {
      ...raw,
      title,
      links,
      metadata,
      nofollow,
      redirect,
      challenge,
      signIn,
      nextPage,
      nextIsSeparate,
    });
  } catch (error) {
    if (!(error instanceof WebError) || error.code !== 'too_large') throw error;
    const notices = [notice('links_unknown', 'The page is too large to parse, so its links are unknown.')];
    return newPage(url, 'text', { ...raw, notices });
  }
}

function isGarbled(text: string): boolean {
  const lost = text.length - text.replaceAll('\ufffd', '').length;
  return lost > text.length * GARBLED_SHARE;
}

export async function convertText(
  { url, bytes, linked }: Source,
  kind: TextKind,
  label: DeclaredType,
  options: ConvertOptions,
): Promise<Page> {
  const source = decode(bytes, label.charset, kind === 'html');
  const page =
    options.view === 'raw' ? await readRaw(kind, source, url) : await read(kind, source, url, options, linked);
  if (options.view === 'raw' && options.selector) {
    page.notices.push(notice('selector_ignored', '`selector` was not applied, since `raw` gives the whole source.'));
  }
  if (options.view !== 'raw' && page.format !== 'openapi' && OPENS_AS_OPENAPI.test(source.slice(0, 200))) {
    page.notices.push(
      notice('openapi_invalid', 'This opens as an OpenAPI description but is not valid as one, so this is its source.'),
    );
  }
  if (isGarbled(page.text)) {
    page.notices.push(
      notice('garbled_text', 'Some characters show as \ufffd, because the document names no charset or the wrong one.'),
    );
  }
  if (label.mimeType === 'application/pdf')
    page.notices.push(notice('wrong_content_type', 'The server labelled this a PDF, but sent text instead.'));
  return page;
}

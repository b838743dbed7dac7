// An EPUB is a zip of HTML chapters. `book` reads its package, and this file joins the chapters into one page.

import { posix } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { sumBy } from '../../core/collections.js';
import { messageOf, WebError } from '../../core/errors.js';
import { withoutFragment } from '../../core/hosts.js';
import { enforce, MAX_CHARACTERS, MAX_MARKDOWN } from '../../core/limits.js';
import { notice } from '../../core/notice.js';
import type { Anchor, Page } from '../../core/page.js';
import { byteSize, oneLine } from '../../core/text.js';
import { convertEmbedded } from '../../html/embedded.js';
import { uniqueLinks } from '../../markdown/links.js';
import { escapeInline, marker } from '../../markdown/spans.js';
import { decode } from '../decode.js';
import { openArchive, type Part } from '../office/package.js';
import { newPage, type Source } from '../source.js';
import { type Book, type Chapter, partAt, readBook } from './book.js';

const PICTURES = notice(
  'objects_omitted',
  "The book's pictures cannot be read as text; only their descriptions are given.",
);
const MISSING = notice(
  'broken_parts',
  'Some chapters are missing from the file or unreadable; a marker stands for each.',
);
const NOT_TEXT = /\.(?:jpe?g|png|gif|webp|[ot]tf|woff2?|mp[34]|m4a)$/i;

/** A chapter's HTML; undefined if it is missing, or is not markup, as under a DRM that the file does not declare. */
function sourceOf({ part, mediaType }: Chapter): string | undefined {
  if (/^image\/(?!svg)/.test(mediaType)) return '';
  const html = part && decode(part.bytes, undefined, true);
  if (!html || !/^\s*</.test(html)) return undefined;
  // The parser honours a self-closing tag such as <title/> only after an XML declaration, which XHTML may omit.
  return mediaType === 'text/html' || /^\s*<\?xml/.test(html) ? html : `<?xml version="1.0"?>${html}`;
}

function joinChapters({ title, metadata, packagePath, chapters, hasPictures }: Book, url: string): Page {
  const page = newPage(url, 'epub', { title, metadata, text: '', isMarkdown: true });
  const inSpine = new Set(chapters.map(({ part }) => part));
  const bookUrl = /^https?:/i.test(url) ? withoutFragment(url) : '';
  // Chapters may use the same ids, so an anchor is the chapter's path and then the id.
  const anchorId = (part: Part, id?: string): string =>
    posix.relative(posix.dirname(packagePath), part.path) + (id ? `:${id}` : '');
  const locate = (from: Part, address: string): string => {
    const part = partAt(from, address);
    if (!part || part === from || !inSpine.has(part)) return '';
    return `${bookUrl}#${encodeURI(anchorId(part, percentDecode(address.split('#')[1] ?? '')))}`;
  };
  const ownIds = new Map<string, Anchor>();
  let hasText = false;
  for (const chapter of chapters) {
    const { part, label } = chapter;
    const html = sourceOf(chapter);
    const gap = page.text && '\n\n';
    if (!part || html === undefined) {
      page.text += gap + marker('missing chapter');
      page.notices = [MISSING];
      continue;
    }
    const { text, links, anchors, definitions, hasHeading } = convertEmbedded(html, (address) => locate(part, address));
    const index = page.text.length + (text ? gap.length : 0);
    page.anchors.push({ id: anchorId(part), index });
    if (!text) continue;
    hasText ||= /\S/.test(text.replace(/!\[[^[\]]*\]/g, ''));
    // Many books only style their chapters' titles, and `outline` needs headings.
    const heading = !hasHeading && label ? `# ${escapeInline(label)}\n\n` : '';
    const shift = index + heading.length;
    page.text += gap + heading + text;
    enforce(page.text.length, MAX_MARKDOWN, 'characters of Markdown');
    for (const link of links) page.links.push(link);
    for (const { id, index: at } of anchors) {
      page.anchors.push({ id: anchorId(part, id), index: shift + at });
      if (!ownIds.has(id)) ownIds.set(id, { id, index: shift + at });
    }
    for (const { start, termEnd, end } of definitions)
      page.definitions.push({ start: shift + start, termEnd: shift + termEnd, end: shift + end });
  }
  if (!hasText) {
    const cause =
      page.notices.length > 0 ? 'its chapters are missing, or locked with DRM' : 'it is empty, or holds only pictures';
    throw new WebError('unsupported', `No text was found in this EPUB: ${cause}. Look for another edition.`);
  }
  return {
    ...page,
    anchors: [...page.anchors, ...ownIds.values()],
    links: uniqueLinks(page.links),
    notices: hasPictures ? [...page.notices, PICTURES] : page.notices,
  };
}

/** Converts an EPUB; undefined for any other zip. `signature` is the extension that its bytes suggest. */
export async function convertEpub({ url, bytes }: Source, signature: string): Promise<Page | undefined> {
  try {
    const root = await openArchive(bytes, (name) => !NOT_TEXT.test(name));
    const container = root.at('META-INF/container.xml');
    if (!container && signature === 'zip') return undefined;
    if (!container) throw new Error('The container file is missing.');
    const book = readBook(root, container);
    if (sumBy(book.chapters, ({ part }) => part?.bytes.length ?? 0) > MAX_CHARACTERS) {
      const message = `This EPUB has more than ${byteSize(MAX_CHARACTERS)} of chapters. Look for an edition in several volumes.`;
      throw new WebError('too_large', message);
    }
    return joinChapters(book, url);
  } catch (error) {
    if (error instanceof WebError) throw error;
    const details = { quote: oneLine(messageOf(error), 120), cause: error };
    throw new WebError('bad_response', 'This EPUB is broken or cut short. Look for another copy.', details);
  }
}

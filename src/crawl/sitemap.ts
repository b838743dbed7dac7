import { gunzipSync } from 'node:zlib';
import { Parser } from 'htmlparser2';
import { systemCode, WebError } from '../core/errors.js';
import type { Link } from '../core/page.js';
import { byteSize } from '../core/text.js';
import { decode } from '../formats/decode.js';
import { countLinks, replaceTargets } from '../markdown/link-syntax.js';
import { findLinks, resolveLink } from '../markdown/links.js';

export interface Sitemap {
  pages: Link[];
  /** The sitemaps that an index names. */
  sitemaps: string[];
  /** It has more entries than were read. */
  isTruncated?: boolean;
}

/** The protocol's own limit, which is also where `findLinks` stops. */
const LEGAL_ENTRIES = 50_000;
/** Sites do exceed it, and search engines read their XML all the same. */
const MAX_XML_ENTRIES = 200_000;
// The protocol also takes an RSS or Atom feed.
const ENTRY = /^(?:url|sitemap|item|entry)$/;

/** Reads a sitemap (XML or text, gzipped or not), a sitemap index or an llms.txt. */
export function parseSitemap(bytes: Uint8Array, url: string, maxBytes: number): Sitemap {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const text = decode(isGzip ? gunzip(bytes, maxBytes) : bytes, undefined, false).trimStart();
  // An llms.txt may open with a tag too.
  const isMarkup = /^<(?:[?!]|(?:\w+:)?(?:urlset|sitemapindex|rss|feed|html|head|body)\b)/i.test(text);
  if (isMarkup) return parseXml(text, url);
  const pages = findLinks(text, url);
  const bareUrls = (): number => replaceTargets(text, () => '').match(/https?:/g)?.length ?? 0;
  const isTruncated = pages.length >= LEGAL_ENTRIES && countLinks(text) + bareUrls() > pages.length;
  return { pages, sitemaps: [], isTruncated };
}

function gunzip(bytes: Uint8Array, maxBytes: number): Uint8Array {
  try {
    return gunzipSync(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    throw systemCode(error) === 'ERR_BUFFER_TOO_LARGE'
      ? new WebError('too_large', `The sitemap inflates to over ${byteSize(maxBytes)}, so only links were followed.`)
      : new WebError('bad_response', 'The sitemap is a broken gzip file, so only links were followed.');
  }
}

function parseXml(text: string, base: string): Sitemap {
  const sitemap: Sitemap = { pages: [], sitemaps: [] };
  let [entry, location, depth, entryDepth] = ['', '', 0, 0];
  const parser = new Parser(
    {
      onopentag(name: string, { href, rel = 'alternate' }: Record<string, string>): void {
        // Sitemaps are three levels deep; a parser's stack is slow to unwind when it is not.
        if (++depth > 50) parser.pause();
        const local = localName(name);
        if (ENTRY.test(local)) [entry, entryDepth] = [local, depth];
        location = (local === 'link' && rel === 'alternate' && href) || '';
      },
      ontext(part: string): void {
        location += part;
      },
      onclosetag(name: string): void {
        // Images and videos have a `loc` too, one level further down.
        if (depth-- !== entryDepth + 1 || localName(name) !== (entry === 'item' || entry === 'entry' ? 'link' : 'loc'))
          return;
        const url = location.trim() && resolveLink(location.trim(), base);
        if (url && entry === 'sitemap') sitemap.sitemaps.push(url);
        if (url && entry && entry !== 'sitemap') sitemap.pages.push({ url, text: '' });
        sitemap.isTruncated = sitemap.pages.length + sitemap.sitemaps.length > MAX_XML_ENTRIES;
        if (sitemap.isTruncated) parser.pause();
      },
    },
    { xmlMode: true, lowerCaseTags: true },
  );
  parser.write(text);
  return sitemap;
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

import type { Page } from '../core/page.js';
import { parse } from './dom/parse.js';
import { segmentPage } from './segmented-page.js';
import { collectLinks, UrlResolver } from './write/urls.js';
import { write } from './write/write.js';

/** Converts all of a post's or feed entry's HTML. A fragment has no main content or metadata to look for. */
export function convertFragment(html: string, url: string): Pick<Page, 'text' | 'links'> {
  const document = parse(html);
  const urls = new UrlResolver(document, url);
  const links = collectLinks(document, urls);
  const page = segmentPage(document, url, urls);
  return { text: write(page.blocks, new Uint8Array(page.blocks.length).fill(1), page).text, links };
}

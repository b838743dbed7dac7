import { unescape as percentDecode } from 'node:querystring';
import type { PageText } from '../../core/page-text.js';
import { hasLinks, replaceWebLinks, webLinks } from '../../markdown/link-syntax.js';

/** What a page calls the place that one of its links leads to. A site's index and contents are made of these. */
export interface LinkText {
  /** Absolute, with its fragment. */
  url: string;
  /** The link's own text and, in a list or a table of links, the entry that it stands in. */
  text: string;
}

const LIST_ITEM = /^( *)(?:[-*+]|\d{1,9}\.) /;
/** A line with more characters than this beside its links is prose, whose words do not describe the link. */
const MAX_ENTRY = 120;
const MAX_LINE = 20_000;

/** The links in a page's Markdown. An index entry's term, and the term that it is nested under, count as link text. */
export function findLinkTexts({ text, isMarkdown }: Pick<PageText, 'text' | 'isMarkdown'>): LinkText[] {
  const found: LinkText[] = [];
  let parents: { indent: number; words: string }[] = [];
  for (const line of isMarkdown && hasLinks(text) ? text.split('\n') : []) {
    if (line === '' || line.length > MAX_LINE) continue;
    const indent = LIST_ITEM.exec(line)?.[1]?.length;
    const links = webLinks(line);
    const beside = (links.length > 0 ? replaceWebLinks(line, () => ' ') : line).replace(LIST_ITEM, '').trim();
    const isEntry =
      beside.length <= MAX_ENTRY && (indent !== undefined || line.startsWith('|') || line.startsWith('['));
    parents = parents.filter((parent) => parent.indent < (indent ?? 0));
    const entry = isEntry ? `${parents.at(-1)?.words ?? ''} ${beside}` : '';
    for (const { label, url } of links) found.push({ url, text: `${entry} ${label}`.trim() });
    if (indent === undefined || !isEntry) continue;
    parents.push({ indent, words: /[\p{L}\p{N}]/u.test(beside) ? beside : (links[0]?.label ?? '') });
  }
  return found;
}

/** A URL's fragment, decoded. It is empty for the top of a page. */
export function linkFragment(url: string): string {
  const hash = url.indexOf('#');
  return hash < 0 ? '' : percentDecode(url.slice(hash + 1));
}

/** A URL less what does not change the page: its fragment, its scheme, and a last `/` or `index.html`. */
export function pageAddress(url: string): string {
  return url.replace(/#.*/s, '').replace(/^https?:\/\/|\/(?:index\.html?)?$/g, '');
}

import type { FetchResult } from '../api/fetch/types.js';
import { joinLines, oneLine, pluralize } from '../core/text.js';
import { untrusted } from './untrusted.js';
import { formatUrlList } from './url-list.js';

const MAX_TEXT = 80;
const MAX_URL = 2000;

/** `count` of a page's links, starting at number `from` (the first is 1), and how to get the rest. */
export function formatPageLinks({ url, links }: FetchResult, from: number, count: number): string | undefined {
  if (!links) return undefined;
  const shown = links.slice(from - 1, from - 1 + count);
  const next = from + shown.length;
  const more = next <= links.length && `For more links, give this url and links_from=${next}`;
  if (shown.length === 0) return joinLines(`The page has ${pluralize(links.length, 'link')}.`, more);
  const list = formatUrlList(
    shown.map((link) => ({ url: oneLine(link.url, MAX_URL), title: oneLine(link.text, MAX_TEXT) })),
    ['.', '/'].flatMap((path) => URL.parse(path, url)?.href ?? []),
  );
  return joinLines(`Links ${from}-${next - 1} of ${links.length}:`, untrusted(list), more);
}

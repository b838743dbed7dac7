// What two URLs say about being parts of one text.
import { withoutAnchor } from './hosts.js';

/** A result prints its next page whole, so a longer address would crowd out the text. */
const MAX_NEXT_PAGE_LENGTH = 4000;
const PAGE_WORD = 'paged?|page_?(?:n[or]|num(?:ber)?|index)|pg|pagina|seite|strona|sayfa';
const NAMED_NUMBER = new RegExp(`[/?&_,.-](?:${PAGE_WORD})[/=_-]?(\\d{1,6})(?=$|[/&.])`, 'i');
const BARE_NUMBER = /(?:[/_,-]p?|[?&]p=)(\d{1,3})(?=\/?$|\.\w+$|\/?\?)/i;
const POSITION = /^(?:offset|start.*|skip|from|after|before|since|.*cursor|.*token|continue|marker|page.*)$/i;

function hasNumber({ pathname, search }: URL, pattern: RegExp): boolean {
  return pattern.test(pathname + search);
}

/** A URL's page number, and the rest of it in a form that all pages of one text share. */
function split({ host, pathname, search }: URL, pattern: RegExp): { stem: string; number?: number } {
  const address = pathname + search;
  const number = pattern.exec(address)?.[1];
  const [path = '', ...query] = address.replace(pattern, '').split(/[?&]/);
  const stem = [host, path.replace(/(?:\/index)?\.\w+$|\/$/, ''), ...query.filter(Boolean).sort()].join(' ');
  return { stem, number: number === undefined ? undefined : Number(number) };
}

/** Whether `next` is `current` with the following page number, and calls it one: `?page=3`, `/page/3/`. */
export function namesNextPage(current: URL, next: URL): boolean {
  if (!hasNumber(next, NAMED_NUMBER)) return false;
  const to = split(next, NAMED_NUMBER);
  const from = split(current, NAMED_NUMBER);
  return from.stem === to.stem && to.number === (from.number ?? 1) + 1;
}

/**
 * Whether a link that is known to mean "next" leads to more of the same text. A bare number counts only where it is added,
 * as in `story/2/`, because chapters and posts count up too.
 */
export function continuesText(current: URL, next: URL): boolean {
  if (current.host !== next.host) return false;
  if (hasNumber(next, NAMED_NUMBER) && split(next, NAMED_NUMBER).stem === split(current, NAMED_NUMBER).stem)
    return true;
  const bare = hasNumber(next, BARE_NUMBER) ? split(next, BARE_NUMBER) : undefined;
  if (bare?.number === 2 && bare.stem === split(current, /$^/).stem) return true;
  const moves = ([name, value]: [string, string]): boolean =>
    POSITION.test(name) && current.searchParams.get(name) !== value;
  return current.pathname === next.pathname && [...next.searchParams].some(moves);
}

/** `address` as a next page: a web URL other than `current`, with no credentials. */
export function toNextPage(address: string, current: URL): URL | undefined {
  const url = URL.parse(address, current.href);
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > MAX_NEXT_PAGE_LENGTH) return undefined;
  if (url.username || url.password) url.username = url.password = '';
  const bare = withoutAnchor(url.href);
  if (bare === withoutAnchor(current.href)) return undefined;
  return bare === url.href ? url : new URL(bare);
}

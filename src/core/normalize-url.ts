import { LRUCache } from 'lru-cache';
import { normalEscapes, routeOf } from './hosts.js';

/** Names that one product gives a fixed meaning. A plain word such as `sessionId` may choose the page, so it stays. */
const TRACKING =
  /^(utm_\w*|fbclid|gclid|gclsrc|dclid|gbraid|wbraid|msclkid|yclid|twclid|igshid|mc_[ce]id|_ga|_gl|_hsenc|_hsmi|mkt_tok|ref_src|phpsessid|jsessionid)(=|$)/i;

/** The URL to ask for: no fragment but a route, and no parameter that only tracks visitors. */
export function cleanUrl(href: string): URL {
  const url = new URL(href.replace(/#.*/s, routeOf));
  if (url.href.includes('?')) {
    const parameters = url.search.slice(1).split('&');
    url.search = parameters.filter((parameter) => parameter && !TRACKING.test(parameter)).join('&');
  }
  if (url.pathname.includes(';')) url.pathname = url.pathname.replace(/;jsessionid=[^/]*/i, '');
  return url;
}

export function siteOf(url: URL): string {
  return url.host.replace(/^www\./, '');
}

/** The same for every way of writing one page: http or https, with or without www or index.html, parameters in any order. */
export function pageKey(url: URL): string {
  const { pathname, search } = url.search ? cleanUrl(url.href) : url;
  const path = normalEscapes(pathname.replace(/\/index\.html?$/, '/'));
  const query = search && `?${search.slice(1).split('&').sort().join('&')}`;
  return `${siteOf(url)}${path}${query}${routeOf(url.hash)}`;
}

/** A crawl asks for the key of each page a dozen times. */
const recentKeys = new LRUCache<string, string>({ max: 100, memoMethod: (url) => pageKey(new URL(url)) });

export function keyOfUrl(url: string): string {
  return recentKeys.memo(url);
}

import { WebError } from '../core/errors.js';
import { hostOf, isWithinDomain } from '../core/hosts.js';
import { pageKey } from '../core/normalize-url.js';
import { withoutSecrets } from '../core/secrets.js';
import { parseUrl } from '../net/guard/url.js';

/** A `site` argument: a host, or a URL prefix. The scheme and `www.` make no difference. */
export interface SiteSelector {
  host: string;
  /** Undefined for any port. */
  port?: string;
  hasSubdomains: boolean;
  /** The URL's `pageKey`, less a final slash. */
  key: string;
  hasPath: boolean;
  /** The selector stands for one page, and for nothing below it. */
  isPage?: boolean;
}

/** A bare host stands for all its ports and, if `withSubdomains` or if it starts with `*.`, for its subdomains. */
export function parseSite(typed: string, { withSubdomains }: { withSubdomains: boolean }): SiteSelector {
  const [, wildcard, rest = ''] = /^(?:site:)?(\*?\.(?=\w))?(.*?)\*{0,2}$/is.exec(typed.trim()) ?? [];
  const url = parseUrl(rest);
  if (!/^https?:$/.test(url.protocol) || !/^[\w.:-]+$/.test(hostOf(url))) {
    throw new WebError('invalid_input', '`site` is not a host or a URL. Give one such as docs.python.org/3/library.');
  }
  const key = withoutSlash(keyOf(url.href));
  const hasPath = /[/?#]/.test(key);
  const isBareHost = !hasPath && !rest.includes('://');
  return {
    host: bareHost(url),
    port: isBareHost && !url.port ? undefined : url.port,
    hasSubdomains: isBareHost && ((withSubdomains && !url.hostname.startsWith('www.')) || Boolean(wildcard)),
    key,
    hasPath,
  };
}

/** Parses `remove`'s argument. `/index.html` and `/?utm_source=x` have their folder's key, but name one page. */
export function parseRemoval(typed: string): SiteSelector {
  return { ...parseSite(typed, { withSubdomains: false }), isPage: namesPage(typed) };
}

export function namesPage(url: string): boolean {
  return /\/index\.html?$|[?#]./.test(url.trim());
}

/** A URL's key in the index, which holds none of its secrets. */
export function keyOf(url: string): string {
  return pageKey(new URL(withoutSecrets(url)));
}

export function hasOrigin({ host, port, hasSubdomains }: SiteSelector, url: URL): boolean {
  return (
    (hasSubdomains ? isWithinDomain(bareHost(url), host) : bareHost(url) === host) && (port ?? url.port) === url.port
  );
}

/** A prefix ends at a path segment, so `/v1` does not take in `/v10`. */
export function hasUrl(site: SiteSelector, href: string): boolean {
  const url = URL.parse(href);
  if (!url || !hasOrigin(site, url)) return false;
  const key = keyOf(href);
  if (site.isPage) return withoutSlash(key) === site.key;
  return !site.hasPath || (key.startsWith(site.key) && /^[/?#]?$/.test(key.charAt(site.key.length)));
}

export function withoutSlash(key: string): string {
  return key.replace(/\/$/, '');
}

function bareHost(url: URL): string {
  return hostOf(url).replace(/^www\./, '');
}

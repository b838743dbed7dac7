import { domainToASCII } from 'node:url';
import { oneLine } from './text.js';

/** A URL's host as rules compare it: no brackets, no final dots. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$|(?<!\.)\.+$/g, '');
}

/** A domain as people type it (`*.Example.com`, `https://example.com/`, `bücher.de`), or undefined if it is none. */
export function parseDomain(text: string): string | undefined {
  const bare = text.trim().replace(/^https?:\/\/|\/$/gi, '');
  const domain = domainToASCII(bare.replace(/^\*?\.|\.$/g, ''));
  return /^[\w.-]+$/.test(domain) && !/[/?#]/.test(bare) ? domain : undefined;
}

export function isWithinDomain(host: string, domain: string): boolean {
  return host === domain || host.endsWith(`.${domain}`);
}

/** The fragment, if a script's router takes it for a page of its own: `#/guide` or `#!guide`, less any place within it. */
export function routeOf(fragment: string): string {
  const route = fragment.replace(/:~:.*/, '');
  return /^#(?:\/|!\/?)[^/#?]/.test(route) ? route.replace(/(?<=.)(?:#|\?id=).*/, '') : '';
}

/** One spelling for percent escapes: `%7e` and `~` are the same, and so are `%2f` and `%2F`. */
export function normalEscapes(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });
}

/** A URL for a message: short, and without credentials. */
export function shownUrl(url: URL): string {
  return oneLine(`${url.origin}${url.pathname}${url.search}`, 200);
}

/** A URL without a fragment that only points into the page. A client-side route stays. */
export function withoutAnchor(url: string): string {
  return url.replace(/#.*/, routeOf);
}

export function withoutFragment(url: string): string {
  const hash = url.indexOf('#');
  return hash < 0 ? url : url.slice(0, hash);
}

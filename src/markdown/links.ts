import type { Link } from '../core/page.js';
import { oneLine } from '../core/text.js';
import { replaceImages } from './link-syntax.js';

const MAX_LINKS = 50_000;
const MAX_LABEL_LENGTH = 200;

// Every repeat is bounded, so that a text made of brackets takes linear time.
const LINK = new RegExp(
  [
    /(?<image>!?)\[(?<label>(?:[^[\]]|\[[^[\]]{0,300}\]){0,500})\]\( ?(?:<(?<angled>[^<>\n]{1,2000})>|(?<inline>(?:[^\s()[]|\([^\s()]{0,200}\)){1,2000}))/,
    /^ {0,3}\[(?!\^)(?<name>[^[\]\n]{1,300})\]: {0,9}<?(?<defined>[^\s<>]{1,2000})>?(?= {0,9}(?:$|["'(]))/,
    /<a\s[^<>]{0,300}?href=["'](?<href>[^"'<>]{1,2000})/,
    /(?<!src=["'])\b(?<bare>https?:\/\/(?:[^\s<>()[\]"'`|]|\([^\s()]{0,200}\)){1,2000})(?<![.,;:!?*])/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gm',
);

/** `target` as an absolute http or https URL, if it can be one. */
export function resolveLink(target: string, base: string): string | undefined {
  const url = URL.parse(target, URL.canParse(base) ? base : undefined);
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}

/** Where a document's link leads, if that is the web, a mail address or a phone number and not the author's disk. */
export function resolveHyperlink(target: string | undefined, base: string, fragment?: string): string | undefined {
  if (!target || target.startsWith('#')) return undefined;
  if (/^(?:mailto|tel|ftp):/i.test(target)) return URL.parse(target)?.href;
  return resolveLink(fragment ? `${target}#${fragment}` : target, base);
}

/** Each URL once, with the first label that it was given. */
export function uniqueLinks(links: Iterable<Link>): Link[] {
  const found = new Map<string, Link>();
  for (const link of links) {
    if (!found.get(link.url)?.text) found.set(link.url, link);
    if (found.size === MAX_LINKS) break;
  }
  return [...found.values()];
}

function* scanLinks(text: string, base: string): Generator<Link> {
  for (const { groups = {} } of text.matchAll(LINK)) {
    if (groups.image) continue;
    const target = groups.angled ?? groups.inline ?? groups.defined ?? groups.href ?? groups.bare ?? '';
    const url = resolveLink(target.replace(/\\([()_])/g, '$1').replaceAll('&amp;', '&'), base);
    const label = replaceImages(groups.label ?? groups.name ?? '', (description) => description);
    if (url) yield { url, text: oneLine(label, MAX_LABEL_LENGTH) };
  }
}

/** The links of Markdown or plain text: inline, by reference, in HTML, and bare URLs. */
export function findLinks(text: string, base: string): Link[] {
  return uniqueLinks(scanLinks(text, base));
}

import { withoutFragment } from '../../core/hosts.js';
import type { Document } from '../dom/tree.js';
import { isWeb, type UrlResolver } from '../write/urls.js';

/** The longest refresh delay that counts as a redirect, in seconds. A page that waits longer is there to be read. */
const MAX_REFRESH_DELAY = 5;
/** A page with more characters than this can be read without following its `noscript` refresh. */
const MAX_STUB_TEXT = 200;

/** Where a meta refresh leads, if a browser would follow it at once. */
export function findMetaRefresh({ head, root }: Document, urls: UrlResolver, url: string): string | undefined {
  for (const element of head) {
    if (element.tag !== 'meta' || element.attribute('http-equiv')?.trim().toLowerCase() !== 'refresh') continue;
    if (element.parent?.tag === 'template' || (element.parent?.tag === 'noscript' && root.size > MAX_STUB_TEXT))
      continue;
    const [, delay, rest = ''] =
      /^(\d*\.?\d*)[;,\s]+(?:url\s*=\s*)?(.+)$/is.exec(element.attribute('content')?.trim().slice(0, 9000) ?? '') ?? [];
    if (!rest || Number(delay) > MAX_REFRESH_DELAY) continue;
    const target = urls.absolute(/^(['"])(.*?)(?:\1|$)/s.exec(rest)?.[2] ?? rest);
    if (isWeb(target) && withoutFragment(target) !== withoutFragment(urls.absolute(url))) return target;
  }
  return undefined;
}

/** Whether the page's robots metadata asks that its links be left alone. */
export function asksNofollow({ head }: Document): boolean {
  return head.some(
    (element) =>
      element.tag === 'meta' &&
      /^(?:robots|webtrawl)$/i.test(element.attribute('name') ?? '') &&
      /(?:^|[\s,])(?<!:\s)(?:nofollow|none)(?:$|[\s,])/i.test(element.attribute('content') ?? ''),
  );
}

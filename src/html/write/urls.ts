import { routeOf, withoutFragment } from '../../core/hosts.js';
import { enforce, MAX_MARKDOWN } from '../../core/limits.js';
import type { Link } from '../../core/page.js';
import { dropInvisible, oneLine } from '../../core/text.js';
import { type Document, type Element, find, textOf } from '../dom/tree.js';

/** A path that the URL parser would return unchanged: no dot segments, nothing to encode. */
const PLAIN_PATH =
  /^(?![./]?\/\/|\/\/)(?:\/?[\w~%+,=@-][\w~%+,=@.-]*)(?:\/[\w~%+,=@-][\w~%+,=@.-]*)*\/?(?:\?[\w~%+,=&.:/-]+)?(?:#[\w~%+,=&.:/-]+)?$/;
/** A whole address that the URL parser would return unchanged. */
const PLAIN_URL =
  /^https?:\/\/(?:[a-z\d-]+\.)+[a-z]+\/(?:[\w~%+,=@-][\w~%+,=@.-]*\/)*(?:[\w~%+,=@-][\w~%+,=@.-]*)?(?:\?[\w~%+,=&.:/-]+)?(?:#[\w~%+,=&.:/-]+)?$/;
const MAX_ADDRESS = 8192;
const LINK_TEXT = 200;

export function isWeb(url: string): boolean {
  return url.startsWith('https://') || url.startsWith('http://');
}

export function hasRel(element: Element, rel: string): boolean {
  const stated = element.attribute('rel')?.toLowerCase() ?? '';
  return stated.includes(rel) && stated.split(/\s+/).includes(rel);
}

/** Resolves the addresses written in one page. */
export class UrlResolver {
  readonly canonical: string | undefined;
  readonly #page: string;
  readonly #route: string;
  readonly #base: string | undefined;
  readonly #origin: string = '';
  readonly #folder: string = '';
  readonly #resolved = new Map<string, string>();
  #characters = 0;

  constructor({ head }: Document, url: string) {
    const stated = head.find((element) => element.tag === 'link' && hasRel(element, 'canonical'))?.attribute('href');
    const page = URL.parse(url)?.href ?? URL.parse(stated ?? '')?.href;
    const written = head.find((element) => element.tag === 'base' && element.attribute('href'))?.attribute('href');
    const declared = written ? URL.parse(written, page)?.href : undefined;
    this.#page = withoutFragment(page ?? '');
    this.#route = routeOf(page?.slice(this.#page.length) ?? '');
    this.#base = declared && isWeb(declared) && declared.length <= MAX_ADDRESS ? declared : page;
    if (this.#base && isWeb(this.#base)) {
      this.#origin = new URL('/', this.#base).href.slice(0, -1);
      this.#folder = new URL('.', this.#base).href;
    }
    const canonical = stated ? this.absolute(stated) : '';
    this.canonical = isWeb(canonical) ? canonical : undefined;
  }

  /** The absolute form of an address, or an empty string if it has none. */
  absolute(address: string): string {
    const url = this.#resolve(address);
    // The total is limited because a long base address is repeated in every link, and could outgrow the page many times.
    this.#characters += url.length;
    enforce(this.#characters, MAX_MARKDOWN, 'characters of addresses');
    return url;
  }

  #resolve(address: string): string {
    if (address.length > MAX_ADDRESS) return '';
    if (PLAIN_URL.test(address) && !/%2e|xn--/i.test(address)) return address;
    if (this.#origin && PLAIN_PATH.test(address) && !/%2e/i.test(address)) {
      return (address.startsWith('/') ? this.#origin : this.#folder) + address;
    }
    const url = this.#resolved.get(address) ?? URL.parse(address, this.#base)?.href ?? '';
    this.#resolved.set(address, url);
    return url;
  }

  /** Whether a script's router takes the fragment for another page than this one. `#/` is its front page. */
  #isOtherRoute(fragment: string): boolean {
    const route = routeOf(fragment);
    return route !== this.#route && (route !== '' || fragment.startsWith('#/'));
  }

  /** Where a link or image in the Markdown should point; empty if it leads nowhere, or only to this page. */
  target(written: string): string {
    const address = written.trim();
    if (address === '' || (address.startsWith('#') && !this.#isOtherRoute(address))) return '';
    const url = this.absolute(address);
    if (url === '')
      return this.#base || address.length > MAX_ADDRESS || address.includes(':') ? '' : dropInvisible(address);
    if (isWeb(url))
      return withoutFragment(url) === this.#page && !this.#isOtherRoute(url.slice(this.#page.length)) ? '' : url;
    return /^(?:javascript|vbscript|data|blob|about):/.test(url) ? '' : url;
  }
}

function readLinkText(element: Element): string {
  const words = textOf(element).trimStart();
  const text = oneLine(words.slice(0, LINK_TEXT * 10), LINK_TEXT);
  if (text && element.tag === 'a') return text;
  const image = find(element, (inner) => inner.tag === 'img') ?? element;
  const label = element.attribute('aria-label') ?? image.attribute('alt') ?? element.attribute('title');
  return oneLine(label ?? '', LINK_TEXT);
}

/** Every web link of the page, hidden menus included. Call it before the tree is pruned. */
export function collectLinks(document: Document, urls: UrlResolver): Link[] {
  const links = new Map<string, Link>();
  const sequels = document.head.filter((element) => element.tag === 'link' && hasRel(element, 'next'));
  for (const element of document.links.concat(sequels)) {
    const address = element.attribute(element.tag.endsWith('frame') ? 'src' : 'href');
    const url = address ? urls.absolute(address) : '';
    if (!isWeb(url)) continue;
    const known = links.get(url);
    if (known) {
      known.text ||= readLinkText(element);
      if (known.nofollow && !hasRel(element, 'nofollow')) delete known.nofollow;
    } else {
      const text = readLinkText(element);
      links.set(url, hasRel(element, 'nofollow') ? { url, text, nofollow: true } : { url, text });
    }
  }
  for (const element of document.links.concat(document.head)) {
    const language = element.attribute('hreflang');
    const link = language && links.get(urls.absolute(element.attribute('href') ?? ''));
    if (link && /^[a-z]{2,3}(?:[-_]\w{2,8}){0,3}$/i.test(language)) link.language = language;
  }
  return [...links.values()];
}

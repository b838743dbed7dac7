import { keyOfUrl } from '../../core/normalize-url.js';
import type { Page } from '../../core/page.js';

/** What a crawl has learnt of its site's languages. Plain data, for a checkpoint. */
export interface KnownLanguages {
  /** The start page's language. */
  own?: string;
  /** What marks a translation: a language code, or for a URL with none, its key. */
  others: string[];
}

const CODES =
  'ar|bg|bn|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|sr|sv|th|tr|uk|vi|zh';
/** A language as a folder (`/de/`, `/pt-BR`), a suffix (`intro.de.html`) or a parameter (`?hl=de`). */
const CODE_IN_URL = new RegExp(
  `(?:/|\\.(?=[\\w-]+\\.\\w+$)|[?&](?:lang|language|locale|hl)=)(${CODES})(?:[-_](?:[a-z]{2}|han[st]|\\d{3}))?(?=[/?&]|$|\\.html?$)`,
  'i',
);
const MAX_MARKS = 1000;

/** Tells which URLs are translations, so that the pages in the start page's language can go first. */
export class Translations {
  readonly #others: Set<string>;
  #own: string | undefined;

  constructor({ own, others }: KnownLanguages = { others: [] }) {
    this.#own = own;
    this.#others = new Set(others);
  }

  /** Learns from a page's `hreflang` links, and from a menu of links that differ only in their language code. */
  observe({ url, metadata, links }: Page): void {
    const key = keyOfUrl(url);
    this.#own ??= codeIn(key) ?? primary(metadata.language) ?? 'en';
    const menus = new Map<string, Set<string>>();
    for (const link of links) {
      if (!link.language && !CODE_IN_URL.test(link.url)) continue;
      const target = keyOfUrl(link.url);
      const code = codeIn(target);
      if (code === this.#own || primary(link.language) === this.#own) continue;
      if (link.language && !key.startsWith(target)) this.#mark(code ?? target);
      const rest = target.replace(CODE_IN_URL, '');
      if (code) menus.set(rest, (menus.get(rest) ?? new Set<string>()).add(code));
    }
    // One code alone may be a word, as in /it/ or /id/.
    for (const codes of menus.values()) if (codes.size > 1) for (const code of codes) this.#mark(code);
  }

  has(key: string): boolean {
    if (this.#others.size === 0) return false;
    const folders = [...key.matchAll(/\//g)].map(({ index }) => key.slice(0, index + 1));
    return [codeIn(key), key, ...folders].some((mark) => mark && this.#others.has(mark));
  }

  save(): KnownLanguages {
    return { own: this.#own, others: [...this.#others] };
  }

  #mark(mark: string): void {
    if (this.#others.size < MAX_MARKS) this.#others.add(mark);
  }
}

function codeIn(key: string): string | undefined {
  return CODE_IN_URL.exec(key.slice(key.indexOf('/')))?.[1]?.toLowerCase();
}

function primary(language: string | undefined): string | undefined {
  return language?.toLowerCase().split(/[-_]/)[0] || undefined;
}

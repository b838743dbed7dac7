import type { Page } from '../../core/page.js';
import { replaceTargets } from '../../markdown/link-syntax.js';

const MAX_LENGTH = 2000;
const MAX_SEGMENTS = 24;
const MAX_PARAMETERS = 10;
const DATED = /(?:^|[/_-])(?:19|2[01])\d\d(?:(?:[/_-]w?[01]?\d|[01]\d)(?:[/_-]?[0-3]?\d)?)?(?:\/|\.\w+)?$/i;
const CALENDAR = /calendar.*\d/i;
/** An id or an amount: three digits that are no year, or a mix of letters and digits that is no `1st` or `10am`. */
const CODE = /^(?:(?!(?:19|2[01])\d\d$)\d{3,}|[a-z][a-z\d]{2,}|(?=.*[a-z])[a-z\d]{5,})$/i;
/** A page is repetitive if it has fewer words than this that its URL pattern has not used yet. */
const NEW_WORDS = 4;
const REPETITIVE_PAGES = 6;
/** A clock or a request id is a new code on every page, so codes excuse only this many. */
const MAX_PAGES_WITH_CODES = 500;
const MAX_VOCABULARY = 2000;
const SAMPLED_CHARACTERS = 20_000;

/** What is known of the URLs that differ only in a date or in parameters. */
export interface UrlPattern {
  urls: number;
  novelPages: number;
  repetitivePages: number;
  /** How many of the repetitive pages had a new code. */
  pagesWithCodes: number;
  words: string[];
}

/** URLs that only a loop produces, such as a relative link that is resolved again and again. */
export function isRunaway(url: URL): boolean {
  const segments = url.pathname.split('/').filter(Boolean);
  if (url.href.length > MAX_LENGTH || segments.length > MAX_SEGMENTS) return true;
  if (url.search.split('&').length > MAX_PARAMETERS) return true;
  const names = segments.filter((segment) => /\D/.test(segment));
  return names.some((name) => names.filter((other) => other === name).length > 3);
}

/** The name of a URL's pattern, if it has a date or parameters, which can go on for ever. */
export function patternName(url: URL): string | undefined {
  if (url.href.length > MAX_LENGTH) return undefined;
  if (!url.search && !DATED.test(url.pathname) && !CALENDAR.test(url.pathname)) return undefined;
  return `${url.host}${url.pathname.replace(/\d+/g, '0')}`;
}

/** Detects crawler traps, such as calendars and filters: URL patterns whose pages keep saying nothing new. */
export class Traps {
  readonly #patterns: Map<string, UrlPattern>;

  constructor(patterns: [string, UrlPattern][] = []) {
    this.#patterns = new Map(structuredClone(patterns));
  }

  /** Counts a new URL of a pattern, and gives how many came before it. */
  count(name: string | undefined): number {
    if (!name) return 0;
    const empty = { urls: 0, novelPages: 0, repetitivePages: 0, pagesWithCodes: 0, words: [] };
    const pattern = this.#patterns.get(name) ?? empty;
    this.#patterns.set(name, pattern);
    return pattern.urls++;
  }

  /** Whether its pages bring no new words. */
  isRepetitive(name: string | undefined): boolean {
    return this.#excess(name) >= 0;
  }

  /** Whether they bring no new codes either. */
  isExhausted(name: string | undefined): boolean {
    const { pagesWithCodes = 0 } = this.#patterns.get(name ?? '') ?? {};
    return this.#excess(name) >= Math.min(pagesWithCodes, MAX_PAGES_WITH_CODES);
  }

  observe(url: string, { text, links }: Page): void {
    const pattern = this.#patterns.get(patternName(new URL(url)) ?? '');
    if (!pattern) return;
    const known = new Set(pattern.words);
    const prose = replaceTargets(text.slice(0, SAMPLED_CHARACTERS), () => '');
    const unused = [...tokens(prose)].filter((token) => !known.has(token));
    const words = unused.filter((token) => !/\d/.test(token));
    // A page that only echoes its own parameters, or its neighbours', tells nothing that the URLs did not.
    const inUrls = tokens([url, ...links.map((link) => link.url)].join(' '));
    const codes = unused.filter((token) => /\d/.test(token) && CODE.test(token) && !inUrls.has(token));
    if (words.length < NEW_WORDS) {
      pattern.repetitivePages++;
      if (codes.length > 0) pattern.pagesWithCodes++;
    } else if (known.size > 0) pattern.novelPages++;
    pattern.words = [...pattern.words, ...words, ...codes].slice(0, MAX_VOCABULARY);
  }

  patterns(): [string, UrlPattern][] {
    return [...this.#patterns];
  }

  /** How many more repetitive pages a pattern has had than its novel ones excuse. */
  #excess(name: string | undefined): number {
    const { repetitivePages = 0, novelPages = 0 } = this.#patterns.get(name ?? '') ?? {};
    return repetitivePages - REPETITIVE_PAGES - 2 * novelPages;
  }
}

function tokens(text: string): Set<string> {
  return new Set(text.match(/[\p{L}\d]+/gu));
}

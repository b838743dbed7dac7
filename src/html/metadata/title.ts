import { oneLine } from '../../core/text.js';
import type { Block } from '../blocks/block.js';
import { descend, type Element } from '../dom/tree.js';
import { closest, isNamed, similarity, toKey, toWords } from '../values/page-text.js';
import { firstText, hasType, toText } from '../values/schema-org.js';
import { type HeadData, MAX_TITLE, metaValues } from './head-data.js';

export interface Titles {
  title: string;
  siteName: string | undefined;
  /** The index of the block that shows the title, or -1. */
  headline: number;
}

const SEPARATOR = /( [-–—·•»«›>~]+ | ?[|｜] ?| :: )/;
const LOGO = /logo|site-?(?:title|name)|brand(?:ing)?(?:$|\s)|blog-?(?:title|name)/i;
const BAR_TITLE = /(?:menu|nav(?:bar)?|book|project|manual)[_-]?(?:title|name)/i;
const GENERIC = /^(?:home|homepage|index|untitled|start|startseite|accueil|inicio)$/i;
const MAX_HEADINGS = 40;
/** A headline is not further down a page than this. */
const MAX_BLOCKS = 5000;

/** The text of `property` in the first JSON-LD thing that has that property. */
function firstDeclared({ jsonLd }: HeadData, property: string): string | undefined {
  const owner = jsonLd.find((thing) => thing[property]);
  return firstText(owner, property);
}

/** The names by which the site goes: those that it declares, and the labels of its host. */
class SiteNames {
  readonly declared: string | undefined;
  readonly #keys: string[];
  readonly #host: string[];

  constructor(head: HeadData, url: URL | undefined, banner: string | undefined) {
    const website = head.jsonLd.find((thing) => hasType(thing, /^WebSite$/i));
    const names = [
      ...metaValues(head, ['og:site_name']).map(toText),
      firstText(website, 'name'),
      firstDeclared(head, 'publisher'),
      ...metaValues(head, ['application-name']),
      banner,
    ].filter((name): name is string => !!name && !/^https?:/.test(name));
    this.declared = names[0];
    this.#keys = names.flatMap((name) => [name, name.split(SEPARATOR)[0] ?? '']).map(toKey);
    const labels = url?.hostname.replace(/^www\./, '').split('.') ?? [];
    this.#host = [labels.join(''), ...labels.slice(0, -1)].map(toKey).filter((label) => label.length > 2);
  }

  has(text: string): boolean {
    const key = toKey(text);
    return key !== '' && (this.#keys.includes(key) || this.#host.includes(key));
  }

  /** Whether a part of a title is the site's name with a word or two more, such as "Acme Blog". */
  resembles(text: string): boolean {
    const key = toKey(text);
    const isIn = (name: string): boolean => name.length > 3 && key.includes(name) && key.length < name.length + 16;
    return this.has(text) || this.#keys.some(isIn) || this.#host.some(isIn);
  }
}

/** A stated title less the site's name, and whatever lies beyond it, at either end. */
function dropSiteName(title: string, site: SiteNames): { own: string; siteName?: string } {
  // The separators are at the odd places.
  const pieces = title.split(SEPARATOR);
  const isSite = (test: (piece: string) => boolean): number =>
    pieces.findIndex((piece, at) => at > 0 && at % 2 === 0 && test(piece));
  let at = isSite((piece) => site.has(piece));
  if (at < 0 && pieces.length > 2 && site.has(pieces[0] ?? ''))
    return { own: pieces.slice(2).join(''), siteName: pieces[0] };
  if (at < 0) at = isSite((piece) => site.resembles(piece));
  // After a bar comes a site or a section; a dash is as often part of the title.
  const bar = pieces.findIndex((piece, index) => index % 2 === 1 && /[|｜]/.test(piece));
  const before = pieces.slice(0, bar).join('');
  if (bar > 0 && (at < 0 || bar < at) && before.length >= (pieces[bar + 1] ?? '').length)
    return { own: before, siteName: pieces[at] };
  return at < 0 ? { own: title } : { own: pieces.slice(0, at - 1).join(''), siteName: pieces[at] };
}

function isLogo({ element, lead, runs, linked, text }: Block): boolean {
  const href = linked * 2 > text.length ? runs.find((run) => run.link)?.link?.attribute('href') : undefined;
  if (href !== undefined && /^(?:(?:https?:)?\/\/[^/]+\/?|\/)(?:index\.\w+)?$/.test(href)) return true;
  return isNamed(element, LOGO, 1) || isNamed(lead, LOGO);
}

function isAside(element: Element): boolean {
  return closest(element, ({ tag, role }) => /^(?:nav|aside|footer)$/.test(tag) || role === 'dialog') !== undefined;
}

function isInMain({ element }: Block): boolean {
  return closest(element, ({ tag, role }) => tag === 'main' || tag === 'article' || role === 'main') !== undefined;
}

/**
 * The name of the book or site, where a heading above the page's own shows it. A title such as "Chapter - Book" does not
 * say which part is which, and the book's heading is often the only `h1`.
 */
function findBanner(title: string, blocks: Block[]): string | undefined {
  const parts = title.split(SEPARATOR).filter((_, at) => at % 2 === 0);
  if (parts.length < 2) return undefined;
  const keys = parts.map(toKey);
  const headings = blocks
    .slice(0, MAX_BLOCKS)
    .filter(({ kind, text }) => kind === 'heading' && text.length <= MAX_TITLE);
  const [upper, ...lower] = headings
    .slice(0, MAX_HEADINGS)
    // A chapter's number may stand in its heading alone.
    .map((block) => ({
      block,
      part: keys.findIndex((key) => [block.text, block.text.replace(/^[\d. ]+/, '')].map(toKey).includes(key)),
    }))
    .filter(({ part }) => part >= 0);
  if (!upper || isInMain(upper.block)) return undefined;
  const isLast = upper.part === parts.length - 1;
  const own = lower.find(({ block, part }) => part !== upper.part && !isAside(block.element));
  const isBanner = isLast
    ? own?.part === 0 || isNamed(upper.block.element, BAR_TITLE)
    : upper.part === 0 && own && isInMain(own.block) && own.block === headings.find(isInMain);
  return isBanner ? parts[upper.part] : undefined;
}

interface StatedTitle {
  words: Set<string>;
  /** `toKey` of the whole title, then of each of its parts. */
  keys: string[];
}

function toStated(title: string): StatedTitle {
  const keys = [title, ...title.split(SEPARATOR), ...title.split(': ')].map(toKey).filter(Boolean);
  return { words: toWords(title), keys };
}

/** How well a heading agrees with the titles that the page states: 1 for the whole of one, less for a part or a rewording. */
function agreement(text: string, stated: StatedTitle[]): number {
  const key = toKey(text);
  if (stated.some(({ keys }) => keys[0] === key)) return 1;
  const words = toWords(text);
  let best = 0;
  for (const title of stated) {
    const part = title.keys.indexOf(key);
    const overlap = similarity(words, title.words);
    // The first part is more often the page's own, and a later one the site's.
    const partial = part > 1 || words.size > 2 ? overlap * 0.8 : overlap / 2;
    best = Math.max(best, part === 1 ? 0.6 + overlap * 0.4 : partial);
  }
  return best;
}

/** The heading that best agrees with the stated titles, favouring an `h1`. If none agrees, a guess that scores 0. */
function findHeadline(blocks: Block[], titles: string[], site: SiteNames): { index: number; score: number } {
  const stated = Array.from(titles, toStated);
  const lowered = titles.join('\n').toLowerCase();
  const best = { index: -1, score: 0 };
  let firstH1 = -1;
  let repeated = -1;
  let headings = 0;
  for (const [index, block] of blocks.slice(0, MAX_BLOCKS).entries()) {
    const { kind, level, text } = block;
    if (kind !== 'heading') {
      if (repeated < 0 && block.links === 0 && block.element.tag !== 'li' && titles.includes(text)) repeated = index;
      continue;
    }
    // Once an `h1` agrees, only another can do better.
    if (text.length > MAX_TITLE || (level > 1 && (best.score > 0.8 || ++headings > MAX_HEADINGS))) continue;
    if (level === 1 && ++headings > 2 * MAX_HEADINGS) break;
    if (level > 1 && !lowered.includes(text.slice(0, 8).toLowerCase())) continue;
    const agrees = agreement(text, stated);
    if ((level > 1 && agrees < 0.55) || site.has(text) || (agrees < 1 && isLogo(block))) continue;
    const isOutside = isAside(block.element);
    if (level === 1 && firstH1 < 0 && !isOutside) firstH1 = index;
    const score = (level === 1 ? agrees : agrees * 0.75) * (isOutside ? 0.5 : 1);
    if (score > Math.max(best.score, 0.15)) Object.assign(best, { index, score });
    if (score === 1) break;
  }
  return best.index >= 0 ? best : { index: firstH1 >= 0 ? firstH1 : repeated, score: 0 };
}

/** A heading's text, less a kicker or subtitle that has an element of its own beside the stated title. */
function dropKicker({ element, text }: Block, titles: string[]): string {
  const key = toKey(text);
  const inner = titles.map(toKey).find((title) => title !== key && title.length > 10 && key.includes(title));
  let own: string | undefined;
  if (inner)
    descend(element, (node) => {
      if (typeof node === 'string' && toKey(node) === inner) own ??= node;
      return true;
    });
  return own ?? text;
}

/** The visible headline where it agrees with a title that the page states; otherwise that title, less the site's name. */
export function readTitles(head: HeadData, blocks: Block[], url: URL | undefined): Titles {
  const site = new SiteNames(head, url, findBanner(head.title, blocks));
  const written = [
    ...metaValues(head, ['citation_title', 'og:title']).map(toText),
    head.title,
    firstDeclared(head, 'headline'),
    ...metaValues(head, ['twitter:title']).map(toText),
  ];
  const split = [...new Set(written)].flatMap((title) => (title ? dropSiteName(oneLine(title, MAX_TITLE), site) : []));
  const titles = [...new Set(split.map(({ own }) => own))].filter(
    (title) => title !== '' && !site.has(title) && !GENERIC.test(title),
  );
  const { index, score } = findHeadline(blocks, titles, site);
  const block = blocks[index];
  const shown = block && dropKicker(block, titles);
  // Some sites give every page the same `og:title`, which is then the end of its `title`.
  const stated = titles.find((title) => !head.title.endsWith(` | ${title}`)) ?? titles[0];
  const fallback = (): string =>
    head.title || split[0]?.own || (blocks.find(({ kind }) => kind === 'heading')?.text ?? '');
  return {
    title: oneLine((score > 0 ? shown : (stated ?? shown)) ?? fallback(), MAX_TITLE),
    siteName: site.declared ?? split.find(({ siteName }) => siteName)?.siteName,
    headline: index,
  };
}

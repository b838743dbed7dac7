// Finds the page that follows this one, and tells the rest of a text from the next text of a series.
import type { Page } from '../../core/page.js';
import { continuesText, namesNextPage, toNextPage } from '../../core/paged-url.js';
import { isHidden } from '../dom/hiding.js';
import { type Document, type Element, outwardFrom } from '../dom/tree.js';
import { hasRel, type UrlResolver } from '../write/urls.js';

const SAYS_NEXT =
  /^(?:[›»>→\s]+$|(?:next|older|continued?|weiter|nächste|suivante?|page suivante|(?:página )?siguiente|próxim[ao]|successiv[ao]|avanti|volgende|nästa|neste|næste|następna|dalej|další|далее|следующая|sonraki)(?!\p{L})|次|下一?[页頁]|다음)/iu;
const NAMED_NEXT = /(?:^|[\s_-])next(?:$|[\s_-])/i;
const NAMED_PAGER = /pager|pagina|paging|page-?(?:links|numbers|nav)/i;
const NAMED_CURRENT = /(?:^|[\s_-])(?:current|active|selected)/i;
/** A pager's entry: `2`, `[2]` or `Page 2`. */
const PAGE_NUMBER = /^(?:\p{L}+\.? |[[(第])?(\d{1,5})[\])页]?$/u;
const COUNTS_PAGES = /(?:page|seite|p[áa]gina)\s+\d+\s*(?:of|von|sur|de|di|van|\/)\s*\d+/i;
/** The pages of an article's comments are not the article's. */
const COMMENT_PAGE = /comment-page-\d|[?&]cpage=/;
/** Bounds on what can be one link's label, and one pager. */
const MAX_LABEL_NODES = 12;
const MAX_PAGER_NODES = 400;
const MAX_PAGER_WORDS = 20;
const MAX_PAGERS = 200;

/** The pieces of text in `element`, each with its parent, or none if it has more than `limit` nodes. */
function textsIn(element: Element, limit: number): [text: string, parent: Element][] {
  const texts: [string, Element][] = [];
  let nodes = 0;
  const read = (parent: Element): void => {
    for (const node of parent.children) {
      if (++nodes > limit) return;
      if (typeof node !== 'string') read(node);
      else if (node.trim()) texts.push([node.trim().slice(0, 300), parent]);
    }
  };
  read(element);
  return nodes > limit ? [] : texts;
}

function labelOf(element: Element, limit = MAX_LABEL_NODES): string {
  const [only] = element.children;
  if (element.children.length === 1 && typeof only === 'string') return only.trim().slice(0, 300);
  return textsIn(element, limit)
    .map(([text]) => text)
    .join(' ');
}

/** What a link's label and markup say, if they or its address suggest a pager. */
function readPagerLink(link: Element): { link: Element; isNumber: boolean; saysNext: boolean } | undefined {
  const address = link.attribute('href') ?? '';
  if (link.tag !== 'a' || address.startsWith('#')) return undefined;
  const label = labelOf(link);
  const isNumber = PAGE_NUMBER.test(label);
  const saysNext = SAYS_NEXT.test(label) || isNamedNext(link);
  return isNumber || saysNext || /pag|pg|seite|strona|sayfa/i.test(address) ? { link, isNumber, saysNext } : undefined;
}

function isNamedNext(link: Element): boolean {
  return NAMED_NEXT.test(link.className) || NAMED_NEXT.test(link.attribute('aria-label') ?? '');
}

/** In a row of page numbers, the link after the current one, which is marked, is no link, or leads to this page. */
function linkAfterCurrent(row: Element, leadsAway: (link: Element) => boolean): Element | undefined {
  const links = new Map<number, Element>();
  const marked: number[] = [];
  const unlinked: number[] = [];
  let words = 0;
  for (const [text, parent] of textsIn(row, MAX_PAGER_NODES)) {
    const around = outwardFrom(parent, 3);
    const inside = around.includes(row) ? around.slice(0, around.indexOf(row)) : around;
    const link = inside.find(({ tag }) => tag === 'a');
    const isMarked = inside.some(
      (each) => NAMED_CURRENT.test(each.className) || /^(?:page|true)$/.test(each.attribute('aria-current') ?? ''),
    );
    words += text.match(/\p{L}+/gu)?.length ?? 0;
    // In "Page 1 of 3" and "Pages: 1", the first number is the current one.
    const number = Number((link ? PAGE_NUMBER : /(?:^|[\s[(:])(\d{1,5})(?:$|[\s\])/|])/).exec(text)?.[1]);
    if (Number.isNaN(number)) continue;
    if (isMarked) marked.push(number);
    else if (link && leadsAway(link)) links.set(number, link);
    else unlinked.push(number);
  }
  const isNamed = outwardFrom(row, 2).some(({ className, id }) => NAMED_PAGER.test(`${className} ${id}`));
  // A calendar has many numbers that are no links, and a row of sizes or years does not start at 1.
  if (words > MAX_PAGER_WORDS || new Set(unlinked).size > 3) return undefined;
  const current = marked[0] ?? unlinked.find((number) => links.has(number + 1));
  if (current === undefined || !(isNamed || current === 1 || links.has(1))) return undefined;
  return links.get(current + 1);
}

/** Call it before the tree is pruned, since pagers hide their labels. */
export function findNextPage(
  document: Document,
  urls: UrlResolver,
  url: string,
): Pick<Page, 'nextPage' | 'nextIsSeparate'> {
  const current = URL.parse(url || (urls.canonical ?? ''));
  if (!current) return {};
  const targetOf = (link: Element): URL | undefined => {
    const address = link.attribute('href')?.trim();
    const target = address ? toNextPage(urls.absolute(address), current) : undefined;
    return target && !COMMENT_PAGE.test(target.href) ? target : undefined;
  };
  const stated = [...document.head, ...document.links]
    .filter((element) => hasRel(element, 'next'))
    .flatMap((link) => targetOf(link) ?? []);
  const continuing = stated.find((target) => continuesText(current, target));
  if (continuing) return { nextPage: continuing.href };

  const rows = new Set<Element>();
  let byAddress: URL | undefined;
  for (const { link, isNumber, saysNext } of document.links.map(readPagerLink).filter((each) => each !== undefined)) {
    const target = targetOf(link);
    if (target?.host !== current.host || outwardFrom(link, 8).some(({ tag }) => tag === 'aside')) continue;
    const around = outwardFrom(link.parent, 3);
    if (isNumber && rows.size < MAX_PAGERS && !around.some(isHidden)) for (const row of around) rows.add(row);
    if (byAddress) continue;
    const isCounted = (): boolean => around.some((row) => COUNTS_PAGES.test(labelOf(row, 40)));
    if (namesNextPage(current, target) || (saysNext && (continuesText(current, target) || isCounted())))
      byAddress = target;
  }
  for (const row of rows) {
    const link = linkAfterCurrent(row, (each) => targetOf(each) !== undefined);
    const target = link && targetOf(link);
    if (target?.host === current.host) return { nextPage: target.href };
  }
  if (byAddress) return { nextPage: byAddress.href };
  return stated[0] ? { nextPage: stated[0].href, nextIsSeparate: true } : {};
}

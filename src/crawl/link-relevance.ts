import { unescape as percentDecode } from 'node:querystring';
import { withoutFragment } from '../core/hosts.js';
import type { Page } from '../core/page.js';
import { webTargets } from '../markdown/link-syntax.js';
import { addCounts, countFrequencies, type Frequencies, max, Scorer } from '../read/rank/bm25.js';
import { excerptWords } from '../read/rank/excerpts.js';
import { findLinkTexts } from '../read/rank/link-text.js';
import { likelySpans } from '../read/rank/prefilter.js';
import { type Counts, RankQuery, type Tally } from '../read/rank/query.js';

/** A query's terms in a text, by their numbers. A list, since a `Map` does not cross Redis. */
export type TermCounts = [term: number, count: number][];

/** What a page says of the target of some of its links. */
export interface LinkMatch {
  /** The query's terms in the target's own path. */
  path: TermCounts;
  /** Each link's text, with its index entry and its fragment, where that has a term. `length` is in words. */
  names: { counts: TermCounts; length: number }[];
  /** The terms in each paragraph that links to it, and in that paragraph's heading. */
  contexts: TermCounts[];
  /** What a link calls it. A hub is a table of contents or an index, which leads to many pages. */
  kind?: 'hub' | 'faq';
}

/** What a page or a sitemap says of a query. Plain data, which only the link priority reads. */
export interface PageRelevance {
  /** From 0 to 1: the share of the query that its best paragraph holds. */
  score: number;
  /** Of its paragraphs and links, for the IDF. */
  frequencies: Frequencies;
  /** The targets that match the query or have a `kind`, by URL without the fragment. */
  links: Record<string, LinkMatch>;
}

/** A sitemap is a page with links and no text. */
type LinkedText = Pick<Page, 'url' | 'title' | 'text' | 'isMarkdown' | 'links'>;

interface Paragraph {
  counts: Counts;
  urls: string[];
}

const KEPT_MENTIONS = 12;
const MAX_KIND_TEXT = 60;
/** What a word of the heading counts for in a paragraph. */
const HEADING = 0.7;
/** A paragraph with a link in every so many characters is a list of links. */
const CHARACTERS_PER_LINK = 40;
/**
 * The whole text of a link to a hub. Any words may qualify a closing `index`, as in `Concept Index`, while
 * `Index types` is no hub.
 */
const HUB_TEXT = new RegExp(
  `^(?:(?:the|full|complete|general|alphabetical|site|a-z) ){0,3}(?:${[
    '(?:[\\w-]+ ){0,2}index|index (?:of|by|on) .{1,40}|(?:table of )?contents|toc|(?:site ?)?map|documentation|docs|a-z',
    '(?:list(?:ing)? of )?all (?:\\w+ )?(?:pages|topics|articles|documents|docs|guides|posts|products)',
    '[ií]ndice|contenidos?|inhalt(?:sverzeichnis)?|stichwortverzeichnis|sommaire|table des matières|sumário',
    'содержание|оглавление|указатель|目次|索引|目录|目錄|목차|الفهرس|المحتويات|विषय-सूची|สารบัญ',
  ].join('|')})$`,
  'i',
);

/** An index as the object of an action, or as a keyword. */
const NOT_HUB_TEXT = /^[A-Z]+ INDEX$|(?:ing|\b[Aa]n?) (?:[\w-]+ )?[Ii]ndex$/;
const FAQ_TEXT = /\bFAQs?\b|^frequently asked|^troubleshooting$/i;

/** Whether a link's text calls its target a table of contents or an index. */
export function isHubText(text: string): boolean {
  return text.length <= MAX_KIND_TEXT && HUB_TEXT.test(text) && !NOT_HUB_TEXT.test(text);
}

/** Finds the query's terms in a page's paragraphs, and in the text, the path and the surroundings of each link. */
export function assessPage(page: LinkedText, text: string): PageRelevance {
  const query = new RankQuery(text);
  const paragraphs = tallyParagraphs(page, query);
  const names = tallyNames(page, query);
  const frequencies = countFrequencies([...paragraphs, ...[...names.values()].flat()].map(({ counts }) => counts));
  const scorer = new Scorer(query, frequencies);
  const best = <Item extends { counts: Counts }>(items: Item[]): Item[] =>
    items
      .filter(({ counts }) => counts.size > 0)
      .map((item) => ({ item, score: scorer.bm25(item.counts) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, KEPT_MENTIONS)
      .map(({ item }) => item);

  const contexts = new Map<string, Paragraph[]>();
  for (const paragraph of paragraphs)
    for (const url of paragraph.urls) append(contexts, withoutFragment(url), paragraph);
  const kinds = new Map<string, LinkMatch['kind']>();
  for (const link of page.links) {
    if (link.text.length > MAX_KIND_TEXT) continue;
    if (isHubText(link.text)) kinds.set(link.url, 'hub');
    else if (FAQ_TEXT.test(link.text)) kinds.set(link.url, 'faq');
  }
  const links: PageRelevance['links'] = {};
  for (const [target, own] of names) {
    const match: LinkMatch = {
      path: [...query.tally(urlWords(target.replace(/^\w+:\/\/[^/]*/, ''))).counts],
      names: best(own).map(({ counts, length }) => ({ counts: [...counts], length })),
      contexts: best(contexts.get(target) ?? []).map(({ counts }) => [...counts]),
      kind: kinds.get(target),
    };
    if (match.kind || match.path.length + match.names.length + match.contexts.length > 0) links[target] = match;
  }
  const score = max(paragraphs.map(({ counts }) => (counts.size > 0 ? scorer.joinedCoverage(counts) : 0)));
  return { score, frequencies, links };
}

/** The lines of prose, each with the terms of its heading. */
function tallyParagraphs({ text, isMarkdown }: LinkedText, query: RankQuery): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let heading: Counts = new Map();
  for (const { start, end } of likelySpans(text, { start: 0, end: text.length }, query)) {
    for (const line of text.slice(start, end).split('\n')) {
      const urls = isMarkdown ? webTargets(line) : [];
      const words = urls.length > 0 ? excerptWords({ text: line }) : line;
      if (words.length <= CHARACTERS_PER_LINK * urls.length) continue;
      const { counts } = query.tally(words);
      if (isMarkdown && /^#+ /.test(line)) heading = counts;
      else addCounts(counts, heading, HEADING);
      paragraphs.push({ counts, urls });
    }
  }
  return paragraphs;
}

/** By target. The Markdown has each link's index entry, and `links` adds the navigation that the Markdown lacks. */
function tallyNames(page: LinkedText, query: RankQuery): Map<string, Tally[]> {
  const inText = findLinkTexts(page);
  const known = new Set(inText.map(({ url }) => url));
  const names = new Map<string, Tally[]>();
  for (const { url, text } of [...inText, ...page.links.filter(({ url }) => !known.has(url))]) {
    const target = withoutFragment(url);
    if (target === page.url) continue;
    const name = query.tally(text);
    if (target !== url) {
      for (const [term, count] of query.tally(urlWords(url.slice(target.length))).counts) {
        name.counts.set(term, Math.max(count, name.counts.get(term) ?? 0));
      }
    }
    append(names, target, name);
  }
  return names;
}

function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

function urlWords(part: string): string {
  return (part.includes('%') ? percentDecode(part) : part).replace(/\.html?$|[/?=&#]/g, ' ');
}

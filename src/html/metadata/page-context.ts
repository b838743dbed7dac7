import type { Block } from '../blocks/block.js';
import type { Document, Element } from '../dom/tree.js';
import { type Line, MAX_LINE, readNearbyLines } from '../values/lines.js';
import { closest, holdsBlock, isNamed, similarity, toWords } from '../values/page-text.js';
import { firstText, hasType, type Thing } from '../values/schema-org.js';
import type { HeadData } from './head-data.js';
import { type Item, readItems } from './microdata.js';
import { readTitles, type Titles } from './title.js';

/** The schema.org types whose author and date are the page's. A `WORK` is preferred to the `PAGE` that holds it. */
const WORK =
  /Article|Posting|Report|Recipe|HowTo|Question|^Review$|Episode|CreativeWork|Dataset|Thesis|Book$|Software|Course|^Blog$/i;
const PAGE = /Page$|^$/i;
/** Parts of a page whose names and dates belong to something else. `text-caption` and the like only set a font. */
const OTHER_CONTENT =
  /(?:^|[\s_-])(?:comments?(?:-?(?:list|area|section))?(?:$|\s)|comment-(?:body|meta|author)|related|recommend|sidebar(?:$|\s)|popular|recent|trending|latest|cookie|newsletter|breadcrumb|(?<!(?:text|typography|paragraph|font|type)[_-]{1,2})caption|credit|copyright|testimonial|biblio)/i;

const MAX_BODY_BLOCKS = 400;
const MAX_BODY_LINES = 20;

function isOtherContent(element: Element): boolean {
  const { tag } = element;
  return tag === 'nav' || tag === 'figcaption' || tag === 'blockquote' || isNamed(element, OTHER_CONTENT);
}

function isInOtherContent(element: Element, headline: number): boolean {
  const outer = closest(element, (box) => holdsBlock(box, headline) || isOtherContent(box));
  return outer !== undefined && !holdsBlock(outer, headline);
}

/** What the readers of author, date and product share. The costlier parts are worked out on first use. */
export class PageContext {
  readonly titles: Titles;
  readonly items: Item[];
  /** The structured data that describes the page's own text, most specific first. */
  readonly works: Thing[];
  #near: Line[] | undefined;

  constructor(
    readonly document: Document,
    readonly head: HeadData,
    readonly blocks: Block[],
    readonly url: URL | undefined,
    /** A language tag, or empty. */
    readonly language: string,
  ) {
    this.titles = readTitles(head, blocks, url);
    this.items = readItems(document);
    const { headline } = this.titles;
    const posts = this.items.filter(({ thing }) => hasType(thing, WORK));
    // Of several posts, only one by the headline is the page's own.
    const isOwn = (item: Item): boolean =>
      holdsBlock(item.element, headline) ||
      (item === posts[0] && item.element.firstBlock > headline && item.element.firstBlock < headline + 12);
    const own = this.items.filter((item) => posts.length < 2 || !posts.includes(item) || isOwn(item));
    const things = dropTeasers([...head.jsonLd.slice(0, 200), ...own.map(({ thing }) => thing)], this.titles.title);
    // A video is the page's subject only if it has the page's title. Otherwise it is embedded in it.
    const isPage = (thing: Thing): boolean =>
      hasType(thing, /^VideoObject$/i)
        ? similarity(toWords(firstText(thing, 'name') ?? ''), toWords(this.titles.title)) > 0.7
        : thing['@type'] === undefined || hasType(thing, PAGE);
    this.works = [...things.filter((thing) => hasType(thing, WORK)), ...things.filter(isPage)].slice(0, 20);
  }

  /** The short lines between the headline and the start of the text, and just above it: where a byline is. Nearest first. */
  get bylines(): Line[] {
    if (this.#near) return this.#near;
    const { headline } = this.titles;
    if (headline < 0) return [];
    const { lines } = readNearbyLines(this.document.root, { headline, before: 7, after: 12, skips: isOtherContent });
    const prose = lines.filter(({ text, distance }) => distance > 0 && text.length > MAX_LINE);
    const end = prose[1]?.distance ?? Number.POSITIVE_INFINITY;
    const cost = ({ distance }: Line): number => (distance < 0 ? -2.5 * distance : distance);
    this.#near = lines.filter(({ distance }) => distance < end).sort((one, other) => cost(one) - cost(other));
    return this.#near;
  }

  /** Whether the line is in a table of data, whose dates are its subject. */
  isInTable({ distance }: Line): boolean {
    return this.blocks[Math.max(0, this.titles.headline) + distance]?.kind === 'table';
  }

  /** The lines of the short blocks after the headline that match, for a byline at the foot of the text. */
  findBelow(pattern: RegExp): Line[] {
    const headline = Math.max(0, this.titles.headline);
    const lines: Line[] = [];
    const end = Math.min(this.blocks.length, headline + MAX_BODY_BLOCKS);
    for (let index = headline + 1; index < end && lines.length < MAX_BODY_LINES; index++) {
      const { kind, text, element } = this.blocks[index] as Block;
      if (kind === 'code' || kind === 'table' || text.length > MAX_LINE || !pattern.test(text)) continue;
      if (isInOtherContent(element, headline)) continue;
      const own = readNearbyLines(element, { headline: index, before: 0, after: 0, skips: isOtherContent }).lines;
      lines.push(...own.map((line) => ({ ...line, distance: index - headline })));
    }
    return lines;
  }
}

/** Where three or more headlines are declared, drops the things whose headline is unlike the title, as teasers. */
function dropTeasers(things: Thing[], title: string): Thing[] {
  const headlines = things.map((thing) => firstText(thing, 'headline'));
  if (new Set(headlines.filter(Boolean)).size < 3) return things;
  const words = toWords(title);
  return things.filter((_, at) => !headlines[at] || similarity(toWords(headlines[at]), words) > 0.5);
}

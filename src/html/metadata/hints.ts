import type { Document } from '../dom/tree.js';
import type { UrlResolver } from '../write/urls.js';
import type { HeadData } from './head-data.js';

const MAX_THINGS = 50;

/** For each type of page, its signs in schema.org types and `og:type`, in the body's classes, and in the path. */
const PAGE_TYPES = {
  article: [/article|blogposting|report/, /single|post|article/, /blog|news|article|\/20\d\d\//],
  product: [/product|offer/, /product/, /\/(?:products?|p|dp|itm|item)\//],
  listing: [
    /collection|itemlist|searchresults|product\.group/,
    /archive|categor|collection|search/,
    /collection|categor|shop|\/c\//,
  ],
  forum: [
    /discussion|qapage|question|discourse|xenforo|phpbb|vbulletin/,
    /forum|thread|topic|question/,
    /forum|thread|topic|question|\/t\//,
  ],
  service: [/service|business/, /home|page-template/, /service|solution/],
} as const;

/** What a page's metadata says of its type. The fetched URL is not used, so that a saved copy reads the same. */
export interface Hints {
  /** For each type of page, how many of the three sources point to it. */
  votes: Record<keyof typeof PAGE_TYPES, number>;
  hasDate: boolean;
}

export function readHints({ meta, jsonLd }: HeadData, document: Document, urls: UrlResolver): Hints {
  const declared = jsonLd
    .slice(0, MAX_THINGS)
    .flatMap((thing) => thing['@type'])
    .filter((type) => typeof type === 'string');
  const types = `${declared.join(' ')} ${meta.get('generator') ?? ''} ${meta.get('og:type') ?? ''}`.toLowerCase();
  const body = document.root.className.slice(0, 1000).toLowerCase();
  const path = (meta.get('og:url') ?? urls.canonical)
    ?.slice(0, 300)
    .replace(/^\w+:\/\/[^/]*|[?#].*/g, '')
    .toLowerCase();
  const countVotes = ([inTypes, inBody, inPath]: readonly [RegExp, RegExp, RegExp]): number =>
    Number(inTypes.test(types)) + Number(inBody.test(body)) + Number(inPath.test(path ?? ''));
  const votes = Object.entries(PAGE_TYPES).map(([type, signs]) => [type, countVotes(signs)]);
  return {
    votes: Object.fromEntries(votes),
    hasDate: meta.has('article:published_time') || jsonLd.some((thing) => thing.datePublished),
  };
}

/** The summaries and openings of the page's text that its metadata gives. */
export function readDescriptions({ meta, jsonLd }: HeadData): string[] {
  const declared = jsonLd.slice(0, MAX_THINGS).flatMap((thing) => [thing.description, thing.articleBody]);
  return [meta.get('description'), meta.get('og:description'), ...declared].filter((text) => typeof text === 'string');
}

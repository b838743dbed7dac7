import type { ExcerptedPage } from '../read/rank/candidates.js';
import { type Excerpt, excerptWords } from '../read/rank/excerpts.js';
import { findLinkTexts, type LinkText, linkFragment } from '../read/rank/link-text.js';
import { searchTerms } from '../read/rank/query.js';
import { type Scores, scoreExcerpts } from '../read/rank/rank.js';
import { terms } from '../read/rank/terms.js';
import type { Database } from './database.js';
import { findPageIds, IN_LIST } from './pages.js';
import { IDS_PER_PAGE, unpackExcerpt } from './postings.js';
import { SearchSpace } from './search-space.js';
import { shortlistExcerpts } from './shortlist.js';
import type { PageFilter } from './types.js';

export interface FoundPage {
  id: number;
  url: string;
  title: string;
  hash: string;
  fetchedAt: number;
  /** When a read found this added page changed or gone. */
  changedAt: number | null;
}

export interface Found {
  scores: Scores;
  /** The pages that were scored, in the order that a ranking refers to. */
  pages: FoundPage[];
  pagesSearched: number;
  /** Pages that were left out because they are not yet tokenized. */
  pagesPending: number;
}

const MIN_SHORTLIST = 50;
const MAX_SHORTLIST = 400;
const CHARACTERS_PER_CANDIDATE = 150;
/** How many lists of links are read to follow their links, and how many of those are also ranked as answers. */
const LINK_LISTS = { read: 10, ranked: 3 };
/** The shortlist holds this many times the excerpts wanted, since `readDistinct` drops the copies among them. */
const COPIES = 4;
/** How many of an excerpt's copies are named. */
const MAX_COPIES = 10;
/** The excerpts at these distances from the best ones are read too, so that a passage can read on into them. */
const NEIGHBOURS = { of: 8, distances: [1, 2, -1] };
const LINKS_FOLLOWED = 12;
/** Up to this many excerpts, the ranker sees them all, and so finds the compounds that no look-up by prefix would. */
const SMALL_SPACE = 300;

/** The passages that best answer `query`: a shortlist from the postings and from link text, then the ranker. */
export function searchIndex(database: Database, filter: PageFilter, query: string, maxLength: number): Found {
  const space = database.memo(['space', filter], () => new SearchSpace(database, filter));
  const limit = Math.min(MAX_SHORTLIST, Math.max(MIN_SHORTLIST, Math.round(maxLength / CHARACTERS_PER_CANDIDATE)));
  const limits = { texts: COPIES * limit, linkLists: COPIES * LINK_LISTS.read };
  const best = shortlistExcerpts(database, space, searchTerms(query), limits);
  const texts =
    space.size <= SMALL_SPACE
      ? readExcerpts(database, allIds(database, space))
      : withNeighbours(database, readDistinct(database, best.texts, limit));
  const linkLists = readDistinct(database, best.linkLists, LINK_LISTS.read).map(
    ([id, excerpt]) => [id, excerpt] as const,
  );

  const links = bestLinks([...new Map([...texts, ...linkLists]).values()], best.weights);
  const targets = readExcerpts(database, findTargets(database, space, links));
  const excerpts = new Map([...linkLists.slice(0, LINK_LISTS.ranked), ...targets, ...texts]);
  const pages = groupByPage(database, excerpts);
  const statistics = { excerpts: space.size, frequencies: best.frequencies };
  return {
    scores: scoreExcerpts({ pages, links, statistics }, query, maxLength),
    pages: pages.map(({ excerpts: _excerpts, ...page }) => page),
    pagesSearched: space.starts.size,
    pagesPending: space.pending,
  };
}

function allIds(database: Database, { starts }: SearchSpace): number[] {
  return database.json(
    `SELECT json_group_array(excerpts.id) FROM json_each(?) AS pages
     JOIN excerpts ON excerpts.id >= pages.value * ${IDS_PER_PAGE} AND excerpts.id < (pages.value + 1) * ${IDS_PER_PAGE}`,
    JSON.stringify([...starts.keys()]),
  );
}

/** The stored excerpts with these ids, in the order of `ids`. */
function readExcerpts(database: Database, ids: number[]): [id: number, Excerpt][] {
  const rows = database.all<{ id: number; excerpt: string }>(
    'SELECT excerpts.id, excerpt FROM json_each(?) AS wanted CROSS JOIN excerpts ON excerpts.id = wanted.value',
    JSON.stringify(ids),
  );
  return rows.map(({ id, excerpt }) => [id, unpackExcerpt(excerpt)]);
}

/** An excerpt with its id, and the ids of its copies. */
type Distinct = [id: number, Excerpt, copies: number[]];

/** The first `limit` distinct excerpts, so that a manual's versions and mirrors do not fill the shortlist. */
function readDistinct(database: Database, ids: number[], limit: number): Distinct[] {
  const distinct = new Map<string, Distinct>();
  const step = Math.ceil(limit / 4);
  for (let start = 0; start < ids.length && distinct.size < limit; start += step) {
    for (const [id, excerpt] of readExcerpts(database, ids.slice(start, start + step))) {
      const key = `${excerpt.path}\n${excerptWords(excerpt)}`;
      const first = distinct.get(key);
      if (first) first[2].push(id);
      else distinct.set(key, [id, excerpt, []]);
    }
  }
  return [...distinct.values()].slice(0, limit);
}

/** Adds the excerpts around the best ones, and gives each excerpt the URLs of its copies. */
function withNeighbours(database: Database, found: Distinct[]): [id: number, Excerpt][] {
  const known = new Set(found.map(([id]) => id));
  const neighbours = found.slice(0, NEIGHBOURS.of).flatMap(([id, , copies]) =>
    NEIGHBOURS.distances.flatMap((distance) => {
      if (known.has(id + distance)) return [];
      const ids = [id, ...copies.slice(0, MAX_COPIES)].map((each) => each + distance);
      return readDistinct(database, ids, ids.length).filter(([first]) => first === id + distance);
    }),
  );
  return [...neighbours, ...found].map(([id, excerpt, copies]) => {
    if (copies.length === 0) return [id, excerpt];
    const pages = copies.slice(0, MAX_COPIES).map((copy) => Math.floor(copy / IDS_PER_PAGE));
    const rows = database.all<{ url: string }>(
      `SELECT url FROM pages WHERE id ${IN_LIST} ORDER BY url`,
      JSON.stringify(pages),
    );
    return [id, { ...excerpt, otherUrls: rows.map(({ url }) => url) }];
  });
}

/** The links whose text holds a term, best first. A link's words are in its excerpt, so links need no index of their own. */
function bestLinks(excerpts: Excerpt[], weights: Map<string, number>): LinkText[] {
  return excerpts
    .flatMap(({ text }) => findLinkTexts({ text, isMarkdown: true }))
    .map((link) => {
      const own = terms(link.text);
      const matched = [...new Set(own)].flatMap((term) => weights.get(term) ?? []);
      const weight = matched.reduce((total, each) => total + each, 0);
      return { link, score: weight * Math.sqrt((matched.length + 1) / (own.length + 1)) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ link }) => link);
}

/** The excerpts that the best links lead to, where those are in the search space. */
function findTargets(database: Database, space: SearchSpace, links: LinkText[]): number[] {
  const fragmentsOf = new Map<number, Map<string, number>>();
  const urls = [...new Set(links.map(({ url }) => url))].filter((url) => URL.canParse(url));
  return urls.slice(0, LINKS_FOLLOWED).flatMap((url) => {
    const page = findPageIds(database, url).find((id) => space.starts.has(id));
    if (page === undefined) return [];
    const fragments =
      fragmentsOf.get(page) ?? new Map(database.json('SELECT fragments FROM targets WHERE page = ?', page));
    fragmentsOf.set(page, fragments);
    const offset = fragments.get(linkFragment(url));
    return offset === undefined ? [] : page * IDS_PER_PAGE + offset;
  });
}

/** Groups excerpts into pages, sorted by URL so that ties do not depend on which page was read first. */
function groupByPage(database: Database, excerpts: Map<number, Excerpt>): (ExcerptedPage & FoundPage)[] {
  const byPage = new Map<number, Excerpt[]>();
  for (const [id, excerpt] of [...excerpts].sort(([a], [b]) => a - b)) {
    const page = Math.floor(id / IDS_PER_PAGE);
    if (!byPage.has(page)) byPage.set(page, []);
    byPage.get(page)?.push(excerpt);
  }
  const rows = database.all<FoundPage>(
    `SELECT id, url, title, hash, fetched_at AS fetchedAt, changed_at AS changedAt
     FROM pages WHERE id ${IN_LIST} ORDER BY url`,
    JSON.stringify([...byPage.keys()]),
  );
  return rows.map((row) => ({ ...row, excerpts: byPage.get(row.id) ?? [] }));
}

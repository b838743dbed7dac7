import type { Page } from '../core/page.js';
import { countLinks } from '../markdown/link-syntax.js';
import { HEADING_WEIGHT, lengthFactor, TITLE_WEIGHT } from '../read/rank/bm25.js';
import { type Excerpt, excerptWords, splitIntoExcerpts } from '../read/rank/excerpts.js';
import { isStopWord, terms, tokenize } from '../read/rank/terms.js';
import type { Database } from './database.js';

/**
 * An impact-ordered index: a term is stored under one of six levels, by its BM25 weight in the excerpt. FTS5 then only
 * lists rows. Its own `bm25()` is several times slower, cannot weigh a query's terms, and takes IDF from all sites.
 * Each number here is the normalised term frequency that its level stands for.
 */
export const LEVELS = [0.3, 0.7, 1.2, 2, 4, 6];
const LEVEL_LIMITS = [0.45, 0.9, 1.5, 2.8, Number.POSITIVE_INFINITY];
/** A short heading's terms get the top level, or their excerpt would tie with every one that repeats them. */
const NAME_LEVEL = 5;
const MAX_NAME_TERMS = 4;

/** An excerpt's id is its page's id times this, plus twice its place on the page, plus 1 for a list of links. */
export const IDS_PER_PAGE = 2 ** 19;

/** What a word counts for in the nearest heading and the next two out: the ranker's weights, rounded. */
const HEADING_WEIGHTS = [HEADING_WEIGHT, 0.28, 0.1];
const KEYWORD_WEIGHT = 0.5;
const SHORT_CODE = /`[a-z]{1,6}`/g;
/** The mean length of an excerpt in terms, for BM25. It is fixed, since postings are weighed as they are written. */
const USUAL_LENGTH = 70;
const LINKS_IN_A_LIST = 4;
const CHARACTERS_PER_LISTED_LINK = 250;
/** About how many bytes a posting takes in FTS5's compressed lists, with its share of the vocabulary. */
const POSTING_BYTES = 3;

/** Languages that write a compound as one word, with its main part last. */
const COMPOUNDING = /^(?:de|nl|af|sv|da|n[bno]|is|fi|et|hu)\b/i;
const MIN_COMPOUND = 8;

/** The rows that make one page searchable. */
export interface PageRows {
  excerpts: { offset: number; json: string; terms: string }[];
  /** JSON: for each fragment, the offset of the excerpt that it leads to. */
  fragments: string;
  bytes: number;
}

export function toRows(page: Page): PageRows {
  const names = new Map<string, string[]>();
  const nameTerms = (name: string): string[] => names.get(name) ?? (names.set(name, terms(name)).get(name) as string[]);
  const targets = new Map<string, number>();
  let bytes = 0;
  const excerpts = splitIntoExcerpts(page)
    .slice(0, IDS_PER_PAGE / 2)
    .map((excerpt, place) => {
      const offset = 2 * place + Number(isLinkList(excerpt));
      for (const { id } of place === 0 ? [{ id: '' }, ...excerpt.anchors] : excerpt.anchors) targets.set(id, offset);
      const postings = toPostings(excerpt, page, nameTerms);
      const json = packExcerpt(excerpt);
      bytes += Buffer.byteLength(json) + postings.length * POSTING_BYTES;
      return { offset, json, terms: postings.join(' ') };
    });
  const fragments = JSON.stringify([...targets]);
  return { excerpts, fragments, bytes: bytes + fragments.length };
}

export function insertRows(database: Database, page: number, { excerpts, fragments }: PageRows): void {
  for (const { offset, json, terms: postings } of excerpts) {
    database.run('INSERT INTO excerpts VALUES (?, ?)', page * IDS_PER_PAGE + offset, json);
    database.run('INSERT INTO postings (rowid, terms) VALUES (?, ?)', page * IDS_PER_PAGE + offset, postings);
  }
  database.run('INSERT INTO targets VALUES (?, ?)', page, fragments);
}

export function deleteExcerpts(database: Database, page: number): void {
  database.run('DELETE FROM targets WHERE page = ?', page);
  const range = [page * IDS_PER_PAGE, (page + 1) * IDS_PER_PAGE - 1];
  for (const { id } of database.all<{ id: number }>(
    'DELETE FROM excerpts WHERE id BETWEEN ? AND ? RETURNING id',
    ...range,
  )) {
    database.run('DELETE FROM postings WHERE rowid = ?', id);
  }
}

/** The ids, from `first` to `last` and in order, of the excerpts that hold `term` at `level`. */
export function readPostings(
  database: Database,
  { term, isPrefix }: { term: string; isPrefix: boolean },
  level: number,
  [first, last]: [number, number],
): number[] {
  // The term is quoted, and stripped of quotes and spaces, so that no query can inject FTS5 syntax.
  const token = `"${level}${term.replace(/["'\\\s\0]/g, '')}"${isPrefix ? '*' : ''}`;
  return database.json(
    'SELECT json_group_array(rowid) FROM postings WHERE postings MATCH ? AND rowid BETWEEN ? AND ?',
    token,
    first,
    last,
  );
}

/** Long words are also stored backwards, so that a look-up by prefix finds the compounds that end in a term. */
export function reversedTerm(term: string): string {
  return `<${[...term].reverse().join('')}`;
}

function toPostings(excerpt: Excerpt, { title, metadata }: Page, nameTerms: (name: string) => string[]): string[] {
  const own = terms(excerptWords(excerpt));
  const frequencies = new Map<string, number>();
  const count = (all: string[], weight: number): void => {
    for (const term of all) frequencies.set(term, (frequencies.get(term) ?? 0) + weight);
  };
  count(own, lengthFactor(own.length, USUAL_LENGTH));
  count(nameTerms(title), TITLE_WEIGHT);
  for (const [depth, weight] of HEADING_WEIGHTS.entries()) count(nameTerms(excerpt.headings[depth] ?? ''), weight);
  count(keywordsOf(excerpt.headings[0] ?? ''), HEADING_WEIGHT);
  count(keywordsOf(excerpt.text.match(SHORT_CODE)?.join(' ') ?? ''), KEYWORD_WEIGHT);
  const heading = excerpt.nameEnd > 0 ? excerpt.headings[0] : undefined;
  const name = nameTerms(heading ?? (excerpt.start === 0 ? title : ''));
  const postings: string[] = [];
  const hasCompounds = COMPOUNDING.test(metadata.language ?? '');
  for (const [term, frequency] of frequencies) {
    const isName = name.length <= MAX_NAME_TERMS && name.includes(term);
    const level = isName ? NAME_LEVEL : LEVEL_LIMITS.findIndex((limit) => frequency < limit);
    postings.push(level + term);
    if (hasCompounds && term.length >= MIN_COMPOUND) postings.push(level + reversedTerm(term));
  }
  return postings;
}

/** The stop words of a heading or of code, where `with` or `this` may be the subject. */
function keywordsOf(text: string): string[] {
  return tokenize(text).flatMap(({ words }) => words.filter(isStopWord));
}

function isLinkList({ text, blocks }: Excerpt): boolean {
  const links = countLinks(text);
  return links >= Math.max(LINKS_IN_A_LIST, 0.8 * blocks.length + text.length / CHARACTERS_PER_LISTED_LINK);
}

type Block = Excerpt['blocks'][number];
type PackedBlock = [kind: Block['kind'], start: number, end: number, bodyStart: number, bodyEnd: number, rest: object];

/** JSON with each block as an array. As objects, the blocks would take a third of the index. */
function packExcerpt(excerpt: Excerpt): string {
  const blocks = excerpt.blocks.map(
    ({ kind, start, end, bodyStart, bodyEnd, ...rest }): PackedBlock => [kind, start, end, bodyStart, bodyEnd, rest],
  );
  return JSON.stringify({ ...excerpt, blocks });
}

export function unpackExcerpt(json: string): Excerpt {
  const excerpt = JSON.parse(json);
  excerpt.blocks = (excerpt.blocks as PackedBlock[]).map(
    ([kind, start, end, bodyStart, bodyEnd, rest]): Block => ({ kind, start, end, bodyStart, bodyEnd, ...rest }),
  );
  return excerpt;
}

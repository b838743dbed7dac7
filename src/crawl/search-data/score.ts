import { stemmer } from 'stemmer';
import {
  addCounts,
  countFrequencies,
  HEADING_WEIGHT,
  max,
  normalize,
  Scorer,
  sum,
  TITLE_WEIGHT,
} from '../../read/rank/bm25.js';
import { type Counts, RankQuery, type Tally } from '../../read/rank/query.js';
import { spellings, terms } from '../../read/rank/terms.js';

/** All that search data says of one page. */
export interface PageData {
  title: string;
  names: string[];
  sections: { name: string; text: string; stems?: string[] }[];
}

/** What a page's best section, its best name, all its names together and its title count for. */
const WEIGHTS = { section: 2, name: 1, allNames: 1, title: 0.5 };

/** Scores each page for a query. 0 means that it has none of its words. */
export function scoreListedPages(pages: PageData[], text: string): number[] {
  const query = new RankQuery(text);
  const tallyStems = stemCounter(query, text);
  const tallied = pages.map(({ title, names, sections }) => ({
    title: query.tally(title),
    names: names.map((name) => query.tally(name)).filter(({ counts }) => counts.size > 0),
    sections: sections.map(({ name, text, stems }) => ({
      heading: query.tally(name).counts,
      body: stems ? tallyStems(stems) : query.tally(text),
    })),
  }));
  const bodies = tallied.flatMap(({ sections }) => sections.map(({ body }) => body));
  const meanLength = sum(bodies.map(({ length }) => length)) / bodies.length;
  const named = tallied.map(({ title, names }) => highest([title, ...names].map(({ counts }) => counts)));
  const scorer = new Scorer(query, countFrequencies(bodies.length > 0 ? bodies.map(({ counts }) => counts) : named));
  return tallied.map(({ title, names, sections }, page) => {
    const sectionScores = sections.map(({ heading, body }) => {
      const around = addCounts(addCounts(new Map(), heading, HEADING_WEIGHT), title.counts, TITLE_WEIGHT);
      const score = scorer.bm25(addCounts(normalize(body, meanLength), around));
      return (2 * score + scorer.coverage(addCounts(around, body.counts))) / 3;
    });
    const nameScores = [title, ...names].map(({ counts, length }) =>
      scorer.nameScore({ counts: highest([counts, title.counts]), length }),
    );
    return (
      WEIGHTS.section * max(sectionScores) +
      WEIGHTS.name * max(nameScores) +
      WEIGHTS.allNames * scorer.bm25(named[page] ?? []) +
      WEIGHTS.title * scorer.nameScore(title)
    );
  });
}

/**
 * Counts a query's terms among words that another program has stemmed. Stemming a stem again may change it, so one also
 * counts if it is Porter's stem of a word of the query or, as Snowball's often are, a longer start of that word.
 */
function stemCounter(query: RankQuery, text: string): (stems: string[]) => Tally {
  const words = spellings(text).map((spelling) => ({
    word: spelling.toLowerCase(),
    porter: stemmer(spelling),
    counts: new Map(terms(spelling).flatMap((term) => [query.terms.get(term) ?? []].flat().map((id) => [id, 1]))),
  }));
  const known = new Map<string, Counts>();
  const countsOf = (stem: string): Counts => {
    let counts = known.get(stem);
    if (counts) return counts;
    const lower = stem.toLowerCase();
    const same = words.filter(
      ({ word, porter }) => lower === porter || (lower.length > porter.length && word.startsWith(lower)),
    );
    counts = highest([query.tally(stem).counts, ...same.map((word) => word.counts)]);
    known.set(stem, counts);
    return counts;
  };
  return (stems) => ({ counts: highest(stems.map(countsOf)), length: stems.length });
}

/** Each term's highest count. */
function highest(all: Counts[]): Counts {
  const result: Counts = new Map();
  for (const counts of all)
    for (const [term, count] of counts) result.set(term, Math.max(count, result.get(term) ?? 0));
  return result;
}

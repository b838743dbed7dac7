import { countLinks } from '../../markdown/link-syntax.js';
import { addCounts, countFrequencies, HEADING_WEIGHT, max, normalize, Scorer, sum, TITLE_WEIGHT } from './bm25.js';
import { type Excerpt, excerptWords } from './excerpts.js';
import { type LinkText, linkFragment, pageAddress } from './link-text.js';
import type { Counts, RankQuery, Tally } from './query.js';

/** A page, or as much of it as an index found. */
export interface ExcerptedPage {
  url: string;
  title: string;
  /** In page order. */
  excerpts: Excerpt[];
}

/** What ranking chooses from. */
export interface Corpus {
  pages: ExcerptedPage[];
  /** Links to these pages, from any page. */
  links?: LinkText[];
  /**
   * Given when the excerpts were picked from an index: how many excerpts that has, and how many of them hold each of
   * the query's `searchTerms`. A term that is left out is counted in the excerpts given.
   */
  statistics?: { excerpts: number; frequencies: Record<string, number> };
}

/** A shortlisted excerpt, with its own scores and those of its page and of the links to it. */
export interface Candidate {
  /** The index of the excerpt's page in the corpus. */
  source: number;
  excerpt: Excerpt;
  /** The query's terms in the excerpt's headings and its page's title, the nearest heading counting most. */
  context: Counts;
  /** The query's terms in the excerpt's text, normalised for length. */
  body: Counts;
  heading: Tally;
  title: Tally;
  /** BM25 of `body` and `context`. `pageScore` sums that over the page's best excerpts. */
  score: number;
  pageScore: number;
  /** For each anchor in the excerpt, how well the text of the links to it matches the query. */
  linked: { id: string; index: number; score: number }[];
  /** The best such score of a link to anywhere on the page. */
  pageLinked: number;
}

export interface Shortlist {
  candidates: Candidate[];
  scorer: Scorer;
  /** How many excerpts the corpus stands for. */
  size: number;
  /** For each page of the corpus, how much of the query its best excerpt covers. */
  pageCoverages: number[];
}

/** A word in a heading further out counts for this share of one in the heading below it. */
const HEADING_DECAY = 0.35;
/** A page's score sums its best excerpts' scores, each weighted by this share of the weight before. */
const PAGE_DECAY = 0.5;
const LINK_WEIGHT = 0.5;

/** The first stage of ranking: BM25 over whole excerpts, and the text of links, keep the best `limit` of them. */
export function shortlist({ pages, links = [], statistics }: Corpus, query: RankQuery, limit: number): Shortlist {
  const names = new Map<string, Tally>();
  const tallyName = (name: string): Tally => {
    const tally = names.get(name) ?? query.tally(name);
    names.set(name, tally);
    return tally;
  };
  const all = pages.flatMap(({ title, excerpts }, source) =>
    excerpts.map((excerpt) => {
      const context = addCounts(new Map(), tallyName(title).counts, TITLE_WEIGHT);
      for (const [depth, name] of excerpt.headings.entries()) {
        addCounts(context, tallyName(name).counts, HEADING_WEIGHT * HEADING_DECAY ** depth);
      }
      const tally = query.tally(excerptWords(excerpt));
      const [first] = excerpt.blocks;
      const lacksHeader = first?.kind === 'table' && first.bodyStart === first.start;
      const columns = tallyName(lacksHeader ? excerptWords({ text: first.opening ?? '' }) : '').counts;
      return { source, excerpt, context, columns, title: tallyName(title), tally: withColumns(tally, columns) };
    }),
  );
  // A column's name holds for every row, so in a long table it is a common word, and a row's own name outweighs it.
  const frequencies = countFrequencies(
    all.map(({ tally, context, columns }) => addCounts(addCounts(new Map(context), tally.counts), columns)),
  );
  if (statistics) applyStatistics(frequencies, statistics, query);
  const scorer = new Scorer(query, frequencies);
  const meanLength = sum(all.map(({ tally }) => tally.length)) / all.length;
  const inbound = scoreLinks(links, pages, query, scorer);

  const byPage = pages.map((): Candidate[] => []);
  const pageCoverages = pages.map(() => 0);
  for (const { source, excerpt, context, title, tally } of all) {
    const scores = inbound[source] as Map<string, number>;
    const linked = linkedPlaces(excerpt, scores, excerpt === pages[source]?.excerpts[0]);
    if (tally.counts.size + context.size + linked.length === 0) continue;
    const body = normalize(tally, meanLength);
    const score = scorer.bm25(addCounts(new Map(body), context));
    const heading = tallyName(excerpt.headings[0] ?? '');
    byPage[source]?.push({
      source,
      excerpt,
      context,
      body,
      heading,
      title,
      score,
      pageScore: 0,
      linked,
      pageLinked: 0,
    });
    pageCoverages[source] = Math.max(
      pageCoverages[source] ?? 0,
      scorer.coverage(addCounts(new Map(context), tally.counts)),
    );
  }
  for (const [source, own] of byPage.entries()) {
    const best = own.map(({ score }) => score).sort((a, b) => b - a);
    const pageScore = sum(best.slice(0, 5).map((score, place) => score * PAGE_DECAY ** place));
    const pageLinked = max([...(inbound[source]?.values() ?? [])]);
    for (const candidate of own) Object.assign(candidate, { pageScore, pageLinked });
  }
  return { candidates: topCandidates(byPage.flat(), limit), scorer, size: frequencies.total, pageCoverages };
}

/** The tally of table rows. If they hold a word of the query that the header lacks, the header's words count as theirs. */
export function withColumns(rows: Tally, columns: Counts): Tally {
  const isNamed = columns.size > 0 && [...rows.counts].some(([term, count]) => count >= 1 && !columns.has(term));
  return isNamed ? { ...rows, counts: addCounts(new Map(rows.counts), columns) } : rows;
}

function applyStatistics(
  frequencies: ReturnType<typeof countFrequencies>,
  statistics: NonNullable<Corpus['statistics']>,
  query: RankQuery,
): void {
  frequencies.total = Math.max(frequencies.total, statistics.excerpts);
  for (const [word, term] of query.terms) {
    const held = Object.hasOwn(statistics.frequencies, word) ? (statistics.frequencies[word] ?? 0) : 0;
    frequencies.documentFrequency[term] = Math.max(frequencies.documentFrequency[term] ?? 0, held);
    if (held > 0) query.used.add(term);
  }
}

/** For each page, the best score of the links to each of its fragments. The page's top is the empty fragment. */
function scoreLinks(
  links: LinkText[],
  pages: ExcerptedPage[],
  query: RankQuery,
  scorer: Scorer,
): Map<string, number>[] {
  const byAddress = new Map(pages.map(({ url }) => [pageAddress(url), new Map<string, number>()]));
  const byTarget = new Map<string, Map<string, number> | undefined>();
  for (const { url, text } of links) {
    const hash = url.indexOf('#');
    const target = hash < 0 ? url : url.slice(0, hash);
    if (!byTarget.has(target)) byTarget.set(target, byAddress.get(pageAddress(target)));
    const scores = byTarget.get(target);
    const score = scores ? scorer.nameScore(query.tally(text)) : 0;
    if (!scores || score === 0) continue;
    const fragment = linkFragment(url);
    scores.set(fragment, Math.max(scores.get(fragment) ?? 0, score));
  }
  return pages.map(({ url }) => byAddress.get(pageAddress(url)) ?? new Map());
}

function linkedPlaces({ anchors, start }: Excerpt, scores: Map<string, number>, isFirst: boolean): Candidate['linked'] {
  if (scores.size === 0) return [];
  // A link with no fragment counts for an excerpt near the top. The first one given may lie far down, if an index
  // picked it.
  const isTop = start < 200 || (isFirst && start < 1000);
  return [...anchors, ...(isTop ? [{ id: '', index: 0 }] : [])]
    .map(({ id, index }) => ({ id, index, score: scores.get(id) ?? 0 }))
    .filter(({ score }) => score > 0);
}

/** The best `limit`, in page order. An excerpt dense with links scores half: it matches much and answers little. */
function topCandidates(candidates: Candidate[], limit: number): Candidate[] {
  const best = max(candidates.map(({ score }) => score)) || 1;
  const ranked = candidates.map((candidate) => {
    const { score, linked, excerpt } = candidate;
    const isDenseWithLinks = countLinks(excerpt.text) + 1 > 0.8 * excerpt.blocks.length + excerpt.text.length / 250;
    return {
      candidate,
      value: (isDenseWithLinks ? 0.5 : 1) * (score / best) + LINK_WEIGHT * max(linked.map((place) => place.score)),
    };
  });
  const kept = new Set(
    ranked
      .sort((a, b) => b.value - a.value)
      .slice(0, limit)
      .map(({ candidate }) => candidate),
  );
  return candidates.filter((candidate) => kept.has(candidate));
}

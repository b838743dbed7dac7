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
   * For excerpts that were picked from a larger set: its size, and how many of its excerpts hold each of the query's
   * `searchTerms`. A term that is left out is counted in the excerpts given.
   */
  statistics?: { excerpts: number; frequencies: Record<string, number> };
}

/** An excerpt that is worth cutting into chunks, with what its page and the links to it say. */
export interface Candidate {
  /** Its page's place in the corpus. */
  source: number;
  excerpt: Excerpt;
  /** The query's terms in its headings and its page's title, the nearest counting most. */
  context: Counts;
  /** The query's terms in its text, normalised for length. */
  body: Counts;
  heading: Tally;
  title: Tally;
  /** BM25 of its text and context, and the same for its page's best excerpts. */
  score: number;
  pageScore: number;
  /** How well the links to each place in it match the query. */
  linked: { id: string; index: number; score: number }[];
  /** How well the best link to anywhere on its page does. */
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
/** A page scores by its best excerpts, each counting for this much of the one before. */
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
      return { source, excerpt, context, title: tallyName(title), tally: query.tally(excerptWords(excerpt)) };
    }),
  );
  const frequencies = countFrequencies(all.map(({ tally, context }) => addCounts(new Map(context), tally.counts)));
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
  // An index may have found only later excerpts of the page.
  const isTop = start < 200 || (isFirst && start < 1000);
  return [...anchors, ...(isTop ? [{ id: '', index: 0 }] : [])]
    .map(({ id, index }) => ({ id, index, score: scores.get(id) ?? 0 }))
    .filter(({ score }) => score > 0);
}

/** In page order. Lists of links match many words and answer little, so they must not crowd out the rest. */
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

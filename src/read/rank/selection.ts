import { Copies } from './copies.js';
import type { ScoredChunk } from './features.js';
import type { Passage } from './passages.js';
import { RunSet } from './run-set.js';
import { beginning, defaultValue, ending, readOn, restOfGroup, wholeUnit } from './surroundings.js';

export interface Selection {
  /** By the page's place in the corpus, best first; each page's passages best first too. */
  passages: Map<number, Passage[]>;
  /** The pages with a chunk that was good enough, but did not fit. */
  crowdedOut: Set<number>;
}

const MAX_TRIED = 300;
/**
 * How far below the best score a chunk may be. The margin narrows as the best chunk covers more of the query, and as
 * the result grows, so that a clear answer does not come with a whole budget of weak ones.
 */
const MARGIN = { widest: 7.5, coverage: 3.75, spent: 2 };
const SAME_PAGE = 0.35;
const USUAL_BUDGET = 9000;
/** The best hit comes as its whole entry, section or page if that takes up to this share of the length. */
const WHOLE_SHARE = 0.5;
const MAX_WHOLE = 3000;
/** Text around a hit has this share of its score, so that it comes after the hit where the two cannot be joined. */
const AROUND = 0.9;
const MAX_VERSIONS = 10;
/** How many characters the best hits read on, and back, with the length left over. */
const READ_ON = [1500, 800, 500];
const READ_BACK = [600, 300];

/** The chunks to choose from. */
export interface RankedChunks {
  /** In page order. */
  chunks: ScoredChunk[];
  /** The chunks that match the query, best first. */
  ranked: ScoredChunk[];
  /** Those of the corpus's pages. */
  urls: string[];
}

interface Hit {
  index: number;
  score: number;
}

/** Fills `maxLength` with the best chunks, each finished. Unless the match is weak, they come with the text around them. */
export function selectPassages({ chunks, ranked, urls }: RankedChunks, maxLength: number, isWeak: boolean): Selection {
  const copies = new Copies(chunks, urls);
  const result = new RunSet(chunks, copies, maxLength);
  const places = new Map(chunks.map((chunk, index) => [chunk, index]));
  const crowdedOut = new Set<number>();
  const seen = new Set<string>();
  const [best] = ranked;
  if (!best) return { passages: new Map(), crowdedOut };
  const coverage = Math.max(best.features.bestWording, best.features.linkText);
  const wholeLength = Math.min(WHOLE_SHARE * maxLength, MAX_WHOLE);
  const hits: Hit[] = [];
  const copiesOfBest: Hit[] = [];

  for (const each of interleavePages(ranked.slice(0, MAX_TRIED))) {
    const margin =
      MARGIN.widest -
      MARGIN.coverage * coverage ** 2 -
      (MARGIN.spent * result.spent) / Math.max(maxLength, USUAL_BUDGET);
    if (best.score - each.score > margin) continue;
    // A line of an index or of the contents is dropped when the best chunk is real text on another page.
    if (each.features.isNavigation && !best.features.isNavigation && best.candidate.source !== each.candidate.source)
      continue;
    if (isBareTitle(each) && ranked.length > 1) continue;
    const index = places.get(each) as number;
    const score = Math.max(coverage, 0.01) * Math.exp((each.score - best.score) / MARGIN.widest);
    const key = copies.keyOf(index);
    if (hits[0] && key === copies.keyOf(hits[0].index)) copiesOfBest.push({ index, score });
    if (seen.has(key)) continue;
    seen.add(key);
    const isFirst = hits.length === 0;
    if (!result.add(index, score)) {
      crowdedOut.add(each.candidate.source);
      continue;
    }
    hits.push({ index, score });
    result.addWhileFitting(ending(chunks, index), score * AROUND);
    result.addAll(beginning(chunks, index), score * AROUND);
    if (isFirst && !isWeak) result.addAll(wholeUnit(chunks, index, wholeLength), score * AROUND);
    result.addWhileFitting(isFirst ? restOfGroup(chunks, index) : result.gapsBeside(index), score);
    if (isFirst) result.addAll(defaultValue(chunks, index), score * AROUND);
  }
  for (const { index, score } of hits) result.addAll(defaultValue(chunks, index), score * AROUND);
  if (!isWeak) spendLeftover(result, chunks, hits);
  // A page that shares the best hit but not the text around it, as another version may, shows its own.
  const named = new Set(hits[0] && result.passageAt(hits[0].index)?.otherUrls);
  for (const { index, score } of isWeak ? [] : copiesOfBest.slice(0, MAX_VERSIONS)) {
    const { source, excerpt } = (chunks[index] as ScoredChunk).candidate;
    const isVersion = source !== best.candidate.source && excerpt.path === best.candidate.excerpt.path;
    if (!isVersion || named.has(urls[source] ?? '')) continue;
    const version = [index, ...ending(chunks, index), ...wholeUnit(chunks, index, wholeLength)];
    if (!result.addAll(version, score * AROUND)) crowdedOut.add(source);
    for (const url of result.passageAt(index)?.otherUrls ?? []) named.add(url);
  }
  const passages = result.byPage();
  for (const source of passages.keys()) crowdedOut.delete(source);
  return { passages, crowdedOut };
}

/** Lowers the rank of each page's later chunks a little, so that another page's good chunk is shown too. */
function interleavePages(ranked: ScoredChunk[]): ScoredChunk[] {
  const counts = new Map<number, number>();
  return ranked
    .map((each) => {
      const earlier = counts.get(each.candidate.source) ?? 0;
      counts.set(each.candidate.source, earlier + 1);
      return { each, value: each.score - SAME_PAGE * Math.log(1 + earlier) };
    })
    .sort((a, b) => b.value - a.value)
    .map(({ each }) => each);
}

/** Whether the chunk is the heading that opens a page, with no text under it. */
function isBareTitle({ candidate: { excerpt } }: ScoredChunk): boolean {
  return excerpt.start === 0 && excerpt.blocks.length === 1 && excerpt.blocks[0]?.kind === 'heading';
}

/** Reads on from the best hits, and then back. Each step finishes its sentence or block. */
function spendLeftover(result: RunSet, chunks: ScoredChunk[], hits: Hit[]): void {
  for (const [step, lengths] of [
    [1, READ_ON],
    [-1, READ_BACK],
  ] as const) {
    for (const [rank, { index, score }] of hits.slice(0, lengths.length).entries()) {
      for (const at of readOn(chunks, index, step, lengths[rank] ?? 0)) {
        if (!result.addAll([at, ...(step > 0 ? ending : beginning)(chunks, at)], score * AROUND)) break;
      }
    }
  }
}

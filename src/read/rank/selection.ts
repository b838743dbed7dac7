import type { ScoredChunk } from './features.js';
import type { Passage } from './passages.js';
import { RunSet } from './run-set.js';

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
/** The list or table that the best passage leads into, or is part of, comes whole up to this length. */
const MAX_COMPLETION = 500;

/** Fills `maxLength` with the best of `chunks`, which are in page order. `ranked` has those that match, best first. */
export function selectPassages(chunks: ScoredChunk[], ranked: ScoredChunk[], maxLength: number): Selection {
  const result = new RunSet(chunks, maxLength);
  const places = new Map(chunks.map((chunk, index) => [chunk, index]));
  const crowdedOut = new Set<number>();
  const seen = new Set<string>();
  const [best] = ranked;
  if (!best) return { passages: new Map(), crowdedOut };
  const coverage = Math.max(best.features.bestWording, best.features.linkText);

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
    const words = each.chunk.segments.map((segment) => segment.words).join('\n');
    const key = words.length < 100 ? `${each.candidate.excerpt.headings[0]}\n${words}` : words;
    if (seen.has(key)) continue;
    seen.add(key);
    const index = places.get(each) as number;
    const score = Math.max(coverage, 0.01) * Math.exp((each.score - best.score) / MARGIN.widest);
    if (!result.add(index, score)) crowdedOut.add(each.candidate.source);
    else
      for (const next of each === best ? completion(chunks, index) : result.gapsBeside(index)) result.add(next, score);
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

/** The other rows or items of a short table or list that the chunk is in, or that its colon announces. */
function completion(chunks: ScoredChunk[], index: number): number[] {
  const { candidate, chunk, features } = chunks[index] as ScoredChunk;
  const announces = /[:：]\s*$/.test(chunk.segments.at(-1)?.words.slice(-5) ?? '');
  const groupOf = (at: number): number | undefined =>
    chunks[at]?.candidate === candidate ? chunks[at]?.chunk.segments.at(-1)?.block.group?.start : undefined;
  const group = groupOf(announces ? index + 1 : index);
  if (group === undefined || features.isNavigation) return [];
  const members = [...chunks.keys()].filter((at) => at !== index && groupOf(at) === group);
  let length = 0;
  const fitting = members.filter((at) => {
    const { start, end } = (chunks[at] as ScoredChunk).chunk;
    length += end - start;
    return length <= MAX_COMPLETION;
  });
  const size = chunks[members[0] ?? index]?.chunk.segments.at(-1)?.block.group?.size ?? 0;
  return announces || fitting.length + 1 >= size ? fitting : [];
}

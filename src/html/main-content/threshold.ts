// The score from which a block is kept.
import { regionBits } from './features/names.js';
import type { PageStats } from './features/page-stats.js';

/** The threshold is `TOP_THRESHOLD` times the expected F1 to the `THRESHOLD_POWER`, with a floor. */
const TOP_THRESHOLD = 0.6;
const THRESHOLD_POWER = 2.5;
const LOWEST_THRESHOLD = 0.2;
const BY_READERS = regionBits('comments', 'reviews');

/**
 * A page's threshold falls with the F1 that the scores predict for it: where the model is unsure, a loss is likelier,
 * and a loss is worse than a stray line.
 */
export function pickThreshold(scores: Float32Array, sizes: Float32Array): number {
  let threshold = 0;
  let highest = 0;
  for (let round = 0; round < 5; round++) {
    let expected = 0;
    let hits = 0;
    let chosen = 0;
    for (let at = 0; at < scores.length; at++) {
      const score = scores[at] ?? 0;
      const size = sizes[at] ?? 0;
      highest = Math.max(highest, score);
      expected += score * size;
      if (score < threshold) continue;
      hits += score * size;
      chosen += size;
    }
    threshold = TOP_THRESHOLD * ((2 * hits) / (chosen + expected)) ** THRESHOLD_POWER;
  }
  // Without a floor, a long tail of unlikely blocks (reviews, small print) would lower the threshold until all were
  // kept.
  return Math.max(threshold, Math.min(LOWEST_THRESHOLD, highest / 2));
}

/**
 * For each row, the lowest that its threshold may be. Readers' comments and reviews can outweigh the text that they are
 * about, so outside a forum they get no benefit of the doubt.
 */
export function lowestThresholds({ rows, containers, hints, title }: PageStats): Float32Array {
  const lowest = new Float32Array(rows.length);
  if (hints.votes.forum > 0) return lowest;
  for (const { regions, first, end } of containers.all) {
    if (regions & BY_READERS && first > title && title >= 0 && lowest[first] === 0)
      lowest.fill(TOP_THRESHOLD, first, end);
  }
  return lowest;
}

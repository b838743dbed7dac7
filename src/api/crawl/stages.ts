import type { Crawler } from '../../crawl/crawler.js';
import { DEFAULT_PAGES, MAX_PAGES_WHEN_UNSURE } from './options.js';

/** From this confidence on, a match is taken for the answer, so that unread pages are not worth a word. */
export const SURE = 0.85;

/** A crawl ends after `pages` if its best match has this `confidence`. An early end asks for more, as less was seen. */
export interface Stage {
  pages: number;
  confidence: number;
}

const EARLY: Stage = { pages: 15, confidence: 0.99 };
const LATER: Stage[] = [DEFAULT_PAGES, 50, MAX_PAGES_WHEN_UNSURE].map((pages) => ({ pages, confidence: SURE }));

/** A caller who continues a crawl was not content with its best match, so that call does not end early. */
export function stagesOf(maxPages: number | undefined, isContinued: boolean): Stage[] {
  if (maxPages !== undefined) return [{ pages: maxPages, confidence: Number.POSITIVE_INFINITY }];
  return isContinued ? LATER : [EARLY, ...LATER];
}

/**
 * Reads and ranks stage by stage, until the match is sure or the crawl ends for another reason. `rankUpTo` reads until
 * the crawl has so many pages, within what is left of `timeLimit`, and ranks them all.
 */
export async function readUntilSure<Ranked extends { confidence: number }>(
  crawler: Crawler,
  stages: Stage[],
  timeLimit: number | undefined,
  rankUpTo: (pages: number, seconds: number | undefined) => Promise<Ranked>,
): Promise<Ranked> {
  const start = performance.now();
  let seconds = timeLimit;
  for (let index = 0; ; index++) {
    const { pages, confidence } = stages[index] as Stage;
    const ranked = await rankUpTo(pages, seconds);
    if (crawler.report.stopped !== 'max_pages' || index === stages.length - 1) return ranked;
    seconds = timeLimit && timeLimit - (performance.now() - start) / 1000;
    const isSure = ranked.confidence >= confidence;
    if (isSure || (timeLimit && (seconds ?? 0) <= 0)) {
      crawler.stop(isSure ? 'good_match' : 'time_limit');
      return ranked;
    }
  }
}

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LINK_WEIGHTS, LinkPriority } from '../../build/crawl/link-priority.js';
import { casesBySite, type Folders, Rates } from './cases.js';
import { simulateCrawl } from './crawl.js';
import { type Choice, fit, writeWeights } from './fit.js';

const PENALTY = 0.002;
const HUB_PRIOR = 6;
/** The rest of a frontier is too unlikely to move the weights. */
const MAX_OPTIONS = 150;

/**
 * Crawls with today's link weights, keeps the pages read for the other models, and fits the weights so that a page
 * with the answer leads the frontier. A second run refines them, since they decide which frontiers are seen.
 */
export function fitLinks(folders: Folders): void {
  const choices: Choice[] = [];
  const crawls: Record<string, string[]> = {};
  const rates = new Rates();
  const priority = new LinkPriority(undefined);
  for (const [site, manual, cases] of casesBySite(folders)) {
    for (const { question, query, style } of cases) {
      const { read, frontiers } = simulateCrawl(manual, query);
      crawls[`${site} ${query}`] = read;
      if (question.kind === 'none') continue;
      const wanted = new Set(question.pages.map((path) => `${manual.origin}/${path}`));
      rates.add(
        `A page with the answer was read, ${style}`,
        read.some((url) => wanted.has(url)),
      );
      for (const frontier of frontiers) {
        const options = frontier
          // A hub is read for its links, whatever its own text says.
          .filter(([, { prior }]) => prior < HUB_PRIOR)
          .map(([url, rating]) => ({ rating, score: priority.score(rating), isRight: wanted.has(url) }))
          .sort((a, b) => b.score - a.score)
          .filter(({ isRight }, place) => isRight || place < MAX_OPTIONS)
          .map(({ rating, isRight }) => ({ features: rating.evidence?.features ?? {}, offset: rating.prior, isRight }));
        choices.push({ site, options });
      }
    }
  }
  writeFileSync(join(folders.cache, 'crawls.json'), JSON.stringify(crawls));
  rates.print();
  writeWeights('crawl/link-priority.ts', 'LINK_WEIGHTS', fit(choices, Object.keys(LINK_WEIGHTS), PENALTY));
}

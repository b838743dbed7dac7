import { holdsAnswer } from '../../bench/support/questions.js';
import { MATCH_WEIGHTS } from '../../build/read/rank/confidence.js';
import { CHUNK_WEIGHTS } from '../../build/read/rank/features.js';
import { orderChunks } from '../../build/read/rank/order.js';
import { formatPassages } from '../../build/read/rank/passages.js';
import { type Ranking, toRanking } from '../../build/read/rank/rank.js';
import { Rates } from './cases.js';
import { type Choice, fit, fitWithoutEachSite, writeWeights } from './fit.js';
import { BUDGET, type Trial } from './trials.js';

const CHUNK_PENALTY = 0.002;
const MATCH_PENALTY = 0.0005;
const MAX_OPTIONS = 100;
/** What a chunk costs besides its words. */
const LABEL_LENGTH = 120;
/** A missed warning counts for this many false ones. */
const UNANSWERABLE_WEIGHT = 1.5;

/** Fits the chunk weights and then the weak-match weights, and prints rates that are cross-validated by site. */
export function fitPassages(trials: Trial[]): void {
  const chunkNames = Object.keys(CHUNK_WEIGHTS);
  const chunkChoices = trials.filter(({ isUnanswerable }) => !isUnanswerable).map(toChunkChoice);
  const chunkWeights = fitWithoutEachSite(chunkChoices, chunkNames, CHUNK_PENALTY);
  const matchNames = Object.keys(MATCH_WEIGHTS);
  const rates = new Rates();

  Object.assign(MATCH_WEIGHTS, Object.fromEntries(matchNames.map((name) => [name, 0])));
  const matchChoices = trials.flatMap((trial): Choice[] => {
    Object.assign(CHUNK_WEIGHTS, chunkWeights.get(trial.site));
    trial.scores.ranked = orderChunks(
      trial.scores.chunks,
      trial.heads.map(({ url }) => url),
    );
    const isAnswered = !trial.isUnanswerable && answers(rank(trial), trial);
    if (!isAnswered && !trial.isUnanswerable) return [];
    const options = [
      { features: trial.scores.match, isRight: isAnswered },
      { features: {}, isRight: !isAnswered },
    ];
    return [{ site: trial.site, options, weight: isAnswered ? 1 : UNANSWERABLE_WEIGHT }];
  });
  const matchWeights = fitWithoutEachSite(matchChoices, matchNames, MATCH_PENALTY);
  for (const trial of trials) {
    Object.assign(MATCH_WEIGHTS, matchWeights.get(trial.site));
    const ranking = rank(trial);
    const name = `${trial.setting}, ${trial.style}`;
    if (trial.isUnanswerable) rates.add(`${name}: weak, of the unanswerable`, ranking.weakMatch);
    else rates.add(`${name}: answered`, answers(ranking, trial));
    if (!trial.isUnanswerable && answers(ranking, trial))
      rates.add(`${name}: weak, of the answered`, ranking.weakMatch);
  }
  rates.print();
  writeWeights('read/rank/features.ts', 'CHUNK_WEIGHTS', fit(chunkChoices, chunkNames, CHUNK_PENALTY));
  writeWeights('read/rank/confidence.ts', 'MATCH_WEIGHTS', fit(matchChoices, matchNames, MATCH_PENALTY));
}

/** The offset makes the score a chance for each character, since a long chunk takes the room of several short ones. */
function toChunkChoice({ site, scores, question }: Trial): Choice {
  const options = scores.ranked.map(({ chunk, candidate, features }) => {
    const words = [candidate.excerpt.path, ...chunk.segments.map((segment) => segment.words)].join(' ');
    const isRight = !features.isNavigation && holdsAnswer(words, question);
    return { features, isRight, offset: 0.5 * Math.log(chunk.length + LABEL_LENGTH) };
  });
  return { site, options: options.filter(({ isRight }, place) => isRight || place < MAX_OPTIONS) };
}

function rank({ scores, setting }: Trial): Ranking {
  // Over MCP the crawl's report takes a part of the budget.
  return toRanking(scores, setting === 'crawl' ? BUDGET - 300 : BUDGET);
}

function answers({ pages }: Pick<Ranking, 'pages'>, { question }: Trial): boolean {
  return holdsAnswer(formatPassages(pages.flatMap(({ passages }) => passages)), question);
}

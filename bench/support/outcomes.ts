import { estimateTokenCount } from 'tokenx';
import { quantile } from './measure.js';
import type { SiteQuestion } from './questions.js';

/** What one call gave and cost. */
export interface Outcome {
  question: SiteQuestion;
  text: string;
  isAnswered: boolean;
  /** Every request that the site saw, for robots.txt and missing files too. */
  requests: number;
}

/** The headings of `summarize`'s cells. */
export const OUTCOME_COLUMNS = [
  'Answered',
  'Weak, of unanswerable',
  'Weak, of answered',
  'Requests: median, mean',
  'Tokens: median, mean',
];

export function isWeak({ text }: Outcome): boolean {
  return /^(?:Weak match|No passage)/.test(text);
}

/** Costs are over all calls, misses and unanswerable questions too. Tokens are tokenx's estimate. */
export function summarize(outcomes: Outcome[]): string[] {
  const answerable = outcomes.filter(({ question }) => question.kind !== 'none');
  const unanswerable = outcomes.filter(({ question }) => question.kind === 'none');
  return [
    rate(answerable.map(({ isAnswered }) => isAnswered)),
    rate(unanswerable.map(isWeak)),
    rate(answerable.filter(({ isAnswered }) => isAnswered).map(isWeak)),
    medianAndMean(outcomes.map(({ requests }) => requests)),
    medianAndMean(outcomes.map(({ text }) => estimateTokenCount(text))),
  ];
}

export function rate(results: boolean[]): string {
  const count = results.filter(Boolean).length;
  return `${count} of ${results.length} (${Math.round((100 * count) / (results.length || 1))}%)`;
}

function medianAndMean(values: number[]): string {
  const mean = values.reduce((total, value) => total + value, 0) / values.length;
  return `${quantile(values, 0.5)}, ${Math.round(mean)}`;
}

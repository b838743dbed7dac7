// A floor under the ranker, on a made-up manual that no weight was fitted on. The questions are model-labelled.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatPassages } from '../../src/read/rank/passages.js';
import { scorePages, toRanking } from '../../src/read/rank/rank.js';
import { markdown } from './pages.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/ranking/${name}`, import.meta.url), 'utf8');
const pages = fixture('manual.md')
  .split(/^(?=# )/m)
  .map((text, index) => ({ ...markdown(text, { title: /# (.*)/.exec(text)[1] }), url: `http://x.test/${index}` }));
const questions = JSON.parse(fixture('questions.json'));

/** The budget has room for about two of the manual's 45 passages. */
function ask(queryOf) {
  const outcomes = questions.map((question) => {
    const { pages: found, weakMatch } = toRanking(scorePages(pages, queryOf(question), 450), 450);
    const text = formatPassages(found.flatMap(({ passages }) => passages));
    return { ...question, weakMatch, isAnswered: Boolean(question.answer) && text.includes(question.answer) };
  });
  return {
    answered: outcomes.filter(({ isAnswered }) => isAnswered).length,
    falseWarnings: outcomes.filter(({ isAnswered, weakMatch }) => isAnswered && weakMatch).length,
    missedWarnings: outcomes.filter(({ answer, weakMatch }) => !answer && !weakMatch).length,
  };
}

test.each([
  ['as typed', ({ query }) => query, 16, 3],
  ['with a second wording', ({ query, wording }) => `${query} | ${wording}`, 21, 1],
])('of 22 questions %s, enough are answered, and the 6 with no answer are weak', (_name, queryOf, floor, ceiling) => {
  const { answered, falseWarnings, missedWarnings } = ask(queryOf);
  expect(answered).toBeGreaterThanOrEqual(floor);
  expect(falseWarnings).toBeLessThanOrEqual(ceiling);
  expect(missedWarnings).toBe(0);
});

// The quality floor: it fails when a change to the features, the model or the rules selects worse.
import { expect, test } from 'vitest';
import { extract } from '../../build/html/extract.js';
import { scoreMarkdown } from '../../training/score.js';
import { QUALITY_PAGES } from './model-corpus.js';

const scores = QUALITY_PAGES.map(({ name, html, url, truth }) => ({
  name,
  ...scoreMarkdown(extract(html, { url }).markdown, truth),
}));

test.each(scores)('$name keeps its content and little else', ({ precision, recall }) => {
  expect(recall).toBeGreaterThan(0.98);
  expect(precision).toBeGreaterThan(0.8);
});

test('the mean F1 stays above its floor', () => {
  expect(scores.reduce((sum, { f1 }) => sum + f1, 0) / scores.length).toBeGreaterThan(0.96);
});

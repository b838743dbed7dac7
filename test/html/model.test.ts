import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { run as runBenchmark } from '../../bench/extraction.js';
import { extract } from '../../build/html/extract.js';
import { decodeFeature, encodeFeature, TOP_CODE } from '../../build/html/main-content/features/matrix.js';
import { FEATURE_NAMES } from '../../build/html/main-content/features/table.js';
import { currentModel, MODEL_FILE, Model, useModel } from '../../build/html/main-content/model.js';
import { goldenFeatures } from '../../training/golden.js';
import { scoreMarkdown } from '../../training/score.js';
import { tempFolder } from '../support/web.js';
import { QUALITY_PAGES, writeCorpus } from './model-corpus.js';

const train = (...args) => promisify(execFile)(process.execPath, ['--import', 'tsx', 'training/main.ts', ...args]);

test('the features are those that the model was trained on', () => {
  const recorded = JSON.parse(readFileSync(new URL('golden-features.json', MODEL_FILE), 'utf8'));
  const advice = 'The features have changed under the model. Retrain it: npm run train -- --corpus DIR';
  expect(goldenFeatures(currentModel()), advice).toEqual(recorded);
});

test('each feature has a name of its own', () => {
  expect(new Set(FEATURE_NAMES).size).toBe(FEATURE_NAMES.length);
});

test('feature codes keep the order of their values, and round toward zero', () => {
  const value = fc.float({ noNaN: true });
  const property = fc.property(value, value, (a, b) => {
    expect(encodeFeature(Math.min(a, b))).toBeLessThanOrEqual(encodeFeature(Math.max(a, b)));
    expect(encodeFeature(a)).toBeLessThanOrEqual(TOP_CODE);
    expect(Math.abs(decodeFeature(encodeFeature(a)))).toBeLessThanOrEqual(Math.abs(a));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('the model is under 1 MB, and one of another format or with other features is refused', () => {
  const bytes = readFileSync(MODEL_FILE);
  const stored = JSON.parse(bytes);
  expect(bytes.length).toBeLessThan(1_000_000);
  expect(() => new Model({ ...stored, format: 0 })).toThrow('made for another version');
  expect(() => new Model({ ...stored, features: stored.features.toReversed() })).toThrow('npm run train');
});

test('training learns its corpus, gives the same model for the same seed, and reports on every feature', async () => {
  const corpus = writeCorpus(tempFolder());
  const folders = [tempFolder(), tempFolder()];
  await Promise.all(folders.map((out) => train('--corpus', corpus, '--seed', '7', '--out', out)));
  const [first, second] = folders.map((out) => readFileSync(join(out, 'main-content.json'), 'utf8'));
  expect(first === second).toBe(true);
  const report = readFileSync(join(folders[0], 'report.md'), 'utf8');
  for (const name of FEATURE_NAMES) expect(report).toContain(`| \`${name}\` | `);

  useModel(new Model(JSON.parse(first)));
  onTestFinished(() => useModel(undefined));
  for (const { name, html, truth } of QUALITY_PAGES) {
    expect(scoreMarkdown(extract(html).markdown, truth).f1, name).toBeGreaterThan(0.85);
  }
});

test('training names a missing corpus', async () => {
  await expect(train('--corpus', tempFolder(), '--out', tempFolder())).rejects.toThrow('Give --corpus a folder');
});

test('the extraction benchmark prints each of its tables and draws its chart', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const chart = join(tempFolder(), 'chart.svg');
  await runBenchmark({ corpus: writeCorpus(tempFolder()), sample: '3', chart });
  const output = log.mock.calls.join('\n');
  expect(output).toMatch(/\| all \| 3 \| [01]\.\d{4} \|/);
  for (const heading of ['CPU time', 'Four-word runs', 'Multilingual']) expect(output).toContain(heading);
  expect(output).not.toContain('NaN');
  expect(readFileSync(chart, 'utf8')).toContain('Readability');
}, 180_000);

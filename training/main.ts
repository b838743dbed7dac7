// Retrains the main-content model: npm run train -- --corpus DIR [--seed N] [--out DIR]
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { messageOf } from '../build/core/errors.js';
import { MODEL_FILE, Model } from '../build/html/main-content/model.js';
import { readMultilingual, readWcxb } from './corpus.js';
import { examplesOf } from './examples.js';
import { goldenFeatures } from './golden.js';
import { formatReport } from './report.js';
import { train } from './train.js';

function main(): void {
  const modelFile = fileURLToPath(MODEL_FILE);
  const { values } = parseArgs({
    options: {
      corpus: { type: 'string' },
      seed: { type: 'string', default: '1' },
      out: { type: 'string', default: dirname(modelFile) },
    },
  });
  const { corpus, seed, out } = values;
  if (!corpus) throw new Error('No corpus was given. Run: npm run train -- --corpus DIR');
  if (!/^\d{1,9}$/.test(seed)) throw new Error(`--seed must be a whole number, not "${seed}".`);
  mkdirSync(out, { recursive: true });
  const examples = examplesOf(readWcxb(corpus), readMultilingual(corpus));
  console.error(`Training on ${examples.length} pages.`);
  const { model, importance } = train(examples, Number(seed));
  writeFileSync(join(out, basename(modelFile)), `${JSON.stringify(model)}\n`);
  writeFileSync(join(out, 'golden-features.json'), `${JSON.stringify(goldenFeatures(new Model(model)), null, 1)}\n`);
  writeFileSync(join(out, 'report.md'), formatReport(importance, examples.length, Number(seed)));
  console.error(`Wrote the model, its golden features and the training report to ${out}.`);
}

try {
  main();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 2;
}

import { BoostedTrees, type Trees } from '../build/html/main-content/boosted-trees.js';
import { applyLexicon, type StoredLexicon } from '../build/html/main-content/features/lexicon.js';
import {
  addScoreFeatures,
  buildFeatures,
  FEATURE_NAMES,
  FIRST_STAGE_COLUMNS,
} from '../build/html/main-content/features/table.js';
import { MODEL_FORMAT, type StoredModel, toScores } from '../build/html/main-content/model.js';
import { boost } from './boosting.js';
import { foldOf } from './corpus.js';
import type { Example } from './examples.js';
import { learnLexicons } from './lexicon.js';
import { seededRandom } from './random.js';
import { type PageMatrix, toTrainingSet } from './training-set.js';

export interface Trained {
  model: StoredModel;
  /** For each feature, how much its tests lowered the loss. */
  importance: Float64Array;
}

/** The first stage is the mean of this many models, each trained without one fold of the sites. */
const BAGS = 3;
const SAMPLING = { columnsTried: 36, thresholdsTried: 12, sampleRows: 16_000 };
const FIRST_STAGE = { trees: 140, learningRate: 0.16, penalty: 15 };
const SECOND_STAGE = { trees: 100, learningRate: 0.07, penalty: 60 };

function meanOf(bags: Trees[]): Trees {
  return {
    columns: bags.flatMap(({ columns }) => columns),
    thresholds: bags.flatMap(({ thresholds }) => thresholds),
    passRates: bags.flatMap(({ passRates }) => passRates),
    leaves: bags.flatMap(({ leaves }) => leaves.map((leaf) => Math.round(leaf / bags.length))),
  };
}

/** The second stage learns from the scores of first-stage trees that never saw the site, as it will meet them in use. */
function fitStages(pages: PageMatrix[], seed: number, importance: Float64Array): [Trees, Trees] {
  const random = seededRandom(seed);
  const columns = [...FEATURE_NAMES.keys()];
  const first = { ...SAMPLING, ...FIRST_STAGE, columns: columns.filter((column) => column < FIRST_STAGE_COLUMNS) };
  // The second stage's own features are listed three times, so that they are tried more often.
  const own = columns.filter((column) => column >= FIRST_STAGE_COLUMNS);
  const second = [...columns, ...own, ...own];
  const bagOf = pages.map(({ domain }) => foldOf(domain, BAGS, 'stage'));
  const bags = Array.from({ length: BAGS }, (_, bag) => {
    const others = pages.filter((_, at) => bagOf[at] !== bag);
    return boost(toTrainingSet(others), first, random, importance);
  });
  const models = bags.map((trees) => new BoostedTrees(trees));
  pages.forEach(({ stats, matrix, margins }, at) => {
    models[bagOf[at]].addTo(margins, matrix);
    addScoreFeatures(stats, matrix, toScores(margins, matrix.rows));
  });
  return [
    meanOf(bags),
    boost(toTrainingSet(pages), { ...SAMPLING, ...SECOND_STAGE, columns: second }, random, importance),
  ];
}

/** Likewise, the trees learn from what a lexicon makes of sites that it has not seen. */
function prepare(examples: Example[]): { pages: PageMatrix[]; lexicon: StoredLexicon } {
  const lexicons = learnLexicons(examples);
  const pages = examples.map((example) => {
    applyLexicon(example.stats, lexicons.without(example.domain));
    const matrix = buildFeatures(example.stats);
    return { ...example, matrix, margins: new Int32Array(matrix.stride) };
  });
  return { pages, lexicon: lexicons.whole };
}

export function train(examples: Example[], seed: number): Trained {
  const { pages, lexicon } = prepare(examples);
  const importance = new Float64Array(FEATURE_NAMES.length);
  const stages = fitStages(pages, seed, importance);
  return {
    model: { format: MODEL_FORMAT, features: FEATURE_NAMES, lexicon, stages },
    importance,
  };
}

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { packageFile } from '../../core/package-files.js';
import { BoostedTrees, type Trees, toProbability } from './boosted-trees.js';
import { applyLexicon, type Lexicon, loadLexicon, type StoredLexicon } from './features/lexicon.js';
import type { FeatureMatrix } from './features/matrix.js';
import type { PageStats } from './features/page-stats.js';
import { addScoreFeatures, buildFeatures, FEATURE_NAMES } from './features/table.js';

/** The version of the model file's layout. Raise it whenever that layout changes. */
export const MODEL_FORMAT = 2;
export const MODEL_FILE = packageFile('model/main-content.json');

/** The content of the model file, which training writes. */
export interface StoredModel {
  format: number;
  /** The names of the columns that the model was trained on. */
  features: string[];
  lexicon: StoredLexicon;
  /** The first stage scores each block alone. The second corrects that score from the scores around it. */
  stages: [Trees, Trees];
}

export interface Prediction {
  /** For each row, the probability that it is main content. */
  scores: Float32Array;
  matrix: FeatureMatrix;
  /** For each block, its row, or -1. */
  rowOfBlock: Int32Array;
}

export function toScores(margins: Int32Array, rows: number): Float32Array {
  return new Float32Array(margins.subarray(0, rows)).map(toProbability);
}

export class Model {
  readonly #lexicon: Lexicon;
  readonly #first: BoostedTrees;
  readonly #second: BoostedTrees;

  constructor({ format, features, lexicon, stages }: StoredModel) {
    if (format !== MODEL_FORMAT || features.join() !== FEATURE_NAMES.join()) {
      throw new Error(
        `${fileURLToPath(MODEL_FILE)} was made for another version of webtrawl. Reinstall, or run npm run train.`,
      );
    }
    this.#lexicon = loadLexicon(lexicon);
    this.#first = new BoostedTrees(stages[0]);
    this.#second = new BoostedTrees(stages[1]);
  }

  predict(page: PageStats): Prediction {
    applyLexicon(page, this.#lexicon);
    const matrix = buildFeatures(page);
    const margins = new Int32Array(matrix.stride);
    this.#first.addTo(margins, matrix);
    addScoreFeatures(page, matrix, toScores(margins, matrix.rows));
    this.#second.addTo(margins, matrix);
    return { scores: toScores(margins, matrix.rows), matrix, rowOfBlock: page.rowOfBlock };
  }

  /** For each feature, the log-odds that it adds to one row's score. */
  attribute(matrix: FeatureMatrix, row: number): Float64Array {
    const effects = new Float64Array(matrix.columns);
    this.#first.attribute(effects, matrix, row);
    this.#second.attribute(effects, matrix, row);
    return effects;
  }
}

let current: Model | undefined;

export function currentModel(): Model {
  current ??= new Model(JSON.parse(readFileSync(MODEL_FILE, 'utf8')));
  return current;
}

/** Puts another model in place of the shipped one, so that cross-validation measures the real output. */
export function useModel(model: Model | undefined): void {
  current = model;
}

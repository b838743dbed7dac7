import { FeatureMatrix } from '../build/html/main-content/features/matrix.js';
import { FEATURE_NAMES } from '../build/html/main-content/features/table.js';
import type { TrainingSet } from './boosting.js';
import type { Example } from './examples.js';

/** An example with its features, and the margins that earlier trees gave its rows. */
export interface PageMatrix extends Example {
  matrix: FeatureMatrix;
  margins: Int32Array;
}

/** Lighter rows are sampled, and weigh this much when drawn. */
const LIGHTEST = 2;

function drawRows(weights: number[]): number[] {
  // Multiples of the golden ratio spread evenly over [0, 1), which samples without a random state.
  return [...weights.keys()].filter((row) => weights[row] > ((row * 0.618034) % 1) * LIGHTEST);
}

/** Joins the rows of all pages into one matrix. */
export function toTrainingSet(pages: PageMatrix[]): TrainingSet {
  const drawn = pages.map(({ weights }) => drawRows(weights));
  const matrix = new FeatureMatrix(drawn.flat().length, FEATURE_NAMES.length);
  const set = {
    matrix,
    labels: new Float32Array(matrix.rows),
    weights: new Float32Array(matrix.rows),
    margins: new Int32Array(matrix.stride),
  };
  let first = 0;
  pages.forEach((page, index) => {
    const rows = drawn[index];
    rows.forEach((row, at) => {
      set.labels[first + at] = page.labels[row];
      set.weights[first + at] = Math.max(page.weights[row], LIGHTEST);
      set.margins[first + at] = page.margins[row];
    });
    for (let column = 0; column < matrix.columns; column++) {
      const start = column * matrix.stride + first;
      for (let at = 0; at < rows.length; at++) matrix.codes[start + at] = page.matrix.code(column, rows[at]);
    }
    first += rows.length;
  });
  return set;
}

// Gradient boosting of oblivious trees, on the product's own 7-bit feature codes.
import {
  BoostedTrees,
  DEPTH,
  LEAF_SCALE,
  LEAVES,
  type Trees,
  toProbability,
} from '../build/html/main-content/boosted-trees.js';
import { type FeatureMatrix, TOP_CODE } from '../build/html/main-content/features/matrix.js';
import type { Random } from './random.js';

export interface TrainingSet {
  matrix: FeatureMatrix;
  /** From 0 to 1. */
  labels: Float32Array;
  weights: Float32Array;
  /** Where boosting starts from. It is updated as trees are added. */
  margins: Int32Array;
}

export interface BoostingOptions {
  trees: number;
  learningRate: number;
  /** The columns that may be tested, and how many of them are tried for each test. */
  columns: number[];
  columnsTried: number;
  /** How many thresholds are tried for a column. Few random ones keep a tree from fitting one site. */
  thresholdsTried: number;
  /** About how many rows choose each tree's tests. */
  sampleRows: number;
  /** The L2 penalty, which pulls a leaf with little data toward its parent. */
  penalty: number;
}

/** Rows drawn for one tree, with their weighted gradients and Hessians, and the node that each has reached. */
interface Sample {
  count: number;
  rows: Int32Array;
  gradients: Float32Array;
  hessians: Float32Array;
  nodes: Uint8Array;
}

interface Split {
  column: number;
  threshold: number;
  gain: number;
}

const CODES = TOP_CODE + 1;
const MAX_MARGIN = 12 * LEAF_SCALE;
/** The probability for each margin from `-MAX_MARGIN` on, since `Math.exp` would take a third of the time. */
const PROBABILITIES = Float32Array.from({ length: 2 * MAX_MARGIN + 1 }, (_, at) => toProbability(at - MAX_MARGIN));

class Booster {
  readonly #set: TrainingSet;
  readonly #options: BoostingOptions;
  readonly #random: Random;
  readonly #gradients: Float32Array;
  readonly #hessians: Float32Array;
  readonly #sample: Sample;
  /** For each node and code, the sum of gradients and then of Hessians. */
  readonly #histogram = new Float32Array(LEAVES * CODES);

  constructor(set: TrainingSet, options: BoostingOptions, random: Random) {
    const { rows } = set.matrix;
    this.#set = set;
    this.#options = options;
    this.#random = random;
    this.#gradients = new Float32Array(rows);
    this.#hessians = new Float32Array(rows);
    this.#sample = {
      count: 0,
      rows: new Int32Array(rows),
      gradients: new Float32Array(rows),
      hessians: new Float32Array(rows),
      nodes: new Uint8Array(rows),
    };
  }

  /** Fits one more tree, and adds it to the margins. */
  grow(): Trees & { gains: number[] } {
    this.#drawSample(this.#updateGradients());
    const splits = Array.from({ length: DEPTH }, (_, level) => this.#split(level));
    const tests = { columns: splits.map(({ column }) => column), thresholds: splits.map(({ threshold }) => threshold) };
    const tree = { ...tests, ...this.#fitLeaves(tests) };
    new BoostedTrees(tree).addTo(this.#set.margins, this.#set.matrix);
    return { ...tree, gains: splits.map(({ gain }) => gain) };
  }

  /** The derivatives of the cross-entropy. Returns the sum of the rows' priorities for sampling. */
  #updateGradients(): number {
    const { labels, weights, margins } = this.#set;
    let total = 0;
    for (let row = 0; row < labels.length; row++) {
      const score = PROBABILITIES[Math.max(-MAX_MARGIN, Math.min(margins[row], MAX_MARGIN)) + MAX_MARGIN];
      this.#gradients[row] = weights[row] * (labels[row] - score);
      this.#hessians[row] = weights[row] * score * (1 - score);
      total += Math.abs(this.#gradients[row]) + this.#hessians[row];
    }
    return total;
  }

  /** Rows that are already well fitted are seldom drawn, and weigh more when they are. */
  #drawSample(totalPriority: number): void {
    const sample = this.#sample;
    const step = totalPriority / this.#options.sampleRows;
    let credit = this.#random() * step;
    sample.count = 0;
    for (let row = 0; row < this.#gradients.length; row++) {
      const priority = Math.min(step, Math.abs(this.#gradients[row]) + this.#hessians[row]);
      credit += priority;
      if (credit < step) continue;
      credit -= step;
      sample.rows[sample.count] = row;
      sample.gradients[sample.count] = (this.#gradients[row] * step) / priority;
      sample.hessians[sample.count++] = (this.#hessians[row] * step) / priority;
    }
    sample.nodes.fill(0);
  }

  #split(level: number): Split {
    const { columns, columnsTried } = this.#options;
    const { count, rows, nodes } = this.#sample;
    let best: Split = { column: 0, threshold: TOP_CODE, gain: 0 };
    for (const column of columns) {
      if (this.#random() * columns.length >= columnsTried) continue;
      const split = this.#bestThreshold(column, 1 << level);
      if (split.gain > best.gain) best = split;
    }
    for (let at = 0; at < count; at++) {
      if (this.#set.matrix.code(best.column, rows[at]) > best.threshold) nodes[at] |= 1 << level;
    }
    return best;
  }

  #bestThreshold(column: number, nodeCount: number): Split {
    const { codes, stride } = this.#set.matrix;
    const { count, rows, nodes, gradients, hessians } = this.#sample;
    const { penalty, thresholdsTried } = this.#options;
    const sums = this.#histogram.fill(0, 0, 2 * nodeCount * CODES);
    const start = column * stride;
    for (let at = 0; at < count; at++) {
      const cell = 2 * (codes[start + rows[at]] * nodeCount + nodes[at]);
      sums[cell] += gradients[at];
      sums[cell + 1] += hessians[at];
    }
    const width = 2 * nodeCount;
    for (let cell = width; cell < width * CODES; cell++) sums[cell] += sums[cell - width];
    const totals = width * TOP_CODE;
    const best = { column, threshold: TOP_CODE, gain: 0 };
    for (let tried = 0; tried < thresholdsTried; tried++) {
      // A code that a row really has, or the one below it, so that rare values can be split off at either end.
      const threshold = Math.max(0, codes[start + rows[Math.floor(this.#random() * count)]] - (tried & 1));
      let gain = 0;
      for (let node = 0; node < width; node += 2) {
        const gradient = sums[totals + node];
        const hessian = sums[totals + node + 1];
        const lowGradient = sums[threshold * width + node];
        const lowHessian = sums[threshold * width + node + 1];
        gain +=
          lowGradient ** 2 / (lowHessian + penalty) +
          (gradient - lowGradient) ** 2 / (hessian - lowHessian + penalty) -
          gradient ** 2 / (hessian + penalty);
      }
      if (gain > best.gain) Object.assign(best, { threshold, gain });
    }
    return best;
  }

  /** A Newton step for each leaf, from all rows. Each level refines the value of the level above. */
  #fitLeaves(tests: Pick<Trees, 'columns' | 'thresholds'>): Pick<Trees, 'leaves' | 'passRates'> {
    const { matrix } = this.#set;
    const { penalty, learningRate } = this.#options;
    const indexes = Array.from({ length: LEAVES }, (_, leaf) => leaf);
    const leafOfRow = new Int32Array(matrix.stride);
    new BoostedTrees({ ...tests, passRates: [], leaves: indexes }).addTo(leafOfRow, matrix);
    const [gradients, hessians, counts] = [0, 1, 2].map(() => new Float64Array(LEAVES));
    for (let row = 0; row < matrix.rows; row++) {
      gradients[leafOfRow[row]] += this.#gradients[row];
      hessians[leafOfRow[row]] += this.#hessians[row];
      counts[leafOfRow[row]]++;
    }
    const sumWhere = (values: Float64Array, mask: number, bits: number): number => {
      let sum = 0;
      for (let leaf = 0; leaf < LEAVES; leaf++) if ((leaf & mask) === bits) sum += values[leaf];
      return sum;
    };
    let values = [0];
    for (let level = 0; level < DEPTH; level++) {
      const mask = (2 << level) - 1;
      values = [...values, ...values].map(
        (above, node) =>
          (sumWhere(gradients, mask, node) + penalty * above) / (sumWhere(hessians, mask, node) + penalty),
      );
    }
    return {
      leaves: values.map((value) => Math.round(value * learningRate * LEAF_SCALE)),
      passRates: tests.columns.map((_, level) =>
        Math.round((100 * sumWhere(counts, 1 << level, 1 << level)) / matrix.rows),
      ),
    };
  }
}

/** Fits trees to `set`, and adds the gain of each test to its column in `importance`. */
export function boost(set: TrainingSet, options: BoostingOptions, random: Random, importance: Float64Array): Trees {
  const booster = new Booster(set, options, random);
  const trees = Array.from({ length: options.trees }, () => booster.grow());
  for (const { columns, gains } of trees)
    for (const [level, column] of columns.entries()) importance[column] += gains[level];
  return {
    columns: trees.flatMap((tree) => tree.columns),
    thresholds: trees.flatMap((tree) => tree.thresholds),
    passRates: trees.flatMap((tree) => tree.passRates),
    leaves: trees.flatMap((tree) => tree.leaves),
  };
}

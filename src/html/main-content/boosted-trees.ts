import { type FeatureMatrix, TOP_CODE } from './features/matrix.js';

/** Every tree makes this many tests, so it has 64 leaves. */
export const DEPTH = 6;
export const LEAVES = 1 << DEPTH;
/** Leaves are stored as whole numbers, in this many parts of one unit of log-odds. */
export const LEAF_SCALE = 512;

/**
 * Oblivious trees: all nodes of a level make the same test, so a tree is a list of tests whose outcomes are the bits of
 * a leaf's index. That needs no branch, and one 32-bit operation tests four blocks.
 */
export interface Trees {
  /** For each test, the feature's column, and the code that the feature must exceed. */
  columns: number[];
  thresholds: number[];
  /** The percentage of training blocks that pass each test. Only explanations use it. */
  passRates: number[];
  leaves: number[];
}

const EACH_BYTE = 0x01010101;

export class BoostedTrees {
  readonly #trees: Trees;
  readonly #columns: Int32Array;
  /** For each test, a number that, added to four packed codes, sets the top bit of each code over the threshold. */
  readonly #addends: Int32Array;
  readonly #leaves: Int32Array;

  constructor(trees: Trees) {
    this.#trees = trees;
    this.#columns = new Int32Array(trees.columns);
    this.#addends = new Int32Array(trees.thresholds.map((threshold) => (TOP_CODE - threshold) * EACH_BYTE));
    this.#leaves = new Int32Array(trees.leaves);
  }

  /** Adds every tree's leaf to each block's margin, which is its log-odds times `LEAF_SCALE`. */
  addTo(margins: Int32Array, { quads, stride }: FeatureMatrix): void {
    for (let tree = 0; tree * DEPTH < this.#columns.length; tree++) this.#addTree(tree, margins, quads, stride >> 2);
  }

  /** The six tests are written out because a loop over them takes twice as long. */
  #addTree(tree: number, margins: Int32Array, quads: Int32Array, count: number): void {
    const columns = this.#columns;
    const addends = this.#addends;
    const leaves = this.#leaves;
    const test = tree * DEPTH;
    const leaf = tree * LEAVES;
    const start0 = (columns[test] as number) * count;
    const start1 = (columns[test + 1] as number) * count;
    const start2 = (columns[test + 2] as number) * count;
    const start3 = (columns[test + 3] as number) * count;
    const start4 = (columns[test + 4] as number) * count;
    const start5 = (columns[test + 5] as number) * count;
    const add0 = addends[test] as number;
    const add1 = addends[test + 1] as number;
    const add2 = addends[test + 2] as number;
    const add3 = addends[test + 3] as number;
    const add4 = addends[test + 4] as number;
    const add5 = addends[test + 5] as number;
    for (let quad = 0; quad < count; quad++) {
      const indexes =
        ((((quads[start0 + quad] as number) + add0) >>> 7) & 0x01010101) |
        ((((quads[start1 + quad] as number) + add1) >>> 6) & 0x02020202) |
        ((((quads[start2 + quad] as number) + add2) >>> 5) & 0x04040404) |
        ((((quads[start3 + quad] as number) + add3) >>> 4) & 0x08080808) |
        ((((quads[start4 + quad] as number) + add4) >>> 3) & 0x10101010) |
        ((((quads[start5 + quad] as number) + add5) >>> 2) & 0x20202020);
      const row = quad << 2;
      (margins[row] as number) += leaves[leaf + (indexes & 0xff)] as number;
      (margins[row + 1] as number) += leaves[leaf + ((indexes >>> 8) & 0xff)] as number;
      (margins[row + 2] as number) += leaves[leaf + ((indexes >>> 16) & 0xff)] as number;
      (margins[row + 3] as number) += leaves[leaf + (indexes >>> 24)] as number;
    }
  }

  /**
   * Adds to `effects` the log-odds that one block owes to each feature. A test is credited with the difference between
   * the block's leaf and the leaf of the other outcome, times how common that other outcome is.
   */
  attribute(effects: Float64Array, matrix: FeatureMatrix, row: number): void {
    const { columns, thresholds, passRates, leaves } = this.#trees;
    for (let first = 0; first < columns.length; first += DEPTH) {
      let leaf = (first / DEPTH) * LEAVES;
      for (let level = 0; level < DEPTH; level++) {
        if (matrix.code(columns[first + level] ?? 0, row) > (thresholds[first + level] ?? 0)) leaf |= 1 << level;
      }
      for (let level = 0; level < DEPTH; level++) {
        const passRate = (passRates[first + level] ?? 0) / 100;
        const difference = ((leaves[leaf] ?? 0) - (leaves[leaf ^ (1 << level)] ?? 0)) / LEAF_SCALE;
        (effects[columns[first + level] ?? 0] as number) +=
          difference * (leaf & (1 << level) ? 1 - passRate : passRate);
      }
    }
  }
}

export function toProbability(margin: number): number {
  return 1 / (1 + Math.exp(-margin / LEAF_SCALE));
}

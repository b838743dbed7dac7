import type { BlockReason } from './explained-block.js';
import type { Prediction } from './model.js';

/** Which of a page's blocks are main content, and why. */
export class BlockSelection {
  /** For each block, 1 if it is kept. */
  readonly kept: Uint8Array;
  /** For each block, the last step that changed its fate. */
  readonly reasons: BlockReason[];
  /** Absent for a page that is selected by rules alone. */
  prediction: Prediction | undefined = undefined;

  /** Every block starts out dropped, for `reason`. */
  constructor(blocks: number, reason: BlockReason) {
    this.kept = new Uint8Array(blocks);
    this.reasons = new Array<BlockReason>(blocks).fill(reason);
  }

  /** Keeps the blocks `[first, end)`. */
  keep(reason: BlockReason, first: number, end = first + 1): void {
    for (let at = first; at < end; at++) {
      if (this.kept[at] === 0) this.reasons[at] = reason;
      this.kept[at] = 1;
    }
  }

  drop(reason: BlockReason, at: number): void {
    this.kept[at] = 0;
    this.reasons[at] = reason;
  }
}

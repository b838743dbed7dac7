import type { Block } from '../blocks/block.js';

/** The blocks `[first, end)`. */
export interface RowRange {
  first: number;
  end: number;
}

/** Running totals over a page's blocks, so that the sum over any span takes one subtraction. */
export class PrefixSums {
  readonly total: number;
  readonly #running: Float64Array;

  /** `running` has a 0, and then the total after each block. */
  constructor(running: Float64Array) {
    this.#running = running;
    this.total = running[running.length - 1] as number;
  }

  /** The sum over `[first, end)`, which may reach past either end of the page. */
  over(first: number, end: number): number {
    const running = this.#running;
    return (running[Math.min(end, running.length - 1)] as number) - (running[Math.max(first, 0)] as number);
  }

  within({ first, end }: RowRange): number {
    return (this.#running[end] as number) - (this.#running[first] as number);
  }
}

export function sumEach<Thing>(things: readonly Thing[], measure: (thing: Thing, index: number) => number): PrefixSums {
  const running = new Float64Array(things.length + 1);
  for (let at = 0; at < things.length; at++)
    running[at + 1] = (running[at] as number) + measure(things[at] as Thing, at);
  return new PrefixSums(running);
}

/** Sums the length of the blocks' text: of all, or of those that are `kept`. */
export function sumLengths(blocks: Block[], kept?: Uint8Array): PrefixSums {
  return sumEach(blocks, ({ text }, at) => (!kept || kept[at] ? text.length : 0));
}

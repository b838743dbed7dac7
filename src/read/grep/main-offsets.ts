import type { MainView, Page } from '../../core/page.js';
import { lastAtOrBefore, lineEnd } from '../../core/page-text.js';

export type SharedBlock = MainView['blocks'][number];

/** The block of the main view that holds `index` of the whole one. */
export function sharedBlockAt(blocks: SharedBlock[], index: number): SharedBlock | undefined {
  const block = blocks[lastAtOrBefore(blocks, index, ([wholeStart]) => wholeStart)];
  return block && index < block[1] ? block : undefined;
}

/** Gives the function from an offset in a page's whole view to the same place in its main view. */
export function mainOffsets({ text, main }: Pick<Page, 'text' | 'main'>): (index: number) => number {
  const lineEnds = new Map<SharedBlock, [whole: number[], main: number[]]>();
  return (index) => {
    const block = main && sharedBlockAt(main.blocks, index);
    if (!block) return index;
    const [wholeStart, wholeEnd, mainStart, mainEnd] = block;
    if (wholeEnd - wholeStart === mainEnd - mainStart) return mainStart + index - wholeStart;
    // Indentation, list numbers and heading levels differ between the views, so places are counted from a line's end.
    const ends = lineEnds.get(block) ?? [
      lineEndsIn(text, wholeStart, wholeEnd),
      lineEndsIn(main.page.text, mainStart, mainEnd),
    ];
    lineEnds.set(block, ends);
    const line = lastAtOrBefore(ends[0], index - 1, Number) + 1;
    const [[wholeFrom, wholeTo], [from, to]] = [
      lineSpan(ends[0], line, wholeStart),
      lineSpan(ends[1], line, mainStart),
    ];
    return index === wholeFrom ? from : Math.max(from, to - (wholeTo - index));
  };
}

function lineEndsIn(text: string, start: number, end: number): number[] {
  const ends = [lineEnd(text, start)];
  for (let last = ends[0] as number; last < end - 1; ends.push(last)) last = lineEnd(text, last + 1);
  return ends;
}

function lineSpan(ends: number[], line: number, blockStart: number): [start: number, end: number] {
  const at = Math.min(line, ends.length - 1);
  return [(ends[at - 1] ?? blockStart - 1) + 1, ends[at] as number];
}

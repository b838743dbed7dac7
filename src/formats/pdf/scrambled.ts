import { groupIntoLines } from './lines.js';
import type { PdfLine, PdfRun } from './types.js';

/** Fewer lines say too little about the order that they were drawn in. */
const MIN_LINES = 8;
/** The share of lines that are torn, above which the drawing order is of no use. */
const MAX_TORN = 0.4;
/** The share of long lines that jump back up their own column, above which the drawing order is of no use. */
const MAX_JUMPS = 0.25;
// In font sizes.
const MIN_LONG_LINE = 11;
const MIN_JUMP = 6;
const MAX_BASELINE_SHIFT = 0.4;
const MAX_WORD_GAP = 0.8;

/** Top to bottom, each row from left to right. */
function inRows<Run extends PdfRun>(runs: Run[]): Run[][] {
  const rows: Run[][] = [];
  for (const run of runs.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (row?.[0] && run.y - row[0].y < MAX_BASELINE_SHIFT * run.size) row.push(run);
    else rows.push([run]);
  }
  return rows.map((row) => row.sort((a, b) => a.x - b.x));
}

/** How many lines are torn from the words just before them: only a word space parts the two. */
function countTorn(lines: PdfLine[]): number {
  const isTorn = (line: PdfLine, before: PdfLine | undefined): boolean =>
    before !== undefined && line.x > before.right - line.size / 4 && line.x - before.right < MAX_WORD_GAP * line.size;
  return inRows(lines).flatMap((row) => row.filter((line, index) => isTorn(line, row[index - 1]))).length;
}

function isScrambled(lines: PdfLine[]): boolean {
  if (lines.length >= MIN_LINES && countTorn(lines) > lines.length * MAX_TORN) return true;
  const long = lines.filter((line) => line.right - line.x > MIN_LONG_LINE * line.size);
  const jumps = long.filter((line, index) => {
    const before = long[index - 1] ?? line;
    return before.y - line.y > MIN_JUMP * line.size && line.x < before.right;
  });
  return jumps.length >= MIN_LINES && jumps.length > long.length * MAX_JUMPS;
}

/** A page's lines as drawn, or row by row if its words or lines were drawn in no order, as some OCR layers and converters do. */
export function unscrambleLines(lines: PdfLine[]): PdfLine[] {
  const upright = lines.filter((line) => line.rotation === 0);
  if (!isScrambled(upright)) return lines;
  const runs = upright.flatMap((line) => line.cells.flatMap((cell) => cell.runs));
  return inRows(runs)
    .flatMap(groupIntoLines)
    .concat(lines.filter((line) => line.rotation !== 0));
}

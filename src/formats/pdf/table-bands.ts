// Regroups a page's text by height alone, so that a table is found whatever the order in which its cells were drawn.
import { groupIntoCells } from './lines.js';
import { sliceRun } from './split-run.js';
import type { PdfCell, PdfLine, PdfRun } from './types.js';

export interface Extent {
  x: number;
  right: number;
}

/** One line of what may be a table's cell. */
export interface CellLine extends PdfCell {
  y: number;
  size: number;
  /** The cells of the page's lines that the entry was made from. */
  sources: PdfCell[];
  /** The entry's place in the drawing order. */
  order: number;
  /** The entry is a line of a column of running text. */
  isProse: boolean;
}

/** The entries on one baseline, from left to right. */
export interface Band {
  y: number;
  size: number;
  entries: CellLine[];
  /** The level rules between this band and the one above. */
  rulesAbove: Extent[];
}

// In font sizes.
const SAME_BAND = 0.4;
const MIN_NUMBER_GAP = 0.4;
const MIN_PROSE_WIDTH = 12;
const MAX_PROSE_LEADING = 2.2;
/** A cell seldom has this many long lines. */
const MIN_PROSE_LINES = 6;

/** A longer run is no row of a table, and stays whole. */
const MAX_CUT_LENGTH = 400;

export const HAS_LEADER = /(?:[.·] ?){5}|………/;
const NARROW_LETTERS = ' .,:;()ijlt';
const ONLY_DOTS = /^[\s.·…]*$/;
const CURRENCY = /^\p{Sc}$/u;
const BULLET = /^[•◦▪▫‣⁃∙\ue000-\uf8ff]$/;

export function overlaps(a: Extent, b: Extent): boolean {
  return a.x < b.right && b.x < a.right;
}

export function extentOf(parts: Extent[]): Extent {
  return {
    x: parts.reduce((least, part) => Math.min(least, part.x), Number.POSITIVE_INFINITY),
    right: parts.reduce((most, part) => Math.max(most, part.right), Number.NEGATIVE_INFINITY),
  };
}

/** Whether `text` is a figure, such as `$1,200`, `(4.5)` or `12%`, or the dash that stands for a missing one. */
export function isFigure(text: string): boolean {
  return /^[^\p{L}]*$/u.test(text) && /[\d–—-]/.test(text);
}

/** The parts of `run` that match `pattern`. A run does not say where its letters stand, so rough letter widths place them. */
function partsOf(run: PdfRun, pattern: RegExp): PdfRun[] {
  const { text, x, right, isMonospace } = run;
  if (text.length > MAX_CUT_LENGTH) return [run];
  const widthBefore = [0];
  let width = 0;
  for (const letter of text.split('')) {
    width += !isMonospace && NARROW_LETTERS.includes(letter) ? 0.5 : 1;
    widthBefore.push(width);
  }
  const at = (index: number): number => x + ((right - x) * (widthBefore[index] as number)) / width;
  return [...text.matchAll(pattern)].map(({ 0: { length }, index }) =>
    sliceRun(run, index, index + length, at(index), at(index + length)),
  );
}

export function wordsOf(entry: CellLine): PdfRun[] {
  return entry.runs.flatMap((run) => partsOf(run, /\S+/g));
}

/** The entries that `runs` make, in the place of `entry`. */
export function regroup(entry: CellLine, runs: PdfRun[]): CellLine[] {
  return groupIntoCells(runs).map((cell) => ({ ...entry, ...cell }));
}

/** Cuts an entry at dot leaders, which are dropped, and between figures that are set close. */
function cutEntry(entry: CellLine): CellLine[] {
  const hasLeader = HAS_LEADER.test(entry.text);
  if (entry.runs.length === 1 && !hasLeader) return [entry];
  const runs = hasLeader
    ? entry.runs
        .flatMap((run) => partsOf(run, /(?:[.·…] ?){3,}|(?:(?!(?:[.·…] ?){3}).)+/g))
        .filter((run) => !ONLY_DOTS.test(run.text))
    : entry.runs;
  const groups: PdfRun[][] = [];
  for (const [index, run] of runs.entries()) {
    const before = runs[index - 1];
    const isApart =
      !before || (isFigure(before.text) && isFigure(run.text) && run.x - before.right > MIN_NUMBER_GAP * run.size);
    if (isApart && !(before && run.text.startsWith('('))) groups.push([run]);
    else groups.at(-1)?.push(run);
  }
  return groups.length === 1 && !hasLeader ? [entry] : groups.flatMap((group) => regroup(entry, group));
}

/** The lines that were drawn one under another as a long stretch of running text. */
function findProse(lines: PdfLine[]): Set<PdfLine> {
  const flows: PdfLine[][] = [];
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1];
    const drop = above ? (line.y - above.y) / line.size : 0;
    const follows = above && line.cells.length === 1 && drop > 0.5 && drop < MAX_PROSE_LEADING && overlaps(above, line);
    // Text that goes on under a row's last cell is that cell's, and text that starts further left is not.
    if (follows && line.x > (above.cells.at(-1)?.x ?? 0) - 4 * line.size) flows.at(-1)?.push(line);
    else flows.push([line]);
  }
  const isLong = (line: PdfLine): boolean => line.right - line.x > MIN_PROSE_WIDTH * line.size;
  const prose = flows.filter((flow) => {
    const long = flow.filter(isLong);
    const runOn = long.filter((line) => !/^[\p{Lu}\p{N}]/u.test(line.text));
    return flow[0]?.cells.length === 1 && long.length >= MIN_PROSE_LINES && runOn.length >= long.length / 3;
  });
  // The short lines after the last long one may be a table's heading.
  return new Set(prose.flatMap((flow) => flow.slice(0, flow.findLastIndex(isLong) + 1)));
}

/** `leaders` are the cells that hold nothing but a dot leader. */
export function toEntries(lines: PdfLine[]): { entries: CellLine[]; leaders: CellLine[] } {
  const prose = findProse(lines);
  const entries: CellLine[] = [];
  const leaders: CellLine[] = [];
  for (const line of lines) {
    for (const cell of line.cells) {
      const { text, spans, x, right, runs } = cell;
      const whole = {
        text,
        spans,
        x,
        right,
        runs,
        y: line.y,
        size: line.size,
        sources: [cell],
        order: entries.length,
        isProse: prose.has(line),
      };
      const parts = cutEntry(whole);
      if (parts.length === 0) leaders.push(whole);
      for (const part of parts) entries.push(part);
    }
  }
  return { entries, leaders };
}

/** Whether two neighbours are one entry: a currency sign and its figure, a bullet and its item, or a broken word. */
function belongTogether(left: CellLine, right: CellLine): boolean {
  if (CURRENCY.test(left.text)) return isFigure(right.text);
  const gap = (right.x - left.right) / right.size;
  if (BULLET.test(left.text)) return gap < 2.5 && /^\p{L}/u.test(right.text);
  return /^[%)]+$/.test(right.text) ? gap < 2 && isFigure(left.text) : gap < 0.15;
}

function joinNeighbours(entries: CellLine[]): CellLine[] {
  const joined: CellLine[] = [];
  for (const entry of entries.sort((a, b) => a.x - b.x)) {
    const left = joined.at(-1);
    if (!left || left.runs.length > 50 || !belongTogether(left, entry)) joined.push(entry);
    else {
      const space = BULLET.test(left.text) || entry.x < left.right - entry.size ? ' ' : '';
      joined[joined.length - 1] = {
        ...left,
        text: left.text + space + entry.text,
        spans: [...left.spans, ...(space ? [{ text: space }] : []), ...entry.spans],
        runs: [...left.runs, ...entry.runs],
        sources: [...left.sources, ...entry.sources],
        right: Math.max(left.right, entry.right),
      };
    }
  }
  return joined;
}

/** `rules` are sorted from the top. */
export function toBands(entries: CellLine[], rules: (Extent & { y: number })[]): Band[] {
  const bands: Band[] = [];
  for (const entry of entries.toSorted((a, b) => a.y - b.y)) {
    const band = bands.at(-1);
    if (band && entry.y - band.y < SAME_BAND * Math.min(band.size, entry.size)) band.entries.push(entry);
    else bands.push({ y: entry.y, size: entry.size, entries: [entry], rulesAbove: [] });
  }
  let index = 0;
  for (const rule of rules) {
    while (index < bands.length && (bands[index] as Band).y - 0.3 * (bands[index] as Band).size < rule.y) index++;
    bands[index]?.rulesAbove.push(rule);
  }
  return bands.map((band) => ({ ...band, entries: joinNeighbours(band.entries) }));
}

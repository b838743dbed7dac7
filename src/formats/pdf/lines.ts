import { type Script, type StyledSpan, spaceBetween, spanText } from '../../markdown/spans.js';
import type { PdfCell, PdfLine, PdfRun } from './types.js';

// As shares of the font size.
const WORD_GAP = 0.15;
const CELL_GAP = 0.9;
const SAME_LINE_SHIFT = 0.55;
const SCRIPT_SIZE = 0.87;
const MIN_RISE = 0.2;
const MIN_FALL = 0.08;

const MAX_SCRIPT_LENGTH = 16;

/** The key that has the most weight among `items`. */
export function commonest<Item, Key>(
  items: Item[],
  keyOf: (item: Item) => Key,
  weightOf: (item: Item) => number,
): Key | undefined {
  const weights = new Map<Key, number>();
  let best: Key | undefined;
  let most = -1;
  for (const item of items) {
    const key = keyOf(item);
    const weight = (weights.get(key) ?? 0) + weightOf(item);
    weights.set(key, weight);
    if (weight > most) [best, most] = [key, weight];
  }
  return best;
}

export function joinCells(cells: PdfCell[]): PdfLine {
  const runs = cells.flatMap((cell) => cell.runs);
  const main = runs.reduce((longest, run) => (run.text.length > longest.text.length ? run : longest));
  const { y, size, font, isBold, isItalic, markedId, tag, followsSpace, rotation } = main;
  return {
    y,
    size,
    font,
    isBold,
    isItalic,
    markedId,
    tag,
    followsSpace,
    rotation,
    text: cells.map((cell) => cell.text).join(' '),
    spans: cells.flatMap(({ spans }, index) => (index > 0 ? [{ text: ' ' }, ...spans] : spans)),
    x: cells.reduce((least, cell) => Math.min(least, cell.x), main.x),
    right: cells.reduce((most, cell) => Math.max(most, cell.right), main.right),
    isMonospace:
      runs.every((run) => run.isMonospace || (runs.length > 1 && !/[\p{L}\p{N}]/u.test(run.text))) && main.isMonospace,
    hasOneFont: runs.every((run) => run.font === main.font || run.isMonospace),
    cells,
  };
}

export function isRightToLeft(text: string): boolean {
  return /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/.test(text);
}

/** TeX draws an accent and then the letter under it. */
const ACCENTS = new Map(
  [...'´`¨ˆ˜ˇ˘˚¯˙˝¸'].map((accent, index) => [
    accent,
    '\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0304\u0307\u030b\u0327'.charAt(index),
  ]),
);

/** Whether `run` is raised or lowered beside `base`. Ten to the sixth must not read as 106. */
function findScript(run: PdfRun, base: PdfRun | undefined): Script | undefined {
  if (!base || run.text.length > MAX_SCRIPT_LENGTH || !/[\p{L}\p{N})\]%.,”"]/u.test(base.text)) return undefined;
  const rise = (base.y - run.y) / base.size;
  if (run.size < SCRIPT_SIZE * base.size) return rise > MIN_RISE ? 'sup' : rise < -MIN_FALL ? 'sub' : undefined;
  // Some programs move digits off the line without making them smaller.
  const isMovedNumber =
    run.size <= base.size && /^[-−]?\d+$/.test(run.text) && Math.abs(run.x - base.right) < WORD_GAP * base.size;
  return isMovedNumber && Math.abs(rise) > MIN_RISE ? (rise > 0 ? 'sup' : 'sub') : undefined;
}

function startsWord(run: PdfRun, previous: PdfRun | undefined, gap: number): boolean {
  if (run.followsSpace || gap > WORD_GAP * Math.min(run.size, previous?.size ?? 0)) return true;
  // Text that overflows its table cell runs under the next cell's words.
  return gap < -run.size && run.size === previous?.size;
}

/** Runs that belong together, each with its distance from the one before. */
function toCell(members: { run: PdfRun; gap: number }[]): PdfCell {
  const runs = members.map(({ run }) => run);
  const spans: StyledSpan[] = [];
  let base: PdfRun | undefined;
  for (const [index, { run, gap }] of members.entries()) {
    const script = base
      ? findScript(run, base)
      : findScript(run, runs[index + 1]?.size === run.size ? undefined : runs[index + 1]);
    if (!script) base = run;
    const pieces = (run.spans ?? [{ text: run.text }]).map((span): StyledSpan => ({ ...span, script }));
    const [first, last] = [pieces[0], spans.at(-1)];
    const accent = last && gap < -0.2 * run.size ? ACCENTS.get(last.text.slice(-1)) : undefined;
    if (first && last && accent) {
      last.text = last.text.slice(0, -1);
      first.text = (first.text.charAt(0).replace('ı', 'i') + accent).normalize() + first.text.slice(1);
    } else if (last && startsWord(run, runs[index - 1], gap)) spans.push(spaceBetween(last, first));
    for (const piece of pieces) spans.push(piece);
  }
  const x = runs.reduce((least, run) => Math.min(least, run.x), Number.POSITIVE_INFINITY);
  const right = runs.reduce((most, run) => Math.max(most, run.right), Number.NEGATIVE_INFINITY);
  return { text: spanText(spans), spans, x, right, runs };
}

export function groupIntoCells(drawn: PdfRun[]): PdfCell[] {
  const backwards = commonest(
    drawn,
    (run) => isRightToLeft(run.text),
    (run) => run.text.length,
  );
  const runs = backwards ? drawn.toSorted((a, b) => b.x - a.x) : drawn;
  const groups: { x: number; right: number; members: { run: PdfRun; gap: number }[] }[] = [];
  for (const run of runs) {
    const group = groups.at(-1);
    const gap = !group ? 0 : backwards ? group.x - run.right : run.x - group.right;
    if (group && gap < CELL_GAP * Math.max(run.size, group.members.at(-1)?.run.size ?? 0)) {
      group.x = Math.min(group.x, run.x);
      group.right = Math.max(group.right, run.right);
      group.members.push({ run, gap });
    } else groups.push({ x: run.x, right: run.right, members: [{ run, gap: 0 }] });
  }
  return groups.map(({ members }) => toCell(members));
}

function continues(largest: PdfRun, previous: PdfRun, run: PdfRun): boolean {
  const size = Math.max(largest.size, run.size);
  if (run.rotation !== largest.rotation || Math.abs(run.y - largest.y) > SAME_LINE_SHIFT * size) return false;
  return run.x > previous.x - size || isRightToLeft(previous.text + run.text);
}

/** Groups runs into lines, in the order that they were drawn. */
export function groupIntoLines(runs: PdfRun[]): PdfLine[] {
  const groups: { largest: PdfRun; runs: PdfRun[] }[] = [];
  for (const run of runs) {
    const group = groups.at(-1);
    const previous = group?.runs.at(-1);
    if (group && previous && continues(group.largest, previous, run)) {
      group.runs.push(run);
      if (run.size > group.largest.size) group.largest = run;
    } else groups.push({ largest: run, runs: [run] });
  }
  return groups.map((group) => joinCells(groupIntoCells(group.runs)));
}
